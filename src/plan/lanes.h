/* Shares out a draft's free axes between the tile and the grid. */
#ifndef SF_PLAN_LANES_H
#define SF_PLAN_LANES_H

#include "plan/tiling.h"

/* The first `whole` free axes join the tile, and so do `width` elements of the axis `cut`. */
typedef struct {
    int whole, cut;
    int32_t width;
} sf_lanes;

enum { SF_MAX_LANE_CHOICES = 64 };

/* Lists the choices that add at most `most` lines to a tile. The first adds none. */
int sf_list_lanes(sf_lanes *choices, const sf_draft *draft, int64_t most);

/* The lines that a choice puts in a tile. */
int64_t sf_lane_lines(const sf_draft *draft, sf_lanes lanes);

/* Sets the pass's passive axes and the grid. False if the grid is too large to launch. */
bool sf_apply_lanes(sf_pass *pass, sf_grid *grid, const sf_draft *draft, sf_lanes lanes);

#endif
