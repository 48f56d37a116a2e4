/* Pads shared memory against bank conflicts, which it counts on a sample of each stage's
 * threads. */
#include "gpu/kernel/layout.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "device/gpu.h"
#include "gpu/kernel/linear_map.h"

/* The banks serve 128 bytes at once, to as many neighbouring threads as that takes. */
enum { BANK_BYTES = 128, MOST_GROUP = 32, SAMPLED_GROUPS = 4 };

typedef struct {
    int8_t dims[SF_MAX_DIMS];
    int32_t gaps[SF_MAX_DIMS]; /* before each dim but the first */
    int count;
} arrangement;

static arrangement arrangement_of(const sf_schedule *s, const sf_layout *layout) {
    arrangement a = {.count = 0};
    for (int d = 0; d < s->dim_count; d++)
        if (layout->dims >> d & 1)
            a.dims[a.count++] = (int8_t)d;
    sf_sort_dims(s, a.dims, a.count, layout->replica_of == SF_SPECTRUM ? SF_SPECTRUM : SF_SIGNAL);
    /* Accesses to another block must coalesce, so the dim that is split among blocks goes last. */
    for (int i = 0; i + 1 < a.count; i++) {
        if (a.dims[i] == layout->owned) {
            a.dims[i] = a.dims[i + 1];
            a.dims[i + 1] = (int8_t)layout->owned;
        }
    }
    return a;
}

static void apply(const sf_schedule *s, const arrangement *a, sf_layout *layout) {
    int32_t stride = 1;
    layout->elements = 1;
    for (int i = 0; i < a->count; i++) {
        int32_t size = sf_local_size(s, a->dims[i], layout->owned);
        layout->stride[a->dims[i]] = stride += a->gaps[i];
        layout->elements += (size - 1) * stride;
        stride *= size;
    }
}

static void total_bytes(sf_schedule *s) {
    int64_t bytes[2] = {0, 0};
    const bool has_mbarrier = s->pass->cluster > 1 || sf_is_bulk(s->pass, sf_read_side(s->pass));
    for (int l = 0; l < s->layout_count; l++) {
        const sf_layout *layout = &s->layouts[l];
        int64_t needed = (int64_t)layout->elements * sf_layout_element_bytes(s, layout);
        needed += layout->replica_of == SF_NONE ? 0 : SF_CACHE_LINE_BYTES; /* for its shift */
        bytes[layout->spare] = sf_max(bytes[layout->spare], sf_round_up(needed, 16));
    }
    s->tile_bytes = (int32_t)bytes[0];
    s->shared_bytes = (int32_t)(bytes[0] + bytes[1]) + (has_mbarrier ? SF_MBARRIER_BYTES : 0);
}

/* Rader's order looks random to the banks, whatever the layout. Threads that differ only in their
 * line share a position, and do not conflict. With p positions in a group, each takes one of p
 * sets of banks, and the fullest set expects 1, 1.5, 2.1, 2.6 and 3.1 for p = 1, 2, 4, 8 and 16. */
static float permuted_conflicts(const sf_schedule *s, const sf_stage *stage, const int8_t *order,
                                const sf_port *port) {
    if (port->map != SF_MAP_PERMUTED || port->layout == SF_NONE)
        return 1;
    const int64_t banks = BANK_BYTES / sf_layout_element_bytes(s, &s->layouts[port->layout]);
    int64_t lines = 1;
    for (int i = 0; i < stage->order_count && s->dims[order[i]].stands_for != port->mapped; i++)
        lines *= sf_local_size(s, order[i], stage->owned);
    const double positions = 1 + (double)(banks - sf_gcd(lines, banks)) / (double)lines;
    return (float)(5.1 - 4.1 / sqrt(sqrt(positions)));
}

/* ---- Counting conflicts ---- */

