/* Bugs that users have reported against other FFT libraries. Those that need a GPU's streams or
 * gigabytes are in test_streams, test_memory and test_huge. */
#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "real.h"
#include "scenario.h"
#include "verify.h"

/* A host device runs the smaller form, if there is one. */
static const struct {
    const char *text, *smaller;
} wrong_results[] = {
    /* https://github.com/pytorch/pytorch/issues/58724: the second execution wrote nothing */
    {"c2c f32 5999x5999", "c2c f32 5999x7"},
    /* https://github.com/pytorch/pytorch/issues/67140: the second gave other bits */
    {"r2c f64 49951", NULL},
    /* https://github.com/cupy/cupy/issues/9229: real input aligned only to its element */
    {"r2c f64 35x35x35 in_shift=1", NULL},
    /* https://github.com/neuraloperator/neuraloperator/issues/322 */
    {"r2c f16 20x20x10", NULL},
    /* https://github.com/JuliaGPU/CUDA.jl/issues/2249, https://github.com/FFTW/fftw3/issues/12 */
    {"c2r f64 512x512", NULL},
    {"c2r f64 256", NULL},
    /* https://github.com/JuliaGPU/CUDA.jl/issues/2641 */
    {"c2c f32 128x128x128 axes=0", "c2c f32 128x16x16 axes=0"},
    {"c2c f32 128x128x128 axes=1", "c2c f32 16x128x16 axes=1"},
    {"c2c f32 128x128x128 axes=2", "c2c f32 16x16x128 axes=2"},
    /* https://github.com/pytorch/pytorch/issues/89556 */
    {"c2c f32 60x60", NULL},
    /* https://github.com/cupy/cupy/issues/8248: the last of the axes is the halved one */
    {"r2c f64 3x2 axes=1,0", NULL},
    /* https://docs.nvidia.com/cuda/cufftmp/archive/0.0.2/release_notes.html */
    {"c2c f32 2x2x16384 in_place", NULL},
    /* https://github.com/DTolm/VkFFT/issues/44 */
    {"r2c f32 512x510 in_place", NULL},
    {"c2r f32 512x510 in_place", NULL},
    /* https://github.com/DTolm/VkFFT/issues/99 */
    {"c2c f32 6140 inverse", NULL},
    /* https://github.com/DTolm/VkFFT/issues/139: a read past the input */
    {"r2c f32 488x16384 axes=1 tight", "r2c f32 3x16384 axes=1 tight"},
    /* https://github.com/ROCm/rocFFT/issues/311: two interleaved items */
    {"c2c f64 2x16x32x64 axes=1,2,3 in=1,4096,128,2 out=1,4096,128,2", NULL},
    /* https://github.com/ROCm/rocFFT/pull/305, at lower powers of 7 and 19 */
    {"c2c f32 5764801", "c2c f32 117649"},
    {"c2c f32 2476099", "c2c f32 130321"},
};

/* https://github.com/pytorch/pytorch/issues/154496 */
static void an_imaginary_mean_does_not_leak(trial *t, const void *result) {
    (void)result;
    float *spectrum = memset(t->host_in, 0, t->info.input_bytes);
    spectrum[0] = 1;
    spectrum[1] = 100;
    REQUIRE(trial_run(t, NULL));
    for (int64_t i = 0; i < t->problem.shape[0]; i++)
        REQUIRE(fabsf(((const float *)t->host_out)[i] - 1) <= 1e-6F);
}

/* https://github.com/pytorch/pytorch/issues/77048 */
static void equal_items_give_equal_bits(trial *t, const void *result) {
    const size_t items = (size_t)t->problem.shape[0];
    const size_t in_bytes = t->info.input_bytes / items, out_bytes = t->info.output_bytes / items;
    for (size_t i = 1; i < items; i++)
        memcpy((char *)t->host_in + i * in_bytes, t->host_in, in_bytes);
    REQUIRE(trial_run(t, NULL));
    for (size_t i = 0; i < items; i++)
        REQUIRE(memcmp((char *)t->host_out + i * out_bytes, result, out_bytes) == 0);
}

