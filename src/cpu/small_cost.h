/* Chooses the radices and the vectors' width of a small transform. */
#ifndef SF_CPU_SMALL_COST_H
#define SF_CPU_SMALL_COST_H

#include "cpu/kernels.h"

enum { SF_MOST_SMALL_RADICES = 6 };

/* One of:
 * - a whole codelet, with one radix;
 * - for one axis, a leaf and then stages with twiddles, all of the same kernels;
 * - for two axes, a leaf for each;
 * - for two axes of reals, a whole codelet for each row and one stage for the columns. */
typedef struct {
    double cycles; /* infinite if there is no way */
    int count, radices[SF_MOST_SMALL_RADICES];
    const sf_kernels *kernels[2]; /* for each axis */
    sf_whole_codelet whole;
    const sf_kernels *untangler; /* for an even length of reals */
    bool split;                  /* for one axis: the buffer holds split pairs */
    bool factored; /* with those: the last stage takes its twiddles as products of two short tables
                    */
} sf_small_choice;

/* It considers these kernels and all narrower ones. `rows` is 1 for one axis. */
sf_small_choice sf_choose_small(const sf_kernels *kernels, sf_line_kind kind, int64_t rows,
                                int64_t length);

/* How many complex numbers a vector holds. */
static inline int sf_width_of(const sf_kernels *kernels) {
    return kernels->lanes / 2;
}

/* For one axis: how many neighbouring bins a stage with twiddles takes at a time. */
static inline int sf_block_of(const sf_small_choice *choice) {
    return sf_width_of(choice->kernels[0]) << choice->split;
}

/* A stage's codelets, by their radix. */
static inline const sf_small_function *sf_leaves_of(const sf_small_choice *choice, int axis) {
    const sf_small_codelets *c = choice->kernels[axis]->small_codelets;
    return choice->split ? c->split_leaf : c->leaf;
}

static inline const sf_small_function *sf_twiddled_of(const sf_small_choice *choice, bool last) {
    const sf_small_codelets *c = choice->kernels[0]->small_codelets;
    return !choice->split     ? c->twiddled
           : !last            ? c->split_middle
           : choice->factored ? c->factored_last
                              : c->split_last;
}

#endif
