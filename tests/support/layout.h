/* Where a problem's elements lie, worked out from the API's rules alone. */
#ifndef TEST_LAYOUT_H
#define TEST_LAYOUT_H

#include "problem.h"
#include "random.h"
#include "reference.h"

typedef struct layout {
    int32_t rank;
    int64_t shape[SKIPFFT_MAX_RANK];
    int64_t strides[SKIPFFT_MAX_RANK];
    int64_t parts; /* reals in an element: 1 or 2 */
    int64_t element_bytes;
    skipfft_precision precision;
    skipfft_input integer; /* the type instead of the precision, unless it is FLOAT */
} layout;

layout layout_of_input(const problem *p);
layout layout_of_output(const problem *p);

/* These four mean something only if the problem has such an array. */
layout layout_of_in_factor(const problem *p);
layout layout_of_out_factor(const problem *p);
layout layout_of_filter(const problem *p);
layout layout_of_spectrum(const problem *p, const int64_t *spectrum_shape);

/* Row-major, without gaps. */
layout layout_packed(int32_t rank, const int64_t *shape, int64_t parts,
                     skipfft_precision precision);

/* Whether the transform proper reads and writes reals, whatever the steps make of them. */
bool problem_reads_reals(const problem *p);
bool problem_writes_reals(const problem *p);

/* How many elements the input or the output has along an axis before it is cut. */
int64_t whole_input_length(const problem *p, int32_t axis);
int64_t whole_output_length(const problem *p, int32_t axis);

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

/* The element that lies `offset` elements from `array`. A real one has no imaginary part. */
ref_complex layout_load(const layout *side, const void *array, int64_t offset);
void layout_store(const layout *side, void *array, int64_t offset, ref_complex value);

/* Reals are uniform between -amplitude and amplitude; integers take their type's whole range. */
void layout_fill(const layout *side, void *array, rng *random, double amplitude);

#endif
