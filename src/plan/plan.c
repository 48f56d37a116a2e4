/* Plans the jobs, with as little scratch as the problem asks for. */
#include "plan/plan.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

/* More scratch than this is taken only where no plan does without. */
static const int64_t generous_scratch = (int64_t)512 << 20;

static skipfft_status append_job(sf_route *route, const sf_planned_job *job, bool reversed) {
    size_t count = (size_t)route->pass_count + (size_t)job->pass_count;
    sf_planned_pass *passes = realloc(route->passes, count * sizeof *passes);
    if (!passes)
        return sf_out_of_memory("a plan");
    route->passes = passes;
    route->series[route->series_count++] =
        (sf_series){route->pass_count, job->pass_count, job->batch, job->chunk};
    for (int i = 0; i < job->pass_count; i++)
        passes[route->pass_count++] = job->passes[reversed ? job->pass_count - 1 - i : i];
    return SKIPFFT_OK;
}

/* Replaces `best` if this request gives a faster route. */
static skipfft_status try_request(sf_route *best, const sf_request *r) {
    sf_job jobs[SF_MAX_JOBS];
    int count = sf_list_jobs(jobs, r);
    sf_route route = {0};
    skipfft_status status = SKIPFFT_OK;
    for (int i = 0; i < count && route.us < best->us && status == SKIPFFT_OK; i++) {
        const sf_job *job = &jobs[i];
        sf_planned_job planned;
        bool padded = job->axis_count > 0 && r->padded >> job->axes[0] & 1;
        (padded ? sf_plan_long_bluestein : sf_plan_chain)(&planned, job);
        route.us += planned.us;
        route.scratch_bytes =
            sf_max(route.scratch_bytes, job->scratch_offset + planned.scratch_bytes);
        if (isfinite(planned.us))
            status = append_job(&route, &planned, job->reversed);
    }
    if (status == SKIPFFT_OK && route.us < best->us) {
        sf_route_free(best);
        *best = route;
    } else {
        sf_route_free(&route);
    }
    return status;
}

static skipfft_status plan_within(sf_route *route, sf_request r, int64_t scratch_limit) {
    r.scratch_limit = scratch_limit;
    r.padded = sf_axes_to_pad(&r, false);
    SF_TRY(try_request(route, &r));
    if (sf_axes_to_pad(&r, true) == r.padded)
        return SKIPFFT_OK;
    r.padded = sf_axes_to_pad(&r, true);
    return try_request(route, &r);
}

static skipfft_status find_route(sf_route *route, sf_request r) {
    int64_t limit =
        r.problem->scratch_limit < INT64_MAX ? (int64_t)r.problem->scratch_limit : INT64_MAX;
    SF_TRY(plan_within(route, r, limit == INT64_MAX ? generous_scratch : limit));
    if (isfinite(route->us))
        return SKIPFFT_OK;
    SF_TRY(plan_within(route, r, INT64_MAX));
    if (!isfinite(route->us))
        return sf_fail(SKIPFFT_UNSUPPORTED, "the problem is too large: it has too many tiles for a "
                                            "launch, or too large a prime factor");
    if (route->scratch_bytes > limit)
        return sf_fail(SKIPFFT_SCRATCH_TOO_SMALL,
                       "no plan does with a scratch of %" PRId64
                       " bytes; the fastest takes %" PRId64,
                       limit, route->scratch_bytes);
    return SKIPFFT_OK;
}

skipfft_status sf_route_create(sf_route *route, const sf_problem *problem, const sf_model *model) {
    *route = (sf_route){.us = INFINITY};
    skipfft_status status = find_route(
        route, (sf_request){problem, model, .working = sf_working_format(problem->format)});
    if (status != SKIPFFT_OK)
        sf_route_free(route);
    return status;
}

void sf_route_free(sf_route *route) {
    free(route->passes);
    route->passes = NULL;
}