/* The address's stride along each dim, ignoring Hermitian mirroring. */
static sf_linear_map port_strides(const sf_schedule *s, const sf_port *port, int side) {
    sf_linear_map linear = sf_layout_map(&s->layouts[port->layout]);
    for (int d = 0; d < s->dim_count; d++) {
        const sf_dim *dim = &s->dims[d];
        if (port->hermitian != SF_NONE && dim->axis == 0 && dim->stands_for == SF_NONE)
            linear.of[d] = linear.of[port->hermitian] * dim->weight[side];
        if (port->mapped != SF_NONE && dim->stands_for == port->mapped)
            linear.of[d] = linear.of[port->mapped] * dim->weight[SF_SIGNAL];
    }
    return linear;
}

/* The most threads of one group that meet in a bank. */
static int group_cycles(const int32_t *sizes, const int32_t *strides, int dims, int32_t first,
                        int threads, int banks) {
    int32_t at[SF_MAX_DIMS], address = 0;
    for (int i = 0; i < dims; i++) {
        at[i] = first % sizes[i];
        first /= sizes[i];
        address += at[i] * strides[i];
    }
    uint8_t hits[MOST_GROUP] = {0};
    int most = 1;
    for (int t = 0; t < threads; t++) {
        most = (int)sf_max(most, ++hits[address & (banks - 1)]);
        for (int i = 0; i < dims; i++) {
            address += strides[i];
            if (++at[i] < sizes[i])
                break;
            address -= sizes[i] * strides[i];
            at[i] = 0;
        }
    }
    return most;
}

static float port_conflicts(const sf_schedule *s, const sf_stage *stage, const int8_t *order,
                            int side) {
    const sf_port *port = &stage->ports[side];
    const float permuted = permuted_conflicts(s, stage, order, port);
    if (port->map == SF_MAP_PERMUTED && stage->order_count > 0 &&
        s->dims[order[0]].stands_for == port->mapped)
        return permuted;
    sf_linear_map linear = port_strides(s, port, side);
    int32_t sizes[SF_MAX_DIMS], strides[SF_MAX_DIMS];
    for (int i = 0; i < stage->order_count; i++) {
        sizes[i] = sf_local_size(s, order[i], stage->owned);
        strides[i] = (int32_t)linear.of[order[i]];
    }
    int banks = BANK_BYTES / sf_layout_element_bytes(s, &s->layouts[port->layout]);
    int groups = (int)sf_ceil_div(stage->items, banks), cycles = 0;
    static const int sampled[SAMPLED_GROUPS] = {0, 1, 6, 11};
    for (int i = 0; i < SAMPLED_GROUPS; i++) {
        int32_t first = sampled[i] % groups * banks;
        cycles += group_cycles(sizes, strides, stage->order_count, first,
                               (int)sf_min(banks, stage->items - first), banks);
    }
    return (float)sf_greater(permuted, (double)cycles / SAMPLED_GROUPS);
}

/* Padding will remove most conflicts, but not Rader's, nor those in a replica. */
static float lasting_conflicts(const sf_schedule *s, const sf_stage *stage, int side) {
    const sf_port *port = &stage->ports[side];
    return port->layout != SF_NONE && sf_port_is_outer(s, stage, side)
               ? port_conflicts(s, stage, stage->order, side)
               : permuted_conflicts(s, stage, stage->order, port);
}

void sf_layouts_pack(sf_schedule *schedule) {
    for (int l = 0; l < schedule->layout_count; l++) {
        arrangement a = arrangement_of(schedule, &schedule->layouts[l]);
        apply(schedule, &a, &schedule->layouts[l]);
    }
    total_bytes(schedule);
    for (sf_stage *stage = schedule->stages; stage < schedule->stages + schedule->stage_count;
         stage++)
        for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++)
            stage->conflicts[side] = lasting_conflicts(schedule, stage, side);
}

