/* Parts of a GPU that are too small for a plan's clusters. Green contexts make them here; under MPS
 * or MIG, the plan's own context is such a part. */
#include <stdio.h>

#include "green.h"

static const struct {
    unsigned sms, flags;
} parts[] = {{8, 0}, {2, IGNORE_COSCHEDULING}, {24, IGNORE_COSCHEDULING}, {64, 0}};

static void run_on_part(const trial *t, size_t part, bool also_in_graph) {
    green_part green;
    REQUIRE(green_open(&green, parts[part].sms, parts[part].flags));
    void *stream = green.stream;
    CHECKF(trial_upload(t) && check_execution(t, t->call, stream) && check_result(t, stream),
           "on %u SMs", parts[part].sms);
    if (also_in_graph)
        check_in_graph(t, t->call, stream);
    green_close(&green);
}

static void a_plan_runs_on_any_stream(trial *t) {
    const int refused = spy.refused_launches;
    for (size_t part = 0; part < COUNT_OF(parts) && has_clusters(t); part++)
        run_on_part(t, part, part == 0);
    CHECKF(t->info.passes == 1 || spy.refused_launches == refused,
           "a launch was tried that does not fit");
}

static void a_refused_launch_is_made_up_for(trial *t) {
    if (!has_clusters(t))
        return;
    const int refused = spy.refused_launches;
    spy.overstates_clusters = true;
    run_on_part(t, 1, false);
    spy.overstates_clusters = false;
    CHECK(spy.refused_launches > refused);
}

/* A block waits only for blocks that started before it, however few can run at once. */
static void pipelined_passes_run_on_any_stream(trial *t) {
    for (size_t part = 0; part < 2; part++)
        run_on_part(t, part, part == 0);
}

/* The kernels for small parts take more launches, so the count shows which have run. */
static void a_whole_gpu_keeps_its_clusters(trial *t) {
    if (!has_clusters(t))
        return;
    void *stream = driver_new_stream();
    const int launches = spy.launches;
    CHECK(check_execution(t, t->call, stream) && check_result(t, stream));
    check_in_graph(t, t->call, stream);
    CHECK(spy.launches - launches == 2 * t->info.passes);
    CHECK_DRIVER(cuStreamDestroy_v2(stream));
}

static void a_plan_is_made_for_a_small_context(trial *t) {
    void *primary = NULL;
    REQUIRE_DRIVER(cuCtxGetCurrent(&primary));
    for (size_t part = 0; part < 2 && has_clusters(t); part++) {
        green_part green;
        REQUIRE(green_open(&green, parts[part].sms, parts[part].flags));
        REQUIRE_DRIVER(cuCtxSetCurrent(green.context));
        trial small;
        if (trial_open(&small, &t->problem))
            CHECK(check_execution(&small, small.call, NULL) && check_result(&small, NULL));
        trial_close(&small);
        skipfft_release_caches();
        CHECK_DRIVER(cuCtxSetCurrent(primary));
        green_close(&green);
    }
}

int main(int argc, char **argv) {
    stage_begin(argc, argv);
    if (!green_begin()) {
        puts("SKIP: the driver has no green contexts");
        return TEST_EXIT_SKIPPED;
    }
    /* In the last three, the cluster comes after a pass that has changed the array, has steps, and
     * is no power of two. */
    static const char *const texts[] = {"c2c f32 200x32768 axes=1",
                                        "c2c f32 4x32768 axes=1 in_place",
                                        "c2c f32 4x32768 axes=1 scratch_limit=1 in_place",
                                        "c2c f32 4x4194304 axes=1 in_place",
                                        "c2c f32 200x32768 axes=1 in_factor=0,1 output=power",
                                        "c2c f32 200x44100 axes=1"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        STAGE_ADD(a_plan_runs_on_any_stream, texts[i]);
    STAGE_ADD(a_refused_launch_is_made_up_for, "c2c f32 4x4194304 axes=1");
    STAGE_ADD(pipelined_passes_run_on_any_stream, PIPELINED);
    STAGE_ADD(a_whole_gpu_keeps_its_clusters, texts[0]);
    STAGE_ADD(a_plan_is_made_for_a_small_context, texts[0]);
    STAGE_ADD(a_plan_is_made_for_a_small_context, texts[4]);
    return test_run();
}
