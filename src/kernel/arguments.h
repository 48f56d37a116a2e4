/* The arguments of a pass, as 8-byte slots. */
#ifndef SF_KERNEL_ARGUMENTS_H
#define SF_KERNEL_ARGUMENTS_H

#include "kernel/pass.h"

typedef union {
    uint64_t integer;
    const void *pointer;
    float f32;
    double f64;
} sf_slot;

enum {
    /* Three pointers come first, by channel. */
    SF_SLOT_TABLES = SF_SPILL + 1,
    /* The same address, for a convolution's way back. A compiler that saw them to be equal would
     * keep the twiddles from the way out in registers, and spill them. */
    SF_SLOT_TABLES_AGAIN,
    SF_SLOT_READ_SIGN,
    SF_SLOT_SCALE_RE,
    SF_SLOT_SCALE_IM,
    SF_SLOT_LANES,
    SF_SLOT_LAST_TILE,
    SF_SLOT_LOOPS,

    /* A loop has its steps by channel, and the reciprocal of its count. */
    SF_LOOP_MULTIPLIER = SF_CHANNELS,
    SF_LOOP_SHIFT,
    SF_LOOP_SLOTS,

    SF_MAX_PASS_SLOTS = SF_SLOT_LOOPS + SF_MAX_LOOPS * SF_LOOP_SLOTS
};

static inline int sf_slot_count(const sf_pass *pass) {
    return SF_SLOT_LOOPS + pass->loop_count * SF_LOOP_SLOTS;
}

void sf_set_grid(sf_slot *slots, const sf_pass *pass, const sf_grid *grid);

/* The signs are 1, or -1 for the conjugate. */
void sf_set_factors(sf_slot *slots, const sf_pass *pass, int read_sign, int written_sign,
                    double scale);

#endif
