#include "plan/fusion.h"

#include <math.h>

#include "base/number.h"
#include "plan/draft.h"

static int64_t item_count(const sf_draft *draft) {
    return draft->free[draft->free_count - 1].count;
}

/* How far apart the items lie in the array that the fused passes share. */
static int64_t item_step(const sf_draft *draft) {
    int side = draft->pass.sides[SF_SPECTRUM].reuse == SF_REUSE_SOON ? SF_SPECTRUM : SF_SIGNAL;
    return draft->free[draft->free_count - 1].step[side];
}

/* Each pass orders and merges its free axes by its own strides, so their outer loops may differ.
 * A ring must also have the items one after another. */
static bool have_same_items(const sf_draft *drafts, const sf_sketch *sketch,
                            const sf_digits *digits) {
    for (int i = 1; i < sketch->fused; i++)
        if (item_count(&drafts[i]) != item_count(drafts) ||
            item_step(&drafts[i]) != item_step(drafts))
            return false;
    int64_t bytes = item_count(drafts) * item_step(drafts) * sf_format_bytes(drafts->pass.working);
    return !sf_sketch_has_ring(sketch) || bytes == digits->scratch_bytes;
}

/* Fusing pays only where the array overflows the L2, and a few items do not. */
static bool may_pay(const sf_job *job, const sf_draft *drafts) {
    double bytes = (double)sf_line_bytes(drafts) * (double)sf_line_count(drafts);
    double l2_bytes = job->model->card->l2_bytes, items = (double)item_count(&drafts[0]);
    return bytes > l2_bytes / 2 && bytes / items < l2_bytes / 3 && items < 1 << 20;
}

/* The passes have one size of block. Each in turn gets its wish, and the others make do. */
static double tile_together(sf_planned_pass *passes, const sf_model *model, const sf_draft *drafts,
                            int count) {
    double best = INFINITY;
    for (int leader = 0; leader < count; leader++) {
        sf_tiling tilings[SF_MAX_FUSED];
        sf_find_tiling(&tilings[leader], model, &drafts[leader], INFINITY);
        double us = tilings[leader].us;
        for (int i = 0; i < count && us < best; i++) {
            if (i == leader)
                continue;
            sf_draft draft = drafts[i];
            draft.pass.threads = tilings[leader].pass.threads;
            draft.pass.resident_blocks = tilings[leader].pass.resident_blocks;
            sf_find_tiling(&tilings[i], model, &draft, best - us);
            us += tilings[i].us;
        }
        for (int i = 0; i < count && us < best; i++)
            passes[i].tiling = tilings[i];
        best = fmin(best, us);
    }
    return best;
}

static void add_pipeline(sf_planned_job *planned, const sf_job *job, const sf_sketch *sketch,
                         int64_t items) {
    const sf_tiling *first = &planned->passes[0].tiling;
    int64_t tiles = 0;
    for (int i = 0; i < sketch->fused; i++)
        tiles += sf_tile_count(&planned->passes[i].tiling.pass, &planned->passes[i].tiling.grid);
    sf_pipeline pipeline = {
        items, sf_fusion_lag(job->model->card, first->pass.resident_blocks, tiles / items), items,
        0};
    pipeline.lag = sf_min(pipeline.lag, items);
    if (sf_sketch_has_ring(sketch)) {
        int64_t item_bytes = planned->scratch_bytes / items;
        pipeline.ring = sf_min(items, pipeline.lag * sketch->fused + 1);
        planned->scratch_bytes = pipeline.ring_bytes = pipeline.ring * item_bytes;
    }
    for (int i = 0; i < sketch->fused; i++) {
        planned->passes[i].pipeline = pipeline;
        planned->passes[i].counters_offset = job->scratch_offset + planned->scratch_bytes;
    }
    planned->scratch_bytes += sf_counter_bytes(&pipeline, sketch->fused);
    if (planned->scratch_bytes > job->scratch_limit || tiles > INT32_MAX / 8)
        planned->us = INFINITY;
}

void sf_plan_fused(sf_planned_job *planned, const sf_job *job, const sf_sketch *sketch) {
    sf_digits digits;
    sf_draft drafts[SF_MAX_FUSED];
    *planned = (sf_planned_job){.batch = 1, .chunk = 1, .us = INFINITY};
    if (sketch->fused < 2 || !sf_lay_out_digits(&digits, job, sketch))
        return;
    for (int i = 0; i < sketch->fused; i++)
        sf_draft_pass(&drafts[i], &planned->passes[i], &digits, i);
    if (!have_same_items(drafts, sketch, &digits) || !may_pay(job, drafts))
        return;
    planned->pass_count = sf_sketch_passes(sketch);
    planned->scratch_bytes = digits.scratch_bytes;
    planned->us = tile_together(planned->passes, job->model, drafts, sketch->fused);
    for (int i = sketch->fused; i < planned->pass_count && isfinite(planned->us); i++) {
        sf_draft draft;
        sf_draft_pass(&draft, &planned->passes[i], &digits, i);
        sf_find_tiling(&planned->passes[i].tiling, job->model, &draft, INFINITY);
        planned->us += planned->passes[i].tiling.us;
    }
    if (isfinite(planned->us))
        add_pipeline(planned, job, sketch, item_count(&drafts[0]));
}
