/* cuFFT learns the placement at execution and skipfft at planning, so one cuFFT plan is two. */
#ifndef SKIPFFT_CUFFT_TRANSFORM_H
#define SKIPFFT_CUFFT_TRANSFORM_H

#include "problem.h"

typedef struct transform {
    skipfft_plan *out_of_place;
    skipfft_plan *in_place; /* NULL if the two layouts cannot share an array */
    skipfft_device device;
    size_t work_size; /* enough for either */
} transform;

typedef struct transform_options {
    bool without_work_area;
    bool describe_only;
} transform_options;

/* The GPU, unless SKIPFFT_DEVICE names another device. */
skipfft_device transform_device(void);

/* On failure *made is empty, and skipfft_error_message has the cause. */
skipfft_status transform_create(transform *made, const problem *fft, transform_options options);
void transform_destroy(transform *made);

#endif
