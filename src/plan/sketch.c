#include "plan/sketch.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "plan/draft.h"
#include "plan/fusion.h"
#include "plan/generic/tiling.h"

/* Scratch has to be found for every call, so it must win by this much. */
static const double scratch_handicap = 1.03;

/* A sketch whose guess is this much above the best is not worth its search. */
static const double hopeless = 1.35;

enum { FUSED_SKETCHES = 3 };

static double whole_cost(const sf_digits *digits, double us_per_chunk) {
    return us_per_chunk * (double)digits->batch / (double)digits->chunk;
}

static double guess(const sf_model *model, const sf_draft *draft) {
    if (!model->generic)
        return sf_guess_tiling(model, draft);
    sf_tiling tiling;
    sf_find_generic_tiling(&tiling, model, draft, false);
    return tiling.us;
}

void sf_offer_sketch(sf_sketches *sketches, const sf_job *job, sf_sketch sketch) {
    sf_digits digits;
    if (!sf_lay_out_digits(&digits, job, &sketch))
        return;
    /* For generic kernels the guess is the cost itself. */
    int kept = job->model->generic ? 1 : SF_KEPT_SKETCHES;
    double bound = sketches->count == kept ? sketches->list[kept - 1].guess : INFINITY;
    sketch.guess = 0;
    for (int i = 0; i < sf_sketch_passes(&sketch) && sketch.guess < bound; i++) {
        sf_draft draft;
        sf_planned_pass planned;
        sf_draft_pass(&draft, &planned, &digits, i);
        sketch.guess += whole_cost(&digits, guess(job->model, &draft));
    }
    if (!(sketch.guess < bound))
        return;
    int at = (int)sf_min(sketches->count, kept - 1);
    sketches->count = at + 1;
    for (; at > 0 && sketches->list[at - 1].guess > sketch.guess; at--)
        sketches->list[at] = sketches->list[at - 1];
    sketches->list[at] = sketch;
}

static double handicapped(const sf_planned_job *planned) {
    return planned->us * (planned->scratch_bytes ? scratch_handicap : 1);
}

static void realise(sf_planned_job *best, const sf_job *job, const sf_sketch *sketch) {
    sf_digits digits;
    sf_lay_out_digits(&digits, job, sketch);
    sf_planned_job planned = {.pass_count = sf_sketch_passes(sketch),
                              .batch = digits.batch,
                              .chunk = digits.chunk,
                              .scratch_bytes = digits.scratch_bytes};
    double copy = sf_predict_copy(job->model, sf_job_bytes(job) / whole_cost(&digits, 1));
    for (int i = 0; i < planned.pass_count && isfinite(planned.us); i++) {
        sf_draft draft;
        sf_draft_pass(&draft, &planned.passes[i], &digits, i);
        /* Each of the passes still to come will take a copy of the data at least. */
        double bound = (handicapped(best) - planned.us) / whole_cost(&digits, 1) -
                       (planned.pass_count - 1 - i) * copy;
        planned.passes[i].tiling.us = INFINITY;
        if (job->model->generic)
            sf_find_generic_tiling(&planned.passes[i].tiling, job->model, &draft, true);
        else if (bound > copy)
            sf_find_tiling(&planned.passes[i].tiling, job->model, &draft, bound);
        planned.us += whole_cost(&digits, planned.passes[i].tiling.us);
    }
    if (handicapped(&planned) < handicapped(best))
        *best = planned;
}

void sf_realise_best(sf_planned_job *best, const sf_job *job, const sf_sketches *sketches) {
    for (int i = 0; i < sketches->count; i++)
        if (!isfinite(best->us) || sketches->list[i].guess < hopeless * sketches->list[0].guess)
            realise(best, job, &sketches->list[i]);
    for (int i = 0; i < sketches->count && i < FUSED_SKETCHES && !job->model->generic && job->bare;
         i++) {
        sf_sketch sketch = sketches->list[i];
        int passes = sf_sketch_passes(&sketch);
        for (sketch.fused = sketch.padded ? passes : 2;
             sketch.fused <= sf_min(passes, SF_MAX_FUSED); sketch.fused++) {
            sf_planned_job fused;
            sf_plan_fused(&fused, job, &sketch);
            if (handicapped(&fused) < handicapped(best))
                *best = fused;
        }
    }
}
