/* How long a generic kernel takes for a pass. It has to be quick rather than exact. */
#ifndef SF_PLAN_GENERIC_COST_H
#define SF_PLAN_GENERIC_COST_H

#include "plan/tiling.h"

/* The complex values in a tile. */
int64_t sf_generic_values(const sf_pass *pass);

/* The adjacent bytes that neighbouring threads reach on one side, if that is not staged. */
int64_t sf_direct_run(const sf_pass *pass, int side);

/* Microseconds. */
double sf_predict_generic(const sf_model *model, const sf_pass *pass, const sf_grid *grid);

/* What no pass over this many bytes, read and written together, can beat. */
double sf_least_generic(const sf_card *card, double bytes);

#endif