/* https://github.com/pytorch/pytorch/issues/33485: the sum, but no other bin, exceeds f16. */
static void only_the_sum_overflows(trial *t, const void *result) {
    (void)result;
    for (int64_t i = 0; i < layout_count(&t->in_layout); i++)
        real_store(SKIPFFT_F16, t->host_in, i, fabs(real_load(SKIPFFT_F16, t->host_in, i)));
    REQUIRE(trial_run(t, NULL));
    const bool scaled = t->problem.norm == SKIPFFT_NORM_ORTHO;
    CHECK(isinf(real_load(SKIPFFT_F16, t->host_out, 0)) == !scaled);
    for (int64_t i = 1; i < 2 * layout_count(&t->out_layout); i++)
        REQUIRE(isfinite(real_load(SKIPFFT_F16, t->host_out, i)));
}

/* https://github.com/pytorch/pytorch/issues/156020 */
static void an_overflow_stays_in_its_part(trial *t, const void *result) {
    (void)result;
    for (int i = 0; i < 8; i++)
        ((float *)t->host_in)[i] = i % 2 ? 8.5071e37F : 0;
    REQUIRE(trial_run(t, NULL));
    for (int i = 0; i < 8; i += 2)
        CHECK(((const float *)t->host_out)[i] == 0);
}

/* https://github.com/jax-ml/jax/issues/9591, https://github.com/cupy/cupy/issues/3777 */
static void giant_awkward_lengths_have_plans(void) {
    static const char *const texts[] = {"c2c f64 268435457", "r2c f32 100000007"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        problem p = problem_parse(test_device(), texts[i]);
        p.flags |= SKIPFFT_DESCRIBE_ONLY;
        skipfft_plan *plan = plan_problem(&p);
        skipfft_plan_info info;
        if (plan && CHECK_OK(skipfft_plan_query(plan, &info)))
            CHECK(info.passes <= 12 && info.scratch_bytes <= 10 * info.input_bytes);
        skipfft_plan_destroy(plan);
    }
}

/* https://github.com/pyFFTW/pyFFTW/issues/135 */
static void a_forked_child_transforms(trial *t, const void *result) {
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        alarm(120);
        const bool right =
            trial_run(t, NULL) && trial_check_same_bits(t, result) && verify_problem(&t->problem);
        _exit(right ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    for (size_t i = 0; i < COUNT_OF(wrong_results); i++) {
        const char *smaller = test_on_gpu() ? NULL : wrong_results[i].smaller;
        test_add_problemf(TEST_SAMPLED, "%s", smaller ? smaller : wrong_results[i].text);
    }
    SCENARIO_ADD(an_imaginary_mean_does_not_leak, "c2r f32 8192 norm=none", 0);
    SCENARIO_ADD(an_imaginary_mean_does_not_leak, "c2r f32 16384 norm=none", 0);
    SCENARIO_ADD(equal_items_give_equal_bits,
                 test_on_gpu() ? "r2c f32 100x64x32x32 axes=1,2,3" : "r2c f32 5x16x8x8 axes=1,2,3",
                 0);
    SCENARIO_ADD(equal_items_give_equal_bits, "r2c f32 37x105 axes=1", 0);
    SCENARIO_ADD(only_the_sum_overflows, "r2c f16 64x64x64", TEST_SAMPLED);
    SCENARIO_ADD(only_the_sum_overflows, "r2c f16 64x64x64 norm=ortho", TEST_SAMPLED);
    SCENARIO_ADD(an_overflow_stays_in_its_part, "c2c f32 4 inverse", 0);
    TEST_ADD(giant_awkward_lengths_have_plans, 0);
    if (test_device() == SKIPFFT_DEVICE_CPU)
        SCENARIO_ADD(a_forked_child_transforms, "c2c f64 128x256", TEST_ALONE);
    return test_run();
}
