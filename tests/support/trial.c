#include "trial.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "accuracy.h"
#include "device.h"
#include "random.h"
#include "real.h"

enum { GUARD_BYTES = 4096 };

static bool in_place(const trial *t) {
    return t->problem.flags & SKIPFFT_IN_PLACE;
}

static int64_t guard_bytes(const trial *t) {
    return t->problem.tight ? 0 : GUARD_BYTES;
}

/* Makes room for two layouts around one element zero, which is aligned for both. */
static bool open_array(const trial *t, region *r, const layout *a, const layout *b, int shift,
                       uint16_t poison) {
    const int64_t grain = a->element_bytes > b->element_bytes ? a->element_bytes : b->element_bytes;
    const int64_t begin = layout_begin(a) < layout_begin(b) ? layout_begin(a) : layout_begin(b);
    const int64_t end = layout_end(a) > layout_end(b) ? layout_end(a) : layout_end(b);
    const int64_t lead = guard_bytes(t) + shift * grain + -begin % grain;
    return region_open(r, t->problem.device, begin, end, lead, guard_bytes(t), poison);
}

static bool open_arrays(trial *t) {
    const layout *in = &t->in_layout, *out = &t->out_layout;
    if (!open_array(t, &t->input, in, in_place(t) ? out : in, t->problem.in_shift, POISON_INPUT))
        return false;
    if (!in_place(t) && !open_array(t, &t->output, out, out, t->problem.out_shift, POISON_OUTPUT))
        return false;
    const region *result = in_place(t) ? &t->input : &t->output;
    t->in = t->input.memory + t->input.origin;
    t->host_in = t->input.before + t->input.origin;
    t->out = result->memory + result->origin;
    t->host_out = result->after + result->origin;
    return true;
}

static bool open_scratch(trial *t) {
    const size_t bytes = skipfft_plan_scratch_size(t->plan);
    const int64_t alignment = t->problem.precision == SKIPFFT_F64 ? 16 : 8;
    if (bytes == 0)
        return true;
    if (!region_open(&t->scratch, t->problem.device, 0, (int64_t)bytes, guard_bytes(t) + alignment,
                     guard_bytes(t), POISON_SCRATCH))
        return false;
    t->call =
        (skipfft_call){.scratch = t->scratch.memory + t->scratch.origin, .scratch_bytes = bytes};
    return true;
}

static void fill_input(const trial *t) {
    const layout *side = &t->in_layout;
    const problem_text name = problem_format(&t->problem);
    rng random = rng_from_text(name.text);
    for (cursor at = {0}; !at.done; layout_advance(side, &at))
        for (int64_t part = 0; part < side->parts; part++)
            real_store(t->problem.precision, t->host_in, side->parts * at.offset + part,
                       rng_signed_unit(&random));
}

bool trial_open(trial *t, const problem *p) {
    *t = (trial){.problem = *p, .in_layout = layout_of_input(p), .out_layout = layout_of_output(p)};
    const skipfft_desc desc = problem_desc(p);
    if (!CHECK_OK(skipfft_plan_create(&t->plan, &desc)) ||
        !CHECK_OK(skipfft_plan_query(t->plan, &t->info)) || !open_arrays(t) || !open_scratch(t))
        return false;
    fill_input(t);
    return trial_upload(t);
}

void trial_close(trial *t) {
    skipfft_plan_destroy(t->plan);
    region_close(&t->input);
    region_close(&t->output);
    region_close(&t->scratch);
    t->plan = NULL;
}

static bool for_each_region(const trial *t, bool (*action)(const region *r)) {
    return action(&t->input) && (in_place(t) || action(&t->output)) &&
           (!t->scratch.memory || action(&t->scratch));
}

bool trial_upload(const trial *t) {
    return for_each_region(t, region_upload);
}

skipfft_status trial_execute(const trial *t, const skipfft_call *call) {
    return skipfft_execute(t->plan, t->problem.direction, t->in, t->out, call);
}

/* Checks that a region changed only in the elements of the given layouts. */
static bool check_untouched(const char *name, const region *r, const layout *writable, int count) {
    unsigned char *expected = memcpy(test_calloc(r->bytes, 1), r->before, r->bytes);
    for (const layout *side = writable; side < writable + count; side++)
        for (cursor at = {0}; !at.done; layout_advance(side, &at)) {
            const int64_t byte = r->origin + at.offset * side->element_bytes;
            memcpy(expected + byte, r->after + byte, (size_t)side->element_bytes);
        }
    const bool untouched = memcmp(expected, r->after, r->bytes) == 0;
    int64_t first = 0;
    while (!untouched && expected[first] == r->after[first])
        first++;
    free(expected);
    return CHECKF(untouched, "a stray write at byte %" PRId64 " of the %s", first - r->origin,
                  name);
}

bool trial_download(const trial *t) {
    if (!for_each_region(t, region_download))
        return false;
    const layout sides[] = {t->in_layout, t->out_layout};
    const layout all_scratch = {.element_bytes = (int64_t)t->call.scratch_bytes};
    return check_untouched("input", &t->input, sides, in_place(t) ? 2 : 0) &&
           (in_place(t) || check_untouched("output", &t->output, &t->out_layout, 1)) &&
           (!t->scratch.memory || check_untouched("scratch", &t->scratch, &all_scratch, 1));
}

bool trial_run(const trial *t, const skipfft_call *call) {
    return trial_upload(t) && CHECK_OK(trial_execute(t, call)) &&
           CHECK_OK(skipfft_wait(t->problem.device, call ? call->stream : NULL)) &&
           trial_download(t);
}

bool trial_check_accuracy(const trial *t) {
    const double error = relative_error(&t->problem, t->host_in, t->host_out);
    const double bound = error_bound(&t->problem, t->info.passes);
    if (test_verbose()) {
        const problem_text name = problem_format(&t->problem);
        printf("error %.2e, %.2f of the bound, %d passes: %s\n", error, error / bound,
               (int)t->info.passes, name.text);
    }
    return CHECKF(error <= bound, "the relative error is %.3g, above %.3g", error, bound);
}

size_t trial_result_bytes(const trial *t) {
    return (size_t)(layout_count(&t->out_layout) * t->out_layout.element_bytes);
}

void *trial_result(const trial *t) {
    const layout *side = &t->out_layout;
    unsigned char *packed = test_calloc(trial_result_bytes(t), 1), *next = packed;
    for (cursor at = {0}; !at.done; layout_advance(side, &at), next += side->element_bytes)
        memcpy(next, (const char *)t->host_out + at.offset * side->element_bytes,
               (size_t)side->element_bytes);
    return packed;
}

bool trial_check_same_bits(const trial *t, const void *earlier) {
    void *latest = trial_result(t);
    const bool same = memcmp(latest, earlier, trial_result_bytes(t)) == 0;
    free(latest);
    return CHECKF(same, "the result's bits differ from an earlier run's");
}
