#include "gpu/planner/turns.h"

#include "base/number.h"

/* A turn of all passes is about an eighth of a wave. A pass begins an item when the one before has
 * had its last turn at it and 1.25 waves of blocks have followed, so that it seldom has to wait.
 * Three passes measure 2% faster with 1.5 waves. Meanwhile the L2 must hold an item and part of
 * those waves, so large items allow only one wave. */
sf_pipeline sf_plan_turns(const sf_gpu *gpu, const sf_pass *pass, int64_t items, int64_t item_tiles,
                          double item_bytes) {
    const int64_t wave = (int64_t)gpu->sms * pass->resident_blocks;
    const int64_t turns = sf_max(1, item_tiles * 8 / wave);
    const int64_t gap = item_bytes > gpu->l2_bytes / 7.0 ? wave : wave * (3 + pass->pipelined) / 4;
    const int64_t lag = turns - 1 + sf_ceil_div(gap, sf_ceil_div(item_tiles, turns));
    return (sf_pipeline){items, turns, sf_min(lag, items * turns), .ring = items};
}
