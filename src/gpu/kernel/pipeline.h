/* Several passes in one launch. A later pass reads an item while that is still in the L2.
 *
 * By their index, blocks run through some of the first pass's tiles of one item, then some of the
 * second pass's tiles of an earlier item, and so on. Each such share is a turn. With short turns
 * one item fills the L2 as fast as another leaves it. A block waits only for lower indices. A GPU
 * starts blocks in the order of their indices, so those are already running, and there is no
 * deadlock. NVIDIA's CUB relies on the same order in its scans. */
#ifndef SF_GPU_KERNEL_PIPELINE_H
#define SF_GPU_KERNEL_PIPELINE_H

#include "gpu/kernel/kernel.h"
#include "gpu/kernel/schedule.h"

void sf_emit_pipeline(sf_ir *ir, const sf_kernel *kernel, const sf_schedule *schedules);

#endif
