/* Most problems are one job. An axis that cannot share a chain with others gets a job of its own.
 */
#ifndef SF_PLAN_JOBS_H
#define SF_PLAN_JOBS_H

#include "plan/job.h"

/* A convolution's jobs come back the way they went. */
enum { SF_MAX_JOBS = 2 * SKIPFFT_MAX_RANK + 1 };

typedef struct {
    const sf_problem *problem;
    const sf_model *model;
    sf_format working;
    uint32_t padded; /* the axes that take a long Bluestein */
    int64_t scratch_limit;
} sf_request;

/* Those that must; or `eagerly`, also those that may gain by it. */
uint32_t sf_axes_to_pad(const sf_request *r, bool eagerly);

/* In the order of execution. Returns how many there are. */
int sf_list_jobs(sf_job *jobs, const sf_request *r);

#endif
