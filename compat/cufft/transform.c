#include "transform.h"

#include <stdlib.h>
#include <string.h>

#include "base/words.h"
#include "context.h"

/* Scratch limits as skipfft_desc spells them. */
enum { ANY_SCRATCH = 0, NO_SCRATCH = 1 };

/* 4% of the data, which leaves room for the tables under the promised 5%. */
enum { DATA_PER_SCRATCH = 25 };

/* Small beside any GPU's memory, and enough to spare a 256^3 complex cube a pass in place. */
#define MODEST_SCRATCH ((size_t)128 << 20)

/* Smaller problems take prebuilt kernels, and are then planned in less time than a thread takes to
 * start. */
#define SLOWLY_PLANNED ((size_t)1 << 20)

skipfft_device transform_device(void) {
    /* Programs pass device pointers, so falling back to the CPU unasked would crash them. */
    const char *name = sf_environment("SKIPFFT_DEVICE");
    bool named = name && !sf_is_word(name, "auto");
    return named ? SKIPFFT_DEVICE_AUTO : SKIPFFT_DEVICE_CUDA;
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

/* It wraps around only for sizes that planning refuses. */
static size_t data_bytes(const problem *fft) {
    size_t bytes = (size_t)real_bytes(fft->type);
    for (int axis = 0; axis < fft->axes; axis++)
        bytes *= (size_t)fft->shape[axis];
    return fft->type.kind == SKIPFFT_C2C ? 2 * bytes : bytes;
}

static skipfft_status plan_native(skipfft_plan **plan, const problem *fft, uint32_t flags,
                                  size_t scratch_limit) {
    static const int32_t axes[MAX_FFT_RANK] = {1, 2, 3};
    skipfft_desc desc = {.kind = fft->type.kind,
                         .precision = fft->type.precision,
                         .norm = SKIPFFT_NORM_NONE,
                         .device = transform_device(),
                         .flags = flags | fft->callback_flags,
                         .callbacks = fft->callbacks,
                         .rank = fft->axes,
                         .shape = fft->shape,
                         .in_strides = fft->packed ? NULL : fft->in_strides,
                         .out_strides = fft->packed ? NULL : fft->out_strides,
                         .axes = axes,
                         .axis_count = fft->axes - 1,
                         .scratch_limit = scratch_limit};
    return skipfft_plan_create(plan, &desc);
}

/* Every caller pays for the work area, though most never run in place. cuFFT's is as large as the
 * data for long 1-D transforms and mostly empty in 2-D and 3-D, where programs count on that. */
static size_t in_place_limit(const problem *fft, size_t out_of_place_scratch) {
    if (fft->axes == 2)
        return ANY_SCRATCH;
    size_t limit = fft->type.kind == SKIPFFT_C2R ? NO_SCRATCH : MODEST_SCRATCH;
    return larger(larger(limit, data_bytes(fft) / DATA_PER_SCRATCH), out_of_place_scratch);
}

/* The caller makes the out-of-place plan, and a second thread meanwhile the in-place one, with a
 * guess at its scratch limit. If no thread comes or the guess is wrong, that is made afterwards. */
typedef struct {
    const problem *fft;
    uint32_t flags;
    size_t limit;
    void *context;
    skipfft_plan *plan;

    size_t out_of_place_limit;
    skipfft_plan **out_of_place;
    skipfft_status status;
} head_start;

static void plan_side_by_side(void *shared, int seat) {
    head_start *ahead = shared;
    if (seat == 0) {
        ahead->status = plan_native(ahead->out_of_place, ahead->fft,
                                    ahead->flags & ~SKIPFFT_IN_PLACE, ahead->out_of_place_limit);
    } else if (!ahead->context || sf_cu.cuCtxPushCurrent_v2(ahead->context) == 0) {
        plan_native(&ahead->plan, ahead->fft, ahead->flags, ahead->limit);
        if (ahead->context)
            context_leave();
    }
}

static bool is_slowly_planned(const problem *fft) {
    const char *effort = sf_environment("SKIPFFT_EFFORT");
    skipfft_device_info device;
    return data_bytes(fft) >= SLOWLY_PLANNED || fft->callbacks || sf_is_word(effort, "tuned") ||
           (skipfft_device_query(transform_device(), &device) == SKIPFFT_OK &&
            device.device == SKIPFFT_DEVICE_CUDA && device.prebuilt_kernels == 0);
}

static skipfft_status plan_in_place(transform *made, head_start *ahead, bool without_work_area) {
    size_t limit = without_work_area ? NO_SCRATCH : in_place_limit(ahead->fft, made->work_size);
    skipfft_status status = SKIPFFT_OK;
    if (ahead->plan && limit == ahead->limit) {
        made->in_place = ahead->plan;
        ahead->plan = NULL;
    } else {
        status = plan_native(&made->in_place, ahead->fft, ahead->flags, limit);
    }
    if (status == SKIPFFT_SCRATCH_TOO_SMALL && !without_work_area)
        status = plan_native(&made->in_place, ahead->fft, ahead->flags, ANY_SCRATCH);
    made->work_size = larger(made->work_size, skipfft_plan_scratch_size(made->in_place));
    bool only_out_of_place = status == SKIPFFT_INVALID_LAYOUT || status == SKIPFFT_UNSUPPORTED;
    return only_out_of_place ? SKIPFFT_OK : status;
}

static skipfft_status plan_both(transform *made, const problem *fft, transform_options options) {
    uint32_t flags = options.describe_only ? SKIPFFT_DESCRIBE_ONLY : 0;
    /* Moving rows within one array takes a work area as large as the data, which every strided
     * out-of-place plan of a framework would then have to carry. */
    bool has_in_place = problem_rows_coincide(fft);
    head_start ahead = {fft, flags | SKIPFFT_IN_PLACE,
                        .limit = options.without_work_area ? NO_SCRATCH : in_place_limit(fft, 0),
                        .out_of_place_limit = options.without_work_area ? NO_SCRATCH : ANY_SCRATCH,
                        .out_of_place = &made->out_of_place};
    bool side_by_side = has_in_place && is_slowly_planned(fft);
    if (side_by_side && sf_cuda_is_present())
        sf_cu.cuCtxGetCurrent(&ahead.context);
    sf_offer_work(side_by_side ? 2 : 1, plan_side_by_side, &ahead);
    skipfft_plan_info info;
    skipfft_status status = ahead.status;
    if (status == SKIPFFT_OK)
        status = skipfft_plan_query(made->out_of_place, &info);
    if (status == SKIPFFT_OK) {
        made->device = info.device;
        made->work_size = info.scratch_bytes;
    }
    if (status == SKIPFFT_OK && has_in_place)
        status = plan_in_place(made, &ahead, options.without_work_area);
    skipfft_plan_destroy(ahead.plan);
    return status;
}

skipfft_status transform_create(transform *made, const problem *fft, transform_options options) {
    *made = (transform){0};
    skipfft_status status = plan_both(made, fft, options);
    if (status != SKIPFFT_OK)
        transform_destroy(made);
    return status;
}

void transform_destroy(transform *made) {
    skipfft_plan_destroy(made->out_of_place);
    skipfft_plan_destroy(made->in_place);
    *made = (transform){0};
}
