#include "gpu/planner/catalogue.h"

#include <math.h>

#include "base/number.h"
#include "gpu/kernel/open.h"
#include "gpu/kernel/prebuilt.h"
#include "gpu/planner/tile_batch.h"

/* ---- Whether a kernel serves ---- */

/* A side that needs no signs gets factors of one, and one that keeps no column apart gets a column
 * that does not exist. */
static bool serves_side(const sf_pass *kernel, const sf_pass *wanted, int side) {
    const sf_side *has = &kernel->sides[side], *needs = &wanted->sides[side];
    return has->signs >= needs->signs && has->nyquist_apart >= needs->nyquist_apart;
}

/* Checks the fixed strides of axis 0 or 1, and records the open ones. */
static bool take_strides(int32_t *open, const sf_pass *kernel, const sf_pass *wanted, int axis,
                         const int64_t *stride) {
    const int64_t *nominal = kernel->axes[axis].stride;
    for (sf_channel c = SF_SIGNAL; c <= SF_PLACE; c++) {
        int64_t bytes = stride[c] * sf_format_bytes(kernel->working);
        bool is_unused =
            (c == SF_NYQUIST || c == SF_PLACE) && !wanted->nyquist_column && !wanted->chirp_bound;
        if (sf_abs(bytes) > INT32_MAX)
            return false;
        if (c <= SF_NYQUIST && sf_is_open_stride(kernel, axis, c))
            open[SF_OPEN_STRIDE + c] = (int32_t)bytes;
        else if (c == SF_PLACE && axis == 0 && wanted->chirp_bound)
            open[SF_OPEN_PLACE_STRIDE] = (int32_t)stride[c];
        else if (stride[c] != nominal[c] && !is_unused)
            return false;
    }
    return true;
}

/* `tiled` is the wanted pass with the kernel's tile batch. */
static bool take_lengths(int32_t *open, const sf_pass *kernel, const sf_pass *tiled) {
    const bool is_long_chirp = tiled->chirp_length;
    const int64_t length = is_long_chirp ? tiled->chirp_length : tiled->axes[0].length;
    const int64_t outputs =
        is_long_chirp ? tiled->chirp_outputs : sf_axis_length(tiled, 0, SF_SPECTRUM);
    open[SF_OPEN_BOUND + SF_SIGNAL] = (int32_t)(is_long_chirp ? tiled->chirp_bound : length);
    open[SF_OPEN_BOUND + SF_SPECTRUM] = open[SF_OPEN_OUTPUTS] = (int32_t)outputs;
    open[SF_OPEN_LENGTH] = (int32_t)length;
    if (sf_is_zipped(kernel))
        open[SF_OPEN_LENGTH] = open[SF_OPEN_OUTPUTS] = (int32_t)(length / 2);
    open[SF_OPEN_NYQUIST_BIN] = (int32_t)(length % 2 ? 0 : length / 2);
    open[SF_OPEN_NYQUIST_COLUMN] = (int32_t)(tiled->nyquist_column ? tiled->nyquist_column : -1);
    open[SF_OPEN_DONE_LENGTH] = (int32_t)tiled->done_length;
    open[SF_OPEN_DONE_COUNT] = (int32_t)tiled->done_count;
    /* The kernel omits the positions along axis 0 that lie wholly beyond its nominal bound. */
    if (tiled->chirp_bound &&
        sf_ceil_div(tiled->chirp_bound, tiled->axes[0].stride[SF_PLACE]) >
            sf_ceil_div(kernel->chirp_bound, kernel->axes[0].stride[SF_PLACE]))
        return false;
    /* sf_mirror_open_bin needs just two passes, and an even N1. */
    if (tiled->real_radix && (tiled->real_radix != tiled->done_length || tiled->real_radix % 2))
        return false;
    return tiled->done_count <= kernel->done_count && tiled->place_count < INT32_MAX / 2;
}

