/* Which memory the GPU takes as data, and how much of its own the library keeps. The cases read
 * the free memory of the whole card, so they run alone and want it to themselves. */
#include <stdlib.h>
#include <string.h>

#include "driver.h"
#include "random.h"
#include "scenario.h"
#include "verify.h"

enum { MIB = 1 << 20 };

/* Runs the trial with its input in `memory`, which the host can write. */
static void check_input_in(void *memory, trial *t, const void *result) {
    t->in = memcpy(memory, t->host_in, t->info.input_bytes);
    REQUIRE(trial_run(t, NULL));
    trial_check_same_bits(t, result);
}

static void managed_and_pinned_memory_serve(trial *t, const void *result) {
    void *managed = NULL, *pinned = NULL;
    REQUIRE_DRIVER(cuMemAllocManaged(&managed, t->info.input_bytes, DRIVER_ATTACH_GLOBAL));
    check_input_in(managed, t, result);
    CHECK_DRIVER(cuMemFree_v2(managed));
    REQUIRE_DRIVER(cuMemAllocHost_v2(&pinned, t->info.input_bytes));
    check_input_in(pinned, t, result);
    CHECK_DRIVER(cuMemFreeHost(pinned));
}

static void plain_host_memory_works_or_is_refused(trial *t, const void *result) {
    int reachable = 0;
    REQUIRE_DRIVER(cuDeviceGetAttribute(&reachable, DRIVER_PAGEABLE_MEMORY_ACCESS, 0));
    void *host = test_calloc(t->info.input_bytes, 1);
    if (reachable) {
        check_input_in(host, t, result);
    } else {
        CHECK_STATUS(skipfft_execute(t->plan, SKIPFFT_FORWARD, host, t->out, NULL),
                     SKIPFFT_INVALID_POINTER);
        CHECK_STATUS(skipfft_execute(t->plan, SKIPFFT_FORWARD, t->in, host, NULL),
                     SKIPFFT_INVALID_POINTER);
        CHECK(trial_run(t, NULL) && trial_check_same_bits(t, result));
    }
    free(host);
}

/* https://github.com/JuliaGPU/CUDA.jl/issues/894 */
static void idle_plans_hold_only_their_tables(void) {
    const char *const texts[] = {"c2c f32 512x512x512 in_place", "c2c f32 4000x20123 axes=1"};
    skipfft_plan *plans[16];
    const int64_t before = driver_free_bytes();
    for (size_t i = 0; i < COUNT_OF(plans); i++)
        plans[i] = plan_text(texts[i % COUNT_OF(texts)]);
    const int64_t held = before - driver_free_bytes();
    CHECKF(held < 64 * MIB, "they hold %d MiB", (int)(held / MIB));
    for (size_t i = 0; i < COUNT_OF(plans); i++)
        skipfft_plan_destroy(plans[i]);
}

enum { CHURN_THREADS = 12, CHURN_PLANS = 4, CHURN_ROWS = 768, CHURN_LONGEST = 15000 };

typedef struct churn {
    uint64_t seed;
    void *in, *out; /* the threads race on `out`, which nobody reads */
} churn;

static void plan_run_and_destroy(int index, void *data) {
    const churn *shared = data;
    rng random = {shared->seed + (uint64_t)index};
    for (int i = 0; i < CHURN_PLANS; i++) {
        problem p = problem_parse(test_device(), "r2c f32 1x1 axes=1");
        p.shape[0] = CHURN_ROWS;
        p.shape[1] = rng_between(&random, 8000, CHURN_LONGEST);
        skipfft_plan *plan = plan_problem(&p);
        CHECK_OK(skipfft_execute(plan, SKIPFFT_FORWARD, shared->in, shared->out, NULL));
        skipfft_plan_destroy(plan);
    }
}

static int64_t free_bytes_after_churn(churn *shared) {
    shared->seed += CHURN_THREADS;
    test_in_threads(CHURN_THREADS, plan_run_and_destroy, shared);
    CHECK_OK(skipfft_wait(test_device(), NULL));
    skipfft_release_caches();
    return driver_free_bytes();
}

/* https://github.com/pytorch/pytorch/issues/94893 lost 2 MB for each length. */
static void varying_lengths_lose_no_memory(void) {
    const size_t bytes = sizeof(float) * CHURN_ROWS * (CHURN_LONGEST + 2);
    churn shared = {0};
    if (CHECK_OK(skipfft_alloc(test_device(), bytes, &shared.in)) &&
        CHECK_OK(skipfft_alloc(test_device(), bytes, &shared.out))) {
        const int64_t warm = free_bytes_after_churn(&shared);
        const int64_t lost = warm - free_bytes_after_churn(&shared);
        CHECKF(lost < CHURN_THREADS * CHURN_PLANS * MIB / 2, "%d MiB are lost", (int)(lost / MIB));
    }
    CHECK_OK(skipfft_free(test_device(), shared.in));
    CHECK_OK(skipfft_free(test_device(), shared.out));
}

/* https://github.com/cupy/cupy/issues/3777 */
static void a_full_card_is_no_lasting_failure(trial *t, const void *result) {
    skipfft_plan_destroy(t->plan);
    skipfft_release_caches();
    void *ballast[256];
    size_t count = 0;
    for (size_t bytes = (size_t)1 << 36; bytes >= MIB && count < COUNT_OF(ballast);)
        if (skipfft_alloc(test_device(), bytes, &ballast[count]) == SKIPFFT_OK)
            count++;
        else
            bytes /= 2;
    const skipfft_desc desc = problem_desc(&t->problem);
    skipfft_status status = skipfft_plan_create(&t->plan, &desc);
    if (status == SKIPFFT_OK)
        status = trial_execute(t, NULL);
    CHECK_STATUS(status, SKIPFFT_OUT_OF_MEMORY);
    while (count)
        CHECK_OK(skipfft_free(test_device(), ballast[--count]));
    if (!t->plan)
        t->plan = plan_problem(&t->problem);
    CHECK(trial_run(t, NULL) && trial_check_same_bits(t, result));
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    if (!test_on_gpu())
        return TEST_EXIT_SKIPPED;
    driver_open();
    SCENARIO_ADD(managed_and_pinned_memory_serve, "c2c f32 6x500", TEST_ALONE);
    SCENARIO_ADD(plain_host_memory_works_or_is_refused, "c2c f32 6x500", TEST_ALONE);
    TEST_ADD(idle_plans_hold_only_their_tables, TEST_ALONE);
    TEST_ADD(varying_lengths_lose_no_memory, TEST_ALONE);
    SCENARIO_ADD(a_full_card_is_no_lasting_failure, "r2c f32 1000003", TEST_ALONE);
    return test_run();
}
