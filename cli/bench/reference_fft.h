/* A plain FFT that shares nothing with the library: radix 2, and Bluestein for other lengths. */
#ifndef CLI_BENCH_REFERENCE_FFT_H
#define CLI_BENCH_REFERENCE_FFT_H

#include <stdbool.h>
#include <stdint.h>

#include "wide.h"

/* Transforms the middle axis of a packed outer x length x inner array, unscaled; `sign` is the
 * exponent's. False if memory runs out. */
#define reference_fft WIDE_NAME(reference_fft)
bool reference_fft(wide_complex *data, int64_t outer, int64_t length, int64_t inner, int sign);

#endif
