#include "measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "driver.h"
#include "input.h"
#include "parallel.h"
#include "sketch.h"

static const struct {
    double error_limit; /* relative L2 */
    int max_exponent;
} precisions[] = {[SKIPFFT_F32] = {1e-6, 127},
                  [SKIPFFT_F64] = {3e-15, 1023},
                  [SKIPFFT_F16] = {1e-3, 15},
                  [SKIPFFT_BF16] = {8e-3, 127}};

/* cuFFT promises no bound; beyond this many times ours it has computed something else. */
static const double cufft_error_allowance = 30;

#define set_verdict(result, new_verdict, ...)                                                      \
    ((result)->verdict = (new_verdict), (void)snprintf((result)->note, NOTE_BYTES, __VA_ARGS__))

static bool passed(skipfft_status status, outcome *result) {
    if (status != SKIPFFT_OK && result->verdict != FAILED)
        set_verdict(result, FAILED, "%s: %s", skipfft_status_name(status), skipfft_error_message());
    return status == SKIPFFT_OK;
}

static bool allocated(bool success, outcome *result) {
    if (!success)
        set_verdict(result, FAILED, "out of host memory");
    return success;
}

/* ---- Plans ---- */

skipfft_plan *plan_skipfft(const workbench *bench, const problem *p, outcome *result) {
    skipfft_desc desc = problem_desc(p, bench->device, SKIPFFT_NORM_NONE, bench->effort);
    skipfft_plan *plan;
    passed(skipfft_plan_create(&plan, &desc), result);
    return plan;
}

cufft_plan plan_cufft(const problem *p, outcome *result) {
    cufft_plan plan = {0};
    if (!cufft_can_express(p)) {
        set_verdict(result, LEFT_OUT, "no single plan covers these axes");
        return plan;
    }
    int code = cufft_plan_create(p, &plan);
    if (code)
        set_verdict(result, LEFT_OUT, "planning gave code %d", code);
    return plan;
}

/* ---- Memory ---- */

/* Sizes go up in steps, so that the many cases of nearly one size share one allocation. */
static size_t with_headroom(size_t bytes) {
    return bytes + bytes / 16;
}

static void release_host(const workbench *bench, buffer *b) {
    unpin_memory(bench->device, b->memory);
    free(b->memory);
}

static bool reserve_host(const workbench *bench, buffer *b, size_t bytes) {
    if (bytes <= b->bytes)
        return true;
    release_host(bench, b);
    b->memory = malloc(with_headroom(bytes));
    b->bytes = b->memory ? with_headroom(bytes) : 0;
    /* Threads take the page faults here, faster than a copy from the device would. */
    input_fill(SKIPFFT_F64, b->memory, b->bytes);
    pin_memory(bench->device, b->memory, b->bytes);
    return b->memory;
}

static void release_device(const workbench *bench, buffer *b) {
    if (b->memory)
        skipfft_free(bench->device, b->memory);
    *b = (buffer){0};
}

static skipfft_status reserve_device(const workbench *bench, buffer *b, size_t bytes) {
    if (bytes <= b->bytes)
        return SKIPFFT_OK;
    release_device(bench, b);
    void *memory;
    skipfft_status status = skipfft_alloc(bench->device, with_headroom(bytes), &memory);
    if (status == SKIPFFT_OK)
        *b = (buffer){memory, with_headroom(bytes)};
    return status;
}

void workbench_free(workbench *bench) {
    release_host(bench, &bench->host_input);
    release_host(bench, &bench->host_output);
    buffer *on_device[] = {&bench->input, &bench->skipfft_output, &bench->cufft_input,
                           &bench->cufft_output, &bench->scratch};
    for (int i = 0; i < COUNT_OF(on_device); i++)
        release_device(bench, on_device[i]);
}

/* Every array of a case gets this size. */
static size_t array_bytes(const problem *p) {
    return (size_t)larger((int64_t)problem_input(p).bytes, (int64_t)problem_output(p).bytes);
}

