/* When kernels of a problem's own are worth their compiling. */
#ifndef SF_PLAN_EFFORT_H
#define SF_PLAN_EFFORT_H

#include "plan/plan.h"

/* `instant` is the problem's route through the kernels that come with the library. */
bool sf_tuning_pays(const sf_problem *problem, const sf_route *instant, const sf_card *card);

#endif
