/* Transforms of gigabytes, one at a time. The host devices run small ones, which keeps the check
 * itself tested. */
#include "device.h"
#include "driver.h"
#include "sparse.h"

static const char *const on_gpu[] = {
    "c2c f32 1600x1600x1680",        /* above 2^32 elements; 69 GB */
    "c2c f32 2147483648",            /* https://github.com/cupy/cupy/issues/4406 */
    "r2c f32 1296x1296x1296",        /* https://github.com/openxla/xla/issues/45009 */
    "c2c bf16 140000x4x4096 axes=2", /* https://github.com/HazyResearch/flash-fft-conv/issues/27 */
    "c2c f32 512x512x512 axes=1 in_place", /* https://github.com/JuliaGPU/CuArrays.jl/issues/425 */
    "r2c f32 9999998",                     /* https://github.com/cupy/cupy/issues/3556 */
    /* https://github.com/ROCm/rocFFT/pull/305: 7^9, 19^6 and 2^25 */
    "c2c f32 40353607",
    "c2c f64 47045881",
    "c2c f32 33554432x1x1 in_place",
    NULL,
};

static const char *const on_host[] = {"c2c f32 16x25x21", "r2c f64 18x18x18",
                                      "c2c bf16 35x4x64 axes=2", "c2c f32 8x32x16 axes=1 in_place",
                                      NULL};

static void run(const void *p) {
    verify_sparse(p);
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    if (test_on_gpu())
        driver_open();
    for (const char *const *text = test_on_gpu() ? on_gpu : on_host; *text; text++) {
        const problem p = problem_parse(test_device(), *text);
        test_add_with(*text, run, &p, sizeof p, TEST_ALONE);
    }
    return test_run();
}
