/* What a problem's result should be, from the API's rules and the reference transforms. */
#ifndef TEST_EXPECTED_H
#define TEST_EXPECTED_H

#include "layout.h"

/* Host pointers to element zero; NULL for what the problem does not have. */
typedef struct operands {
    const void *in, *in_factor, *out_factor, *filter;
} operands;

typedef struct expectation {
    ref_complex *values; /* in row-major order, for free() */
    /* The energy of as many average results, cropped ones included. Rounding errors follow that. */
    long double typical_energy;
} expectation;

expectation expected_transform(const problem *p, const operands *given);
expectation expected_convolution(const problem *p, const operands *given);

/* The spectrum of a circular convolution's filter, and its layout. */
expectation expected_spectrum(const problem *p, const void *filter);
layout expected_spectrum_layout(const problem *p);

#endif
