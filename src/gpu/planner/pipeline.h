/* Plans passes that share one kernel, and hand their data on through the L2. */
#ifndef SF_GPU_PLANNER_PIPELINE_H
#define SF_GPU_PLANNER_PIPELINE_H

#include "gpu/planner/partition.h"

void sf_plan_pipeline(sf_subplan *planned, const sf_subproblem *sub, const sf_partition *partition);

/* Two consecutive subproblems of one axis each, as one pipelined kernel with a pass for each. The
 * passes are in the order of execution. */
void sf_pipeline_pair(sf_subplan *planned, const sf_subproblem *pair);

#endif
