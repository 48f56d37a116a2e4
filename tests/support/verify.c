#include "verify.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "device.h"
#include "trial.h"

static uint64_t span_bytes(const layout *side) {
    return (uint64_t)(layout_end(side) - layout_begin(side));
}

static bool check_reported_sizes(const trial *t) {
    const size_t limit = t->problem.scratch_limit;
    return CHECK(t->info.input_bytes == span_bytes(&t->in_layout)) &&
           CHECK(t->info.output_bytes == span_bytes(&t->out_layout)) &&
           CHECK(t->info.scratch_bytes == skipfft_plan_scratch_size(t->plan)) &&
           CHECK(limit == 0 || t->info.scratch_bytes <= (limit == 1 ? 0 : limit));
}

static bool check_two_runs(const trial *t) {
    if (!CHECK_OK(trial_execute(t, &t->call)) || !trial_download(t) || !trial_check_accuracy(t))
        return false;
    void *first = trial_result(t);
    skipfft_call bare = t->call;
    bare.scratch = NULL;
    bare.scratch_bytes = 0;
    const bool brings_arrays = bare.in_factor || bare.out_factor || bare.filter_spectrum;
    const bool same = trial_run(t, brings_arrays ? &bare : NULL) && trial_check_same_bits(t, first);
    free(first);
    return same;
}

static skipfft_status describe_only(const problem *p, size_t limit, size_t *scratch_bytes) {
    problem described = *p;
    described.flags |= SKIPFFT_DESCRIBE_ONLY;
    described.scratch_limit = limit;
    skipfft_plan *plan = NULL;
    const skipfft_status status = trial_plan(&plan, &described);
    *scratch_bytes = plan ? skipfft_plan_scratch_size(plan) : 0;
    skipfft_plan_destroy(plan);
    return status;
}

static bool limit_is_fairly_refused(const problem *p) {
    size_t needed;
    return p->scratch_limit &&
           describe_only(p, p->scratch_limit, &needed) == SKIPFFT_SCRATCH_TOO_SMALL &&
           describe_only(p, 0, &needed) == SKIPFFT_OK && needed > p->scratch_limit;
}

static void print_reproducer(const trial *t) {
    const problem_text name = problem_format(&t->problem);
    char *summary = NULL;
    if (t->plan)
        CHECK_OK(skipfft_plan_describe(t->plan, SKIPFFT_TEXT_SUMMARY, &summary));
    printf("  to reproduce: verify_one %s '%s'\n%s\n", test_device_name(t->problem.device),
           name.text, summary ? summary : "  (no plan)");
    if (summary)
        skipfft_text_free(summary);
}

bool verify_problem(const problem *p) {
    if (limit_is_fairly_refused(p))
        return true;
    trial t;
    const bool right = trial_open(&t, p) && check_reported_sizes(&t) && check_two_runs(&t);
    if (!right)
        print_reproducer(&t);
    trial_close(&t);
    return right;
}

bool verify_desc(const skipfft_desc *desc, skipfft_direction direction) {
    const problem p = problem_from_desc(desc, direction);
    return verify_problem(&p);
}

static void run_problem(const void *p) {
    verify_problem(p);
}

void test_add_problem(const problem *p, unsigned flags) {
    const problem_text name = problem_format(p);
    test_add_with(name.text, run_problem, p, sizeof *p, flags);
}

void test_add_problemf(unsigned flags, const char *format, ...) {
    problem_text line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    const problem p = problem_parse(test_device(), line.text);
    test_add_problem(&p, flags);
}
