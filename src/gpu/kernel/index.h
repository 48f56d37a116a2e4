/* Integer expressions that know their range. The constant part stays apart, so that the elements of
 * one thread share an address register, and the range decides most guards while generating. */
#ifndef SF_GPU_KERNEL_INDEX_H
#define SF_GPU_KERNEL_INDEX_H

#include "ir/ir.h"

/* ref + offset, where lo <= ref <= hi. A constant has no ref. */
typedef struct {
    sf_ref ref;
    int64_t offset, lo, hi;
} sf_index;

static inline sf_index sf_index_constant(int64_t value) {
    return (sf_index){.offset = value};
}

/* A value from 0 to count - 1. */
static inline sf_index sf_index_below(sf_ref ref, int64_t count) {
    return count > 1 ? (sf_index){ref, 0, 0, count - 1} : sf_index_constant(0);
}

static inline sf_index sf_index_plus(sf_index a, int64_t constant) {
    a.offset += constant;
    return a;
}

/* Adds the knowledge that the whole value lies from lo to hi. */
sf_index sf_index_within(sf_index a, int64_t lo, int64_t hi);

/* a * factor + b */
sf_index sf_index_mad(sf_ir *ir, sf_index a, int64_t factor, sf_index b);

/* For values from 0 to 2^31 - 1. */
sf_index sf_index_divide(sf_ir *ir, sf_index a, int64_t divisor);
sf_index sf_index_remainder(sf_ir *ir, sf_index a, int64_t divisor);

sf_index sf_index_select(sf_ir *ir, sf_ref condition, sf_index a, sf_index b);
sf_ref sf_index_less(sf_ir *ir, sf_index a, int64_t bound);
sf_ref sf_index_equal(sf_ir *ir, sf_index a, int64_t value);
sf_ref sf_index_value(sf_ir *ir, sf_index a, sf_type type);

/* Sets the address and offset of `place` to base + index * bytes. */
void sf_index_locate(sf_ir *ir, sf_place *place, sf_ref base, sf_index index, int bytes);

/* min(count - first, INT32_MAX) */
sf_ref sf_lines_from(sf_ir *ir, sf_ref count, sf_ref first);

sf_ref sf_is_first_thread(sf_ir *ir);

/* n / divisor is mul_high(2n, multiplier) >> shift for every n below 2^31. */
typedef struct {
    uint32_t multiplier, shift;
} sf_reciprocal;

sf_reciprocal sf_reciprocal_of(int64_t divisor);
sf_ref sf_divide_by_reciprocal(sf_ir *ir, sf_ref n, sf_ref multiplier, sf_ref shift);

#endif
