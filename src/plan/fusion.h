/* Plans passes that share one kernel, and hand their data on through the L2. */
#ifndef SF_PLAN_FUSION_H
#define SF_PLAN_FUSION_H

#include "plan/sketch.h"

void sf_plan_fused(sf_planned_job *planned, const sf_job *job, const sf_sketch *sketch);

#endif
