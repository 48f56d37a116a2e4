/* A pass as a list of stages, which the generator emits and the cost model counts.
 *
 * Each axis of the tile is factored into dims, one per radix, and transformed by Cooley-Tukey
 * decimation in frequency. In a stage a thread holds one dim in registers: it reads those values at
 * one port, applies its actions, and writes them at the other. Each combination of the other dims
 * is an item, and the block's threads take the items in rounds. Stages work in place where they
 * can, and digit reversal is left to the addresses on the spectrum side.
 *
 * The twiddle between two digits may be applied anywhere between their stages. Decimation in
 * frequency does so after the earlier butterfly, and decimation in time before the later one. That
 * frees the first stage of tables while its registers wait for global memory. */
#ifndef SF_GPU_KERNEL_SCHEDULE_H
#define SF_GPU_KERNEL_SCHEDULE_H

#include <stdbool.h>

#include "gpu/kernel/pass.h"
#include "math/tables.h"

enum {
    SF_MAX_DIMS = 24,
    SF_MAX_STAGES = 20,
    SF_MAX_LAYOUTS = 12,
    SF_MAX_ACTIONS = 8,
    SF_MBARRIER_BYTES = 16, /* after the layouts, for a cluster or a bulk copy */
    SF_MAX_HELD = 128,      /* the values that a thread may carry across a barrier */
};

typedef struct {
    int32_t size;
    int32_t weight[2]; /* its stride along the axis: by side, and digit-reversed in the spectrum */
    int16_t axis;
    int16_t stands_for; /* in Rader's or Bluestein's convolution: the dim that it transforms */
} sf_dim;

/* An arrangement of dims in shared memory, in elements. */
typedef struct {
    uint32_t dims; /* a bit for each */
    int32_t stride[SF_MAX_DIMS];
    int32_t elements;
    int16_t owned;      /* the dim of which each block of a cluster has a slice */
    int16_t replica_of; /* the side of which it is a bulk copy, or SF_NONE */
    bool real;
    bool spare; /* follows the tile, and holds Rader's elements 0 */
} sf_layout;

/* Rader permutes positions by powers of a generator; Bluestein pads them beyond `bound`. A zipped
 * axis pairs k with `bound` - k. */
typedef enum { SF_MAP_NONE, SF_MAP_PERMUTED, SF_MAP_BOUNDED, SF_MAP_PAIRED } sf_map;

/* Where a stage reads or writes its values. */
typedef struct {
    int16_t layout; /* SF_NONE: global memory */
    int16_t held;   /* the dim in registers, or SF_NONE in a copy */
    int16_t map;    /* how a position in a convolution becomes an index of the dim `mapped` */
    int16_t mapped;
    int16_t hermitian; /* the dim of N/2 + 1 bins into which axis 0 is mirrored, or SF_NONE */
    int32_t bound;
} sf_port;

typedef enum {
    SF_ACT_BUTTERFLY,
    SF_ACT_REAL_BUTTERFLY,
    SF_ACT_TWIDDLE,           /* between the stages of an axis */
    SF_ACT_TWIDDLE_IN_TIME,   /* the same, in decimation in time */
    SF_ACT_LAYERED_BUTTERFLY, /* that twiddle and the butterfly in one, for a power of two */
    SF_ACT_DONE_TWIDDLE,      /* between an earlier pass over the axis and this one */
    SF_ACT_AHEAD_TWIDDLE,     /* between this one and a later one */
    SF_ACT_TWIST,             /* value j of r is multiplied by w_4r^j */
    SF_ACT_CHIRP,
    SF_ACT_FILTER,
    SF_ACT_RADER_FILTER,
    SF_ACT_UNZIP, /* see sf_is_zipped */
    SF_ACT_SWAP   /* of real and imaginary parts: swap(FFT(swap(x))) is the inverse FFT */
} sf_action;

/* Value j is multiplied by base[row] * high[j / split] * low[j % split], all in one column. With a
 * `column_split`, each factor is itself the product of a fine and a coarse table's entries. */
typedef struct {
    int16_t low[2], high[2], base[2];
    int32_t split, column_split;
} sf_roots;

typedef struct {
    sf_port ports[2];          /* towards the signal and towards the spectrum */
    int8_t order[SF_MAX_DIMS]; /* the dims of an item; neighbouring threads differ in the first */
    int order_count;
    int32_t items;
    /* A copy may start up to this many items early, so that every warp covers whole cache lines
     * wherever the tile begins. */
    int32_t head_start;
    int16_t owned;
    bool beside;    /* shares its barriers with the stage before it */
    bool returning; /* in a convolution's second FFT, which mirrors the first */
    bool fixed_order;
    bool follows_bins; /* its twiddles coalesce only if its threads are in the order of the spectrum
                        */

    uint8_t actions[SF_MAX_ACTIONS];
    int action_count;
    /* After and before the butterfly. A layered one has only `low`, with the squares. */
    sf_roots twiddle, done_twiddle;
    int16_t chirp, filter, permutation, spare, ramp;

    float conflicts[2]; /* shared-memory cycles at each port, over the least possible */
} sf_stage;

