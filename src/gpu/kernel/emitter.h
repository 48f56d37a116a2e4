/* What the parts of the generator share while they write one pass. */
#ifndef SF_GPU_KERNEL_EMITTER_H
#define SF_GPU_KERNEL_EMITTER_H

#include "gpu/kernel/index.h"
#include "gpu/kernel/linear_map.h"
#include "math/arithmetic.h"

enum { SF_MAX_EARLY_LOADS = 64 };

/* The table entries that were loaded ahead of the current stage. */
typedef struct {
    struct {
        int table;
        sf_index index;
        sf_ref values[4];
    } loads[SF_MAX_EARLY_LOADS];
    int count, registers_left;
    bool rehearsing; /* a dry run of the stage, which only collects them */
} sf_early_loads;

typedef struct {
    sf_ir *ir;
    const sf_schedule *schedule;
    const sf_pass *pass;
    sf_type type; /* of the arithmetic */
    int first_slot;

    bool returning;     /* emitting the inverse half of a convolving pass */
    bool is_inner_tile; /* emitting the branch for full tiles, clear of a framed signal's ends */

    sf_ref tile_address[SF_INDEX]; /* by channel, of those that are addresses */
    sf_index start[SF_CHANNELS];   /* the other channels, at the tile's first element */
    sf_ref live_lines;             /* the lines from the tile's first to the last of the array */
    sf_early_loads *early;
} sf_emitter;

/* One thread's work in one round of a stage: a butterfly, or one value of a copy. */
typedef struct {
    const sf_stage *stage;
    sf_index number;
    sf_ref exists;  /* false in the idle threads of the last round */
    sf_index round; /* in a loop over the rounds, where `number` is that of round 0 */
} sf_item;

/* One of the pass's own arguments. */
sf_ref sf_argument(const sf_emitter *e, sf_type type, int slot);

/* One of an open pass's values. */
sf_ref sf_open_value(const sf_emitter *e, int which);

/* index * sf_open_value(which) + addend, known only to be a natural number below 2^31. */
sf_index sf_open_mad(const sf_emitter *e, sf_index index, int which, sf_index addend);

/* Finds the tile with this index in the grid. */
void sf_locate_tile(sf_emitter *e, sf_ref tile);

/* The address of a tile's first element in one of the address channels. */
sf_ref sf_tile_address(const sf_emitter *e, sf_ref tile, sf_channel channel);

sf_item sf_item_of(const sf_emitter *e, const sf_stage *stage, int round);

/* A map's value for the item, where the dim `held` is at j. */
sf_index sf_evaluate(const sf_emitter *e, const sf_item *item, const sf_linear_map *linear,
                     int held, int j);

/* SF_DONE, SF_AHEAD or SF_PLACE, counted over the whole array. */
sf_index sf_channel_index(const sf_emitter *e, const sf_item *item, sf_channel channel, int side,
                          int j);

/* The k of the bins k and N/2 - k that an item unzips. */
sf_index sf_lower_bin(const sf_emitter *e, const sf_item *item);

/* The index of value j in a long chirp, and whether that is below the bound. */
sf_index sf_chirp_index(const sf_emitter *e, const sf_item *item, int j, sf_ref *inside);

/* Loads entry `index` of a table, or zeros where the guard is false. */
void sf_load_table(const sf_emitter *e, const sf_item *item, int table, sf_index index,
                   sf_ref guard, sf_ref *values);

/* The address of the mbarrier of the block whose shared memory starts at `shared`. */
sf_ref sf_mbarrier(const sf_emitter *e, sf_ref shared);

/* A place in the block's shared memory, or in that of block `rank` of the cluster. */
sf_place sf_shared_place(const sf_emitter *e, int layout, sf_index index, int rank);

/* port.c */
void sf_rehearse_port(const sf_emitter *e, const sf_item *item, int side);
void sf_read_port(const sf_emitter *e, const sf_item *item, int side, sf_complex *values);
/* Conjugates values from global memory if the call asks for it. Apart from sf_read_port, because it
 * has to wait for them. */
void sf_apply_read_sign(const sf_emitter *e, const sf_item *item, int side, sf_complex *values);
void sf_write_port(const sf_emitter *e, const sf_item *item, int side, const sf_complex *values);
/* Replaces the spectrum X by conj(X H), where the filter H lies at the spectrum's addresses. */
void sf_multiply_by_filter(const sf_emitter *e, const sf_item *item, sf_complex *values);

/* prefetch.c: brings the input of the tile prefetch_distance ahead into the L2. */
void sf_prefetch(const sf_emitter *e, sf_ref tile);

/* action.c */
void sf_act(const sf_emitter *e, const sf_item *item, sf_complex *values);

#endif
