/* The one place that decides between prebuilt kernels (instant) and compiled ones (tuned). */
#ifndef SF_GPU_EFFORT_H
#define SF_GPU_EFFORT_H

#include "backend.h"
#include "gpu/planner/plan.h"

/* Plans the request, and tells which effort that took: never the default. With `mirrors`, the
 * result is half of a whole spectrum: compiled kernels store the other half too, where prebuilt
 * ones need another pass. */
skipfft_status sf_plan_at_effort(sf_gpu_plan *plan, skipfft_effort *effort,
                                 const sf_plan_request *request, bool mirrors);

/* See sf_model. For a shape that a program is likely to keep, the price only breaks near ties. */
float sf_code_price_of_kept_shape(double bytes);

#endif
