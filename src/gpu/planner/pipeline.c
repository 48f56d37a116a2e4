#include "gpu/planner/pipeline.h"

#include <math.h>

#include "base/number.h"
#include "gpu/planner/digits.h"
#include "gpu/planner/turns.h"

static int64_t item_count(const sf_untiled_pass *untiled) {
    return untiled->free[untiled->free_count - 1].count;
}

static double item_bytes(const sf_untiled_pass *untiled) {
    return (double)sf_line_bytes(untiled) * (double)sf_line_count(untiled) /
           (double)item_count(untiled);
}

/* How far apart the items lie in the array that the pipelined passes share. */
static int64_t item_stride(const sf_untiled_pass *untiled) {
    const sf_pass *pass = &untiled->pass;
    int side = pass->sides[SF_SPECTRUM].reuse == SF_REUSE_SOON && !pass->fused.convolves
                   ? SF_SPECTRUM
                   : SF_SIGNAL;
    return untiled->free[untiled->free_count - 1].stride[side];
}

/* Each pass orders and merges its free axes by its own strides, so their outer loops may differ.
 * A ring must also have the items one after another. */
static bool have_same_items(const sf_untiled_pass *passes, const sf_partition *partition,
                            const sf_digits *digits) {
    for (int i = 1; i < partition->pipelined; i++)
        if (item_count(&passes[i]) != item_count(passes) ||
            item_stride(&passes[i]) != item_stride(passes))
            return false;
    int64_t bytes =
        item_count(passes) * item_stride(passes) * sf_format_bytes(passes->pass.working);
    return !sf_partition_has_ring(partition) || bytes == digits->scratch_bytes;
}

/* Pipelining pays only where the array overflows the L2, and a few items do not. */
static bool may_pay(const sf_subproblem *sub, const sf_untiled_pass *untiled) {
    const double bytes = item_bytes(untiled), items = (double)item_count(untiled);
    const double l2_bytes = sub->model->gpu->l2_bytes;
    return bytes * items > l2_bytes / 2 && bytes < l2_bytes / 3 && items < 1 << 20;
}

/* Pipelined passes share a block size. Tries the best one of each, with the others tiled to fit. */
static double tile_together(sf_planned_pass *passes, const sf_model *model,
                            const sf_untiled_pass *untiled_passes, int count) {
    double best = INFINITY;
    for (int leader = 0; leader < count; leader++) {
        sf_tiling tilings[SF_MAX_PIPELINED];
        sf_find_tiling(&tilings[leader], model, &untiled_passes[leader], INFINITY);
        double us = tilings[leader].us;
        for (int i = 0; i < count && us < best; i++) {
            if (i == leader)
                continue;
            sf_untiled_pass follower = untiled_passes[i];
            follower.pass.threads = tilings[leader].pass.threads;
            follower.pass.resident_blocks = tilings[leader].pass.resident_blocks;
            sf_find_tiling(&tilings[i], model, &follower, best - us);
            us += tilings[i].us;
        }
        for (int i = 0; i < count && us < best; i++)
            passes[i].tiling = tilings[i];
        best = fmin(best, us);
    }
    return best;
}

static void add_pipeline(sf_subplan *planned, const sf_subproblem *sub,
                         const sf_partition *partition, const sf_untiled_pass *first) {
    int64_t tiles = 0;
    for (int i = 0; i < partition->pipelined; i++)
        tiles += sf_tile_count(&planned->passes[i].tiling.pass, &planned->passes[i].tiling.grid);
    const int64_t items = item_count(first);
    sf_pipeline pipeline = sf_plan_turns(sub->model->gpu, &planned->passes->tiling.pass, items,
                                         sf_max(1, tiles / items), item_bytes(first));
    if (sf_partition_has_ring(partition)) {
        /* The first pass follows the last one round the ring, with the same lag. */
        const int64_t turns = pipeline.lag * partition->pipelined + 1;
        pipeline.ring = sf_min(pipeline.items, sf_ceil_div(turns, pipeline.turns));
        pipeline.ring_bytes = planned->scratch_bytes / pipeline.items * pipeline.ring;
        planned->scratch_bytes = pipeline.ring_bytes;
    }
    for (int i = 0; i < partition->pipelined; i++)
        planned->passes[i].pipeline = pipeline;
    /* The counters are no part of the scratch, but the caller's limit covers them too. */
    int64_t bytes = planned->scratch_bytes + sf_counter_bytes(&pipeline, partition->pipelined);
    if (bytes > sub->scratch_limit || tiles > INT32_MAX / 8)
        planned->us = INFINITY;
}

