/* Makes a scenario's calls on a library. */
#ifndef TEST_CUFFT_PLAY_H
#define TEST_CUFFT_PLAY_H

#include "library.h"
#include "scenario.h"

/* The input and the output array in one block, with guard zones around them. */
typedef struct image {
    unsigned char *bytes;
    size_t size, in_offset, out_offset;
} image;

typedef struct outcome {
    cufftResult planned;
    cufftResult executed; /* the first failure of the calls that follow planning */
    bool device_fault;
    image before, after; /* empty unless the plan was made, and should have been */
} outcome;

outcome play(const library *lib, const scenario *s, skipfft_device device);
void outcome_free(outcome *result);

#endif
