/* Finds a problem's route at some effort. A search is dear, so its result is remembered. */
#ifndef SF_RUN_ROUTES_H
#define SF_RUN_ROUTES_H

#include "device/device.h"
#include "plan/plan.h"

/* With the fitted cost model. It replaces the default effort by the one that it takes. Without
 * `on_disk` it remembers in memory only. */
skipfft_status sf_route_for(sf_route *route, const sf_problem *problem, const sf_device *device,
                            bool on_disk, skipfft_effort *effort);

void sf_routes_forget(void);

#endif
