/* Estimates the relative L2 error of a transform from every element of its result, at the cost of
 * one pass over the data and a small reference transform.
 *
 * Some axes of the result are summed with random weights w, which leaves a small array, its
 * sketch. The transform is linear, so the sketch of the exact result follows from the input: sum
 * it with the transform of w (with w itself along a batch axis), and transform the axes that
 * remain. The weights have random signs and are never small, so the squared norm of a sketch
 * estimates that of the whole array without bias, and no element escapes. The estimate is within a
 * few percent; a small array is its own sketch, and then it is exact.
 */
#ifndef CLI_BENCH_SKETCH_H
#define CLI_BENCH_SKETCH_H

#include "problem.h"

typedef struct sketch sketch;

typedef struct sketch_methods {
    /* For the unscaled transform of `input`: inverse for C2R, else forward. NULL without memory. */
    sketch *(*create)(const problem *p, const void *input);
    /* False without memory. */
    bool (*error)(const sketch *expected, const void *output, double *error);
    void (*destroy)(sketch *expected);
} sketch_methods;

extern const sketch_methods sketch_in_double, sketch_in_long_double;

#endif
