/* What a pass asks of the machine, counted from its schedule. */
#ifndef SF_GPU_PLANNER_WORK_H
#define SF_GPU_PLANNER_WORK_H

#include "gpu/kernel/schedule.h"

/* For one item. A wavefront is one cycle of the L1 or of shared memory, spent on a whole warp.
 * `lines` counts cache lines. */
typedef struct {
    float arithmetic, other_instructions;
    float shared_wavefronts, conflict_wavefronts, table_wavefronts, lines;
    float table_loads;
    float remote_sectors; /* in other blocks' shared memory */
} sf_stage_work;

/* For one block's trip to global memory. */
typedef struct {
    float bytes;
    float run_bytes;    /* of adjacent elements in the tile */
    float misalignment; /* the bytes that a run's first sector wastes, on average */
    float line_misalignment;
    float span_bytes, stride_alignment; /* of the tile, and the power of two between its runs */
    float warp_run_bytes;
    float sectors; /* as the warps ask for them */
} sf_side_work;

typedef struct {
    sf_stage_work stages[SF_MAX_STAGES];
    sf_side_work sides[2]; /* read and written */
    float table_bytes;     /* that one block reads */
    double blocks;
    double items; /* the count of the slowest loop */
} sf_work;

void sf_count_work(sf_work *work, const sf_schedule *schedule, const sf_grid *grid);

typedef struct {
    const int64_t *stride;
    int64_t length;
} sf_added_axis;

/* The bytes of adjacent elements that the tile's axes make on one side, with some more. */
int64_t sf_run_with(const sf_pass *pass, int side, const sf_added_axis *added, int added_count);

static inline int64_t sf_tile_run(const sf_pass *pass, int side) {
    return sf_run_with(pass, side, NULL, 0);
}

#endif
