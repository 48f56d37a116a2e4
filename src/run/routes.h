/* Remembers the latest routes, since programs plan the same problems again and again. */
#ifndef SF_RUN_ROUTES_H
#define SF_RUN_ROUTES_H

#include "plan/plan.h"

/* As sf_route_create with the fitted cost model. */
skipfft_status sf_route_for(sf_route *route, const sf_problem *problem, const sf_card *card);

void sf_routes_forget(void);

#endif
