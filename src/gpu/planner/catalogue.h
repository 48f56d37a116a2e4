/* Finds the prebuilt kernels that can run a pass: the open ones of gpu/kernel/open.h. */
#ifndef SF_GPU_PLANNER_CATALOGUE_H
#define SF_GPU_PLANNER_CATALOGUE_H

#include "gpu/planner/tiling.h"

/* The fastest of them. Its time leaves out the host, and is infinite if there is none. */
void sf_search_catalogue(sf_tiling *tiling, const sf_gpu *gpu, const sf_untiled_pass *untiled);

/* Tiles the wanted pass as a kernel of its family is tiled, with lines from its first free axis.
 * False if the kernel cannot run it. */
bool sf_lay_out_open_grid(sf_grid *grid, const sf_pass *kernel, sf_untiled_pass *wanted);

/* A kernel's times are kept for 2^i steps on each SM. A step is the lines of a tile, rounded down
 * to a power of two. Rival kernels thus have times for the same problems, and interpolating them,
 * which is off by up to a fifth where the data outgrows the L2, favours none. */
int32_t sf_lines_in_step(const sf_pass *kernel);
int64_t sf_steps_on_sm(const sf_gpu *gpu, const sf_tiling *tiling);

/* The shortest core of a three-pass Bluestein of at least this length in the catalogue, or 0. */
int32_t sf_next_prebuilt_core(const sf_gpu *gpu, int64_t least);

/* The first and last of those three passes have a power of two in this range. */
enum { SF_SHORTEST_OUTER_PASS = 32, SF_LONGEST_OUTER_PASS = 512 };

#endif
