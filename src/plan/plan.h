/* The planner: from a problem and a card to passes. It calls no device and measures nothing. */
#ifndef SF_PLAN_PLAN_H
#define SF_PLAN_PLAN_H

#include "base/text.h"
#include "plan/jobs.h"

/* Passes that run together on each chunk of a batch. */
typedef struct {
    int first, count;
    int64_t batch, chunk;
} sf_series;

/* Everything is in the order of execution. */
typedef struct {
    sf_planned_pass *passes;
    int pass_count;
    sf_series series[SF_MAX_JOBS];
    int series_count;
    int64_t scratch_bytes;
    double us;
} sf_route;

skipfft_status sf_route_create(sf_route *route, const sf_problem *problem, const sf_model *model);
void sf_route_free(sf_route *route);

/* describe.c */
void sf_describe_pass(const sf_pass *pass, const sf_grid *grid, sf_text *text);
void sf_describe_route(const sf_route *route, sf_text *text);

#endif
