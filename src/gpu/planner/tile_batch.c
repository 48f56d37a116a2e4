#include "gpu/planner/tile_batch.h"

#include <string.h>

#include "base/number.h"
#include "gpu/kernel/linear_map.h"
#include "problem/problem.h"

static bool is_outer(const sf_untiled_pass *untiled, int axis) {
    return untiled->outer_loop && axis == untiled->free_count - 1;
}

/* Whether tiles of this width would cut up sectors that other widths leave whole. */
static bool splits_sectors(const sf_untiled_pass *untiled, sf_tile_batch choice) {
    const sf_pass *pass = &untiled->pass;
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM && pass->axis_count > 0; side++) {
        int64_t sector = SF_SECTOR_BYTES / sf_format_bytes(pass->sides[side].format);
        int64_t stride = sf_memory_stride(pass, untiled->free[choice.cut].stride, side);
        int64_t row_stride = sf_memory_stride(pass, pass->axes[0].stride, side);
        if (stride < row_stride && row_stride % sector == 0 && stride * choice.width % sector != 0)
            return true;
    }
    return false;
}

/* The outer loop must be the slowest and the loop over tile batches the fastest, so an axis can be
 * both only if it is the sole loop. */
static int add_widths(sf_tile_batch *choices, int count, const sf_untiled_pass *untiled,
                      sf_tile_batch choice, int64_t most) {
    static const int32_t widths[] = {2,  3,  4,  5,  6,  7,   8,   10,  12,  14,  16,  20,   24,
                                     32, 40, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048};
    int64_t length = untiled->free[choice.cut].count;
    if (is_outer(untiled, choice.cut) && (choice.cut > choice.whole || untiled->pass.pipelined))
        return count;
    for (int i = 0; i < SF_COUNT(widths) && count < SF_MAX_TILE_BATCHES; i++) {
        /* Unless the width keeps sectors whole, shrink it until the tiles are equally full. */
        int64_t tiles = sf_ceil_div(length, widths[i]);
        choice.width =
            widths[i] % 4 == 0 && tiles > 4 ? widths[i] : (int32_t)sf_ceil_div(length, tiles);
        if (choice.width > most)
            break;
        if (tiles > 1 && choice.width > 2 && splits_sectors(untiled, choice))
            continue;
        if (memcmp(&choice, &choices[count - 1], sizeof choice) != 0)
            choices[count++] = choice;
        if (tiles == 1)
            break;
    }
    return count;
}

static int nearest_free_axis(const sf_untiled_pass *untiled, int side) {
    int nearest = 0;
    for (int i = 1; i < untiled->free_count; i++)
        if (sf_memory_stride(&untiled->pass, untiled->free[i].stride, side) <
            sf_memory_stride(&untiled->pass, untiled->free[nearest].stride, side))
            nearest = i;
    return nearest;
}

/* An overlap-add's tile holds frames of one signal, of which at most half are its halo. */
static int list_frame_widths(sf_tile_batch *choices, int count, const sf_untiled_pass *untiled,
                             int64_t most) {
    const int64_t halo = untiled->pass.fused.frames.halo;
    const int cut = sf_free_axis_of_frames(untiled);
    const int64_t enough = sf_max(2, untiled->free[cut].count);
    for (int64_t width = sf_min(enough, sf_max(2, 2 * halo));
         width <= sf_min(most, enough) && count < SF_MAX_TILE_BATCHES; width += 1 + width / 16)
        choices[count++] = (sf_tile_batch){0, cut, (int32_t)width};
    return count;
}

