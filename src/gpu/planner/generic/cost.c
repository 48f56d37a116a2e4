#include "gpu/planner/generic/cost.h"

#include <math.h>

#include "base/number.h"
#include "gpu/kernel/linear_map.h"
#include "gpu/planner/generic/radices.h"
#include "math/codelet.h"

int64_t sf_generic_values(const sf_pass *pass) {
    int64_t values = 1;
    for (const sf_axis *axis = pass->axes; axis < pass->axes + pass->axis_count; axis++)
        values *= axis->radix_count ? sf_radix_product(axis, 0, axis->radix_count) : axis->length;
    int first = pass->axes[0].radices[0];
    return sf_is_real_kernel(pass->generic) ? values / first * (first / 2 + 1) : values;
}

int64_t sf_direct_run(const sf_pass *pass, int side) {
    const sf_axis *axis = pass->axes;
    bool first = side == sf_first_side(pass);
    while (!first && axis + 1 < pass->axes + pass->axis_count && axis[1].radix_count)
        axis++;
    int64_t run = sf_tile_run(pass, side);
    int64_t bytes = sf_memory_stride(pass, axis->stride, side) * sf_format_bytes(pass->working);
    if (bytes == 0 || bytes >= run || axis->radix_count == 0)
        return run;
    if (sf_is_real_kernel(pass->generic) && !first)
        return bytes * sf_max(1, axis->radices[0] / 2);
    return bytes * axis->length / axis->radices[first ? 0 : axis->radix_count - 1];
}

/* The cycles that a block takes: of its SM's issue slots, and on one thread's critical path. */
typedef struct {
    const sf_generic_coefficients *c;
    const sf_pass *pass;
    double issue, latency;
} work;

static void add_stage(work *w, int64_t items, double instructions) {
    const sf_generic_coefficients *c = w->c;
    double rounds = (double)sf_ceil_div(items, w->pass->threads);
    w->issue += (double)sf_ceil_div(items, SF_WARP) * instructions * c->issue;
    w->latency +=
        c->stage_latency + rounds * (c->round_latency + c->serial_instruction * instructions);
}

static void add_butterflies(work *w, const sf_axis *axis, int64_t values, double slowness) {
    for (int i = 0; i < axis->radix_count * (sf_is_convolved(axis) ? 2 : 1); i++) {
        int radix = axis->radices[i % axis->radix_count], operations = sf_codelet_operations(radix);
        int held = sf_is_real_kernel(w->pass->generic) && i == 0 ? radix / 2 + 1 : radix;
        double instructions =
            (sf_is_wide_kernel(w->pass->generic) ? w->c->wide_value : w->c->value) * radix +
            operations + slowness * (operations + 4 * radix);
        add_stage(w, values / held, w->c->item + instructions * held / radix);
    }
}

static void add_copy(work *w, int side, int64_t values, double slowness) {
    const sf_generic_coefficients *c = w->c;
    const sf_pass *pass = w->pass;
    bool twiddles = pass->done_length && (side == SF_SIGNAL || pass->axes[0].method == SF_CONVOLVE);
    bool chirps = pass->axes[0].method == SF_BLUESTEIN || (side == SF_SIGNAL && pass->chirp_bound);
    double instructions = c->copy + twiddles * (c->twiddles + 70 * slowness) +
                          chirps * (c->chirp + 30 * slowness) +
                          (side == SF_SPECTRUM && pass->real_radix) * c->hermitian_half;
    add_stage(w, sf_ceil_div(values, SF_GENERIC_COPIED), instructions);
}

static work work_of(const sf_generic_coefficients *c, const sf_gpu *gpu, const sf_pass *pass) {
    int64_t values = sf_generic_values(pass);
    double slowness =
        pass->working == SF_FORMAT_F64 ? c->double_arithmetic * (gpu->fp64_ratio - 1) : 0;
    work w = {c, pass, c->block_start + c->warp_start * pass->threads / SF_WARP, c->block_latency};
    for (const sf_axis *axis = pass->axes; axis < pass->axes + pass->axis_count; axis++)
        add_butterflies(&w, axis, values, slowness);
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++)
        if (pass->sides[side].buffered)
            add_copy(&w, side, values, slowness);
    return w;
}