static bool prepare_input(workbench *bench, const problem *p, outcome *result) {
    size_t bytes = array_bytes(p);
    bool hermitian = p->kind == SKIPFFT_C2R;
    if (!hermitian && bench->filled_bytes >= bytes && bench->filled_precision == p->precision)
        return true;
    bench->filled_bytes = 0;
    if (!passed(reserve_device(bench, &bench->input, bytes), result) ||
        !allocated(reserve_host(bench, &bench->host_input, bytes), result) ||
        !allocated(reserve_host(bench, &bench->host_output, bytes), result))
        return false;
    input_fill(p->precision, bench->host_input.memory, bytes);
    if (hermitian)
        input_make_hermitian(p, bench->host_input.memory);
    if (!passed(skipfft_copy(bench->device, bench->input.memory, bench->host_input.memory, bytes),
                result))
        return false;
    bench->filled_bytes = hermitian ? 0 : bytes;
    bench->filled_precision = p->precision;
    return true;
}

/* ---- Timing ---- */

typedef struct copy_job {
    const workbench *bench;
    void *to;
    size_t bytes;
} copy_job;

static skipfft_status queue_copy_of_input(void *user) {
    const copy_job *job = user;
    return skipfft_copy_async(job->bench->device, job->to, job->bench->input.memory, job->bytes,
                              NULL);
}

/* One library, ready to run one case. */
typedef struct contender {
    const workbench *bench;
    const problem *problem;
    const skipfft_plan *plan; /* NULL for cuFFT */
    const cufft_plan *cufft;
    void *in, *out;
    int calls_per_refill;
    outcome *result;
} contender;

static skipfft_status queue_transform(void *user) {
    const contender *c = user;
    skipfft_direction direction =
        c->problem->kind == SKIPFFT_C2R ? SKIPFFT_INVERSE : SKIPFFT_FORWARD;
    if (c->plan) {
        skipfft_call call = {.scratch = c->bench->scratch.memory,
                             .scratch_bytes = c->bench->scratch.bytes};
        return skipfft_execute(c->plan, direction, c->in, c->out, &call);
    }
    int code = cufft_execute(c->cufft, direction, c->in, c->out);
    if (code)
        set_verdict(c->result, FAILED, "execution gave code %d", code);
    return code ? SKIPFFT_DEVICE_ERROR : SKIPFFT_OK;
}

static skipfft_status queue_refill(void *user) {
    const contender *c = user;
    return queue_copy_of_input(&(copy_job){c->bench, c->in, array_bytes(c->problem)});
}

static skipfft_status queue_refill_and_transforms(void *user) {
    const contender *c = user;
    skipfft_status status = queue_refill(user);
    for (int i = 0; i < c->calls_per_refill && status == SKIPFFT_OK; i++)
        status = queue_transform(user);
    return status;
}

static bool time_work(const workbench *bench, skipfft_work queue, void *user, double *us,
                      outcome *result) {
    skipfft_timing timing = {.samples = bench->samples};
    bool timed = passed(skipfft_time_work(bench->device, NULL, queue, user, &timing), result);
    *us = timing.median_us;
    return timed;
}

/* How often data can be transformed again before it may overflow: each call multiplies its norm by
 * at most 2 sqrt(n). A few calls are enough to make the refill's share small in a long case. */
static int safe_repetitions(const problem *p) {
    double growth = 1 + log2((double)problem_points(p)) / 2;
    double safe = floor(precisions[p->precision].max_exponent / growth) - 1;
    return (int)fmax(1, fmin(safe, array_bytes(p) > (size_t)64 << 20 ? 4 : 16));
}

/* A transform that writes its input would soon run on infinities, which a GPU may process at
 * another speed. So it is timed in short runs that each start with a refill, less the refill. */
static bool time_with_refills(contender *c) {
    double refill_us, run_us;
    c->calls_per_refill = safe_repetitions(c->problem);
    if (!time_work(c->bench, queue_refill, c, &refill_us, c->result) ||
        !time_work(c->bench, queue_refill_and_transforms, c, &run_us, c->result))
        return false;
    c->result->us = (run_us - refill_us) / c->calls_per_refill;
    return true;
}

/* Leaves the transform of the input in c->out. */
static bool time_contender(contender *c) {
    /* An element that the transform skips must not keep an earlier, right value. */
    copy_job poison = {c->bench, c->out, array_bytes(c->problem)};
    if (!passed(queue_copy_of_input(&poison), c->result))
        return false;
    if (c->in == c->bench->input.memory)
        return time_work(c->bench, queue_transform, c, &c->result->us, c->result);
    /* Out of place, cuFFT may overwrite the input of any C2R, but does so only in 2-D and 3-D. */
    bool keeps_input = !c->problem->in_place && c->problem->axis_count == 1;
    bool timed = keeps_input
                     ? passed(queue_refill(c), c->result) &&
                           time_work(c->bench, queue_transform, c, &c->result->us, c->result)
                     : time_with_refills(c);
    return timed && passed(queue_refill(c), c->result) && passed(queue_transform(c), c->result);
}

