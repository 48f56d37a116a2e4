/* The GPU back end's table of functions. Its plan is an sf_executable, which plans of the same
 * problem and captured graphs share. It serves CUDA and the simulator alike. */
#include "backend.h"

#include <stdio.h>
#include <string.h>

#include "gpu/kernel/prebuilt.h"
#include "gpu/loader.h"
#include "gpu/runtime/recent.h"
#include "target/ptx.h"

/* The planner and the generator keep some hundred KiB on the stack, and the driver's compiler
 * recurses. The work may therefore move to another thread, whose error message is its own. */
typedef struct deep_work {
    skipfft_status (*run)(struct deep_work *work);
    sf_executable *executable;
    const sf_plan_request *request;
    skipfft_text what;
    sf_text *text;
    skipfft_status status;
    char message[SF_MESSAGE_BYTES];
} deep_work;

static void run_and_keep_message(void *argument) {
    deep_work *work = argument;
    work->status = work->run(work);
    memcpy(work->message, sf_message(), sizeof work->message);
}

static skipfft_status run_deep(deep_work *work) {
    if (!sf_call_on_large_stack(run_and_keep_message, work))
        return sf_out_of_memory("a thread with a larger stack");
    return work->status == SKIPFFT_OK ? SKIPFFT_OK : sf_fail(work->status, "%s", work->message);
}

static skipfft_status load(deep_work *work) {
    return sf_load_executable(&work->executable, work->request);
}

static skipfft_status create(void **state, skipfft_plan_info *info,
                             const sf_plan_request *request) {
    bool shares = !request->describes && !request->model;
    sf_executable *e =
        shares ? sf_recent_find(&request->device, request->problem, request->effort) : NULL;
    if (!e) {
        deep_work work = {load, .request = request};
        SF_TRY(run_deep(&work));
        e = work.executable;
        if (shares)
            sf_recent_add(e, request->effort);
    }
    *state = e;
    *info = (skipfft_plan_info){.passes = e->plan.pass_count + e->symmetry.is_pass,
                                .scratch_bytes = (uint64_t)e->plan.scratch_bytes,
                                .table_bytes = (uint64_t)e->table_bytes,
                                .predicted_us = e->plan.us,
                                .effort = e->effort};
    return SKIPFFT_OK;
}

/* Freeing a GPU's memory waits for its work, so that is left to the next planning. */
static void destroy(void *state) {
    sf_executable_release(state);
    sf_cache_trim(SF_TRIM_HOST_EXCESS);
}

/* A single launch is simply tried, which spares small transforms a call to the driver. Otherwise
 * the driver is asked first, since a refusal would spoil a capture or come after the input has
 * changed. */
static skipfft_status run_or_fall_back(const sf_executable *e, sf_call call) {
    if (!e->fallback)
        return sf_executable_run(e, call);
    const bool is_single = e->plan.pass_count == 1 && e->symmetry.rank == 0;
    if ((is_single && !call.capturing) || sf_executable_fits(e, call.stream)) {
        skipfft_status status = sf_executable_run(e, call);
        if (status != SKIPFFT_DEVICE_ERROR || (e->problem.in_place && !is_single))
            return status;
    }
    if (e->fallback->plan.scratch_bytes > e->plan.scratch_bytes)
        call.buffers[SF_BUFFER_SCRATCH] = NULL;
    return sf_executable_run(e->fallback, call);
}

static skipfft_status execute(void *state, const sf_execution *x) {
    sf_executable *e = state;
    const sf_problem *p = &e->problem;
    sf_call call = {.stream = x->call->stream, .conjugates = x->inverse, .scale = x->scale};
    /* From a half spectrum the kernels sum Re(X[k] w^jk) over the stored bins, with DC and Nyquist
     * halved. Twice that is the sum over all bins. */
    if ((p->reversed || p->convolves) && p->halved != SF_NONE)
        call.scale *= 2;
    call.buffers[p->reversed] = (char *)x->in;
    call.buffers[SF_BUFFER_FACTOR + p->reversed] =
        e->callbacks ? x->call->load_user : (char *)x->call->in_factor;
    call.buffers[SF_BUFFER_FACTOR + !p->reversed] =
        e->callbacks ? x->call->store_user : (char *)x->call->out_factor;
    if (p->convolves)
        call.buffers[SF_SPECTRUM] = (char *)x->call->filter_spectrum;
    call.buffers[sf_output_side(p)] = x->out;
    call.buffers[SF_BUFFER_SCRATCH] = x->call->scratch;
    /* A graph that captures this call takes a reference, and so may outlive the plan. */
    e->references++;
    skipfft_status status =
        e->device.ops->attach_to_capture(call.stream, sf_executable_release, e, &call.capturing);
    if (!call.capturing)
        e->references--;
    return status == SKIPFFT_OK ? run_or_fall_back(e, call) : status;
}

static sf_ptx_target target_of(const sf_executable *e) {
    return (sf_ptx_target){e->device.gpu.arch, .callbacks = e->callbacks};
}

static skipfft_status print_kernel(const deep_work *work, const sf_kernel *kernel,
                                   const char *name) {
    const sf_executable *e = work->executable;
    const sf_ptx_target target = target_of(e);
    sf_ir ir;
    SF_TRY(sf_kernel_generate(kernel, &ir));
    if (work->what == SKIPFFT_TEXT_PTX)
        sf_ptx_kernel(&ir, name, &target, work->text);
    else
        sf_ir_print(&ir, work->text);
    sf_ir_free(&ir);
    return SKIPFFT_OK;
}

static skipfft_status print_kernels(deep_work *work) {
    const sf_executable *e = work->executable;
    const sf_ptx_target target = target_of(e);
    if (work->what == SKIPFFT_TEXT_PTX)
        sf_ptx_header(&target, work->text);
    sf_kernel kernel;
    for (int pass = 0; pass < e->plan.pass_count; pass += sf_kernel_passes(&kernel)) {
        char name[32];
        snprintf(name, sizeof name, "pass%d", pass + 1);
        sf_kernel_at(&e->plan, pass, &kernel);
        SF_TRY(print_kernel(work, &kernel, name));
    }
    *kernel.passes = sf_hermitian_key(e->problem.format);
    return e->symmetry.rank > 0 ? print_kernel(work, &kernel, "hermitian") : SKIPFFT_OK;
}

static skipfft_status print_summary(deep_work *work) {
    const sf_executable *e = work->executable;
    sf_describe_gpu_plan(&e->plan, work->text);
    if (e->symmetry.rank > 0)
        sf_print(work->text, "  then %s\n",
                 e->symmetry.is_pass ? "a pass that mirrors the lower half"
                                     : "the Hermitian symmetry is restored");
    return SKIPFFT_OK;
}

static skipfft_status describe(const void *state, skipfft_text what, sf_text *text) {
    return run_deep(&(deep_work){what == SKIPFFT_TEXT_SUMMARY ? print_summary : print_kernels,
                                 (sf_executable *)state, .what = what, .text = text});
}

static skipfft_status query_device(const sf_device *device, skipfft_device_info *info) {
    device->ops->describe(device, info);
    info->prebuilt_kernels = (uint64_t)sf_prebuilt_for(device->gpu.arch)->count;
    return SKIPFFT_OK;
}

const sf_backend sf_gpu_backend = {
    create, destroy, execute, describe, query_device, sf_release_gpu_caches, .twists = true};