typedef struct {
    const sf_pass *pass;
    int dim_count, layout_count, stage_count;
    int32_t tile_bytes, shared_bytes;
    sf_dim dims[SF_MAX_DIMS];
    sf_layout layouts[SF_MAX_LAYOUTS];
    sf_stage stages[SF_MAX_STAGES];
    sf_tables tables;
    bool lacks_tables;
    int16_t trig_roots[2][2]; /* by side: the table, and a coarse one if it is split */
} sf_schedule;

/* False if the pass cannot be done as it says. The layouts are packed; `pass` must outlive it. */
bool sf_schedule_build(sf_schedule *schedule, const sf_pass *pass);

static inline int sf_element_scalars(const sf_side *side) {
    return side->real || side->narrow ? 1 : 2;
}

static inline int sf_element_bytes(const sf_side *side) {
    return sf_format_bytes(side->format) * sf_element_scalars(side);
}

/* Of one thread's access to global memory. */
static inline int sf_access_bytes(const sf_pass *pass, int side) {
    return sf_element_bytes(&pass->sides[side]) * (sf_moves_pairs(pass, side) ? 2 : 1);
}

/* On one side, of a tile whose batch is full. */
static inline int64_t sf_tile_side_bytes(const sf_pass *pass, int side) {
    int64_t bytes = sf_element_bytes(&pass->sides[side]);
    for (int a = 0; a < pass->axis_count; a++)
        bytes *= sf_axis_length(pass, a, side);
    return bytes;
}

static inline int sf_held_count(const sf_schedule *schedule, const sf_port *port) {
    return port->held == SF_NONE ? 1 : schedule->dims[port->held].size;
}

static inline int sf_stage_radix(const sf_schedule *schedule, const sf_stage *stage) {
    return sf_held_count(schedule, &stage->ports[SF_SIGNAL]);
}

static inline int sf_stage_rounds(const sf_schedule *schedule, const sf_stage *stage) {
    return (stage->items + stage->head_start + schedule->pass->threads - 1) /
           schedule->pass->threads;
}

/* The part of a dim that one block has. */
static inline int32_t sf_local_size(const sf_schedule *schedule, int dim, int owned) {
    int32_t size = schedule->dims[dim].size;
    return dim == owned ? size / schedule->pass->cluster : size;
}

static inline bool sf_port_is_real(const sf_schedule *schedule, const sf_stage *stage, int side) {
    int layout = stage->ports[side].layout;
    return layout == SF_NONE
               ? schedule->pass->sides[side].real && !sf_moves_pairs(schedule->pass, side)
               : schedule->layouts[layout].real;
}

/* Whether the port has the values that the pass reads or writes: in global memory, or as its
 * replica.
 */
static inline bool sf_port_is_outer(const sf_schedule *schedule, const sf_stage *stage, int side) {
    int layout = stage->ports[side].layout;
    return layout == SF_NONE || schedule->layouts[layout].replica_of == side;
}

static inline bool sf_port_is_remote(const sf_schedule *schedule, const sf_stage *stage, int side) {
    int layout = stage->ports[side].layout;
    return layout != SF_NONE && schedule->layouts[layout].owned != stage->owned;
}

/* Whether the stage stores to other blocks, or loads from them. */
static inline bool sf_stage_sends(const sf_schedule *schedule, const sf_stage *stage) {
    return sf_port_is_remote(schedule, stage, sf_written_side(schedule->pass));
}

static inline bool sf_stage_fetches(const sf_schedule *schedule, const sf_stage *stage) {
    return sf_port_is_remote(schedule, stage, sf_read_side(schedule->pass));
}

static inline bool sf_stage_exchanges(const sf_schedule *schedule, const sf_stage *stage) {
    return sf_stage_sends(schedule, stage) || sf_stage_fetches(schedule, stage);
}

/* Whether the stage is not in place, and so needs a barrier between its loads and its stores. */
static inline bool sf_stage_rearranges(const sf_schedule *schedule, const sf_stage *stage) {
    int from = stage->ports[SF_SIGNAL].layout, to = stage->ports[SF_SPECTRUM].layout;
    if (from == SF_NONE || to == SF_NONE)
        return sf_stage_exchanges(schedule, stage);
    return from != to && !stage->beside;
}

/* Unrolled rounds overlap their loads and their arithmetic, but a loop may let the kernel fit the
 * instruction cache. It takes a stage that works in place, with a butterfly that is long enough to
 * pay for the branch. */
static inline bool sf_stage_may_roll(const sf_schedule *schedule, const sf_stage *stage) {
    return stage->ports[sf_read_side(schedule->pass)].layout != SF_NONE &&
           sf_stage_radix(schedule, stage) >= 8 && sf_stage_rounds(schedule, stage) > 1 &&
           !sf_stage_rearranges(schedule, stage);
}

static inline bool sf_stage_is_rolled(const sf_schedule *schedule, const sf_stage *stage) {
    return schedule->pass->rolled && sf_stage_may_roll(schedule, stage);
}

static inline int sf_layout_element_bytes(const sf_schedule *schedule, const sf_layout *layout) {
    return sf_format_bytes(schedule->pass->working) * (layout->real ? 1 : 2);
}

#endif
