/* The spectrum of real data is Hermitian, X[-k] = conj X[k]. Where SciPy's result obeys that to the
 * last bit, so must ours. */
#include <stdio.h>

#include "scenario.h"

/* Which of the bins whose mirror image is in the output too must agree with it exactly. */
typedef enum { EVERY_BIN, OWN_MIRRORS, BIN_ZERO } promise;

typedef struct {
    problem problem;
    promise promised;
} symmetry_case;

/* False if the output does not hold the mirror image, or nothing is promised about it. */
static bool find_mirror(const symmetry_case *c, const layout *out, const cursor *at,
                        int64_t *mirror) {
    bool held = true, zero = true;
    *mirror = 0;
    for (int32_t d = 0; d < out->rank; d++) {
        const bool transformed = problem_transforms(&c->problem, d);
        const int64_t n = c->problem.shape[d],
                      k = transformed ? (n - at->index[d]) % n : at->index[d];
        held = held && k < out->shape[d];
        zero = zero && (!transformed || k == 0);
        *mirror += k * out->strides[d];
    }
    return held &&
           (c->promised == EVERY_BIN || (c->promised == BIN_ZERO ? zero : *mirror == at->offset));
}

static void check_symmetry(const symmetry_case *c, const trial *t) {
    const layout *out = &t->out_layout;
    int64_t mirror;
    for (cursor at = {0}; !at.done; layout_advance(out, &at)) {
        if (!find_mirror(c, out, &at, &mirror))
            continue;
        const ref_complex x = layout_load(out, t->host_out, at.offset);
        const ref_complex y = layout_load(out, t->host_out, mirror);
        if (!CHECKF(x.re == y.re && x.im == -y.im, "elements %lld and %lld are off by %g%+gi",
                    (long long)at.offset, (long long)mirror, (double)(x.re - y.re),
                    (double)(x.im + y.im)))
            return;
    }
}

static void run_case(const void *data) {
    const symmetry_case *c = data;
    trial t;
    if (trial_open(&t, &c->problem) && trial_run(&t, &t.call) && trial_check_accuracy(&t))
        check_symmetry(c, &t);
    trial_close(&t);
}

static void add(promise promised, unsigned flags, const char *text) {
    const symmetry_case c = {problem_parse(test_device(), text), promised};
    test_add_with(text, run_case, &c, sizeof c, flags);
}

/* The format has a %s for the precision and a %d for the length. */
#define ADD_LENGTHS(promised, format, ...)                                                         \
    do {                                                                                           \
        static const int lengths[] = {__VA_ARGS__};                                                \
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {                                           \
            char text[96];                                                                         \
            snprintf(text, sizeof text, format, i % 3 ? "f32" : "f64", lengths[i]);                \
            add(promised, TEST_SAMPLED, text);                                                     \
        }                                                                                          \
    } while (0)

/* Butterflies alone; Rader and Bluestein, alone and behind butterflies; several passes. */
#define METHODS 1, 2, 3, 6, 33, 34, 53, 64, 94, 106, 167, 334, 1000, 1024, 4757, 20123, 40246, 70000

static const char *const whole_spectra[] = {
    "c2c f32 6x10 real_input",
    "c2c f64 5x4x6 real_input inverse norm=ortho",
    "c2c f32 2x3x2x3x2x3x2x3 real_input",
    "c2c f32 34x3x53 axes=2,0 real_input out=-1,-1900,35",
    "c2c f32 300x7 axes=0 real_input",
    "c2c f32 260x280 real_input",
    "c2c f32 167x12 real_input",
    "c2c f64 40x53x6 axes=1,2 real_input",
    "c2c f32 3x4078 axes=1 real_input",
    "c2c f32 3x3964 axes=1 real_input inverse",
    "c2c f32 256x256 real_input",
    "c2c f32 3x40 axes=1 real_input in_shape=3x25 input=int16",
    "c2c f32 12x10 real_input in=20,2 out=10,1 in_place",
    "c2c f32 300000 real_input threads=2",
    "c2c f16 3x50 axes=1 real_input",
    "c2c f16 9x20 real_input out_shift=1",
    "c2c bf16 20x9 real_input",
};

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    ADD_LENGTHS(EVERY_BIN, "r2c %s 2x%d axes=1", METHODS);
    ADD_LENGTHS(EVERY_BIN, "r2c %s %dx3 axes=0 real_spectrum", 33, 34, 106, 167);
    ADD_LENGTHS(EVERY_BIN, "c2c %s 2x%d axes=1 real_input", METHODS);
    ADD_LENGTHS(EVERY_BIN, "r2c %s %dx34", 2, 3, 4, 5, 7, 8, 11, 13, 17, 23, 47, 53, 83, 109);
    ADD_LENGTHS(EVERY_BIN, "r2c %s 8x%dx1009", 4, 8, 19);
    ADD_LENGTHS(OWN_MIRRORS, "r2c %s %dx106", 16, 64, 512, 2048);
    ADD_LENGTHS(BIN_ZERO, "r2c %s %dx6 in_place", 30, 34, 106, 289, 334, 1000, 251 * 4, 257 * 257);
    for (size_t i = 0; i < COUNT_OF(whole_spectra); i++)
        add(EVERY_BIN, 0, whole_spectra[i]);
    if (test_device() != SKIPFFT_DEVICE_CPU)
        add(EVERY_BIN, 0, "c2c f32 300000 real_input scratch_limit=1");
    else
        ADD_LENGTHS(OWN_MIRRORS, "r2c %s %dx30", 6, 9, 12, 30, 100, 334, 1009);
    ADD_LENGTHS(EVERY_BIN, "r2c %s 8x%d", 8, 9, 15, 32);
    return test_run();
}
