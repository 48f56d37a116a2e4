/* Streams, graphs and contexts, as an application on the GPU uses them. A capture constrains the
 * whole process, so every case runs alone. */
#include <stdatomic.h>
#include <stdlib.h>

#include "driver.h"
#include "scenario.h"
#include "verify.h"

/* ---- Streams ---- */

/* Holds a stream until the test opens it. A call that waits for the stream makes it time out. */
typedef struct gate {
    atomic_bool open, timed_out;
} gate;

static void hold_stream(void *data) {
    gate *closed = data;
    const double end = test_seconds() + 3;
    while (!closed->open && !closed->timed_out)
        closed->timed_out = test_seconds() > end;
}

static void execution_and_destruction_never_wait(trial *t, const void *result) {
    skipfft_plan_destroy(t->plan);
    skipfft_release_caches(); /* so that this is the first launch of each kernel */
    t->plan = plan_problem(&t->problem);
    REQUIRE(trial_upload(t));
    void *stream = driver_new_stream();
    gate closed = {0};
    REQUIRE_DRIVER(cuLaunchHostFunc(stream, hold_stream, &closed));
    CHECK_OK(trial_execute(t, &(skipfft_call){.stream = stream}));
    CHECKF(!closed.timed_out, "the execution waited");
    skipfft_plan_destroy(t->plan);
    t->plan = NULL;
    CHECK(driver.cuStreamQuery(stream) == DRIVER_NOT_READY);
    closed.open = true;
    skipfft_release_caches();
    CHECK_OK(skipfft_wait(test_device(), stream));
    CHECKF(!closed.timed_out, "a call waited");
    CHECK(trial_download(t) && trial_check_same_bits(t, result));
    CHECK_DRIVER(cuStreamDestroy_v2(stream));
}

/* The input arrives late, in stream order; a pass on any other stream would run before it. */
static void every_pass_runs_on_the_callers_stream(trial *t, const void *result) {
    void *staged = NULL;
    REQUIRE_DRIVER(cuMemAllocHost_v2(&staged, t->input.bytes));
    CHECK(trial_upload(t));
    CHECK_OK(skipfft_copy(test_device(), staged, t->input.memory, t->input.bytes));
    CHECK_DRIVER(cuMemsetD16_v2(t->input.memory, POISON_INPUT, t->input.bytes / 2));
    CHECK_OK(skipfft_wait(test_device(), NULL));
    skipfft_call call = t->call;
    call.stream = driver_new_stream();
    gate closed = {0};
    CHECK_DRIVER(cuLaunchHostFunc(call.stream, hold_stream, &closed));
    CHECK_OK(
        skipfft_copy_async(test_device(), t->input.memory, staged, t->input.bytes, call.stream));
    CHECK_OK(trial_execute(t, &call));
    CHECK_OK(skipfft_wait(test_device(), NULL));
    closed.open = true;
    CHECK_OK(skipfft_wait(test_device(), call.stream));
    CHECKF(!closed.timed_out, "a call waited");
    CHECK(trial_download(t) && trial_check_same_bits(t, result));
    CHECK_DRIVER(cuStreamDestroy_v2(call.stream));
    CHECK_DRIVER(cuMemFreeHost(staged));
}

/* The streams have different inputs, so scratch that two of them shared would show. */
static void streams_share_a_plan(trial *t, const void *result) {
    (void)result;
    enum { STREAMS = 4 };
    trial lanes[STREAMS];
    skipfft_call calls[STREAMS];
    bool ready = true;
    for (int i = 0; i < STREAMS; i++) {
        problem shifted = t->problem;
        shifted.in_shift = i;
        ready &= trial_open(&lanes[i], &shifted);
        calls[i] = (skipfft_call){.stream = driver_new_stream()};
    }
    const int rounds = t->in == t->out ? 1 : 50;
    for (int i = 0; ready && i < rounds * STREAMS; i++)
        ready = CHECK_OK(skipfft_execute(t->plan, t->problem.direction, lanes[i % STREAMS].in,
                                         lanes[i % STREAMS].out, &calls[i % STREAMS]));
    for (int i = 0; i < STREAMS; i++) {
        if (ready && CHECK_OK(skipfft_wait(test_device(), calls[i].stream)) &&
            trial_download(&lanes[i]))
            trial_check_accuracy(&lanes[i]);
        CHECK_DRIVER(cuStreamDestroy_v2(calls[i].stream));
        trial_close(&lanes[i]);
    }
}

/* ---- Graphs ---- */

static void check_replays(const trial *t, void *graph, void *stream, const void *result) {
    void *executable = NULL;
    const bool instantiated = CHECK_DRIVER(cuGraphInstantiateWithFlags(&executable, graph, 0));
    CHECK_DRIVER(cuGraphDestroy(graph));
    if (!instantiated)
        return;
    skipfft_release_caches();
    verify_desc(&(skipfft_desc){.device = test_device(), .rank = 1, .shape = (int64_t[]){20011}},
                SKIPFFT_FORWARD); /* takes over any memory that the graph has lost */
    for (int i = 0; i < 2; i++)
        if (trial_upload(t) && CHECK_DRIVER(cuGraphLaunch(executable, stream)) &&
            CHECK_OK(skipfft_wait(test_device(), stream)) && trial_download(t))
            trial_check_same_bits(t, result);
    CHECK_DRIVER(cuGraphExecDestroy(executable));
}

