#include "gpu/planner/generic/tiling.h"

#include <math.h>

#include "base/number.h"
#include "gpu/planner/catalogue.h"
#include "gpu/planner/generic/cost.h"
#include "gpu/planner/generic/radices.h"
#include "gpu/planner/tile_batch.h"

/* Tiles gain nothing beyond this many bytes, or this many lines if those are more. */
enum { ROOMY_TILE = 40 << 10, ROOMY_LINES = 32 };

/* Shorter runs are buffered: when reading, and when writing. */
static const double shortest_direct_run[2] = {24, 48};

/* A wide kernel takes the longest to load, so it must win by this much. */
static const double wide_handicap = 1.03;

/* Beside a kernel of the catalogue for the very length, a generic one must win by this much. Its
 * search picks what its model underrates, and the catalogue's times count ragged tiles as full. */
static const double generic_handicap = 1.25;

static int element_bytes(const sf_pass *pass) {
    return 2 * sf_format_bytes(pass->working);
}

/* An axis of the tile batch has no radices, and is one dim. */
static int dim_count(const sf_pass *pass) {
    int count = 0;
    for (const sf_axis *axis = pass->axes; axis < pass->axes + pass->axis_count; axis++)
        count += (int)sf_max(1, axis->radix_count);
    return count;
}

static int stage_count(const sf_pass *pass) {
    return dim_count(pass) * (sf_is_convolved(pass->axes) ? 2 : 1);
}

static bool choose_radices(sf_pass *pass, sf_generic kernel, const sf_gpu *gpu) {
    for (int a = 0; a < pass->axis_count; a++)
        if (!sf_choose_generic_radices(&pass->axes[a], kernel, a == 0 && pass->halved,
                                       sf_generic_room(gpu) / element_bytes(pass)) ||
            (sf_is_convolved(&pass->axes[a]) && pass->axis_count > 1))
            return false;
    return true;
}

static bool suits_real_kernel(const sf_pass *pass) {
    return pass->halved && pass->axis_count == 1 && pass->axes[0].direct_count > 1 &&
           pass->sides[SF_SIGNAL].format == pass->working &&
           pass->sides[SF_SPECTRUM].format == pass->working;
}

static void choose_buffering(sf_pass *pass, const sf_model *model) {
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM && !sf_is_real_kernel(pass->generic); side++) {
        /* Exactly 1 without noise. With it, calibration and tests see other thresholds. */
        double jitter = pow(sf_noise(model, &side, sizeof side) / (1 + model->noise / 2), 6);
        int64_t shortest = (int64_t)(shortest_direct_run[side == sf_written_side(pass)] * jitter);
        pass->sides[side].buffered =
            sf_side_needs_copy(pass, side) ||
            sf_direct_run(pass, side) < sf_min(shortest, sf_tile_run(pass, side));
    }
}

/* A thread for every butterfly of this radix, in as few rounds as a block allows. */
static void set_threads(sf_pass *pass, const sf_gpu *gpu, int radix) {
    int most = sf_generic_threads(pass);
    int64_t values = sf_generic_values(pass), items = sf_ceil_div(values, radix);
    pass->threads = (int32_t)sf_round_up(sf_ceil_div(items, sf_ceil_div(items, most)), SF_WARP);
    int64_t shared = values * element_bytes(pass) + SF_SCRIPT_BYTES + SF_RESERVED_SHARED;
    pass->resident_blocks = (int32_t)sf_max(
        1, sf_min(sf_min(most / pass->threads, gpu->blocks_per_sm), gpu->shared_per_sm / shared));
    /* Padding may use whatever shared memory does not lower the occupancy. */
    int64_t room =
        gpu->shared_per_sm / pass->resident_blocks - SF_RESERVED_SHARED - SF_SCRIPT_BYTES;
    pass->shared_limit = (int32_t)sf_min(sf_min(room, sf_generic_room(gpu)), shared + shared / 4);
}

static void try_tile_batch(sf_tiling *best, const sf_model *model, const sf_untiled_pass *untiled,
                           sf_tile_batch choice) {
    sf_tiling trial;
    sf_pass *pass = &trial.pass;
    if (!sf_apply_tile_batch(pass, &trial.grid, untiled, choice) ||
        dim_count(pass) > SF_GENERIC_DIMS)
        return;
    choose_buffering(pass, model);
    /* The threads suit either the smallest radix or the largest. Radices descend along an axis, and
     * a copy counts as one of SF_GENERIC_COPIED. */
    int largest = 1, smallest = pass->sides[0].buffered || pass->sides[1].buffered
                                    ? SF_GENERIC_COPIED
                                    : SF_WIDE_RADIX;
    for (const sf_axis *axis = pass->axes;
         axis < pass->axes + pass->axis_count && axis->radix_count; axis++) {
        largest = (int)sf_max(largest, axis->radices[0]);
        smallest = (int)sf_min(smallest, axis->radices[axis->radix_count - 1]);
    }
    for (int i = 0; i < 1 + (largest > smallest); i++) {
        set_threads(pass, model->gpu, i ? largest : smallest);
        trial.us =
            sf_with_launch(sf_predict_generic(&sf_generic_fitted, model->gpu, pass, &trial.grid)) *
            sf_noise(model, pass, sizeof *pass);
        trial.us *= sf_is_wide_kernel(pass->generic) ? wide_handicap : 1;
        if (trial.us < best->us)
            *best = trial;
    }
}

