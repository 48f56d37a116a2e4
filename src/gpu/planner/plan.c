/* Plans the subproblems, with as little scratch as the problem asks for. */
#include "gpu/planner/plan.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "gpu/planner/frames.h"
#include "gpu/planner/pipeline.h"

/* More scratch than this is taken only where no plan does without. */
static const int64_t generous_scratch = (int64_t)512 << 20;

static skipfft_status append_subplan(sf_gpu_plan *plan, const sf_subplan *subplan, bool reversed) {
    size_t count = (size_t)plan->pass_count + (size_t)subplan->pass_count;
    sf_planned_pass *passes = realloc(plan->passes, count * sizeof *passes);
    if (!passes)
        return sf_out_of_memory("a plan");
    plan->passes = passes;
    plan->series[plan->series_count++] =
        (sf_series){plan->pass_count, subplan->pass_count, subplan->batch, subplan->chunk};
    for (int i = 0; i < subplan->pass_count; i++)
        passes[plan->pass_count++] = subplan->passes[reversed ? subplan->pass_count - 1 - i : i];
    return SKIPFFT_OK;
}

/* A cosine or sine transform has a subproblem for each axis. Where the first two have taken a pass
 * each, and are all of the plan so far, they may do better in one kernel. */
static void pipeline_first_two(sf_gpu_plan *plan, const sf_subproblem *subproblems) {
    sf_subplan pipelined;
    sf_pipeline_pair(&pipelined, subproblems);
    if (pipelined.us * SF_SCRATCH_HANDICAP >= plan->us)
        return;
    memcpy(plan->passes, pipelined.passes, 2 * sizeof *plan->passes);
    plan->series[0].count = 2;
    plan->series_count = 1;
    plan->us = pipelined.us;
}

/* Replaces `best` if this request gives a faster plan. */
static skipfft_status try_request(sf_gpu_plan *best, const sf_split_request *r) {
    sf_subproblem subproblems[SF_MAX_SUBPROBLEMS];
    int count = sf_list_subproblems(subproblems, r);
    sf_gpu_plan plan = {0};
    skipfft_status status = SKIPFFT_OK;
    for (int i = 0; i < count && plan.us < best->us && status == SKIPFFT_OK; i++) {
        const sf_subproblem *sub = &subproblems[i];
        sf_subplan planned;
        bool padded = sub->axis_count > 0 && r->padded >> sub->axes[0] & 1;
        (padded ? sf_plan_long_bluestein : sf_plan_cooley_tukey)(&planned, sub);
        plan.us += planned.us;
        plan.scratch_bytes =
            sf_max(plan.scratch_bytes, sub->scratch_offset + planned.scratch_bytes);
        if (isfinite(planned.us))
            status = append_subplan(&plan, &planned, sub->reversed);
        if (r->problem->is_r2r && i == 1 && plan.series_count == 2 && plan.pass_count == 2)
            pipeline_first_two(&plan, subproblems);
    }
    if (status == SKIPFFT_OK && plan.us < best->us) {
        sf_gpu_plan_free(best);
        *best = plan;
    } else {
        sf_gpu_plan_free(&plan);
    }
    return status;
}

static skipfft_status plan_within(sf_gpu_plan *plan, sf_split_request r, int64_t scratch_limit) {
    r.scratch_limit = scratch_limit;
    r.padded = sf_axes_to_pad(&r, false);
    r.adds_in_tiles = sf_may_add_in_tiles(&r);
    if (r.adds_in_tiles) {
        SF_TRY(try_request(plan, &r));
        if (isfinite(plan->us))
            return SKIPFFT_OK;
        r.adds_in_tiles = false;
    }
    SF_TRY(try_request(plan, &r));
    if (sf_axes_to_pad(&r, true) == r.padded)
        return SKIPFFT_OK;
    r.padded = sf_axes_to_pad(&r, true);
    return try_request(plan, &r);
}

static skipfft_status find_plan(sf_gpu_plan *plan, sf_split_request r) {
    int64_t limit =
        r.problem->scratch_limit < INT64_MAX ? (int64_t)r.problem->scratch_limit : INT64_MAX;
    SF_TRY(plan_within(plan, r, limit == INT64_MAX ? generous_scratch : limit));
    if (isfinite(plan->us))
        return SKIPFFT_OK;
    SF_TRY(plan_within(plan, r, INT64_MAX));
    if (!isfinite(plan->us))
        return sf_fail(SKIPFFT_UNSUPPORTED, "the problem is too large: it has too many tiles for a "
                                            "launch, or too large a prime factor");
    if (plan->scratch_bytes > limit)
        return sf_fail(SKIPFFT_SCRATCH_TOO_SMALL,
                       "no plan does with a scratch of %" PRId64
                       " bytes; the fastest takes %" PRId64,
                       limit, plan->scratch_bytes);
    return SKIPFFT_OK;
}

/* The price of code guides the search, but is no part of the time that a plan reports. */
static void predict_running_time(sf_gpu_plan *plan, sf_model model) {
    model.code_price = plan->us = 0;
    for (const sf_series *series = plan->series; series < plan->series + plan->series_count;
         series++) {
        for (int i = series->first; i < series->first + series->count; i++) {
            sf_rate_tiling(&plan->passes[i].tiling, &model);
            plan->us += plan->passes[i].tiling.us * (double)series->batch / (double)series->chunk;
        }
    }
}

skipfft_status sf_gpu_plan_create(sf_gpu_plan *plan, const sf_problem *problem,
                                  const sf_model *model) {
    *plan = (sf_gpu_plan){.us = INFINITY};
    skipfft_status status = find_plan(
        plan, (sf_split_request){problem, model, .working = sf_working_format(problem->format)});
    if (status != SKIPFFT_OK)
        sf_gpu_plan_free(plan);
    else if (model->code_price > 0)
        predict_running_time(plan, *model);
    return status;
}

void sf_gpu_plan_free(sf_gpu_plan *plan) {
    free(plan->passes);
    plan->passes = NULL;
}