/* The plan's whole life lies within the capture. */
static void capture(trial *t, const void *result, int mode, skipfft_call call) {
    skipfft_plan_destroy(t->plan);
    t->plan = NULL;
    skipfft_release_caches();
    call.stream = driver_new_stream();
    REQUIRE_DRIVER(cuStreamBeginCapture_v2(call.stream, mode));
    skipfft_plan *plan = plan_problem(&t->problem);
    CHECK_OK(skipfft_execute(plan, t->problem.direction, t->in, t->out, &call));
    skipfft_plan_destroy(plan);
    void *graph = NULL;
    if (CHECK_DRIVER(cuStreamEndCapture(call.stream, &graph)))
        check_replays(t, graph, call.stream, result);
    CHECK_DRIVER(cuStreamDestroy_v2(call.stream));
}

static void a_graph_replays(trial *t, const void *result) {
    capture(t, result, DRIVER_CAPTURE_GLOBAL, (skipfft_call){0});
}

static void a_graph_replays_in_the_other_modes(trial *t, const void *result) {
    capture(t, result, DRIVER_CAPTURE_THREAD_LOCAL, t->call);
    capture(t, result, DRIVER_CAPTURE_RELAXED, (skipfft_call){0});
}

static void a_graph_keeps_its_operands(trial *t, const void *result) {
    skipfft_call call = t->call;
    call.scratch = NULL;
    capture(t, result, DRIVER_CAPTURE_GLOBAL, call);
}

/* ---- Contexts ---- */

static void *current_context(void) {
    void *context = NULL;
    CHECK_DRIVER(cuCtxGetCurrent(&context));
    return context;
}

static void a_plan_keeps_to_its_context(trial *t, const void *result) {
    void *primary = current_context(), *other = NULL;
    /* The second context may get the address of the first. */
    for (int i = 0; i < 2; i++) {
        REQUIRE(trial_upload(t));
        REQUIRE_DRIVER(cuCtxCreate_v2(&other, 0, 0));
        verify_problem(&t->problem);
        CHECK_OK(trial_execute(t, NULL));
        CHECK(current_context() == other);
        CHECK_DRIVER(cuCtxDestroy_v2(other));
        REQUIRE_DRIVER(cuCtxSetCurrent(primary));
        REQUIRE(trial_download(t) && trial_check_same_bits(t, result));
    }
}

static void a_gpu_index_ignores_the_current_context(trial *t, const void *result) {
    void *primary = current_context(), *other = NULL;
    problem by_index = t->problem;
    by_index.device = SKIPFFT_DEVICE_GPU(0);
    REQUIRE_DRIVER(cuCtxCreate_v2(&other, 0, 0));
    skipfft_plan_destroy(t->plan);
    t->plan = plan_problem(&by_index);
    CHECK(current_context() == other);
    CHECK_DRIVER(cuCtxDestroy_v2(other));
    REQUIRE_DRIVER(cuCtxSetCurrent(primary));
    REQUIRE(trial_run(t, NULL));
    trial_check_same_bits(t, result);
}

static void a_reset_ends_old_plans_but_not_new_ones(void) {
    const problem p = problem_parse(test_device(), "c2c f32 3x127 axes=1 in_place");
    skipfft_plan *old = plan_problem(&p);
    REQUIRE_DRIVER(cuDevicePrimaryCtxReset_v2(0));
    driver_open();
    trial t;
    if (trial_open(&t, &p)) {
        CHECK_STATUS(skipfft_execute(old, SKIPFFT_FORWARD, t.in, t.out, NULL), SKIPFFT_NO_DEVICE);
        skipfft_plan_destroy(old);
        skipfft_release_caches();
        CHECK(trial_run(&t, NULL) && trial_check_accuracy(&t));
    }
    trial_close(&t);
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    if (!test_on_gpu())
        return TEST_EXIT_SKIPPED;
    driver_open();
    static const char *const texts[] = {"c2c f64 131", NEEDS_SCRATCH, "c2r f32 96x100x90",
                                        "c2c f32 4x32768 axes=1 in_place"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        SCENARIO_ADD(execution_and_destruction_never_wait, texts[i], TEST_ALONE);
        SCENARIO_ADD(every_pass_runs_on_the_callers_stream, texts[i], TEST_ALONE);
        SCENARIO_ADD(streams_share_a_plan, texts[i], TEST_ALONE);
        SCENARIO_ADD(a_graph_replays, texts[i], TEST_ALONE);
    }
    static const char *const fused[] = {
        "r2c f32 40x512 axes=1 in_shape=40x400 in_factor=0,1 input=int16 output=power",
        "conv f32 2x300x200 axes=1,2 filter=1x31x31 mode=full", "r2r f64 300x200 types=dct2,dst1"};
    for (size_t i = 0; i < COUNT_OF(fused); i++)
        SCENARIO_ADD(a_graph_keeps_its_operands, fused[i], TEST_ALONE);
    SCENARIO_ADD(a_graph_replays_in_the_other_modes, NEEDS_SCRATCH, TEST_ALONE);
    SCENARIO_ADD(a_plan_keeps_to_its_context, "c2r f32 65x65", TEST_ALONE);
    SCENARIO_ADD(a_gpu_index_ignores_the_current_context, NEEDS_SCRATCH, TEST_ALONE);
    TEST_ADD(a_reset_ends_old_plans_but_not_new_ones, TEST_ALONE);
    return test_run();
}
