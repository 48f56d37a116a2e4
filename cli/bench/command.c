/* `skipfft bench`: chooses the cases and runs them. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "draw.h"
#include "driver.h"
#include "message.h"
#include "os.h"
#include "parallel.h"
#include "results.h"

/* Cases are planned in groups, on all processors, and nothing is planned while one is timed. A
 * larger group keeps more threads busy, and holds more tables on the device. */
enum { GROUP_CASES = 48, MAX_RANDOM_CASES = 10000, MAX_SAMPLES = 1000 };

typedef struct settings {
    operands given;
    const char *batch, *axes, *classes, *names, *random, *seed;
    const char *device, *effort, *samples, *tsv, *cufft;
    bool in_place, no_cufft, list;
} settings;

typedef struct run {
    suite suite;
    measurement *measurements;
    workbench bench;
    skipfft_device_info device;
    bool with_cufft;
    FILE *tsv;
    double start_seconds;
} run;

typedef struct group {
    run *run;
    int first, count;
    skipfft_plan *ours[GROUP_CASES];
    cufft_plan theirs[GROUP_CASES];
} group;

/* ---- Choosing the cases ---- */

static bool choose_single_case(const settings *s, suite *chosen) {
    if (s->classes || s->names || s->random || s->seed)
        return fail("--class, --only, --random and --seed go with a suite, not with one shape");
    problem_text text = {s->given.text[0], s->given.text[1], s->batch, s->axes};
    problem p;
    return problem_parse(&text, &p) && suite_add(chosen, "single", &p);
}

static bool choose_random_cases(const settings *s, const suite *all, suite *chosen) {
    int64_t count, seed = 1;
    suite models = {0};
    bool drawn = parse_integer("--random", s->random, 1, MAX_RANDOM_CASES, &count) &&
                 (!s->seed || parse_integer("--seed", s->seed, 0, INT64_MAX, &seed)) &&
                 suite_select(all, s->classes, s->names, &models) &&
                 draw_cases(&models, all, (int)count, (uint64_t)seed, chosen);
    suite_free(&models);
    return drawn;
}

static bool choose_cases(const settings *s, suite *chosen) {
    if (s->given.count == 2)
        return choose_single_case(s, chosen);
    if (s->batch || s->axes)
        return fail("--batch and --axes go with one shape, as in: skipfft bench c2c 64x64");
    if (s->seed && !s->random)
        return fail("--seed goes with --random");
    suite all = {0};
    bool found = suite_read(&all, s->given.text[0]) &&
                 (s->random ? choose_random_cases(s, &all, chosen)
                            : suite_select(&all, s->classes, s->names, chosen));
    suite_free(&all);
    return found;
}

/* ---- Running them ---- */

static void plan_tasks(void *user, int64_t begin, int64_t end) {
    group *g = user;
    for (int64_t task = begin; task < end; task++) {
        int64_t i = task / 2;
        const problem *p = &g->run->suite.cases[g->first + i].problem;
        measurement *m = &g->run->measurements[g->first + i];
        if (task % 2 == 0)
            g->ours[i] = plan_skipfft(&g->run->bench, p, &m->skipfft);
        else if (g->run->with_cufft)
            g->theirs[i] = plan_cufft(p, &m->cufft);
    }
}

static void run_case(run *r, int index, const skipfft_plan *ours, const cufft_plan *theirs) {
    const bench_case *c = &r->suite.cases[index];
    measurement *m = &r->measurements[index];
    char shape[PROBLEM_TEXT_BYTES];
    problem_shape_text(&c->problem, shape);
    /* The line is wiped before the row is printed, since both may go to one terminal. */
    bool on_terminal = os_is_terminal(stderr);
    int width = fprintf(stderr, "[%d/%d, %.1f s] %s:%s%s", index + 1, r->suite.count,
                        os_seconds() - r->start_seconds, problem_type_name(&c->problem), shape,
                        on_terminal ? "" : "\n");
    measure(&r->bench, &c->problem, ours, theirs, m);
    if (on_terminal)
        fprintf(stderr, "\r%*s\r", width, "");

    if (index == 0)
        print_table_header();
    print_table_row(c, m);
    fflush(stdout);
    if (r->tsv) {
        write_tsv_row(r->tsv, c, m, r->device.name);
        fflush(r->tsv);
    }
}