/* The share of this much traffic that gets past the L2. */
static double miss_rate(const sf_generic_coefficients *c, const sf_gpu *gpu, double bytes) {
    double crowding = bytes / (c->cache_reach * gpu->l2_bytes);
    crowding *= crowding * crowding;
    return crowding / (1 + crowding);
}

static double memory_cycles_per_byte(const sf_generic_coefficients *c, const sf_gpu *gpu) {
    return c->memory_byte * gpu->megahertz * gpu->sms / gpu->gigabytes_per_second / 1000;
}

/* Cycles per byte. Each contiguous run costs as if it were longer by a fixed gap. */
static double side_cycles(const sf_generic_coefficients *c, const sf_gpu *gpu, const sf_pass *pass,
                          int side, double misses) {
    bool written = side == sf_written_side(pass);
    int64_t run = sf_tile_run(pass, side);
    int64_t direct = pass->sides[side].buffered ? run : sf_direct_run(pass, side);
    double gaps = (run % SF_SECTOR_BYTES ? 1 + c->ragged_run : 1) / (double)run;
    double memory =
        1 + gaps * (written ? c->write_gap : c->read_gap) + c->short_run / (double)(run * run);
    double cached = 1 + gaps * (written ? c->cached_write_gap : c->cached_read_gap);
    double scattered =
        direct < run ? (written ? c->scattered_write : c->scattered_read) / (double)direct : 0;
    return misses * memory * memory_cycles_per_byte(c, gpu) +
           (1 - misses) * cached * c->cached_byte + scattered;
}

/* Calls that follow each other also wait for the host, which takes about this long for a launch. */
double sf_with_launch(double us) {
    const double host_us = 4;
    return sqrt(sqrt(us * us * us * us + host_us * host_us * host_us * host_us));
}

double sf_predict_generic(const sf_generic_coefficients *c, const sf_gpu *gpu, const sf_pass *pass,
                          const sf_grid *grid) {
    int64_t tiles = sf_tile_count(pass, grid), share = sf_ceil_div(tiles, gpu->sms);
    int64_t resident = sf_min(pass->resident_blocks, share);
    double bytes[2], memory = 0;
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++) {
        bytes[side] = sf_element_bytes(&pass->sides[side]);
        for (int a = 0; a < pass->axis_count; a++)
            bytes[side] *= sf_axis_length(pass, a, side);
    }
    double misses = miss_rate(c, gpu, (bytes[SF_SIGNAL] + bytes[SF_SPECTRUM]) * (double)tiles);
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++)
        memory += bytes[side] * side_cycles(c, gpu, pass, side, misses);
    work w = work_of(c, gpu, pass);
    /* A few blocks leave the memory idle, and so get more than their share of it. */
    if (tiles < gpu->sms)
        memory *= c->lone_block + (1 - c->lone_block) * (double)tiles / gpu->sms;
    double unhidden = c->unhidden + c->unhidden_alone / (double)resident;
    double busy = sf_greater(memory, w.issue) + unhidden * sf_lesser(memory, w.issue);
    double waiting =
        (double)sf_ceil_div(share, resident) * (w.latency + misses * c->memory_latency);
    return (c->kernel_start + hypot(waiting, (double)share * busy)) / gpu->megahertz;
}

double sf_least_generic(const sf_gpu *gpu, double bytes) {
    const sf_generic_coefficients *c = &sf_generic_fitted;
    double misses = miss_rate(c, gpu, bytes);
    double per_byte = misses * memory_cycles_per_byte(c, gpu) + (1 - misses) * c->cached_byte;
    double cycles = c->kernel_start + hypot(c->block_latency, bytes / gpu->sms * per_byte);
    return sf_with_launch(cycles / gpu->megahertz);
}