static void try_kernel(sf_tiling *best, const sf_model *model, sf_untiled_pass *untiled,
                       sf_generic kernel) {
    untiled->pass.generic = kernel;
    int64_t line_bytes = sf_generic_values(&untiled->pass) * element_bytes(&untiled->pass);
    int64_t fitting = sf_generic_room(model->gpu) / line_bytes, lines = sf_line_count(untiled);
    /* Where they fit, lines >> 24 to a tile keep a huge batch within the limit on tiles. */
    int64_t most =
        sf_min(fitting, sf_max(sf_max(ROOMY_LINES, ROOMY_TILE / line_bytes), lines >> 24));
    /* Few lines to a tile pay only as far as they spread a small problem over the GPU. */
    int64_t least = sf_min(ROOMY_TILE / line_bytes, lines / model->gpu->sms) / 8;
    sf_tile_batch choices[SF_MAX_TILE_BATCHES];
    int count = fitting ? sf_list_tile_batches(choices, untiled, most) : 0;
    for (int i = count - 1; i >= 0; i--)
        if (sf_tile_lines(untiled, choices[i]) >= least || !isfinite(best->us))
            try_tile_batch(best, model, untiled, choices[i]);
}

/* The complex and the real kernel. Returns the number of stages, which the wide kernel must beat.
 */
static int try_narrow_kernels(sf_tiling *best, const sf_model *model, sf_untiled_pass untiled) {
    if (!choose_radices(&untiled.pass, SF_GENERIC_COMPLEX, model->gpu))
        return SF_GENERIC_DIMS + 1;
    bool real = suits_real_kernel(&untiled.pass);
    if (real)
        try_kernel(best, model, &untiled, SF_GENERIC_REAL);
    /* Only the complex kernel can buffer the short runs of short rows. */
    if (!real || untiled.pass.axes[0].radix_count == 2)
        try_kernel(best, model, &untiled, SF_GENERIC_COMPLEX);
    return stage_count(&untiled.pass);
}

static bool has_only_narrow_primes(const sf_pass *pass) {
    for (int a = 0; a < pass->axis_count; a++)
        if (sf_rough_part(pass->axes[a].length, SF_GENERIC_PRIME) > 1)
            return false;
    return true;
}

/* The real one is only for the primes that the narrow kernels lack. */
static void try_wide_kernels(sf_tiling *best, const sf_model *model, sf_untiled_pass untiled,
                             int narrow_stages) {
    if (untiled.pass.working != SF_FORMAT_F32 ||
        !choose_radices(&untiled.pass, SF_GENERIC_WIDE, model->gpu) ||
        stage_count(&untiled.pass) >= narrow_stages)
        return;
    try_kernel(best, model, &untiled, SF_GENERIC_WIDE);
    if (suits_real_kernel(&untiled.pass) && !has_only_narrow_primes(&untiled.pass))
        try_kernel(best, model, &untiled, SF_GENERIC_WIDE_REAL);
}

static void try_generic_kernels(sf_tiling *best, const sf_model *model,
                                const sf_untiled_pass *untiled) {
    const bool always = model->generic_use == SF_GENERIC_ALWAYS;
    if (untiled->only_catalogue || model->generic_use == SF_GENERIC_NEVER ||
        (!always && untiled->pass.chirp_length))
        return;
    const int narrow_stages = always || has_only_narrow_primes(&untiled->pass)
                                  ? try_narrow_kernels(best, model, *untiled)
                                  : SF_GENERIC_DIMS + 1;
    try_wide_kernels(best, model, *untiled, narrow_stages);
}

void sf_find_generic_tiling(sf_tiling *tiling, const sf_model *model,
                            const sf_untiled_pass *untiled, bool padded) {
    tiling->us = INFINITY;
    try_generic_kernels(tiling, model, untiled);
    /* The passes of a long Bluestein are all generic or all from the catalogue: see sf_partition.
     */
    if (untiled->only_catalogue || !untiled->pass.chirp_length) {
        sf_tiling prebuilt;
        sf_search_catalogue(&prebuilt, model->gpu, untiled);
        const bool is_direct = isfinite(prebuilt.us) && prebuilt.pass.axes[0].method == SF_DIRECT;
        const bool wins =
            sf_with_launch(prebuilt.us / (is_direct ? generic_handicap : 1)) < tiling->us;
        prebuilt.us = sf_with_launch(prebuilt.us);
        if (wins)
            *tiling = prebuilt;
    }
    if (padded && isfinite(tiling->us) && tiling->pass.generic)
        sf_choose_padding(&tiling->pass);
}