static void other_order(const sf_schedule *s, const sf_stage *stage, int8_t *order) {
    memcpy(order, stage->order, sizeof stage->order);
    sf_sort_dims(s, order, stage->order_count, SF_SPECTRUM);
}

/* An in-place stage may order its threads as the spectrum instead of as the signal. */
static bool may_reorder(const sf_stage *stage) {
    return !stage->fixed_order &&
           stage->ports[SF_SIGNAL].layout == stage->ports[SF_SPECTRUM].layout;
}

/* The extra cycles of all the ports at a layout, for each element. */
static float excess_cycles(const sf_schedule *s, int layout) {
    float excess = 0;
    for (int i = 0; i < s->stage_count; i++) {
        const sf_stage *stage = &s->stages[i];
        bool both = stage->ports[SF_SIGNAL].layout == stage->ports[SF_SPECTRUM].layout;
        for (int side = both; side <= SF_SPECTRUM && !stage->beside; side++) {
            if (stage->ports[side].layout != layout)
                continue;
            float conflicts = port_conflicts(s, stage, stage->order, side);
            if (conflicts > 1 && may_reorder(stage)) {
                int8_t order[SF_MAX_DIMS];
                other_order(s, stage, order);
                float other = port_conflicts(s, stage, order, side);
                conflicts = other < conflicts ? other : conflicts;
            }
            float weight = both ? 2.0F : sf_port_is_remote(s, stage, side) ? 4.0F : 1.0F;
            excess += weight * (conflicts - 1);
        }
    }
    return excess;
}

/* ---- The search ---- */

static void pad(sf_schedule *s, int l, int32_t most_elements) {
    sf_layout *layout = &s->layouts[l];
    arrangement a = arrangement_of(s, layout);
    int banks = BANK_BYTES / sf_layout_element_bytes(s, layout);
    int32_t packed = layout->elements;
    float best = excess_cycles(s, l);
    const float good_enough = 0.2F, gap_price = 0.05F;
    for (int sweep = 0; sweep < 2; sweep++) {
        for (int i = a.count - 1; i > 0 && best > good_enough; i--) {
            int32_t best_gap = a.gaps[i];
            for (a.gaps[i] = 0; a.gaps[i] < banks && best > good_enough; a.gaps[i]++) {
                apply(s, &a, layout);
                if (layout->elements > most_elements)
                    break;
                float price = excess_cycles(s, l) + (float)(layout->elements - packed) / packed;
                for (int g = 1; g < a.count; g++)
                    price += a.gaps[g] ? gap_price : 0;
                if (price < best) {
                    best = price;
                    best_gap = a.gaps[i];
                }
            }
            a.gaps[i] = best_gap;
        }
    }
    apply(s, &a, layout);
}

static void record_conflicts(const sf_schedule *s, sf_stage *stage) {
    int8_t order[SF_MAX_DIMS];
    other_order(s, stage, order);
    if (may_reorder(stage) && port_conflicts(s, stage, order, SF_SIGNAL) <
                                  port_conflicts(s, stage, stage->order, SF_SIGNAL))
        memcpy(stage->order, order, sizeof order);
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++)
        if (stage->ports[side].layout != SF_NONE)
            stage->conflicts[side] = port_conflicts(s, stage, stage->order, side);
}

void sf_layouts_pad(sf_schedule *schedule) {
    int32_t room = schedule->pass->shared_limit - (schedule->shared_bytes - schedule->tile_bytes);
    room = (int32_t)sf_min(room / 16 * 16, schedule->tile_bytes + schedule->tile_bytes / 3);
    for (int l = 0; l < schedule->layout_count; l++)
        if (!schedule->layouts[l].spare && schedule->layouts[l].replica_of == SF_NONE)
            pad(schedule, l, room / sf_layout_element_bytes(schedule, &schedule->layouts[l]));
    total_bytes(schedule);
    for (int i = 0; i < schedule->stage_count; i++)
        record_conflicts(schedule, &schedule->stages[i]);
}
