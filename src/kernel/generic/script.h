/* A generic kernel serves every pass. It reads this script, which follows the slots of its loops,
 * and chooses among generated butterflies as it runs. */
#ifndef SF_KERNEL_GENERIC_SCRIPT_H
#define SF_KERNEL_GENERIC_SCRIPT_H

#include "kernel/generic/outline.h"
#include "kernel/tables.h"

/* A linear function of an item's digits, written in the quotients of its number. */
typedef struct {
    int32_t of[SF_GENERIC_DIMS];
    int32_t start, step; /* the step leads from one of the item's values to the next */
} sf_script_form;

typedef struct {
    int64_t of[SF_GENERIC_DIMS], step;
} sf_script_address;

/* How a step's items lie in the tile. */
typedef struct {
    int32_t items;
    uint32_t reciprocals[SF_GENERIC_DIMS - 1]; /* the high half of a product is a quotient */
    sf_script_form shared, lane;
} sf_script_walk;

typedef struct {
    int32_t radix;
    int32_t ways[2]; /* reading and writing */
    int32_t entries_per_done;
    sf_script_walk walk;
    sf_script_form table; /* in entries */
    /* A compiler that saw this to equal the walk's would keep every address in a register. */
    int32_t writing_step, unused;
} sf_script_step;

enum {
    SF_PORT_WHOLE = 1 << 0, /* complex values in the working format */
    SF_PORT_REAL = 1 << 1,
    SF_PORT_EDGES = 1 << 2, /* the first and the middle bin are real */
    SF_PORT_FOLDS = 1 << 3,
    SF_PORT_SPILLS = 1 << 4,
    SF_PORT_CHIRPS = 1 << 5,
    SF_PORT_TWIDDLES = 1 << 6,
    SF_PORT_HALVES = 1 << 7 /* those two count half: the others stand for two bins each */
};

/* One side in global memory. The forms belong to its copy, or else to the step that reaches it. */
typedef struct {
    int32_t features, format, scalar_bytes;
    int32_t copied_size; /* of the dim of which an item copies several values */
    sf_script_address global;
    sf_script_walk copy; /* without items if the side is not staged */
    sf_script_form copied;

    /* Values whose index reaches the bound read as zero, and are not written. */
    sf_script_form index;
    int32_t bound, index_per_place;
    int32_t middle; /* the index of the second edge */
    int32_t chirp;  /* where it begins, in entries */

    sf_script_form position, done;
    int64_t modulus; /* the length of the whole axis */
    int32_t fine_roots, coarse_roots, root_shift, root_mask;

    int64_t fold_step;
    int32_t done_length, fold_radix;
    uint32_t fold_multiplier, fold_shift;

    sf_script_address spill;
    sf_script_form column;
    int32_t spilled_column, unused;
} sf_script_port;

typedef struct {
    int32_t threads, loop_count, step_count;
    int32_t reads_spectrum;
    sf_script_port ports[2]; /* reading and writing */
    /* In the order of execution, except that a real step always comes first. */
    sf_script_step steps[SF_GENERIC_STEPS];
} sf_script;

/* Also lists the tables. Returns the bytes of shared memory. */
int32_t sf_write_script(sf_script *script, sf_tables *tables, const sf_pass *pass);

#endif
