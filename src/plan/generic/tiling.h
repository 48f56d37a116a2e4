/* Completes a pass for the kernels that come with the library, within microseconds. */
#ifndef SF_PLAN_GENERIC_TILING_H
#define SF_PLAN_GENERIC_TILING_H

#include "plan/tiling.h"

/* Without `padded`, only the cost is final. */
void sf_find_generic_tiling(sf_tiling *tiling, const sf_model *model, const sf_draft *draft,
                            bool padded);

/* common.c: if a prebuilt kernel does the draft, sets the pass and the grid. */
bool sf_use_common_pass(sf_tiling *tiling, const sf_card *card, const sf_draft *draft);

#endif