int sf_list_tile_batches(sf_tile_batch *choices, const sf_untiled_pass *untiled, int64_t most) {
    int count = 0;
    choices[count++] = (sf_tile_batch){0, SF_NONE, 1};
    if (untiled->pass.fused.frames.role == SF_FRAMES_ADDED)
        return list_frame_widths(choices, count, untiled, most);
    int room = SF_MAX_AXES - untiled->pass.axis_count;
    for (int whole = 0; whole < untiled->free_count && whole < room && most >= 2; whole++) {
        count = add_widths(choices, count, untiled, (sf_tile_batch){whole, whole, 1}, most);
        for (int side = SF_SIGNAL; side <= SF_SPECTRUM && whole == 0; side++)
            if (nearest_free_axis(untiled, side) > 0)
                count = add_widths(choices, count, untiled,
                                   (sf_tile_batch){0, nearest_free_axis(untiled, side), 1}, most);
        most /= untiled->free[whole].count;
    }
    return count;
}

int64_t sf_tile_lines(const sf_untiled_pass *untiled, sf_tile_batch choice) {
    int64_t lines = choice.width;
    for (int i = 0; i < choice.whole; i++)
        lines *= untiled->free[i].count;
    return lines;
}

static sf_axis *add_passive(sf_pass *pass, const sf_free_axis *from, int64_t length) {
    sf_axis *axis = &pass->axes[pass->axis_count++];
    *axis = (sf_axis){.length = (int32_t)length};
    memcpy(axis->stride, from->stride, sizeof axis->stride);
    return axis;
}

static void add_loop(sf_pass *pass, sf_grid *grid, const sf_free_axis *from, int64_t width) {
    int loop = pass->loop_count++;
    grid->loops[loop].count = sf_ceil_div(from->count, width);
    for (int c = 0; c < SF_CHANNELS; c++)
        grid->loops[loop].stride[c] = from->stride[c] * width;
    grid->loops[loop].stride[SF_LINE] = width > 1 ? width : 0;
}

static void bound_channels(sf_pass *pass, const sf_grid *grid) {
    pass->done_count = pass->ahead_count = pass->place_count = 1;
    for (int i = 0; i < pass->loop_count; i++) {
        pass->done_count += (grid->loops[i].count - 1) * grid->loops[i].stride[SF_DONE];
        pass->ahead_count += (grid->loops[i].count - 1) * grid->loops[i].stride[SF_AHEAD];
        pass->place_count += (grid->loops[i].count - 1) * grid->loops[i].stride[SF_PLACE];
    }
    for (int d = 0; d < SKIPFFT_MAX_RANK && pass->fused.used; d++) {
        pass->fused.index_counts[d] = 1;
        for (int i = 0; i < pass->loop_count; i++)
            pass->fused.index_counts[d] +=
                (grid->loops[i].count - 1) * grid->loops[i].stride[SF_INDEX + d];
    }
    /* With the bound of the longest signal, the kernel does not depend on this one's length. */
    const sf_frame_steps *frames = &pass->fused.frames;
    if (frames->role == SF_FRAMES_GATHERED)
        pass->fused.index_counts[frames->axis + 1] = SF_LONGEST_SIGNAL - frames->margin;
    else if (frames->role)
        pass->fused.index_counts[frames->axis] = SF_LONGEST_SIGNAL / frames->hop + 1;
    for (int a = 0; a < pass->axis_count; a++) {
        pass->done_count += (pass->axes[a].length - 1) * pass->axes[a].stride[SF_DONE];
        pass->ahead_count += (pass->axes[a].length - 1) * pass->axes[a].stride[SF_AHEAD];
    }
}

/* A DCT takes every second element ascending and the others descending. So the tiles at the two
 * ends of its axis each use half of the same sectors, and meet in the L2 if they run one after the
 * other. */
static void pair_tiles(sf_pass *pass, const sf_grid *grid) {
    for (const sf_trig *trig = pass->fused.trigs; trig < pass->fused.trigs + 2; trig++) {
        int64_t tiles = 1;
        for (int i = 0; i < pass->loop_count && grid->loops[i].stride[SF_INDEX + trig->axis]; i++)
            tiles *= grid->loops[i].count;
        if (sf_abs(trig->parts[0].pieces[0].slope) == 2 && tiles > 2 && tiles < INT32_MAX)
            pass->fused.paired_tiles = (int32_t)tiles;
    }
}

