/* Pins the tests' own idea of the steps, the cosine transforms and the convolutions to SciPy's. */
#include <string.h>

#include "accuracy.h"
#include "harness.h"

/* Each problem reads as many of these as it needs. */
static const double input[] = {1, 2, 4, -3, 5, 7}, filter_or_window[] = {2, -1, 3, 8};

typedef struct known_result {
    const char *text;
    double values[6];
} known_result;

/* From scipy.fft and scipy.signal of SciPy 1.17, to seven digits. */
static const known_result known[] = {
    {"r2r f64 3 types=dct1 norm=ortho", {3.914214, -2.12132, 1.085786}},
    {"r2r f64 3 types=dct1 norm=forward", {2.25, -0.75, 0.25}},
    {"r2r f64 3 types=dct2 norm=ortho", {4.041452, -2.12132, 0.4082483}},
    {"r2r f64 3 types=dct2 norm=backward", {14, -5.196152, 1}},
    {"r2r f64 3 types=dct3 norm=ortho", {3.624557, -2.688636, 0.7961299}},
    {"r2r f64 3 types=dct3 norm=forward", {1.410684, -1.166667, 0.2559831}},
    {"r2r f64 3 types=dct4 norm=ortho", {2.788675, -2.886751, 2.211325}},
    {"r2r f64 3 types=dct4 norm=backward", {6.830831, -7.071068, 5.416618}},
    {"r2r f64 3 types=dst1 norm=ortho", {3.914214, -2.12132, 1.085786}},
    {"r2r f64 3 types=dst1 norm=forward", {1.383883, -0.75, 0.3838835}},
    {"r2r f64 3 types=dst2 norm=ortho", {3.674235, -2.12132, 1.732051}},
    {"r2r f64 3 types=dst2 norm=backward", {9, -5.196152, 6}},
    {"r2r f64 3 types=dst3 norm=ortho", {4.131863, -1.492904, 1.303436}},
    {"r2r f64 3 types=dst3 norm=forward", {1.410684, -0.3333333, 0.2559831}},
    {"r2r f64 3 types=dst4 norm=ortho", {4.520726, -0.5773503, 0.4792741}},
    {"r2r f64 3 types=dst4 norm=backward", {11.07347, -1.414214, 1.173977}},
    {"conv f64 3 filter=4 mode=full", {2, 3, 9, 10, 28, 32}},
    {"conv f64 5 filter=2 mode=full correlate", {-1, 0, 0, 11, -11, 10}},
    {"conv f64 3 filter=4 mode=same", {3, 9, 10}},
    {"conv f64 5 filter=2 mode=same correlate", {-1, 0, 0, 11, -11}},
    {"conv f64 3 filter=4 mode=valid", {9, 10}},
    {"conv f64 5 filter=2 mode=valid correlate", {0, 0, 11, -11}},
    {"conv f64 3 filter=2 mode=causal", {2, 3, 6}},
    {"conv f64 2x3 axes=1 filter=2x2 mode=same", {2, 3, 6, -9, -9, 61}},
    {"conv f64 3 filter=2 complex correlate", {-12, -36, 82, -21, 22, 17}},
    {"c2c f64 3 ifftshift fftshift", {-3.330127, -4.035898, 10, 6, 5.330127, -10.9641}},
    {"r2c f64 5 in_shape=3 in_start=1 in_factor=1 ifftshift fftshift out_start=1 output=power",
     {95.86223, 212.1378}},
};

static void matches_scipy(const void *data) {
    known_result result = *(const known_result *)data;
    const problem p = problem_parse(SKIPFFT_DEVICE_CPU, result.text);
    const operands given = {.in = input,
                            .in_factor = p.in_steps.factor_strides.given ? filter_or_window : NULL,
                            .filter = filter_or_window};
    CHECK(relative_error_from(&p, &given, result.values) < 1e-6);
    result.values[0] += 1;
    CHECK(relative_error_from(&p, &given, result.values) > 1e-3);
}

static void steps_survive_their_text(void) {
    static const char *const texts[] = {
        "c2c f32 4x9 ifftshift fftshift complex_in_factor complex_out_factor in_shape=2x3 "
        "in_start=1,2 in_factor=0,-1 out_shape=3x4 out_start=0,5 out_factor=4,1 input=int16 "
        "output=power",
        "r2r f64 4x9x2 axes=2,0 types=dst4,dct1",
        "conv f16 4x9 complex correlate filter=1x3 given_spectrum",
        "conv f32 9 mode=causal",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const problem p = problem_parse(SKIPFFT_DEVICE_CPU, texts[i]);
        const problem_text written = problem_format(&p);
        CHECKF(strcmp(written.text, texts[i]) == 0, "it became %s", written.text);
    }
}

int main(int argc, char **argv) {
    test_begin(argc, argv);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        test_add_with(known[i].text, matches_scipy, &known[i], sizeof known[i], 0);
    TEST_ADD(steps_survive_their_text, 0);
    return test_run();
}
