/* Seeded random lengths and problems for the sweeps. */
#ifndef TEST_DRAW_H
#define TEST_DRAW_H

#include "problem.h"
#include "random.h"

/* These lie near a log-uniform choice between `low` and `high`. */
int64_t draw_prime(rng *random, int64_t low, int64_t high);
int64_t draw_smooth(rng *random, int64_t low, int64_t high);

/* A packed problem on the test's device, with any kind, precision, direction, norm and scale, in
 * or out of place. The caller gives it a shape. */
problem draw_options(rng *random);

/* Any rank and any axes in any order, with at most `points` elements. */
void draw_shape(rng *random, problem *p, int64_t points);

/* Axes in any order, with gaps, reversed, and on the input also broadcast or overlapping. */
void draw_strides(rng *random, problem *p);

#endif