static bool time_copy(workbench *bench, const problem *p, measurement *result) {
    if (!passed(reserve_device(bench, &bench->skipfft_output, array_bytes(p)), &result->skipfft))
        return false;
    /* Whole 256-byte blocks, as a copy of an odd size may take a slower path. */
    size_t bytes = (problem_input(p).bytes + problem_output(p).bytes) / 2;
    copy_job job = {bench, bench->skipfft_output.memory, bytes < 256 ? bytes : bytes / 256 * 256};
    return time_work(bench, queue_copy_of_input, &job, &result->copy_us, &result->skipfft);
}

static bool time_skipfft(workbench *bench, contender *c) {
    c->out = bench->skipfft_output.memory;
    c->in = c->problem->in_place ? c->out : bench->input.memory;
    return passed(reserve_device(bench, &bench->scratch, skipfft_plan_scratch_size(c->plan)),
                  c->result) &&
           time_contender(c);
}

static bool time_cufft(workbench *bench, contender *c) {
    const problem *p = c->problem;
    bool own_input = !p->in_place && p->kind == SKIPFFT_C2R;
    if (!passed(reserve_device(bench, &bench->cufft_output, array_bytes(p)), c->result) ||
        !passed(reserve_device(bench, &bench->cufft_input, own_input ? array_bytes(p) : 0),
                c->result) ||
        !passed(reserve_device(bench, &bench->scratch, c->cufft->work_bytes), c->result))
        return false;
    int code = cufft_set_work_area(c->cufft, bench->scratch.memory);
    if (code) {
        set_verdict(c->result, FAILED, "setting the work area gave code %d", code);
        return false;
    }
    c->out = bench->cufft_output.memory;
    c->in = p->in_place ? c->out : own_input ? bench->cufft_input.memory : bench->input.memory;
    return time_contender(c);
}

/* ---- Checking ---- */

static void check(const contender *c, const sketch_methods *methods, const sketch *expected) {
    outcome *result = c->result;
    void *host = c->bench->host_output.memory;
    if (!allocated(expected, result) ||
        !passed(skipfft_copy(c->bench->device, host, c->out, problem_output(c->problem).bytes),
                result) ||
        !allocated(methods->error(expected, host, &result->error), result))
        return;
    double limit =
        precisions[c->problem->precision].error_limit * (c->plan ? 1 : cufft_error_allowance);
    if (result->error <= limit)
        result->verdict = RIGHT;
    else
        set_verdict(result, WRONG, "wrong result: error %.2e, limit %.0e", result->error, limit);
}

void measure(workbench *bench, const problem *p, const skipfft_plan *ours, const cufft_plan *theirs,
             measurement *result) {
    if ((!ours && !theirs->exists) ||
        (ours && !passed(skipfft_plan_query(ours, &result->plan), &result->skipfft)) ||
        !prepare_input(bench, p, &result->skipfft) || !time_copy(bench, p, result))
        return;
    /* All timings come before any check, so that the device does not go idle between them. */
    contender skipfft = {bench, p, .plan = ours, .result = &result->skipfft};
    contender cufft = {bench, p, .cufft = theirs, .result = &result->cufft};
    bool skipfft_ran = ours && time_skipfft(bench, &skipfft);
    bool cufft_ran = theirs->exists && time_cufft(bench, &cufft);

    const sketch_methods *methods =
        p->precision == SKIPFFT_F64 ? &sketch_in_long_double : &sketch_in_double;
    sketch *expected = methods->create(p, bench->host_input.memory);
    if (skipfft_ran)
        check(&skipfft, methods, expected);
    if (cufft_ran)
        check(&cufft, methods, expected);
    methods->destroy(expected);
    /* A faulty transform may have written the input, which later cases must not inherit. */
    if (result->skipfft.verdict != RIGHT || result->cufft.verdict == WRONG)
        bench->filled_bytes = 0;
}
