/* Memory that belongs to a graph, parallel branches, and the kernel ahead of a callback. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stage.h"

/* ---- A graph's memory ---- */

static bool copy_on(void *stream, void *to, const void *from, size_t bytes) {
    return CHECK_OK(skipfft_copy_async(test_device(), to, from, bytes, stream));
}

/* The driver knows nothing of these addresses until the graph is launched. */
static void every_array_may_be_allocated_in_the_capture(trial *t) {
    void *stream = driver_new_stream(), *arrays[4] = {0};
    const size_t bytes[] = {t->info.input_bytes, t->info.output_bytes, t->info.scratch_bytes + 8,
                            t->in_factor.bytes + 8};
    trial moved = *t;
    REQUIRE_DRIVER(cuStreamBeginCapture_v2(stream, DRIVER_CAPTURE_GLOBAL));
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        CHECK_DRIVER(cuMemAllocAsync(&arrays[i], bytes[i], stream));
    moved.in = arrays[0];
    moved.out = arrays[1];
    skipfft_call call = {.scratch = arrays[2], .scratch_bytes = bytes[2]};
    copy_on(stream, moved.in, t->in, bytes[0]);
    if (t->call.in_factor && copy_on(stream, arrays[3], t->in_factor.memory, t->in_factor.bytes))
        call.in_factor = (char *)arrays[3] + t->in_factor.origin;
    check_execution(&moved, call, stream);
    copy_on(stream, t->out, moved.out, bytes[1]);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        CHECK_DRIVER(cuMemFreeAsync(arrays[i], stream));
    void *graph = end_capture(stream);
    REQUIRE(graph);
    for (int i = 0; i < 2; i++)
        CHECK(trial_upload(t) && CHECK_DRIVER(cuGraphLaunch(graph, stream)) &&
              check_result(t, stream));
    CHECK_DRIVER(cuGraphExecDestroy(graph));
    CHECK_DRIVER(cuStreamDestroy_v2(stream));
}

static void an_array_that_a_graph_leaves_behind_serves(trial *t) {
    void *stream = driver_new_stream();
    trial moved = *t;
    REQUIRE_DRIVER(cuStreamBeginCapture_v2(stream, DRIVER_CAPTURE_GLOBAL));
    CHECK_DRIVER(cuMemAllocAsync(&moved.in, t->info.input_bytes, stream));
    copy_on(stream, moved.in, t->in, t->info.input_bytes);
    void *graph = end_capture(stream);
    REQUIRE(graph);
    CHECK(CHECK_DRIVER(cuGraphLaunch(graph, stream)) && check_execution(&moved, t->call, stream) &&
          check_result(t, stream));
    CHECK_DRIVER(cuMemFreeAsync(moved.in, stream));
    CHECK_DRIVER(cuGraphExecDestroy(graph));
    CHECK_DRIVER(cuStreamDestroy_v2(stream));
}

/* ---- One plan and one work area, twice at once ---- */

/* Returns the counters of the execution's pipelined kernel. */
static const void *queue_branch(const trial *t, const trial *arrays, void *stream) {
    trial branch = *arrays;
    branch.plan = t->plan;
    spy.cleared = NULL;
    check_execution(&branch, t->call, stream);
    const void *counters = spy.cleared;
    CHECK(counters && (uintptr_t)counters - (uintptr_t)t->call.scratch >= t->call.scratch_bytes);
    return counters;
}

static void make_wait(void *waiting, void *awaited) {
    void *event = NULL;
    REQUIRE_DRIVER(cuEventCreate(&event, 0));
    CHECK_DRIVER(cuEventRecord(event, awaited));
    CHECK_DRIVER(cuStreamWaitEvent(waiting, event, 0));
    CHECK_DRIVER(cuEventDestroy_v2(event));
}

static void race_in_a_graph(const trial *t, const trial *other, void *const streams[2]) {
    REQUIRE_DRIVER(cuStreamBeginCapture_v2(streams[0], DRIVER_CAPTURE_GLOBAL));
    make_wait(streams[1], streams[0]);
    const void *counters = queue_branch(t, t, streams[0]);
    CHECK(queue_branch(t, other, streams[1]) != counters);
    make_wait(streams[0], streams[1]);
    void *graph = end_capture(streams[0]);
    REQUIRE(graph);
    /* The graph's counters stay its own. */
    CHECK(queue_branch(t, other, streams[1]) != counters);
    for (int i = 0; i < 100; i++)
        CHECK_DRIVER(cuGraphLaunch(graph, streams[0]));
    CHECK_OK(skipfft_wait(test_device(), streams[0]));
    CHECK_DRIVER(cuGraphExecDestroy(graph));
}

