/* The order of the blocks of pipelined passes; see gpu/kernel/pipeline.h. */
#ifndef SF_GPU_PLANNER_TURNS_H
#define SF_GPU_PLANNER_TURNS_H

#include "device/gpu.h"
#include "gpu/kernel/kernel.h"

/* `item_tiles` are those of all the passes together, and `pass` is any of them. The result has room
 * for all items, and so no ring. */
sf_pipeline sf_plan_turns(const sf_gpu *gpu, const sf_pass *pass, int64_t items, int64_t item_tiles,
                          double item_bytes);

#endif
