/* Matches a draft with the passes whose kernels are prebuilt. */
#include <string.h>

#include "kernel/prebuilt.h"
#include "plan/generic/tiling.h"
#include "plan/lanes.h"

static bool have_same_steps(const int64_t *a, const int64_t *b) {
    return memcmp(a, b, SF_LANE * sizeof *a) == 0;
}

/* A side that needs no signs gets factors of one. */
static bool serves_side(const sf_side *common, sf_side wanted) {
    wanted.staged = common->staged;
    wanted.signs = common->signs;
    return memcmp(common, &wanted, sizeof wanted) == 0;
}

static bool serves(const sf_pass *common, const sf_draft *draft) {
    const sf_pass *pass = &draft->pass;
    bool lanes_fit = common->axis_count == 1 || draft->free_count == 0 ||
                     have_same_steps(common->axes[1].step, draft->free[0].step);
    return lanes_fit && common->working == pass->working && common->halved == pass->halved &&
           common->reversed == pass->reversed &&
           have_same_steps(common->axes[0].step, pass->axes[0].step) &&
           serves_side(&common->sides[SF_SIGNAL], pass->sides[SF_SIGNAL]) &&
           serves_side(&common->sides[SF_SPECTRUM], pass->sides[SF_SPECTRUM]);
}

/* A common pass has one loop, and either lanes that may be ragged or none. */
static bool lay_out_grid(sf_tiling *tiling, const sf_pass *common, const sf_draft *draft) {
    sf_draft rows = *draft;
    if (rows.free_count == 0)
        rows.free[rows.free_count++] = (sf_free_axis){.count = 1};
    sf_lanes lanes = {0, SF_NONE, 1};
    if (common->axis_count > 1)
        lanes = (sf_lanes){0, 0, common->axes[1].length};
    sf_pass unused;
    sf_grid grid;
    if (!sf_apply_lanes(&unused, &grid, &rows, lanes))
        return false;
    tiling->pass = *common;
    tiling->grid = grid;
    return true;
}

bool sf_use_common_pass(sf_tiling *tiling, const sf_card *card, const sf_draft *draft) {
    const sf_pass *pass = &draft->pass;
    if (pass->axis_count != 1 || draft->free_count > 1 || pass->done_length || pass->chirp_length)
        return false;
    const sf_prebuilt *all = sf_prebuilt_for(card->arch);
    for (int i = 0; i < all->count; i++) {
        sf_pass common;
        if (all->kernels[i].length != pass->axes[0].length ||
            all->kernels[i].shared_bytes > card->shared_per_block)
            continue;
        sf_prebuilt_pass(&common, all, i);
        if (serves(&common, draft))
            return lay_out_grid(tiling, &common, draft);
    }
    return false;
}
