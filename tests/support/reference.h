/* A discrete Fourier transform that shares nothing with the library: radix 2, and a chirp
 * convolution for every other length. */
#ifndef TEST_REFERENCE_H
#define TEST_REFERENCE_H

#include <skipfft.h>
#include <stdbool.h>

typedef struct ref_complex {
    long double re, im;
} ref_complex;

/* exp(2 pi i numerator / denominator) */
ref_complex ref_root(int64_t numerator, int64_t denominator);

ref_complex ref_multiply(ref_complex a, ref_complex b);

/* The square of the magnitude. */
long double ref_energy(ref_complex a);

/* Transforms a packed row-major array in place along one axis, unscaled, with `sign` in the
 * exponent. It is precise enough to judge a result in `judged`: it works in long double for F64,
 * and in double, which is several times faster, for the rest. */
void ref_dft_axis(ref_complex *data, int32_t rank, const int64_t *shape, int32_t axis, int sign,
                  skipfft_precision judged);

/* The same for a cosine or sine transform of the real parts, as SciPy defines it without a norm.
 * With `orthogonal` the ends are weighted as its ortho norm has them. */
void ref_r2r_axis(ref_complex *data, int32_t rank, const int64_t *shape, int32_t axis,
                  skipfft_r2r type, bool orthogonal, skipfft_precision judged);

#endif
