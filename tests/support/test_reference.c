/* Tests the yardsticks themselves: the reference transform and the 16-bit conversions. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "accuracy.h"
#include "harness.h"
#include "random.h"
#include "real.h"
#include "reference.h"

/* Compares up to 64 bins of each line of an outer x length x inner array with the defining sum. */
static double distance_from_direct_sum(const int64_t shape[3], int sign, skipfft_precision judged) {
    const int64_t length = shape[1], inner = shape[2], count = shape[0] * length * inner;
    ref_complex *x = test_calloc(2 * (size_t)count, sizeof *x), *spectrum = x + count;
    ref_complex *roots = test_calloc((size_t)length, sizeof *roots);
    rng random = {(uint64_t)count};
    for (int64_t i = 0; i < count; i++)
        x[i] = spectrum[i] = (ref_complex){rng_signed_unit(&random), rng_signed_unit(&random)};
    for (int64_t j = 0; j < length; j++) {
        const long double angle = sign * 2 * acosl(-1) * (long double)j / (long double)length;
        roots[j] = (ref_complex){cosl(angle), sinl(angle)};
    }
    ref_dft_axis(spectrum, 3, shape, 1, sign, judged);
    long double error = 0, norm = 0;
    for (int64_t i = 0; i < count; i += length / 64 + 1) {
        const int64_t k = i / inner % length;
        ref_complex sum = {0, 0};
        for (int64_t j = 0; j < length; j++) {
            const ref_complex term = ref_multiply(x[i + (j - k) * inner], roots[j * k % length]);
            sum = (ref_complex){sum.re + term.re, sum.im + term.im};
        }
        error += powl(sum.re - spectrum[i].re, 2) + powl(sum.im - spectrum[i].im, 2);
        norm += sum.re * sum.re + sum.im * sum.im;
    }
    free(x);
    free(roots);
    return (double)sqrtl(error / norm);
}

static void check_against_direct_sum(int64_t outer, int64_t length, int64_t inner) {
    const int64_t shape[] = {outer, length, inner};
    for (int sign = -1; sign <= 1; sign += 2) {
        const double fine = distance_from_direct_sum(shape, sign, SKIPFFT_F64);
        const double coarse = distance_from_direct_sum(shape, sign, SKIPFFT_F32);
        CHECKF(fine < 1e-17 && coarse < 2e-15, "length %d: errors %g and %g", (int)length, fine,
               coarse);
    }
}

static void short_lengths_match_the_direct_sum(void) {
    for (int64_t length = 1; length <= 130; length++)
        check_against_direct_sum(1, length, 1);
}

static void long_lengths_match_the_direct_sum(void) {
    const int64_t lengths[] = {1000, 1024, 4099, 8192, 16383, 16385};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        check_against_direct_sum(1, lengths[i], 1);
}

static void any_axis_matches_the_direct_sum(void) {
    check_against_direct_sum(3, 7, 5);
    check_against_direct_sum(1, 16, 4);
    check_against_direct_sum(6, 10, 1);
}

/* The expected values are what numpy.fft.irfft2 and rfft give, and can be summed by hand. */
static void real_kinds_follow_numpy(void) {
    const problem c2r = problem_parse(SKIPFFT_DEVICE_CPU, "c2r f64 2x4");
    const double spectrum[] = {8, 1, 4, 8, 16, 3, 8, 5, 0, 4, 0, 7};
    double image[] = {5, -3, 3, 3, 3, -3, 1, -1};
    CHECK(relative_error(&c2r, spectrum, image) < 1e-18);
    image[7] = 1;
    CHECK(relative_error(&c2r, spectrum, image) > 0.1);

    const problem r2c = problem_parse(SKIPFFT_DEVICE_CPU, "r2c f32 4 norm=ortho");
    CHECK(relative_error(&r2c, (float[]){1, 2, 3, 4}, (float[]){5, 0, -1, 1, -1, 0}) < 1e-15);
    CHECK(isnan(relative_error(&r2c, (float[]){1, 2, 3, 4}, (float[]){5, 0, -1, 1, -1, NAN})));
}

static void check_every_value(uint16_t (*narrow)(double), double (*widen)(uint16_t),
                              uint16_t infinity) {
    for (uint16_t bits = 0; bits < infinity; bits++) {
        const uint16_t next = bits + 1;
        const double value = widen(bits);
        const double step = next < infinity ? widen(next) - value : value - widen(bits - 1);
        REQUIRE(step > 0 && narrow(value) == bits && narrow(-value) == (bits | 0x8000));
        REQUIRE(narrow(value + 0.49 * step) == bits && narrow(value + 0.51 * step) == next);
        REQUIRE(narrow(value + 0.5 * step) == (bits % 2 ? next : bits));
    }
    CHECK(narrow(1e300) == infinity && narrow(INFINITY) == infinity && isinf(widen(infinity)));
    CHECK(isnan(widen(narrow(NAN))));
}

static void f16_rounds_to_nearest_even(void) {
    CHECK(f16_to_double(0x3c00) == 1 && f16_to_double(0xfbff) == -65504);
    CHECK(f16_to_double(0x0001) == 0x1p-24);
    check_every_value(f16_from_double, f16_to_double, 0x7c00);
}

static void bf16_is_the_top_of_an_f32(void) {
    for (uint32_t bits = 0; bits <= 0x7f80; bits++) {
        float value;
        memcpy(&value, &(uint32_t){bits << 16}, sizeof value);
        REQUIRE(bf16_to_double((uint16_t)bits) == value);
    }
    check_every_value(bf16_from_double, bf16_to_double, 0x7f80);
}

static void a_problem_survives_its_text(void) {
    const char *text = "c2c bf16 5x1x9 axes=-1,0 in=-9,0,1 out=1,7,5 in_place inverse norm=none "
                       "scale=0.25 scratch_limit=1 arch=sm_75 in_shift=1 out_shift=3 tight";
    const problem p = problem_parse(SKIPFFT_DEVICE_SIM, text);
    const problem_text written = problem_format(&p);
    CHECKF(strcmp(written.text, text) == 0, "it became %s", written.text);
}

int main(int argc, char **argv) {
    test_begin(argc, argv);
    TEST_ADD(short_lengths_match_the_direct_sum, 0);
    TEST_ADD(long_lengths_match_the_direct_sum, 0);
    TEST_ADD(any_axis_matches_the_direct_sum, 0);
    TEST_ADD(real_kinds_follow_numpy, 0);
    TEST_ADD(f16_rounds_to_nearest_even, 0);
    TEST_ADD(bf16_is_the_top_of_an_f32, 0);
    TEST_ADD(a_problem_survives_its_text, 0);
    return test_run();
}
