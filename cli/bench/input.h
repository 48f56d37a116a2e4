/* The data that the benchmark transforms. */
#ifndef CLI_BENCH_INPUT_H
#define CLI_BENCH_INPUT_H

#include "problem.h"

/* Uniform values in [-1, 1], each of which depends only on its position. */
void input_fill(skipfft_precision precision, void *data, size_t bytes);

/* Makes the input of a C2R problem the spectrum of a real array; cuFFT is right on no other. */
void input_make_hermitian(const problem *p, void *data);

#endif
