/* Where a problem's elements lie, worked out from the API's rules alone. */
#ifndef TEST_LAYOUT_H
#define TEST_LAYOUT_H

#include "problem.h"

typedef struct layout {
    int32_t rank;
    int64_t shape[SKIPFFT_MAX_RANK];
    int64_t strides[SKIPFFT_MAX_RANK];
    int64_t parts; /* reals in an element: 1 or 2 */
    int64_t element_bytes;
} layout;

layout layout_of_input(const problem *p);
layout layout_of_output(const problem *p);

int64_t layout_count(const layout *side);

/* Byte offsets from element zero: the start of the lowest element and the end of the highest. */
int64_t layout_begin(const layout *side);
int64_t layout_end(const layout *side);

/* Visits every element in row-major order:
 *     for (cursor at = {0}; !at.done; layout_advance(&side, &at)) */
typedef struct cursor {
    int64_t index[SKIPFFT_MAX_RANK];
    int64_t offset; /* in elements */
    bool done;
} cursor;

void layout_advance(const layout *side, cursor *at);

#endif
