/* Every codelet for split pairs, with forced radices, since the planner picks only some of them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "cpu/small.h"
#include "cpu/threads.h"
#include "harness.h"
#include "random.h"
#include "real.h"
#include "reference.h"

static int64_t length_of(const sf_small_choice *choice) {
    int64_t length = 1;
    for (int i = 0; i < choice->count; i++)
        length *= choice->radices[i];
    return length;
}

/* Forward out of place, or the inverse in place. Every array has exactly its size. */
static void check_direction(const sf_small *small, bool inverse) {
    const int scalar_bytes = small->choice.kernels[0]->scalar_bytes;
    const skipfft_precision precision = scalar_bytes == 8 ? SKIPFFT_F64 : SKIPFFT_F32;
    const int64_t length = length_of(&small->choice);
    void *in = test_calloc(2 * (size_t)length, (size_t)scalar_bytes);
    void *out = inverse ? in : test_calloc(2 * (size_t)length, (size_t)scalar_bytes);
    ref_complex *expected = test_calloc((size_t)length, sizeof *expected);
    char *work = aligned_alloc(SF_CACHE_LINE, sf_small_work_bytes(small));
    rng random = {(uint64_t)length};
    for (int64_t i = 0; i < 2 * length; i++)
        real_store(precision, in, i, rng_signed_unit(&random));
    for (int64_t i = 0; i < length; i++)
        expected[i] =
            (ref_complex){real_load(precision, in, 2 * i), real_load(precision, in, 2 * i + 1)};
    ref_dft_axis(expected, 1, &length, 0, inverse ? 1 : -1, precision);
    if (CHECK(work))
        sf_small_run(&small->directions[inverse], in, out, work);
    long double error = 0, energy = 0;
    for (int64_t i = 0; i < length; i++) {
        energy += ref_energy(expected[i]);
        error += ref_energy((ref_complex){real_load(precision, out, 2 * i) - expected[i].re,
                                          real_load(precision, out, 2 * i + 1) - expected[i].im});
    }
    const double roundoffs = (double)sqrtl(error / energy) / real_roundoff(precision);
    CHECKF(roundoffs < 4, "the error is %g roundoffs", roundoffs);
    free(work);
    free(expected);
    if (!inverse)
        free(out);
    free(in);
}

static void gives_the_transform(const void *data) {
    const sf_small_choice *choice = data;
    sf_arena arena = {.kernels = choice->kernels[0]};
    const sf_small_problem problem = {SF_COMPLEX_LINES, 1, length_of(choice), .scale = {1, 1}};
    const sf_small *small = sf_small_create(&arena, &problem, choice);
    for (int inverse = 0; inverse < 2 && CHECK(small); inverse++)
        check_direction(small, inverse);
    sf_arena_free(&arena);
}

/* Unless the set lacks one of the codelets. */
static void add(const sf_kernels *kernels, bool factored, int leaf, int middle, int last) {
    const sf_small_choice choice = {
        .count = 3, {leaf, middle, last}, {kernels}, .split = true, .factored = factored};
    char name[64];
    snprintf(name, sizeof name, "%s f%d %dx%dx%d%s", kernels->name, 8 * kernels->scalar_bytes, leaf,
             middle, last, factored ? " factored" : "");
    if (sf_leaves_of(&choice, 0)[leaf] && sf_twiddled_of(&choice, false)[middle] &&
        sf_twiddled_of(&choice, true)[last])
        test_add_with(name, gives_the_transform, &choice, sizeof choice, 0);
}

/* An odd count of columns leaves the leaf part of a vector, and a leaf of 20 may leave the later
 * stages part of a block. */
int main(int argc, char **argv) {
    test_begin(argc, argv);
    for (int f64 = 0; f64 < 2; f64++) {
        const sf_kernels *k;
        if (sf_choose_kernels(f64 ? SF_FORMAT_F64 : SF_FORMAT_F32, &k) != SKIPFFT_OK)
            return TEST_EXIT_SKIPPED;
        for (; k; k = k->narrower)
            for (int radix = 2; radix <= SF_LARGEST_SMALL_RADIX; radix++) {
                for (int factored = 0; factored < 2; factored++) {
                    add(k, factored, radix, 3, 5);
                    add(k, factored, 20, 3, radix);
                }
                add(k, false, 8, radix, 3);
            }
    }
    return test_run();
}
