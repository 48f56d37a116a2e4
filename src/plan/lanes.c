#include "plan/lanes.h"

#include <string.h>

#include "base/number.h"
#include "kernel/form.h"

static bool is_outer(const sf_draft *draft, int axis) {
    return draft->outer_loop && axis == draft->free_count - 1;
}

/* Whether tiles of this width would cut up sectors that other widths leave whole. */
static bool splits_sectors(const sf_draft *draft, sf_lanes lanes) {
    const sf_pass *pass = &draft->pass;
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM && pass->axis_count > 0; side++) {
        int64_t sector = SF_SECTOR_BYTES / sf_format_bytes(pass->sides[side].format);
        int64_t step = sf_memory_step(pass, draft->free[lanes.cut].step, side);
        int64_t row_step = sf_memory_step(pass, pass->axes[0].step, side);
        if (step < row_step && row_step % sector == 0 && step * lanes.width % sector != 0)
            return true;
    }
    return false;
}

/* An outer loop must be the slowest and the lanes' loop the fastest, so only a lone axis is both.
 */
static int add_widths(sf_lanes *choices, int count, const sf_draft *draft, sf_lanes lanes,
                      int64_t most) {
    static const int32_t widths[] = {2,  3,  4,  5,  6,  7,   8,   10,  12,  14,  16,  20,   24,
                                     32, 40, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048};
    int64_t length = draft->free[lanes.cut].count;
    if (is_outer(draft, lanes.cut) && (lanes.cut > lanes.whole || draft->pass.fused))
        return count;
    for (int i = 0; i < SF_COUNT(widths) && count < SF_MAX_LANE_CHOICES; i++) {
        /* A width that is no multiple of a sector may as well balance the tiles. */
        int64_t tiles = sf_ceil_div(length, widths[i]);
        lanes.width =
            widths[i] % 4 == 0 && tiles > 4 ? widths[i] : (int32_t)sf_ceil_div(length, tiles);
        if (lanes.width > most)
            break;
        if (tiles > 1 && lanes.width > 2 && splits_sectors(draft, lanes))
            continue;
        if (memcmp(&lanes, &choices[count - 1], sizeof lanes) != 0)
            choices[count++] = lanes;
    }
    return count;
}

static int nearest_free_axis(const sf_draft *draft, int side) {
    int nearest = 0;
    for (int i = 1; i < draft->free_count; i++)
        if (sf_memory_step(&draft->pass, draft->free[i].step, side) <
            sf_memory_step(&draft->pass, draft->free[nearest].step, side))
            nearest = i;
    return nearest;
}

int sf_list_lanes(sf_lanes *choices, const sf_draft *draft, int64_t most) {
    int count = 0;
    choices[count++] = (sf_lanes){0, SF_NONE, 1};
    int room = SF_MAX_AXES - draft->pass.axis_count;
    for (int whole = 0; whole < draft->free_count && whole < room && most >= 2; whole++) {
        count = add_widths(choices, count, draft, (sf_lanes){whole, whole, 1}, most);
        for (int side = SF_SIGNAL; side <= SF_SPECTRUM && whole == 0; side++)
            if (nearest_free_axis(draft, side) > 0)
                count = add_widths(choices, count, draft,
                                   (sf_lanes){0, nearest_free_axis(draft, side), 1}, most);
        most /= draft->free[whole].count;
    }
    return count;
}

int64_t sf_lane_lines(const sf_draft *draft, sf_lanes lanes) {
    int64_t lines = lanes.width;
    for (int i = 0; i < lanes.whole; i++)
        lines *= draft->free[i].count;
    return lines;
}

static sf_axis *add_passive(sf_pass *pass, const sf_free_axis *from, int64_t length) {
    sf_axis *axis = &pass->axes[pass->axis_count++];
    *axis = (sf_axis){.length = (int32_t)length};
    memcpy(axis->step, from->step, sizeof axis->step);
    return axis;
}

static void add_loop(sf_pass *pass, sf_grid *grid, const sf_free_axis *from, int64_t width) {
    int loop = pass->loop_count++;
    grid->loops[loop].count = sf_ceil_div(from->count, width);
    for (int c = 0; c < SF_CHANNELS; c++)
        grid->loops[loop].step[c] = from->step[c] * width;
    grid->loops[loop].step[SF_LANE] = width > 1 ? width : 0;
}

static void bound_channels(sf_pass *pass, const sf_grid *grid) {
    pass->done_count = pass->ahead_count = pass->place_count = 1;
    for (int i = 0; i < pass->loop_count; i++) {
        pass->done_count += (grid->loops[i].count - 1) * grid->loops[i].step[SF_DONE];
        pass->ahead_count += (grid->loops[i].count - 1) * grid->loops[i].step[SF_AHEAD];
        pass->place_count += (grid->loops[i].count - 1) * grid->loops[i].step[SF_PLACE];
    }
    for (int d = 0; d < SKIPFFT_MAX_RANK && pass->ends.used; d++) {
        pass->ends.index_counts[d] = 1;
        for (int i = 0; i < pass->loop_count; i++)
            pass->ends.index_counts[d] +=
                (grid->loops[i].count - 1) * grid->loops[i].step[SF_INDEX + d];
    }
    for (int a = 0; a < pass->axis_count; a++) {
        pass->done_count += (pass->axes[a].length - 1) * pass->axes[a].step[SF_DONE];
        pass->ahead_count += (pass->axes[a].length - 1) * pass->axes[a].step[SF_AHEAD];
    }
}

bool sf_apply_lanes(sf_pass *pass, sf_grid *grid, const sf_draft *draft, sf_lanes lanes) {
    *pass = draft->pass;
    grid->lane_count = grid->line_strides[SF_SIGNAL] = grid->line_strides[SF_SPECTRUM] = 0;
    for (int i = 0; i < lanes.whole; i++)
        add_passive(pass, &draft->free[i], draft->free[i].count);
    if (lanes.cut != SF_NONE) {
        const sf_free_axis *cut = &draft->free[lanes.cut];
        add_passive(pass, cut, lanes.width)->step[SF_LANE] = 1;
        add_loop(pass, grid, cut, lanes.width);
        grid->lane_count = cut->count;
        pass->ragged = cut->count % lanes.width != 0 || is_outer(draft, lanes.cut);
    }
    for (int i = lanes.whole; i < draft->free_count; i++)
        if (i != lanes.cut)
            add_loop(pass, grid, &draft->free[i], 1);
    grid->outer = pass->loop_count - 1;
    bound_channels(pass, grid);
    return sf_tile_count(pass, grid) < INT32_MAX / 16;
}

void sf_set_outer_count(sf_grid *grid, int64_t count) {
    int64_t outer = grid->outer, width = grid->loops[outer].step[SF_LANE];
    grid->loops[outer].count = width ? sf_ceil_div(count, width) : count;
    if (width)
        grid->lane_count = count;
}
