/* Divides an untiled pass's free axes between the tile batch and the grid. A line is one instance
 * of the pass's transform, and the tile batch is the lines that one tile holds. */
#ifndef SF_GPU_PLANNER_TILE_BATCH_H
#define SF_GPU_PLANNER_TILE_BATCH_H

#include "gpu/planner/tiling.h"

/* The first `whole` free axes join the tile, and so do `width` elements of the axis `cut`. */
typedef struct {
    int whole, cut;
    int32_t width;
} sf_tile_batch;

enum { SF_MAX_TILE_BATCHES = 64, SF_MOST_TILES = INT32_MAX / 16 };

/* Lists the choices that add at most `most` lines to a tile. The first adds none. */
int sf_list_tile_batches(sf_tile_batch *choices, const sf_untiled_pass *untiled, int64_t most);

/* The lines that a choice puts in a tile. */
int64_t sf_tile_lines(const sf_untiled_pass *untiled, sf_tile_batch choice);

/* Sets the pass's passive axes and the grid. False if the grid is too large to launch. */
bool sf_apply_tile_batch(sf_pass *pass, sf_grid *grid, const sf_untiled_pass *untiled,
                         sf_tile_batch choice);

/* Tiles that read the same part of a large filter then run together, and share it in the L2. */
void sf_put_sharing_loop_first(sf_tiling *tiling, const sf_gpu *gpu);

#endif