/* With fused steps each loop takes more arguments, and the passes must share the kernel's. */
static bool has_room_for_arguments(const sf_untiled_pass *untiled) {
    sf_pass widest = untiled->pass;
    widest.loop_count = untiled->free_count;
    return sf_slot_count(&widest) <= SF_MAX_PASS_SLOTS;
}

/* Completes the pipelined passes and sets the time, unless they cannot be pipelined or cannot pay.
 */
static void tile_pipeline(sf_subplan *planned, const sf_subproblem *sub,
                          const sf_partition *partition, const sf_digits *digits,
                          const sf_untiled_pass *untiled_passes) {
    for (int i = 0; i < partition->pipelined; i++)
        if (!has_room_for_arguments(&untiled_passes[i]))
            return;
    if (!have_same_items(untiled_passes, partition, digits) || !may_pay(sub, untiled_passes))
        return;
    planned->us = tile_together(planned->passes, sub->model, untiled_passes, partition->pipelined);
    if (isfinite(planned->us))
        add_pipeline(planned, sub, partition, untiled_passes);
}

void sf_plan_pipeline(sf_subplan *planned, const sf_subproblem *sub,
                      const sf_partition *partition) {
    sf_digits digits;
    sf_untiled_pass untiled_passes[SF_MAX_PIPELINED];
    *planned = (sf_subplan){.batch = 1, .chunk = 1, .us = INFINITY};
    if (partition->pipelined < 2 || !sf_lay_out_digits(&digits, sub, partition))
        return;
    for (int i = 0; i < partition->pipelined; i++)
        sf_derive_pass(&untiled_passes[i], &planned->passes[i], &digits, i);
    planned->pass_count = sf_partition_passes(partition);
    planned->scratch_bytes = digits.scratch_bytes;
    tile_pipeline(planned, sub, partition, &digits, untiled_passes);
    for (int i = partition->pipelined; i < planned->pass_count && isfinite(planned->us); i++) {
        sf_untiled_pass later;
        sf_derive_pass(&later, &planned->passes[i], &digits, i);
        sf_find_tiling(&planned->passes[i].tiling, sub->model, &later, INFINITY);
        planned->us += planned->passes[i].tiling.us;
    }
}

/* ---- Across subproblems ---- */

/* The digits that are slower than both transformed axes, in the array between the subproblems. */
static uint32_t digits_slower_than_pair(const sf_digits *digits, const sf_subproblem *pair) {
    const int64_t *stride = pair[1].arrays[pair[1].reversed].stride;
    const int64_t widest = sf_max(sf_abs(stride[pair[0].axes[0]]), sf_abs(stride[pair[1].axes[0]]));
    uint32_t slower = 0;
    for (int i = 0; i < digits->count; i++)
        slower |= (uint32_t)(sf_abs(stride[digits->digits[i].dim]) > widest) << i;
    return slower;
}

void sf_pipeline_pair(sf_subplan *planned, const sf_subproblem *pair) {
    sf_partition partition;
    sf_digits digits;
    sf_untiled_pass untiled_passes[2];
    *planned = (sf_subplan){.pass_count = 2, .batch = 1, .chunk = 1, .us = INFINITY};
    /* Rows that move within one array could overwrite the input of a later item. */
    if (pair[1].arrays[pair[1].reversed].buffer == SF_BUFFER_SCRATCH)
        return;
    for (int i = 0; i < 2; i++) {
        const int dim = pair[i].axes[0];
        partition =
            (sf_partition){{{dim, 0, pair[i].length[dim]}}, .part_count = 1, .pass_count = 1};
        sf_lay_out_digits(&digits, &pair[i], &partition);
        partition.pipelined = 2;
        digits.slower = digits_slower_than_pair(&digits, pair);
        if (!digits.slower)
            return;
        sf_derive_pass(&untiled_passes[i], &planned->passes[i], &digits, 0);
        sf_pass *pass = &untiled_passes[i].pass;
        pass->sides[sf_read_side(pass)].reuse = i == 0 ? SF_REUSE_NEVER : SF_REUSE_SOON;
        pass->sides[sf_written_side(pass)].reuse = i == 0 ? SF_REUSE_SOON : SF_REUSE_NEVER;
        untiled_passes[i].thorough = false;
    }
    tile_pipeline(planned, pair, &partition, &digits, untiled_passes);
}
