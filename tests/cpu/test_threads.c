/* What the CPU promises about its threads. */
#define _POSIX_C_SOURCE 200809L

#include <dirent.h>
#include <fenv.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "draw_steps.h"
#include "refusal.h"
#include "scenario.h"

/* Each way to share work: lines, panels, rows, the inside of a row, slabs and chunks. */
static const char *const ways[] = {"c2c f32 700x100 axes=1",
                                   "c2c f64 90x999 axes=0 in_place",
                                   "r2c f32 31x4096 axes=1",
                                   "c2c f32 70000 in_place",
                                   "c2c f32 50625 inverse",
                                   "c2c f32 82944",
                                   "r2c f32 501x8x8x8 axes=1,2,3",
                                   "c2r f64 9x20x16x16 axes=1,2,3",
                                   "r2c f64 999x128 axes=1",
                                   "c2c f64 69632",
                                   "c2r f64 75x1024",
                                   "c2r f32 262144",
                                   "c2r f64 70002",
                                   "c2c f32 20123 inverse",
                                   "c2c f64 12289",
                                   "r2c f32 4x20123 axes=1",
                                   "c2r f32 45x40x42",
                                   "c2r f32 37x60x50 axes=1,2",
                                   "r2r f32 2x32768 types=dct2,dst3",
                                   "conv f32 100000 filter=33 mode=same",
                                   "conv f64 5x90x80 axes=1,2 filter=1x9x9 mode=full"};

static int threads_in_summary(const skipfft_plan *plan) {
    char *summary = NULL;
    const char *at = CHECK_OK(skipfft_plan_describe(plan, SKIPFFT_TEXT_SUMMARY, &summary))
                         ? strstr(summary, " on ")
                         : NULL;
    const int threads = at ? (int)strtol(at + 4, NULL, 10) : 0;
    skipfft_text_free(summary);
    return threads;
}

static bool plan_again(trial *t, int threads) {
    t->problem.threads = threads;
    skipfft_plan_destroy(t->plan);
    t->plan = plan_problem(&t->problem);
    return t->plan;
}

/* ---- Bits ---- */

/* A trial's input does not depend on the threads, and its scratch is exactly the plan's. */
static void compare_counts(const problem *p, const void *result, bool must_share) {
    static const int counts[] = {2, 3, 7};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        problem shared = *p;
        shared.threads = counts[i];
        trial t;
        if (trial_open(&t, &shared) && trial_run(&t, &t.call) && trial_check_same_bits(&t, result))
            CHECK(!must_share || threads_in_summary(t.plan) > 1);
        trial_close(&t);
    }
}

static void any_count_gives_the_same_bits(trial *t, const void *result) {
    compare_counts(&t->problem, result, true);
}

/* The other tests hold such problems to the reference, on one thread. */
static void drawn_problem_gives_the_same_bits(const void *p) {
    trial t;
    if (trial_open(&t, p) && trial_run(&t, &t.call)) {
        void *result = trial_result(&t);
        compare_counts(p, result, false);
        free(result);
    }
    trial_close(&t);
}

static void add_drawn(problem_drawer draw, uint64_t seed, int count) {
    rng random = {seed};
    for (int i = 0; i < count; i++) {
        problem p = draw(&random, rng_log_between(&random, 30000, 100000));
        p.scratch_limit = 0;
        const problem_text name = problem_format(&p);
        test_add_with(name.text, drawn_problem_gives_the_same_bits, &p, sizeof p, TEST_SAMPLED);
    }
}

static void workers_round_as_the_caller_does(trial *t, const void *result) {
    fesetround(FE_UPWARD);
    void *upward = trial_run(t, NULL) ? trial_result(t) : NULL;
    fesetround(FE_TONEAREST);
    if (upward && CHECK(memcmp(upward, result, trial_result_bytes(t)) != 0) && plan_again(t, 4))
        for (int round = 0; round < 20; round++) {
            fesetround(round % 2 ? FE_UPWARD : FE_TONEAREST);
            const bool ran = trial_run(t, NULL);
            fesetround(FE_TONEAREST);
            if (!ran || !trial_check_same_bits(t, round % 2 ? upward : result))
                break;
        }
    free(upward);
}

/* ---- Callers and children ---- */

typedef struct crowd {
    const trial *owner;
    const void *result;
    atomic_bool done;
} crowd;

static void call_again_and_again(crowd *c, int least) {
    trial own;
    if (trial_open(&own, &c->owner->problem)) {
        trial borrowing = own;
        borrowing.plan = c->owner->plan;
        for (int i = 0; i < least || !c->done; i++)
            if (!trial_run(&borrowing, NULL) || !trial_check_same_bits(&borrowing, c->result))
                break;
    }
    trial_close(&own);
}

static void join_the_crowd(int index, void *c) {
    call_again_and_again(c, 5);
    if (index % 2)
        skipfft_release_caches();
}

static void many_callers_share_the_workers(trial *t, const void *result) {
    REQUIRE(plan_again(t, 3));
    test_in_threads(6, join_the_crowd, &(crowd){t, result, true});
}

static int threads_of_this_process(void) {
    DIR *tasks = opendir("/proc/self/task");
    int entries = 0;
    for (; tasks && readdir(tasks); entries++)
        continue;
    if (tasks)
        closedir(tasks);
    return entries - 2;
}

