/* By default the problem and the GPU alone decide, so that the bits depend on no cache or history.
 * Compiling takes about 0.1 s, once for each user, and pays for shapes that a program will keep.
 * Those that it takes from its data seldom repeat. The lengths tell which is likelier. */
#include "gpu/effort.h"

#include <string.h>

#include "gpu/kernel/prebuilt.h"
#include "gpu/runtime/plan_cache.h"

/* Below this, a transform takes little longer than its launch, whatever the kernel. */
static const double small_bytes = 1 << 20;

/* From here on, a few thousand calls earn the compiling back, and such arrays seldom vary. */
static const double large_bytes = 256 << 20;

typedef enum {
    POWERS_OF_TWO,
    SMOOTH, /* no prime factor above 7: somebody chose it */
    /* It may come from data, but codelets do it so well that prebuilt kernels may be slower than
     * cuFFT. */
    NEARLY_SMOOTH,
    AWKWARD
} shape_class;

/* The largest prime factors of those classes. */
enum { SMOOTH_PRIME = 7, PRIME_IN_SEVERAL_AXES = 31, PRIME_IN_ROW = 53 };

/* A long row may also have one factor up to this, beside those up to 31. Prebuilt kernels would
 * take three padded passes for it, and so up to 1.4 times as long as cuFFT. */
enum { PRIME_IN_LONG_ROW = 127 };

/* A real row below this length is likely to be a frame, which somebody chose. */
enum { SHORT_REAL_ROW = 2000 };

/* Up to here, prebuilt kernels can do a row in one pass. */
enum { ONE_PASS_ROW_BYTES = 64 << 10 };

/* `transformed` has a bit for each axis. */
static bool has_one_axis(const sf_problem *p) {
    return sf_is_power_of_two(p->transformed);
}

/* Whether no transformed axis has a larger prime factor. */
static bool is_smooth(const sf_problem *p, int prime) {
    for (int d = 0; d < p->rank; d++)
        if (p->transformed >> d & 1 && sf_rough_part(p->length[d], prime) > 1)
            return false;
    return true;
}

static bool is_long_row(const sf_problem *p) {
    const int scalar_bytes = sf_format_bytes(sf_working_format(p->format));
    return sf_problem_points(p) * scalar_bytes * (p->real ? 1 : 2) > ONE_PASS_ROW_BYTES;
}

static bool is_nearly_smooth(const sf_problem *p) {
    if (!has_one_axis(p))
        return is_smooth(p, PRIME_IN_SEVERAL_AXES);
    const int64_t rough = sf_rough_part((int64_t)sf_problem_points(p), PRIME_IN_SEVERAL_AXES);
    return is_smooth(p, PRIME_IN_ROW) || (is_long_row(p) && rough <= PRIME_IN_LONG_ROW);
}

static shape_class class_of(const sf_problem *p) {
    return is_smooth(p, 2)              ? POWERS_OF_TWO
           : is_smooth(p, SMOOTH_PRIME) ? SMOOTH
           : is_nearly_smooth(p)        ? NEARLY_SMOOTH
                                        : AWKWARD;
}

/* Of the signal, with its whole batch. */
static double bytes_of(const sf_problem *p) {
    return sf_problem_elements(p) * sf_format_bytes(p->format) * (p->real ? 1 : 2);
}

/* Of nearly smooth rows, prebuilt kernels keep up only with those for which they take one pass and
 * cuFFT takes two. */
static bool is_middling_real_row(const sf_problem *p) {
    return p->real && sf_problem_points(p) >= SHORT_REAL_ROW && !is_long_row(p);
}

/* In f64 there are neither wide kernels nor any for short sides, and so a nearly smooth shape could
 * take twice as long as with cuFFT. */
static bool comes_from_data(const sf_problem *p) {
    return class_of(p) == AWKWARD || (class_of(p) == NEARLY_SMOOTH && p->format != SF_FORMAT_F64 &&
                                      (!has_one_axis(p) || is_middling_real_row(p)));
}

/* Whether the default tries prebuilt kernels. Where the build has none, those of the problem
 * compile far sooner than the generic ones. */
static bool may_be_prebuilt(const sf_problem *p, const sf_gpu *gpu) {
    const shape_class shape = class_of(p);
    return sf_prebuilt_for(gpu->arch)->count > 0 &&
           (bytes_of(p) < small_bytes || shape == POWERS_OF_TWO ||
            (comes_from_data(p) && bytes_of(p) < large_bytes));
}

/* Above the small sizes, the generic kernels take about 1.6 times as long as compiled ones, and
 * three times as long on Bluestein's convolution. */
static sf_generic_use generic_use_of(const sf_problem *p) {
    return bytes_of(p) < small_bytes ? SF_GENERIC_ALWAYS
           : comes_from_data(p)      ? SF_GENERIC_IF_SMOOTH
                                     : SF_GENERIC_NEVER;
}

/* Whether compiled kernels would save a trip to memory: by doing several axes in one tile, or by
 * pipelining passes whose input and output overflow the L2. */