static void run_group(run *r, int first) {
    group g = {
        .run = r, .first = first, .count = (int)smaller(GROUP_CASES, r->suite.count - first)};
    fprintf(stderr, "[%.1f s] planning cases %d to %d\n", os_seconds() - r->start_seconds,
            first + 1, first + g.count);
    parallel_for(2 * g.count, 1, plan_tasks, &g);
    for (int i = 0; i < g.count; i++) {
        run_case(r, first + i, g.ours[i], &g.theirs[i]);
        skipfft_plan_destroy(g.ours[i]);
        cufft_plan_destroy(&g.theirs[i]);
    }
}

static bool open_cufft(const settings *s, run *r) {
    bool on_gpu = r->device.device == SKIPFFT_DEVICE_CUDA;
    if (s->no_cufft || (!on_gpu && !s->cufft))
        return true;
    r->with_cufft = cufft_open(s->cufft);
    if (s->cufft && !r->with_cufft)
        return false;
    return on_gpu || fail("cuFFT runs only on a GPU, and the device is %s", r->device.name);
}

static bool open_run(const settings *s, run *r) {
    if (!succeeded(skipfft_device_query(r->bench.device, &r->device)) || !open_cufft(s, r))
        return false;
    r->bench.device = r->device.device;
    keep_context_current(r->bench.device);
    r->measurements = calloc((size_t)r->suite.count, sizeof *r->measurements);
    if (!r->measurements)
        return fail("out of memory");
    if (!s->tsv)
        return true;
    r->tsv = fopen(s->tsv, "w");
    if (!r->tsv)
        return fail("cannot write %s: %s", s->tsv, strerror(errno));
    write_tsv_header(r->tsv);
    return true;
}

static bool run_cases(const settings *s, run *r) {
    for (int i = 0; i < r->suite.count; i++)
        r->suite.cases[i].problem.in_place = s->in_place;
    printf("skipfft %s on %s, %s%s%s\n", skipfft_version(), r->device.name,
           s->in_place ? "in place" : "out of place", r->with_cufft ? ", beside cuFFT " : "",
           cufft_version());
    for (int first = 0; first < r->suite.count; first += GROUP_CASES)
        run_group(r, first);
    print_summary(&r->suite, r->measurements);

    bool passed = true;
    for (int i = 0; i < r->suite.count; i++)
        passed &= measurement_passed(&r->measurements[i]);
    if (r->tsv && (ferror(r->tsv) | fclose(r->tsv)))
        return fail("cannot write %s", s->tsv);
    return passed;
}

static bool parse_settings(int argc, char **argv, settings *s, workbench *bench) {
    const option options[] = {{"--batch", .value = &s->batch},
                              {"--axes", .value = &s->axes},
                              {"--in-place", .flag = &s->in_place},
                              {"--device", .value = &s->device},
                              {"--class", .value = &s->classes},
                              {"--only", .value = &s->names},
                              {"--random", .value = &s->random},
                              {"--seed", .value = &s->seed},
                              {"--samples", .value = &s->samples},
                              {"--tsv", .value = &s->tsv},
                              {"--cufft", .value = &s->cufft},
                              {"--no-cufft", .flag = &s->no_cufft},
                              {"--list", .flag = &s->list},
                              {"--effort", .value = &s->effort},
                              {0}};
    int64_t samples = 0;
    if (!parse_arguments(argc, argv, options, &s->given) ||
        !parse_device(s->device, &bench->device) || !parse_effort(s->effort, &bench->effort) ||
        (s->samples && !parse_integer("--samples", s->samples, 1, MAX_SAMPLES, &samples)))
        return false;
    bench->samples = (int)samples;
    return true;
}

int bench_command(int argc, char **argv) {
    settings s = {0};
    run r = {.start_seconds = os_seconds()};
    int code = EXIT_SUCCESS;
    if (!parse_settings(argc, argv, &s, &r.bench) || !choose_cases(&s, &r.suite))
        code = EXIT_USAGE;
    else if (s.list)
        suite_print(&r.suite);
    else if (!open_run(&s, &r) || !run_cases(&s, &r))
        code = EXIT_FAILURE;
    workbench_free(&r.bench);
    free(r.measurements);
    suite_free(&r.suite);
    return code;
}