/* Values that pass through the shared work area are rubbish, but the kernels end. */
static void parallel_branches_never_hang(trial *t) {
    if (!summary_has(t->plan, "through the L2")) {
        CHECKF(kernels_run(), "the plan is not pipelined");
        test_skip("on this GPU, the plan is not pipelined");
        return;
    }
    trial other;
    void *streams[] = {driver_new_stream(), driver_new_stream()};
    if (trial_open(&other, &t->problem)) {
        race_in_a_graph(t, &other, streams);
        for (int i = 0; i < 100; i++) {
            const void *counters = queue_branch(t, t, streams[0]);
            CHECK(queue_branch(t, &other, streams[1]) != counters || kernels_run());
        }
        CHECK_OK(skipfft_wait(test_device(), streams[1]));
        CHECK_OK(skipfft_wait(test_device(), streams[0]));
        if (t->info.scratch_bytes > 0)
            CHECK(trial_upload(t) && check_execution(t, t->call, streams[0]));
        check_result(t, streams[0]);
    }
    trial_close(&other);
    for (int i = 0; i < 2; i++)
        CHECK_DRIVER(cuStreamDestroy_v2(streams[i]));
}

/* ---- Callbacks ---- */

/* return __ldg((const float2 *)in + offset); */
static const char load_through_the_read_only_cache[] =
    ".version 8.0\n.target sm_%d\n.address_size 64\n"
    ".visible .func (.param .align 8 .b8 func_retval0[8]) skipfft_load(\n"
    "\t.param .b64 skipfft_load_param_0,\n\t.param .b64 skipfft_load_param_1,\n"
    "\t.param .b64 skipfft_load_param_2\n)\n{\n"
    "\t.reg .b32 %%value<2>;\n\t.reg .b64 %%rd<3>;\n"
    "\tld.param.u64 %%rd0, [skipfft_load_param_0];\n"
    "\tld.param.u64 %%rd1, [skipfft_load_param_1];\n"
    "\tmad.lo.u64 %%rd2, %%rd1, 8, %%rd0;\n"
    "\tld.global.nc.v2.f32 {%%value0, %%value1}, [%%rd2];\n"
    "\tst.param.v2.f32 [func_retval0+0], {%%value0, %%value1};\n\tret;\n}\n";

static skipfft_plan *plan_with_callback(const problem *p) {
    skipfft_device_info device;
    char ptx[sizeof load_through_the_read_only_cache + 8];
    CHECK_OK(skipfft_device_query(test_device(), &device));
    const int arch = (int)strtol(device.arch + strlen("sm_"), NULL, 10);
    snprintf(ptx, sizeof ptx, load_through_the_read_only_cache, arch < 90 ? arch : 90);
    skipfft_desc desc = problem_desc(p);
    desc.flags |= SKIPFFT_LOAD_CALLBACK;
    desc.callbacks = ptx;
    skipfft_plan *plan = NULL;
    CHECK_OK(skipfft_plan_create(&plan, &desc));
    return plan;
}

/* The kernel ahead is a generic one, which lets the next start long before its own end. It turns
 * the spectrum back into the input, over values that the callback's SMs have read before. */
static void a_callback_reads_what_the_kernel_ahead_wrote(trial *t) {
    const problem back = problem_inverse(&t->problem);
    skipfft_desc desc = problem_desc(&back);
    desc.effort = SKIPFFT_EFFORT_INSTANT;
    skipfft_plan *ahead = NULL;
    trial called = *t;
    called.plan = plan_with_callback(&t->problem);
    void *stream = driver_new_stream(), *spectrum = NULL;
    if (called.plan && CHECK_OK(skipfft_plan_create(&ahead, &desc)) &&
        CHECK_OK(skipfft_alloc(test_device(), t->info.output_bytes, &spectrum)) &&
        CHECK_OK(skipfft_execute(t->plan, SKIPFFT_FORWARD, t->in, spectrum, NULL)) &&
        CHECK_OK(skipfft_alloc(test_device(), t->info.input_bytes, &called.in)) &&
        CHECK_OK(skipfft_wait(test_device(), NULL))) {
        const skipfft_call call = {.stream = stream};
        for (int round = 0; round < 20; round++) {
            CHECK_OK(skipfft_execute(ahead, SKIPFFT_INVERSE, round % 2 ? spectrum : t->in,
                                     called.in, &call));
            const int early = spy.early_launches;
            CHECK(check_execution(&called, call, stream) && spy.early_launches == early);
        }
        check_result(t, stream);
        CHECK_OK(skipfft_free(test_device(), called.in));
    }
    CHECK_OK(skipfft_free(test_device(), spectrum));
    skipfft_plan_destroy(ahead);
    skipfft_plan_destroy(called.plan);
    CHECK_DRIVER(cuStreamDestroy_v2(stream));
}

int main(int argc, char **argv) {
    stage_begin(argc, argv);
    STAGE_ADD(every_array_may_be_allocated_in_the_capture, NEEDS_SCRATCH);
    STAGE_ADD(every_array_may_be_allocated_in_the_capture, "r2c f32 9x400 axes=1 in_factor=0,1");
    STAGE_ADD(an_array_that_a_graph_leaves_behind_serves, "c2c f32 6x500");
    STAGE_ADD(parallel_branches_never_hang, PIPELINED);
    STAGE_ADD(parallel_branches_never_hang, "c2c f32 40x262144 axes=1 in_place");
    STAGE_ADD(a_callback_reads_what_the_kernel_ahead_wrote, "c2c f32 64x1000 axes=1");
    return test_run();
}
