/* Bulk copies between a tile in global memory and its replica in shared memory. Hopper's SMs have
 * an engine for them, so they take no instructions, no registers and no lines of the L1, and lose
 * nothing to misaligned rows.
 *
 * The engine needs aligned addresses, while a tile starts and ends wherever its elements do. So it
 * moves the whole sectors, and threads move the few elements at either end. It is fastest between
 * equal places in cache lines, so the replica is shifted by the tile's place in its first line. */
#ifndef SF_GPU_KERNEL_BULK_H
#define SF_GPU_KERNEL_BULK_H

#include "device/gpu.h"
#include "gpu/kernel/emitter.h"

/* Whether the pass can copy this side in bulk, if its tile is `run_bytes` of adjacent elements. */
bool sf_can_copy_in_bulk(const sf_gpu *gpu, const sf_pass *pass, int side, int64_t run_bytes);

/* Where the replica of the tile on one side starts in shared memory. */
sf_ref sf_bulk_replica(const sf_emitter *e, int side);

/* Each includes the barrier between the copy and the stages. */
void sf_load_in_bulk(const sf_emitter *e);
void sf_store_in_bulk(const sf_emitter *e);

/* Brings the input of another tile into the L2. */
void sf_prefetch_in_bulk(const sf_emitter *e, sf_ref tile);

#endif
