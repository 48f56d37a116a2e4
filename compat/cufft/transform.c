#include "transform.h"

#include <stdlib.h>
#include <string.h>

/* Scratch limits as skipfft_desc spells them. */
enum { ANY_SCRATCH = 0, NO_SCRATCH = 1 };

/* 4% of the data, which leaves room for the tables under the promised 5%. */
enum { DATA_PER_SCRATCH = 25 };

/* Small beside any card's memory, and enough to spare a 256^3 complex cube a pass in place. */
#define MODEST_SCRATCH ((size_t)128 << 20)

skipfft_device transform_device(void) {
    /* Programs pass device pointers, so falling back to the CPU unasked would crash them. */
    const char *name = getenv("SKIPFFT_DEVICE");
    bool named = name && *name && strcmp(name, "auto") != 0;
    return named ? SKIPFFT_DEVICE_AUTO : SKIPFFT_DEVICE_CUDA;
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static skipfft_status plan_native(skipfft_plan **plan, const problem *fft, uint32_t flags,
                                  size_t scratch_limit) {
    static const int32_t axes[MAX_FFT_RANK] = {1, 2, 3};
    skipfft_desc desc = {.kind = fft->type.kind,
                         .precision = fft->type.precision,
                         .norm = SKIPFFT_NORM_NONE,
                         .device = transform_device(),
                         .flags = flags,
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
static size_t in_place_limit(const problem *fft, const skipfft_plan_info *out_of_place) {
    if (fft->axes == 2)
        return ANY_SCRATCH;
    size_t limit = fft->type.kind == SKIPFFT_C2R ? NO_SCRATCH : MODEST_SCRATCH;
    limit = larger(limit, out_of_place->output_bytes / DATA_PER_SCRATCH);
    return larger(limit, out_of_place->scratch_bytes);
}

static skipfft_status plan_both(transform *made, const problem *fft, transform_options options) {
    uint32_t flags = options.describe_only ? SKIPFFT_DESCRIBE_ONLY : 0;
    size_t limit = options.without_work_area ? NO_SCRATCH : ANY_SCRATCH;
    skipfft_plan_info info;
    skipfft_status status = plan_native(&made->out_of_place, fft, flags, limit);
    if (status == SKIPFFT_OK)
        status = skipfft_plan_query(made->out_of_place, &info);
    if (status != SKIPFFT_OK)
        return status;
    made->device = info.device;
    made->work_size = info.scratch_bytes;

    /* Moving rows within one array takes a work area as large as the data, which every strided
     * out-of-place plan of a framework would then have to carry. */
    if (!problem_rows_coincide(fft))
        return SKIPFFT_OK;

    flags |= SKIPFFT_IN_PLACE;
    if (!options.without_work_area)
        limit = in_place_limit(fft, &info);
    status = plan_native(&made->in_place, fft, flags, limit);
    if (status == SKIPFFT_SCRATCH_TOO_SMALL && !options.without_work_area)
        status = plan_native(&made->in_place, fft, flags, ANY_SCRATCH);
    if (status == SKIPFFT_OK)
        made->work_size = larger(made->work_size, skipfft_plan_scratch_size(made->in_place));
    bool only_out_of_place = status == SKIPFFT_INVALID_LAYOUT || status == SKIPFFT_UNSUPPORTED;
    return only_out_of_place ? SKIPFFT_OK : status;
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
