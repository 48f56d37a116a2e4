/* Cosine and sine transforms as Fourier transforms with other ends. */
#ifndef SF_PLAN_TRIG_H
#define SF_PLAN_TRIG_H

#include "plan/problem.h"

typedef struct {
    int64_t length;
    bool real;
    bool reversed;
    sf_trig sides[2]; /* for a whole array, and without its axis and step */
} sf_trig_method;

/* For a length above 1. */
sf_trig_method sf_trig_method_of(skipfft_r2r type, int64_t length, bool orthogonal);

/* What the methods leave to the scale, and what the norms take for the number of points. */
double sf_trig_gain(skipfft_r2r type, int64_t length, bool orthogonal);
double sf_trig_points(skipfft_r2r type, int64_t length);

#endif
