/* From a sketch to the steps of every axis in every pass. */
#ifndef SF_PLAN_DRAFT_H
#define SF_PLAN_DRAFT_H

#include "plan/sketch.h"

typedef struct {
    int dim, pass;          /* the pass is SF_NONE in a batch */
    int64_t length, kept;   /* before and after its pass */
    int64_t weight[2];      /* along its axis, in the signal and in the spectrum */
    int64_t between, spill; /* its strides between the passes */
} sf_digit;

typedef struct {
    const sf_job *job;
    const sf_sketch *sketch;
    sf_digit digits[SF_MAX_DIGITS];
    int count;
    uint32_t slower; /* the digits whose elements are the items of a fused kernel */
    int outer;       /* the digit that is cut into chunks, or SF_NONE */
    int64_t batch, chunk, scratch_bytes;
} sf_digits;

/* False if no chunks keep the scratch within the job's limit, or if fused passes have no items. */
bool sf_lay_out_digits(sf_digits *digits, const sf_job *job, const sf_sketch *sketch);

/* A convolution's passes come back the way they went. */
static inline int sf_sketch_passes(const sf_sketch *sketch) {
    return sketch->padded || sketch->turns ? 2 * sketch->pass_count - 1 : sketch->pass_count;
}

/* Whether the scratch holds only the items that a fused kernel has under way. */
static inline bool sf_sketch_has_ring(const sf_sketch *sketch) {
    return sketch->between == SF_BETWEEN_IN_SCRATCH && sketch->fused == sf_sketch_passes(sketch);
}

/* Fills all of `planned` but its tiling. */
void sf_draft_pass(sf_draft *draft, sf_planned_pass *planned, const sf_digits *digits, int index);

#endif