static bool wastes_a_pass(int passes, const sf_problem *p, const sf_gpu *gpu) {
    if (bytes_of(p) < small_bytes || class_of(p) != POWERS_OF_TWO || passes == 1)
        return false;
    const bool transform_fits_tile =
        bytes_of(p) * sf_problem_points(p) / sf_problem_elements(p) <= gpu->shared_per_block;
    return passes > 2 || 2 * bytes_of(p) > gpu->l2_bytes ||
           (transform_fits_tile && !has_one_axis(p));
}

/* Whether prebuilt kernels may lose to cuFFT at a nearly smooth shape of several axes. It takes a
 * pass for each axis and one more for real data, which are the slower the larger the prime. */
static bool loses_to_codelets(const sf_gpu_plan *plan, const sf_problem *p, const sf_model *model) {
    if (bytes_of(p) < small_bytes || class_of(p) != NEARLY_SMOOTH || has_one_axis(p))
        return false;
    int prime = SMOOTH_PRIME;
    while (!is_smooth(p, prime))
        prime++;
    const double copies = (__builtin_popcount(p->transformed) + p->real) * (1.1 + prime / 50.0);
    return plan->us > copies * sf_predict_copy(model, 2 * bytes_of(p));
}

float sf_code_price_of_kept_shape(double bytes) {
    return bytes >= large_bytes ? 0 : 1 / 8000.0F;
}

/* For other shapes the price may cost a pass, but the kernels compile two or three times sooner. */
static float code_price_of(const sf_problem *p) {
    const double bytes = bytes_of(p);
    const bool is_kept = bytes >= large_bytes || (bytes >= small_bytes && !comes_from_data(p));
    return is_kept ? sf_code_price_of_kept_shape(bytes) : 1 / 1500.0F;
}

/* A plan with clusters needs a fallback without them. Where that cannot be prebuilt, it doubles the
 * searching and the compiling, which a small problem does not repay. Only clusters may keep to a
 * limit on the scratch, though. */
static bool avoids_clusters(const sf_problem *p, const sf_gpu *gpu) {
    return sf_prebuilt_for(gpu->arch)->count == 0 && bytes_of(p) < small_bytes &&
           p->scratch_limit == SIZE_MAX;
}

static skipfft_status plan_by_default(sf_gpu_plan *plan, skipfft_effort *effort,
                                      const sf_problem *p, const sf_device *device, bool mirrors,
                                      bool on_disk) {
    const sf_gpu *gpu = &device->gpu;
    if (may_be_prebuilt(p, gpu)) {
        char message[SF_MESSAGE_BYTES];
        memcpy(message, sf_message(), sizeof message);
        *effort = SKIPFFT_EFFORT_INSTANT;
        const sf_model model = {gpu, &sf_fitted_coefficients, .generic = true,
                                .generic_use = generic_use_of(p)};
        skipfft_status status = sf_gpu_plan_create(plan, p, &model);
        if (status == SKIPFFT_OUT_OF_MEMORY ||
            (status == SKIPFFT_OK && !wastes_a_pass(plan->pass_count + mirrors, p, gpu) &&
             !loses_to_codelets(plan, p, &model)))
            return status;
        /* Compiled kernels take any layout, and may keep to a limit on the scratch. */
        sf_gpu_plan_free(plan);
        skipfft_set_error_message("%s", message);
    }
    *effort = SKIPFFT_EFFORT_TUNED;
    sf_device allowed = *device;
    if (avoids_clusters(p, gpu))
        allowed.gpu.max_cluster = 1;
    return sf_tuned_plan(plan, p, &allowed, code_price_of(p), on_disk);
}

static skipfft_status plan_with_model(sf_gpu_plan *plan, skipfft_effort *effort,
                                      const sf_plan_request *request) {
    sf_model model = *(const sf_model *)request->model;
    sf_gpu exact = sf_exact_gpu(&request->device);
    model.gpu = model.gpu ? model.gpu : &exact;
    *effort = model.generic ? SKIPFFT_EFFORT_INSTANT : SKIPFFT_EFFORT_TUNED;
    return sf_gpu_plan_create(plan, request->problem, &model);
}

skipfft_status sf_plan_at_effort(sf_gpu_plan *plan, skipfft_effort *effort,
                                 const sf_plan_request *request, bool mirrors) {
    const sf_problem *p = request->problem;
    const sf_device *device = &request->device;
    const bool on_disk = device->kind == SKIPFFT_DEVICE_CUDA && !request->describes;
    if (request->model)
        return plan_with_model(plan, effort, request);
    /* No prebuilt kernel has fused steps. */
    *effort = sf_is_bare(p) ? request->effort : SKIPFFT_EFFORT_TUNED;
    switch (*effort) {
    case SKIPFFT_EFFORT_TUNED: return sf_tuned_plan(plan, p, device, 0, on_disk);
    case SKIPFFT_EFFORT_INSTANT:
        return sf_gpu_plan_create(
            plan, p, &(sf_model){&device->gpu, &sf_fitted_coefficients, .generic = true});
    default: return plan_by_default(plan, effort, p, device, mirrors, on_disk);
    }
}
