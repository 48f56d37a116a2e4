/* Most problems are one job. An axis that cannot share a chain with others gets a job of its own.
 */
#include "plan/plan.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

/* More scratch than this is taken only where no plan does without. */
static const int64_t generous_scratch = (int64_t)512 << 20;

/* From here on, a convolution that fits one block may still be faster in several passes. */
enum { LONG_CONVOLUTION = 3000 };

typedef struct {
    const sf_problem *problem;
    const sf_model *model;
    sf_format working;
    uint32_t padded; /* the axes that take a long Bluestein */
    int64_t scratch_limit;
} request;

static bool fits_block(const request *r, int64_t length, bool real) {
    return sf_footprint(r->model, length, real, r->working) <=
           sf_block_capacity(r->model, r->working);
}

/* A generic kernel's further passes are too slow to pay for more than spreading a few lines. */
static bool may_gain_by_padding(const request *r, int d) {
    double lines = sf_problem_elements(r->problem) / (double)r->problem->length[d];
    return !r->model->generic || lines < r->model->card->processors / 2.0;
}

static uint32_t axes_to_pad(const request *r, bool eagerly) {
    const sf_problem *p = r->problem;
    uint32_t axes = 0;
    for (int d = 0; d < p->rank; d++) {
        int64_t convolved = sf_rough_length(r->model, p->length[d], r->working);
        if (p->transformed >> d & 1 && convolved > 1 &&
            (!fits_block(r, convolved, d == p->halved) ||
             (eagerly && convolved > LONG_CONVOLUTION && may_gain_by_padding(r, d))))
            axes |= 1U << d;
    }
    return axes;
}

/* Each job as a set of axes. The real axis comes first. */
static int group_axes(const request *r, uint32_t *groups) {
    const sf_problem *p = r->problem;
    uint32_t real = p->halved == SF_NONE ? 0 : 1U << p->halved;
    uint32_t chained = p->transformed & ~r->padded;
    int count = 0;
    if (real && (r->padded & real || !fits_block(r, 2 * p->length[p->halved], true))) {
        groups[count++] = real;
        chained &= ~real;
    }
    if (chained || !p->transformed)
        groups[count++] = chained;
    for (int d = 0; d < p->rank; d++)
        if ((r->padded & ~real) >> d & 1)
            groups[count++] = 1U << d;
    return count;
}

static sf_array own_array(const sf_problem *p, int side) {
    sf_array array = {side, p->format, side == SF_SIGNAL && p->real, {0}};
    memcpy(array.stride, p->stride[side], sizeof array.stride);
    return array;
}

/* Between jobs the data lies in the spectrum, unless that is an input to be kept. */
static sf_array array_between(const request *r, int64_t *scratch_bytes) {
    const sf_problem *p = r->problem;
    if (p->in_place ? p->rows_coincide : !p->reversed)
        return own_array(p, SF_SPECTRUM);
    sf_array array = {.buffer = SF_BUFFER_SCRATCH, .format = r->working};
    int64_t scalars = 2;
    for (int d = p->rank - 1; d >= 0; d--) {
        array.stride[d] = scalars;
        scalars *= sf_side_length(p, SF_SPECTRUM, d);
    }
    *scratch_bytes = scalars * sf_format_bytes(r->working);
    return array;
}

static void order_axes(sf_job *job, const sf_problem *p, uint32_t axes) {
    const int64_t *stride = job->arrays[SF_SPECTRUM].stride;
    for (int d = 0; d < p->rank; d++) {
        bool included = axes >> d & 1;
        job->length[d] = included ? p->length[d] : sf_side_length(p, SF_SPECTRUM, d);
        if (!included)
            continue;
        job->halved = job->halved || d == p->halved;
        int at = job->axis_count++;
        for (; at > 0 && job->axes[at - 1] != p->halved &&
               (d == p->halved || sf_abs(stride[job->axes[at - 1]]) > sf_abs(stride[d]));
             at--)
            job->axes[at] = job->axes[at - 1];
        job->axes[at] = d;
    }
}

static sf_job job_of(const request *r, uint32_t axes, bool first, bool last) {
    const sf_problem *p = r->problem;
    sf_job job = {r->model, r->working, p->reversed, p->rank, .signs = {first, last}};
    sf_array between = first && last ? (sf_array){0} : array_between(r, &job.scratch_offset);
    job.arrays[SF_SIGNAL] = first ? own_array(p, SF_SIGNAL) : between;
    job.arrays[SF_SPECTRUM] = last ? own_array(p, SF_SPECTRUM) : between;
    sf_buffer from = job.arrays[SF_SIGNAL].buffer, to = job.arrays[SF_SPECTRUM].buffer;
    job.aliased =
        from == to || (p->in_place && from != SF_BUFFER_SCRATCH && to != SF_BUFFER_SCRATCH);
    job.coincide = from == to || p->rows_coincide;
    job.may_write_spectrum = to == SF_BUFFER_SCRATCH || !p->reversed || p->rows_coincide;
    job.scratch_limit = r->scratch_limit - job.scratch_offset;
    order_axes(&job, p, axes);
    return job;
}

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
static skipfft_status try_request(sf_route *best, const request *r) {
    uint32_t groups[SKIPFFT_MAX_RANK + 1];
    int count = group_axes(r, groups);
    sf_route route = {0};
    skipfft_status status = SKIPFFT_OK;
    for (int i = 0; i < count && route.us < best->us && status == SKIPFFT_OK; i++) {
        int at = r->problem->reversed ? count - 1 - i : i;
        sf_job job = job_of(r, groups[at], at == 0, at == count - 1);
        sf_planned_job planned;
        (groups[at] & r->padded ? sf_plan_long_bluestein : sf_plan_chain)(&planned, &job);
        route.us += planned.us;
        route.scratch_bytes =
            sf_max(route.scratch_bytes, job.scratch_offset + planned.scratch_bytes);
        if (isfinite(planned.us))
            status = append_job(&route, &planned, job.reversed);
    }
    if (status == SKIPFFT_OK && route.us < best->us) {
        sf_route_free(best);
        *best = route;
    } else {
        sf_route_free(&route);
    }
    return status;
}

static skipfft_status plan_within(sf_route *route, request r, int64_t scratch_limit) {
    r.scratch_limit = scratch_limit;
    r.padded = axes_to_pad(&r, false);
    SF_TRY(try_request(route, &r));
    if (axes_to_pad(&r, true) == r.padded)
        return SKIPFFT_OK;
    r.padded = axes_to_pad(&r, true);
    return try_request(route, &r);
}

static skipfft_status find_route(sf_route *route, request r) {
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
    skipfft_status status =
        find_route(route, (request){problem, model, .working = sf_working_format(problem->format)});
    if (status != SKIPFFT_OK)
        sf_route_free(route);
    return status;
}

void sf_route_free(sf_route *route) {
    free(route->passes);
    route->passes = NULL;
}
