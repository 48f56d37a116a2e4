#include "gpu/planner/partition.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "gpu/planner/digits.h"
#include "gpu/planner/frames.h"
#include "gpu/planner/generic/tiling.h"
#include "gpu/planner/pipeline.h"
#include "gpu/planner/tile_batch.h"

/* A partition whose rough cost is this much above the best is not searched. */
static const double hopeless = 1.35;

enum { PIPELINED_PARTITIONS = 3 };

static double whole_cost(const sf_digits *digits, double us_per_chunk) {
    return us_per_chunk * (double)digits->batch / (double)digits->chunk;
}

static double guess(const sf_model *model, const sf_untiled_pass *untiled) {
    if (!model->generic)
        return sf_guess_tiling(model, untiled);
    sf_tiling tiling;
    sf_find_generic_tiling(&tiling, model, untiled, false);
    return tiling.us;
}

void sf_offer_partition(sf_partitions *partitions, const sf_subproblem *sub,
                        sf_partition partition) {
    sf_digits digits;
    if (!sf_lay_out_digits(&digits, sub, &partition))
        return;
    /* For generic kernels the rough cost is already the final one. */
    int kept = sub->model->generic ? 1 : SF_KEPT_PARTITIONS;
    double bound = partitions->count == kept ? partitions->list[kept - 1].guess : INFINITY;
    partition.guess = 0;
    for (int i = 0; i < sf_partition_passes(&partition) && partition.guess < bound; i++) {
        sf_untiled_pass untiled;
        sf_planned_pass planned;
        sf_derive_pass(&untiled, &planned, &digits, i);
        partition.guess += whole_cost(&digits, guess(sub->model, &untiled));
    }
    if (!(partition.guess < bound))
        return;
    int at = (int)sf_min(partitions->count, kept - 1);
    partitions->count = at + 1;
    for (; at > 0 && partitions->list[at - 1].guess > partition.guess; at--)
        partitions->list[at] = partitions->list[at - 1];
    partitions->list[at] = partition;
}

static double handicapped(const sf_subplan *planned) {
    bool borrows =
        isfinite(planned->us) && (planned->scratch_bytes || planned->passes->tiling.pass.pipelined);
    return planned->us * (borrows ? SF_SCRATCH_HANDICAP : 1);
}

static void realise(sf_subplan *best, const sf_subproblem *sub, const sf_partition *partition) {
    sf_digits digits;
    sf_lay_out_digits(&digits, sub, partition);
    sf_subplan planned = {.pass_count = sf_partition_passes(partition),
                          .batch = digits.batch,
                          .chunk = digits.chunk,
                          .scratch_bytes = digits.scratch_bytes};
    double copy = sf_predict_copy(sub->model, sf_subproblem_bytes(sub) / whole_cost(&digits, 1));
    for (int i = 0; i < planned.pass_count && isfinite(planned.us); i++) {
        sf_untiled_pass untiled;
        sf_derive_pass(&untiled, &planned.passes[i], &digits, i);
        /* Each of the passes still to come will take a copy of the data at least. */
        double bound = (handicapped(best) - planned.us) / whole_cost(&digits, 1) -
                       (planned.pass_count - 1 - i) * copy;
        planned.passes[i].tiling.us = INFINITY;
        if (sub->model->generic)
            sf_find_generic_tiling(&planned.passes[i].tiling, sub->model, &untiled, true);
        else if (bound > copy && untiled.pass.fused.frames.role && untiled.pass.axis_count > 0)
            sf_find_frame_tiling(&planned.passes[i].tiling, sub->model, &untiled, bound);
        else if (bound > copy)
            sf_find_tiling(&planned.passes[i].tiling, sub->model, &untiled, bound);
        if (!sub->model->generic && isfinite(planned.passes[i].tiling.us))
            sf_put_sharing_loop_first(&planned.passes[i].tiling, sub->model->gpu);
        planned.us += whole_cost(&digits, planned.passes[i].tiling.us);
    }
    if (handicapped(&planned) < handicapped(best))
        *best = planned;
}

void sf_realise_best(sf_subplan *best, const sf_subproblem *sub, const sf_partitions *partitions) {
    for (int i = 0; i < partitions->count; i++)
        if (!isfinite(best->us) || partitions->list[i].guess < hopeless * partitions->list[0].guess)
            realise(best, sub, &partitions->list[i]);
    const bool may_pipeline = !sub->model->generic && (sub->bare || sub->convolves);
    for (int i = 0; i < partitions->count && i < PIPELINED_PARTITIONS && may_pipeline; i++) {
        sf_partition partition = partitions->list[i];
        int passes = sf_partition_passes(&partition);
        for (partition.pipelined = partition.padded || partition.convolves ? passes : 2;
             partition.pipelined <= sf_min(passes, SF_MAX_PIPELINED); partition.pipelined++) {
            sf_subplan pipelined;
            sf_plan_pipeline(&pipelined, sub, &partition);
            if (handicapped(&pipelined) < handicapped(best))
                *best = pipelined;
        }
    }
}
