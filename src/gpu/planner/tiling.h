/* Completes a pass: its tile batch, radices, buffering, threads and cluster. */
#ifndef SF_GPU_PLANNER_TILING_H
#define SF_GPU_PLANNER_TILING_H

#include "gpu/planner/cost.h"

/* An axis that the pass does not transform. */
typedef struct {
    int64_t count;
    int64_t stride[SF_CHANNELS];
} sf_free_axis;

/* A pass that has only its sides and the lengths and strides of its transformed axes. If its
 * threads and resident blocks are set, tiling keeps them. */
typedef struct {
    sf_pass pass;
    sf_free_axis free[SF_MAX_LOOPS]; /* by ascending stride */
    int free_count;
    /* The last free axis is to be the slowest loop, whose count may change from launch to launch.
     */
    bool outer_loop;
    bool thorough;       /* worth a longer search */
    bool only_catalogue; /* as in its partition */
    bool must_zip;       /* of an open pass with SF_BLUESTEIN: see sf_is_zipped */
    int32_t most_lines;  /* in a tile; 0 for any number */
} sf_untiled_pass;

/* Of a pass with frame steps. */
static inline int sf_free_axis_of_frames(const sf_untiled_pass *untiled) {
    int axis = 0;
    while (!untiled->free[axis].stride[SF_INDEX + untiled->pass.fused.frames.axis])
        axis++;
    return axis;
}

typedef struct {
    sf_pass pass;
    sf_grid grid;
    double us; /* infinite if the untiled pass cannot be done */
} sf_tiling;

/* The most complex values that the tile of one block can have. */
int64_t sf_block_capacity(const sf_model *model, sf_format working);

/* The most bytes in the tile of a cluster. */
enum { SF_LARGEST_TILE = 1 << 20 };

/* The bytes of shared memory that one line takes, and the number of lines. */
int64_t sf_line_bytes(const sf_untiled_pass *untiled);
int64_t sf_line_count(const sf_untiled_pass *untiled);

/* Whether the pass is only over real rows of an even length, whose pairs lie as complex values do.
 */
bool sf_may_zip(const sf_untiled_pass *untiled);

/* rough_cost.c: about the microseconds of the best tiling, for a hundredth of the search's
 * effort. */
double sf_guess_tiling(const sf_model *model, const sf_untiled_pass *untiled);

/* Turns a reversed pass without twiddles or fused steps into a forward one; see sf_grid. */
bool sf_exchange_sides_if_plain(sf_untiled_pass *untiled);

/* It may give up on a tiling that cannot get below `bound` microseconds. */
void sf_find_tiling(sf_tiling *tiling, const sf_model *model, const sf_untiled_pass *untiled,
                    double bound);

/* Predicts the time of a finished tiling. */
void sf_rate_tiling(sf_tiling *tiling, const sf_model *model);

/* Sets the count of the untiled pass's outer loop. */
void sf_set_outer_count(sf_grid *grid, int64_t count);

#endif