bool sf_apply_tile_batch(sf_pass *pass, sf_grid *grid, const sf_untiled_pass *untiled,
                         sf_tile_batch choice) {
    *pass = untiled->pass;
    grid->line_count = grid->exchanges_sides = 0;
    memset(grid->open, 0, sizeof grid->open);
    for (int i = 0; i < choice.whole; i++)
        add_passive(pass, &untiled->free[i], untiled->free[i].count);
    if (pass->fused.frames.role == SF_FRAMES_ADDED) {
        if (choice.cut == SF_NONE)
            return false;
        /* Each tile starts a halo before the end of the one before. */
        sf_free_axis rows = untiled->free[choice.cut];
        const int64_t halo = pass->fused.frames.halo;
        rows.count -= halo;
        add_passive(pass, &rows, choice.width);
        add_loop(pass, grid, &rows, choice.width - halo);
    } else if (choice.cut != SF_NONE) {
        const sf_free_axis *cut = &untiled->free[choice.cut];
        add_passive(pass, cut, choice.width)->stride[SF_LINE] = 1;
        add_loop(pass, grid, cut, choice.width);
        grid->line_count = cut->count;
        pass->ragged = cut->count % choice.width != 0 || is_outer(untiled, choice.cut) ||
                       pass->fused.frames.role == SF_FRAMES_CUT;
    }
    for (int i = choice.whole; i < untiled->free_count; i++)
        if (i != choice.cut)
            add_loop(pass, grid, &untiled->free[i], 1);
    grid->outer = pass->loop_count - 1;
    bound_channels(pass, grid);
    if (pass->fused.used)
        pair_tiles(pass, grid);
    return sf_tile_count(pass, grid) < SF_MOST_TILES;
}

void sf_set_outer_count(sf_grid *grid, int64_t count) {
    int64_t outer = grid->outer, width = grid->loops[outer].stride[SF_LINE];
    grid->loops[outer].count = width ? sf_ceil_div(count, width) : count;
    if (width)
        grid->line_count = count;
}

/* ---- The order of the loops ---- */

/* In a convolution's filter, or in that of a long chirp. */
static int64_t filter_stride(const sf_pass *pass, const int64_t *stride) {
    return pass->fused.convolves ? sf_memory_stride(pass, stride, SF_SPECTRUM)
                                 : stride[SF_DONE] * 2 * pass->axes[0].length;
}

static bool has_distant_filter(const sf_gpu *gpu, const sf_tiling *tiling) {
    const sf_pass *pass = &tiling->pass;
    if (!pass->fused.convolves && pass->axes[0].method != SF_CONVOLVE)
        return false;
    int64_t scalars = 0;
    for (int a = 0; a < pass->axis_count; a++)
        scalars = sf_max(scalars, pass->axes[a].length * filter_stride(pass, pass->axes[a].stride));
    for (int i = 0; i < pass->loop_count; i++)
        scalars = sf_max(scalars, tiling->grid.loops[i].count *
                                      filter_stride(pass, tiling->grid.loops[i].stride));
    return scalars * sf_format_bytes(pass->working) > gpu->l2_bytes / 8;
}

void sf_put_sharing_loop_first(sf_tiling *tiling, const sf_gpu *gpu) {
    const sf_pass *pass = &tiling->pass;
    sf_grid *grid = &tiling->grid;
    if (!has_distant_filter(gpu, tiling))
        return;
    for (int i = pass->loop_count - 1; i > 0; i--) {
        if (filter_stride(pass, grid->loops[i].stride) != 0)
            continue;
        sf_grid old = *grid;
        grid->loops[0] = old.loops[i];
        memcpy(grid->loops + 1, old.loops, (size_t)i * sizeof *old.loops);
        grid->outer = grid->outer == i ? 0 : grid->outer;
        return;
    }
}
