/* A discrete Fourier transform that shares nothing with the library: radix 2, and a chirp
 * convolution for every other length. */
#ifndef TEST_REFERENCE_H
#define TEST_REFERENCE_H

#include <skipfft.h>

typedef struct ref_complex {
    long double re, im;
} ref_complex;

/* exp(2 pi i numerator / denominator) */
ref_complex ref_root(int64_t numerator, int64_t denominator);

ref_complex ref_multiply(ref_complex a, ref_complex b);

/* Transforms a packed row-major array in place along one axis, unscaled, with `sign` in the
 * exponent. It is precise enough to judge a result in `judged`: it works in long double for F64,
 * and in double, which is several times faster, for the rest. */
void ref_dft_axis(ref_complex *data, int32_t rank, const int64_t *shape, int32_t axis, int sign,
                  skipfft_precision judged);

#endif
