#include "plan/generic/tiling.h"

#include <math.h>

#include "base/number.h"
#include "plan/generic/cost.h"
#include "plan/generic/radices.h"
#include "plan/lanes.h"

/* Tiles gain nothing beyond this many bytes, or this many lines if those are more. */
enum { ROOMY_TILE = 40 << 10, ROOMY_LINES = 32 };

/* Shorter runs are staged: when reading, and when writing. */
static const double shortest_direct_run[2] = {24, 48};

/* The wide kernel takes the longest to load, so it must win by this much. */
static const double wide_handicap = 1.03;

/* What a prebuilt pass takes of the generic kernel's time. */
static const double common_share = 0.7;

static int element_bytes(const sf_pass *pass) {
    return 2 * sf_format_bytes(pass->working);
}

static int dim_count(const sf_pass *pass) {
    int count = 0;
    for (const sf_axis *axis = pass->axes; axis < pass->axes + pass->axis_count; axis++)
        count += (int)sf_max(1, axis->radix_count);
    return count;
}

static int step_count(const sf_pass *pass) {
    return dim_count(pass) * (sf_is_convolved(pass->axes) ? 2 : 1);
}

static bool choose_radices(sf_pass *pass, sf_generic kernel, const sf_card *card) {
    for (int a = 0; a < pass->axis_count; a++)
        if (!sf_choose_generic_radices(&pass->axes[a], kernel, a == 0 && pass->halved,
                                       sf_generic_room(card) / element_bytes(pass)) ||
            (sf_is_convolved(&pass->axes[a]) && pass->axis_count > 1))
            return false;
    return true;
}

static bool suits_real_kernel(const sf_pass *pass) {
    return pass->halved && pass->axis_count == 1 && pass->axes[0].direct_count > 1 &&
           pass->sides[SF_SIGNAL].format == pass->working &&
           pass->sides[SF_SPECTRUM].format == pass->working;
}

static void choose_staging(sf_pass *pass, const sf_model *model) {
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM && pass->generic != SF_GENERIC_REAL; side++) {
        double shift = pow(sf_noise(model, &side, sizeof side) / (1 + model->noise / 2), 6);
        int64_t shortest = (int64_t)(shortest_direct_run[side == sf_written_side(pass)] * shift);
        pass->sides[side].staged =
            sf_side_needs_copy(pass, side) ||
            sf_direct_run(pass, side) < sf_min(shortest, sf_tile_run(pass, side));
    }
}

/* A thread for every butterfly of this radix, in as few rounds as a block allows. */
static void set_threads(sf_pass *pass, const sf_card *card, int radix) {
    int most = sf_generic_threads(pass);
    int64_t values = sf_generic_values(pass), items = sf_ceil_div(values, radix);
    pass->threads = (int32_t)sf_round_up(sf_ceil_div(items, sf_ceil_div(items, most)), SF_WARP);
    int64_t shared = values * element_bytes(pass) + SF_SCRIPT_BYTES + SF_RESERVED_SHARED;
    pass->resident_blocks =
        (int32_t)sf_max(1, sf_min(sf_min(most / pass->threads, card->blocks_per_processor),
                                  card->shared_per_processor / shared));
    /* Padding may take what costs no resident block. */
    int64_t room =
        card->shared_per_processor / pass->resident_blocks - SF_RESERVED_SHARED - SF_SCRIPT_BYTES;
    pass->shared_limit = (int32_t)sf_min(sf_min(room, sf_generic_room(card)), shared + shared / 4);
}

static void try_lanes(sf_tiling *best, const sf_model *model, const sf_draft *draft,
                      sf_lanes lanes) {
    sf_tiling trial;
    sf_pass *pass = &trial.pass;
    if (!sf_apply_lanes(pass, &trial.grid, draft, lanes) || dim_count(pass) > SF_GENERIC_DIMS)
        return;
    choose_staging(pass, model);
    int largest = 1, smallest = pass->sides[0].staged || pass->sides[1].staged ? SF_GENERIC_COPIED
                                                                               : SF_WIDE_RADIX;
    for (const sf_axis *axis = pass->axes;
         axis < pass->axes + pass->axis_count && axis->radix_count; axis++) {
        largest = (int)sf_max(largest, axis->radices[0]);
        smallest = (int)sf_min(smallest, axis->radices[axis->radix_count - 1]);
    }
    for (int i = 0; i < 1 + (largest > smallest); i++) {
        set_threads(pass, model->card, i ? largest : smallest);
        trial.us =
            sf_with_launch(sf_predict_generic(&sf_generic_fitted, model->card, pass, &trial.grid)) *
            sf_noise(model, pass, sizeof *pass);
        trial.us *= pass->generic == SF_GENERIC_WIDE ? wide_handicap : 1;
        if (trial.us < best->us)
            *best = trial;
    }
}

static void try_kernel(sf_tiling *best, const sf_model *model, sf_draft *draft, sf_generic kernel) {
    draft->pass.generic = kernel;
    int64_t line_bytes = sf_generic_values(&draft->pass) * element_bytes(&draft->pass);
    int64_t fitting = sf_generic_room(model->card) / line_bytes, lines = sf_line_count(draft);
    int64_t most =
        sf_min(fitting, sf_max(sf_max(ROOMY_LINES, ROOMY_TILE / line_bytes), lines >> 24));
    /* Few lines to a tile pay only as far as they spread a small problem over the card. */
    int64_t least = sf_min(ROOMY_TILE / line_bytes, lines / model->card->processors) / 8;
    sf_lanes choices[SF_MAX_LANE_CHOICES];
    int count = fitting ? sf_list_lanes(choices, draft, most) : 0;
    for (int i = count - 1; i >= 0; i--)
        if (sf_lane_lines(draft, choices[i]) >= least || !isfinite(best->us))
            try_lanes(best, model, draft, choices[i]);
}

/* Returns how many steps they take. */
static int try_narrow_kernels(sf_tiling *best, const sf_model *model, sf_draft draft) {
    if (!choose_radices(&draft.pass, SF_GENERIC_COMPLEX, model->card))
        return SF_GENERIC_DIMS + 1;
    bool real = suits_real_kernel(&draft.pass);
    if (real)
        try_kernel(best, model, &draft, SF_GENERIC_REAL);
    /* Only the complex kernel can stage the short runs of short rows. */
    if (!real || draft.pass.axes[0].radix_count == 2)
        try_kernel(best, model, &draft, SF_GENERIC_COMPLEX);
    return step_count(&draft.pass);
}

static void try_wide_kernel(sf_tiling *best, const sf_model *model, sf_draft draft,
                            int narrow_steps) {
    if (draft.pass.working == SF_FORMAT_F32 &&
        choose_radices(&draft.pass, SF_GENERIC_WIDE, model->card) &&
        step_count(&draft.pass) < narrow_steps)
        try_kernel(best, model, &draft, SF_GENERIC_WIDE);
}

void sf_find_generic_tiling(sf_tiling *tiling, const sf_model *model, const sf_draft *draft,
                            bool padded) {
    tiling->us = INFINITY;
    try_wide_kernel(tiling, model, *draft, try_narrow_kernels(tiling, model, *draft));
    if (!isfinite(tiling->us))
        return;
    if (sf_use_common_pass(tiling, model->card, draft))
        tiling->us *= common_share;
    else if (padded)
        sf_choose_padding(&tiling->pass);
}
