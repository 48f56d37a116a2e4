#include "gpu/kernel/generic/schedule.h"

#include "base/number.h"
#include "gpu/kernel/linear_map.h"

bool sf_side_needs_copy(const sf_pass *pass, int side) {
    const sf_side *s = &pass->sides[side];
    if (sf_is_real_kernel(pass->generic))
        return false;
    if (pass->axes[0].method != SF_DIRECT || s->format != pass->working || s->real)
        return true;
    return side == SF_SIGNAL ? pass->done_length || pass->chirp_bound
                             : pass->halved || pass->real_radix;
}

static void add_dims(sf_generic_schedule *s, int a) {
    const sf_pass *pass = s->pass;
    const sf_axis *axis = &pass->axes[a];
    if (axis->method == SF_PASSIVE && axis->length > 1)
        s->dims[s->dim_count++] = (sf_generic_dim){a, axis->length, 0, 1, 1, {1, 1}};
    for (int i = 0; i < axis->radix_count; i++) {
        sf_generic_dim dim = {a, axis->radices[i],
                              .rest = sf_radix_product(axis, i + 1, axis->radix_count),
                              .done = sf_radix_product(axis, 0, i)};
        dim.weight[sf_first_side(pass)] = dim.rest;
        dim.weight[!sf_first_side(pass)] = sf_is_convolved(axis) ? dim.rest : dim.done;
        if (sf_is_real_kernel(pass->generic) && i == 0)
            dim.size = dim.size / 2 + 1;
        s->dims[s->dim_count++] = dim;
    }
}

/* Sorts by stride on a side; with `as_bins`, as if the digits were reversed. */
static void sort_dims(const sf_generic_schedule *s, int *order, int side, bool as_bins) {
    double keys[SF_GENERIC_DIMS];
    for (int d = 0; d < s->dim_count; d++) {
        const sf_generic_dim *dim = &s->dims[d];
        double stride = (double)sf_memory_stride(s->pass, s->pass->axes[dim->axis].stride, side);
        double key = (stride + 1e-7) * (as_bins ? dim->done : dim->weight[side]);
        int at = d;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
            order[at] = order[at - 1];
        }
        keys[at] = key;
        order[at] = d;
    }
}

/* An item has `share` values of the held dim. */
static void list_items(const sf_generic_schedule *s, sf_generic_stage *stage, const int *order,
                       int share) {
    stage->items = 1;
    for (int i = 0; i < s->dim_count; i++) {
        int32_t size = s->dims[order[i]].size;
        int32_t count = order[i] == stage->held ? (int32_t)sf_ceil_div(size, share) : size;
        if (count == 1)
            continue;
        stage->order[stage->order_count] = order[i];
        stage->counts[stage->order_count++] = count;
        stage->items *= count;
    }
}

static void add_stage(sf_generic_schedule *s, int held, bool returning) {
    const sf_pass *pass = s->pass;
    const sf_generic_dim *dim = &s->dims[held];
    bool convolved = sf_is_convolved(&pass->axes[dim->axis]);
    bool twiddled = returning ? dim->done > 1 : dim->rest > 1 || convolved;
    sf_generic_stage *stage = &s->stages[s->stage_count++];
    *stage =
        (sf_generic_stage){held, held == 0 ? pass->axes[0].radices[0] : dim->size, returning,
                           .ways = {SF_WAY_SHARED, twiddled ? SF_WAY_TWIDDLED : SF_WAY_SHARED}};
    /* Neighbouring threads follow the twiddle table, or else the side that will be written. */
    int order[SF_GENERIC_DIMS];
    sort_dims(s, order, sf_first_side(pass) ^ !twiddled, returning && twiddled);
    list_items(s, stage, order, dim->size);
}

/* Holds the dim that best fills an item while neighbouring threads still coalesce. */
static void add_copy(sf_generic_schedule *s, int side) {
    int order[SF_GENERIC_DIMS];
    sort_dims(s, order, side, false);
    sf_generic_stage *copy = &s->copies[side];
    *copy = (sf_generic_stage){.held = -1};
    double best = 0;
    int64_t before = 1;
    for (int i = 0; i < s->dim_count; before *= s->dims[order[i++]].size) {
        int64_t size = s->dims[order[i]].size, count = sf_ceil_div(size, SF_GENERIC_COPIED);
        double fill = (double)size / (double)count;
        fill *= i + 1 < s->dim_count ? sf_lesser(1, (double)(before * count) / 16) : 1;
        if (fill >= best) {
            best = fill;
            copy->held = order[i];
        }
    }
    list_items(s, copy, order, SF_GENERIC_COPIED);
}

static void reach_sides(sf_generic_schedule *s) {
    const sf_pass *pass = s->pass;
    bool real = sf_is_real_kernel(pass->generic);
    int first = sf_first_side(pass);
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++) {
        if (pass->sides[side].buffered)
            add_copy(s, side);
        else if (side == first)
            s->stages[0].ways[SF_READING] = real ? SF_WAY_REAL : SF_WAY_GLOBAL;
        else
            s->stages[s->stage_count - 1].ways[SF_WRITING] =
                real ? SF_WAY_HERMITIAN : SF_WAY_GLOBAL;
    }
}

void sf_generic_lay_out(sf_generic_schedule *schedule, const uint8_t *padding) {
    schedule->elements = 1;
    for (int i = 0; i < schedule->dim_count; i++) {
        sf_generic_dim *dim = &schedule->dims[schedule->layout[i]];
        dim->stride = schedule->elements + (i > 0 ? padding[i - 1] : 0);
        schedule->elements = dim->stride * dim->size;
    }
}

void sf_generic_schedule_build(sf_generic_schedule *schedule, const sf_pass *pass) {
    schedule->pass = pass;
    schedule->dim_count = schedule->stage_count = 0;
    for (int a = 0; a < pass->axis_count; a++)
        add_dims(schedule, a);
    for (int d = 0; d < schedule->dim_count; d++)
        if (pass->axes[schedule->dims[d].axis].method != SF_PASSIVE)
            add_stage(schedule, d, false);
    /* The bins are in digit-reversed order, so the second FFT decimates in time. */
    for (int d = schedule->stage_count - 1; d >= 0 && sf_is_convolved(pass->axes); d--)
        add_stage(schedule, d, true);
    reach_sides(schedule);
    sort_dims(schedule, schedule->layout, sf_first_side(pass), false);
    sf_generic_lay_out(schedule, pass->padding);
}