static void check_in_a_child(const trial *t, const void *result) {
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        alarm(60);
        const bool right = trial_run(t, NULL) && trial_check_same_bits(t, result);
        _exit(right && threads_of_this_process() >= 3 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

/* The others neither plan nor allocate by then, as a sanitizer's allocator may not survive a fork.
 */
static void fork_or_transform(int index, void *shared) {
    crowd *c = shared;
    if (index == 0) {
        for (int i = 0; i < 8; i++)
            check_in_a_child(&c->owner[0], c->result);
        c->done = true;
    }
    while (!c->done)
        CHECK_OK(trial_execute(&c->owner[1], NULL));
}

static void a_child_gets_workers_of_its_own(trial *t, const void *result) {
#ifdef __SANITIZE_THREAD__
    test_skip("ThreadSanitizer lets no child of a threaded process start threads");
    return;
#endif
    REQUIRE(plan_again(t, 3));
    trial pair[2] = {*t};
    if (trial_open(&pair[1], &t->problem) && trial_run(&pair[1], NULL))
        test_in_threads(2, fork_or_transform, &(crowd){pair, result, false});
    trial_close(&pair[1]);
}

/* ---- Ten times the batch ---- */

static problem with_ten_times_the_batch(problem p) {
    p.shape[0] *= 10;
    return p;
}

static size_t scratch_of(problem p) {
    p.flags |= SKIPFFT_DESCRIBE_ONLY;
    skipfft_plan *plan = plan_problem(&p);
    const size_t bytes = skipfft_plan_scratch_size(plan);
    skipfft_plan_destroy(plan);
    return bytes;
}

static void a_larger_batch_takes_no_more_scratch(void) {
    static const char *const texts[] = {
        "c2c f32 8x20123 axes=1", "c2c f64 8x4000000 axes=1", "c2c f16 8x500x500 axes=1,2",
        "c2r f32 8x131072 axes=1 in_place", "conv f32 8x400x400 axes=1,2 filter=1x9x9 mode=same"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        for (int threads = 1; threads <= 4; threads *= 2) {
            problem p = problem_parse(test_device(), texts[i]);
            p.threads = threads;
            const size_t few = scratch_of(p), many = scratch_of(with_ten_times_the_batch(p));
            CHECKF(few > 0 && many <= few, "%s takes %zu bytes, and then %zu", texts[i], few, many);
        }
}

static void a_scratch_limit_costs_no_threads(trial *t, const void *result) {
    t->problem.scratch_limit = t->info.scratch_bytes;
    REQUIRE(plan_again(t, 4));
    CHECK(skipfft_plan_scratch_size(t->plan) == t->info.scratch_bytes);
    CHECK(threads_in_summary(t->plan) == 4);
    CHECK(trial_run(t, &t->call) && trial_check_same_bits(t, result));
}

static double seconds_for(const trial *t, int calls) {
    const double start = test_seconds();
    for (int i = 0; i < calls; i++)
        CHECK_OK(trial_execute(t, &t->call));
    return test_seconds() - start;
}

/* Other work on the machine only ever adds time, so it tries until the minima agree. */
static void a_larger_batch_takes_time_in_proportion(trial *t, const void *result) {
    const problem larger = with_ten_times_the_batch(t->problem);
    trial many;
    double least_few = INFINITY, least_many = INFINITY, ratio = 0;
    const bool opened = trial_open(&many, &larger);
    for (int round = 0; opened && round < 200 && (round < 5 || ratio < 7 || ratio > 14); round++) {
        least_few = fmin(least_few, seconds_for(t, 10) / 10);
        least_many = fmin(least_many, seconds_for(&many, 1));
        ratio = least_many / least_few;
    }
    CHECKF(ratio >= 7 && ratio <= 14, "it takes %.1f times as long", ratio);
    trial_close(&many);
    (void)result;
}

static void a_negative_count_is_refused(void) {
    CHECK_REFUSED(SKIPFFT_INVALID_ARGUMENT, "threads", .rank = 1, .shape = SIZES(8), .threads = -1);
    CHECK_CONVOLUTION_REFUSED(SKIPFFT_INVALID_ARGUMENT, "threads", .rank = 1, .shape = SIZES(8),
                              .threads = -1);
}

static void a_huge_count_is_capped(trial *t, const void *result) {
    CHECK(plan_again(t, INT32_MAX) && trial_run(t, NULL) && trial_check_same_bits(t, result));
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        SCENARIO_ADD(any_count_gives_the_same_bits, ways[i], 0);
    add_drawn(draw_steps, 21, 30);
    add_drawn(draw_r2r, 22, 10);
    add_drawn(draw_convolution, 23, 10);
    SCENARIO_ADD(workers_round_as_the_caller_does, ways[0], 0);
    SCENARIO_ADD(many_callers_share_the_workers, "c2c f32 20123", 0);
    SCENARIO_ADD(many_callers_share_the_workers, "c2r f32 45x40x42", 0);
    SCENARIO_ADD(a_child_gets_workers_of_its_own, ways[0], TEST_ALONE);
    TEST_ADD(a_larger_batch_takes_no_more_scratch, 0);
    SCENARIO_ADD(a_scratch_limit_costs_no_threads, "c2c f32 4x20123 axes=1", 0);
    SCENARIO_ADD(a_larger_batch_takes_time_in_proportion, "c2c f32 128x353 axes=1", TEST_ALONE);
    SCENARIO_ADD(a_larger_batch_takes_time_in_proportion, "c2c f32 128x353 axes=1 threads=2",
                 TEST_ALONE);
    TEST_ADD(a_negative_count_is_refused, 0);
    SCENARIO_ADD(a_huge_count_is_capped, ways[0], 0);
    return test_run();
}
