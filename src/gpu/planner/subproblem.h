/* A subproblem transforms some of a problem's axes from one array to another, in a few passes. */
#ifndef SF_GPU_PLANNER_SUBPROBLEM_H
#define SF_GPU_PLANNER_SUBPROBLEM_H

#include "base/number.h"
#include "gpu/kernel/kernel.h"
#include "gpu/planner/factorization.h"
#include "gpu/planner/generic/radices.h"
#include "gpu/planner/tiling.h"
#include "problem/problem.h"

enum { SF_MAX_SUBPLAN_PASSES = 9 };

/* The first three are the caller's arrays, numbered as their sides. SF_BUFFER_FACTOR + side is that
 * side's pointwise factor, or its callback's data. */
typedef enum {
    SF_BUFFER_SIGNAL,
    SF_BUFFER_SPECTRUM,
    SF_BUFFER_RETURN,
    SF_BUFFER_SCRATCH,
    SF_BUFFER_FACTOR,
    SF_BUFFERS = SF_BUFFER_FACTOR + 2
} sf_buffer;

typedef struct {
    sf_buffer buffer;
    sf_format format;
    bool real;
    int64_t stride[SKIPFFT_MAX_RANK];
    const sf_operand *operand; /* if it is the caller's, and may have fused steps */
    sf_trig trig;
} sf_array;

typedef struct {
    const sf_model *model;
    sf_format working;
    bool reversed;

    int rank;
    int64_t length[SKIPFFT_MAX_RANK];
    int axes[SKIPFFT_MAX_RANK]; /* in the order of their transforms */
    int axis_count;
    bool halved; /* the first of the axes is real */

    sf_array arrays[3]; /* by side; the third is a convolution's output */
    /* The spectrum side holds a filter, after which the passes run in reverse to SF_RETURN. */
    bool convolves, conjugates_filter;
    /* For fused steps: the problem's operands, and the axes that earlier subproblems have done. */
    const sf_operand *operands[3];
    uint32_t finished;
    int64_t hop;
    sf_frame_steps frames;
    int64_t frame_rows; /* how many hops cover the margin and the signal */
    sf_format factor_format;
    bool bare; /* it has no fused steps */
    bool twisted;

    bool aliased;                              /* the two arrays share memory */
    bool coincide;                             /* and every row keeps its place */
    bool may_write_signal, may_write_spectrum; /* between its passes */
    bool signs[2];                             /* the side takes the call's conjugation and scale */

    int64_t scratch_offset; /* where the subproblem's own scratch begins */
    int64_t scratch_limit;
} sf_subproblem;

/* What one pass over the data reads and writes. */
static inline double sf_subproblem_bytes(const sf_subproblem *sub) {
    double bytes = sf_format_bytes(sub->arrays[SF_SIGNAL].format) * (sub->halved ? 2 : 4);
    for (int d = 0; d < sub->rank; d++)
        bytes *= (double)sub->length[d];
    return bytes;
}

/* From here on, a convolution that fits one block may still be faster in several passes. */
enum { SF_LONG_CONVOLUTION = 3000 };

/* For the model's kind of kernel: the part of a length that has no codelets, and the fewest complex
 * values that a line takes in shared memory. */
static inline int64_t sf_rough_length(const sf_model *model, int64_t length, sf_format working) {
    return model->generic ? sf_rough_part(length, SF_GENERIC_PRIME)
                          : sf_convolved_part(length, working);
}

static inline int64_t sf_footprint(const sf_model *model, int64_t length, bool real,
                                   sf_format working) {
    /* Counting on the catalogue's zipped rows is safe where several passes are tried as well. */
    if (model->generic && real && length % 2 == 0 && length > SF_LONG_CONVOLUTION)
        return sf_min(length, sf_generic_footprint(length, real));
    return model->generic ? sf_generic_footprint(length, real)
                          : sf_line_footprint(length, real, working);
}

/* Where a kernel's pointer comes from. */
typedef struct {
    sf_buffer buffer;
    int64_t offset, chunk_stride; /* bytes */
} sf_pointer;

typedef struct {
    sf_tiling tiling;
    sf_pointer pointers[SF_INDEX]; /* by channel, for those that are addresses */
    sf_pipeline pipeline;          /* if the pass is pipelined */
    double points; /* the product of its transformed lengths, for its share of the scale */
} sf_planned_pass;

/* To bound their scratch, the passes may run on one chunk of a batch after another. */
typedef struct {
    sf_planned_pass passes[SF_MAX_SUBPLAN_PASSES]; /* from the signal to the spectrum */
    int pass_count;
    int64_t batch, chunk; /* equal unless chunked */
    int64_t scratch_bytes;
    double us; /* infinite if the subproblem cannot be done */
} sf_subplan;

/* cooley_tukey.c: the subproblem's axes are cut into parts that fit tiles. */
void sf_plan_cooley_tukey(sf_subplan *planned, const sf_subproblem *sub);

/* long_bluestein.c: for one axis with a prime factor that no tile can hold. */
void sf_plan_long_bluestein(sf_subplan *planned, const sf_subproblem *sub);

#endif
