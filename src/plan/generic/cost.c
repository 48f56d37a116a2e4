#include "plan/generic/cost.h"

#include <math.h>

#include "base/number.h"
#include "kernel/butterfly.h"
#include "kernel/form.h"
#include "plan/generic/radices.h"

/* Cycles. */
enum { BLOCK_LATENCY = 1500, STEP_LATENCY = 250, ROUND_LATENCY = 150 };

static const double host_launch_us = 2.8, kernel_start_us = 0.8;

/* What a block adds up to: cycles of its processor, and of one thread on its own. */
typedef struct {
    double issue, latency;
} work;

int64_t sf_generic_values(const sf_pass *pass) {
    int64_t values = 1;
    for (const sf_axis *axis = pass->axes; axis < pass->axes + pass->axis_count; axis++)
        values *= axis->radix_count ? sf_radix_product(axis, 0, axis->radix_count) : axis->length;
    int first = pass->axes[0].radices[0];
    return pass->generic == SF_GENERIC_REAL ? values / first * (first / 2 + 1) : values;
}

int64_t sf_direct_run(const sf_pass *pass, int side) {
    const sf_axis *axis = pass->axes;
    bool first = side == sf_first_side(pass);
    while (!first && axis + 1 < pass->axes + pass->axis_count && axis[1].radix_count)
        axis++;
    int64_t run = sf_tile_run(pass, side);
    int64_t bytes = sf_memory_step(pass, axis->step, side) * sf_format_bytes(pass->working);
    if (bytes == 0 || bytes >= run || axis->radix_count == 0)
        return run;
    if (pass->generic == SF_GENERIC_REAL && !first)
        return bytes * sf_max(1, axis->radices[0] / 2);
    return bytes * axis->length / axis->radices[first ? 0 : axis->radix_count - 1];
}

static void add_work(work *w, const sf_pass *pass, int64_t items, double instructions) {
    w->issue += (double)sf_ceil_div(items, SF_WARP) * instructions / 4;
    w->latency += STEP_LATENCY + (double)sf_ceil_div(items, pass->threads) * (ROUND_LATENCY + 2 * instructions);
}

static work work_of(const sf_card *card, const sf_pass *pass) {
    int64_t values = sf_generic_values(pass);
    double slow = pass->working == SF_FORMAT_F64 ? card->fp64_ratio - 1 : 0;
    work w = {20.0 * pass->threads / SF_WARP, BLOCK_LATENCY};
    for (const sf_axis *axis = pass->axes; axis < pass->axes + pass->axis_count; axis++) {
        for (int i = 0; i < axis->radix_count * (sf_is_convolved(axis) ? 2 : 1); i++) {
            int radix = axis->radices[i % axis->radix_count];
            int held = pass->generic == SF_GENERIC_REAL && i == 0 ? radix / 2 + 1 : radix;
            double instructions = sf_generic_instructions(radix) + slow * (sf_butterfly_operations(radix) + 4 * radix);
            add_work(&w, pass, values / held, instructions * held / radix);
        }
    }
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++) {
        double extras = (side == SF_SIGNAL && pass->done_length) + (side == SF_SPECTRUM && pass->fold_radix) + 0.5 * sf_is_convolved(pass->axes);
        if (pass->sides[side].staged)
            add_work(&w, pass, sf_ceil_div(values, SF_GENERIC_COPIED - 1), 180 + extras * (150 + 70 * slow));
    }
    return w;
}

/* Bytes in a cycle of one processor. */
static double bandwidth(const sf_card *card, double bytes) {
    double memory = 0.88 * card->gigabytes_per_second * 1000 / card->megahertz / card->processors;
    return bytes < 0.6 * card->l2_bytes ? sf_greater(memory, 32) : memory;
}

static double memory_cycles(const sf_card *card, const sf_pass *pass, double tiles) {
    double bytes[2], cycles = 0;
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++) {
        bytes[side] = sf_element_bytes(&pass->sides[side]);
        for (int a = 0; a < pass->axis_count; a++)
            bytes[side] *= sf_axis_length(pass, a, side);
    }
    double total = (bytes[SF_SIGNAL] + bytes[SF_SPECTRUM]) * tiles;
    double gap = total < 0.6 * card->l2_bytes ? 10 : 24;
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++) {
        int64_t run = sf_tile_run(pass, side);
        double wasted = gap * (run % SF_SECTOR_BYTES ? 2 : 1) / (double)run;
        if (!pass->sides[side].staged && sf_direct_run(pass, side) < run)
            wasted += (side == sf_written_side(pass) ? 24 : 8) / (double)sf_direct_run(pass, side);
        cycles += bytes[side] * (1 + wasted) / bandwidth(card, total);
    }
    return cycles;
}

/* Calls that follow each other wait for the host, but one that is waited for does not. */
static double with_launch(double us) {
    return sf_greater(host_launch_us, us + kernel_start_us) + 0.25 * sf_lesser(us, host_launch_us);
}

double sf_predict_generic(const sf_model *model, const sf_pass *pass, const sf_grid *grid) {
    const sf_card *card = model->card;
    int64_t tiles = sf_tile_count(pass, grid), share = sf_ceil_div(tiles, card->processors);
    int64_t resident = sf_min(pass->resident_blocks, share);
    work w = work_of(card, pass);
    double memory = memory_cycles(card, pass, (double)tiles);
    double busy = sf_greater(memory, w.issue) + sf_lesser(memory, w.issue) / (double)resident;
    double cycles = hypot((double)sf_ceil_div(share, resident) * w.latency, (double)share * busy);
    return with_launch(cycles / card->megahertz) * sf_noise(model, pass, sizeof *pass);
}

double sf_least_generic(const sf_card *card, double bytes) {
    double cycles = hypot(BLOCK_LATENCY, bytes / card->processors / bandwidth(card, bytes));
    return with_launch(cycles / card->megahertz);
}