/* Axes of length 1 make up the loops that the pass lacks. */
bool sf_lay_out_open_grid(sf_grid *grid, const sf_pass *kernel, sf_untiled_pass *wanted) {
    if (sf_is_zipped(kernel) && !sf_may_zip(wanted))
        return false;
    const int free_count = wanted->free_count;
    const bool has_lines = kernel->axis_count > 1;
    while (wanted->free_count < kernel->loop_count)
        wanted->free[wanted->free_count++] = (sf_free_axis){.count = 1};
    sf_tile_batch batch = {0, has_lines ? 0 : SF_NONE, has_lines ? kernel->axes[1].length : 1};
    sf_pass tiled;
    bool fits =
        free_count <= kernel->loop_count && sf_apply_tile_batch(&tiled, grid, wanted, batch);
    wanted->free_count = free_count;
    grid->outer = sf_max(1, free_count) - 1;
    return fits && take_lengths(grid->open, kernel, &tiled) &&
           take_strides(grid->open, kernel, &tiled, 0, tiled.axes[0].stride) &&
           (!has_lines || free_count == 0 ||
            take_strides(grid->open, kernel, &tiled, 1, wanted->free[0].stride));
}

/* ---- Which is fastest ---- */

int32_t sf_lines_in_step(const sf_pass *kernel) {
    int32_t lines = 1;
    while (2 * lines <= sf_cut_width(kernel))
        lines *= 2;
    return lines;
}

int64_t sf_steps_on_sm(const sf_gpu *gpu, const sf_tiling *tiling) {
    const sf_pass *kernel = &tiling->pass;
    return sf_ceil_div(sf_tile_count(kernel, &tiling->grid) * sf_cut_width(kernel),
                       (int64_t)gpu->sms * sf_lines_in_step(kernel));
}

/* Linear between the times for 2^i and 2^(i+1) steps, and beyond the last pair. */
static double predict(const sf_prebuilt_kernel *kernel, int64_t steps) {
    int i = (int)sf_min(sf_max(1, sf_ceil_log2(steps)), SF_PREBUILT_TIMES - 1) - 1;
    return kernel->us[i] + (kernel->us[i + 1] - kernel->us[i]) * ((double)steps / (1 << i) - 1);
}

/* A padded length serves down to about half the length that fills it. */
static bool has_length(const sf_prebuilt_kernel *kernel, int32_t length) {
    return kernel->family & SF_FAMILY_BLUESTEIN
               ? length <= kernel->length && 2 * length > kernel->length
               : length == kernel->length;
}

void sf_search_catalogue(sf_tiling *tiling, const sf_gpu *gpu, const sf_untiled_pass *untiled) {
    const sf_prebuilt *all = sf_prebuilt_for(gpu->arch);
    tiling->us = INFINITY;
    if (untiled->pass.axis_count != 1 || all->count == 0)
        return;
    sf_untiled_pass wanted = *untiled;
    /* The catalogue has plain complex passes in the forward direction only. */
    const bool exchanges_sides = sf_exchange_sides_if_plain(&wanted);
    const uint32_t family = sf_family_of(&wanted.pass);
    /* The times are those of the architecture's data-centre GPU, which has an fp64_ratio of 2 and
     * spends about half of an f64 pass on arithmetic. That half grows with the ratio. */
    const double slowness =
        wanted.pass.working == SF_FORMAT_F64 ? sf_greater(1, gpu->fp64_ratio / 4.0) : 1;
    for (int i = 0; i < all->count; i++) {
        const sf_prebuilt_kernel *entry = &all->kernels[i];
        if ((entry->family & ~(uint32_t)SF_FAMILY_BLUESTEIN) != family ||
            !has_length(entry, wanted.pass.axes[0].length) ||
            entry->shared_bytes > gpu->shared_per_block)
            continue;
        sf_tiling trial;
        sf_prebuilt_pass(&trial.pass, all, i);
        if (!serves_side(&trial.pass, &wanted.pass, SF_SIGNAL) ||
            !serves_side(&trial.pass, &wanted.pass, SF_SPECTRUM) ||
            !sf_lay_out_open_grid(&trial.grid, &trial.pass, &wanted))
            continue;
        trial.grid.exchanges_sides = exchanges_sides;
        trial.us = slowness * predict(entry, sf_steps_on_sm(gpu, &trial));
        if (trial.us < tiling->us)
            *tiling = trial;
    }
}

int32_t sf_next_prebuilt_core(const sf_gpu *gpu, int64_t least) {
    const sf_prebuilt *all = sf_prebuilt_for(gpu->arch);
    const uint32_t family =
        sf_family_of(&(sf_pass){.axes[0].method = SF_CONVOLVE, .done_length = 1});
    int32_t shortest = 0;
    for (const sf_prebuilt_kernel *k = all->kernels; k < all->kernels + all->count; k++)
        if (k->family == family && k->length >= least && (!shortest || k->length < shortest))
            shortest = k->length;
    return shortest;
}
