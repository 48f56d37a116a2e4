/* The loops of a small transform whose buffer holds split pairs. Its stages with twiddles take the
 * complex butterfly, which needs no shuffles and half the loads of twiddles. In return the leaf
 * splits its results, and the last stage interleaves them again. */
#ifndef SF_CPU_SIMD_SMALL_SPLIT_LOOPS_H
#define SF_CPU_SIMD_SMALL_SPLIT_LOOPS_H

#include "cpu/simd/small_loops.h"

#define HAS_SPLIT (VECTOR_BYTES < 64)

/* ---- Leaves ---- */

INLINE void store_split(char *to, ptrdiff_t stride, const vec *bins) {
    vec lower[WIDTH], upper[WIDTH];
    transpose_square(lower, bins);
    transpose_square(upper, bins + WIDTH);
    UNROLLED for (int i = 0; i < WIDTH; i++) {
        store_pair(to + i * stride, load_pair(&(pair){lower[i], upper[i]}, true), false);
    }
}

INLINE void store_split_blocks(const sf_small_stage *s, butterfly b, const vec *bins, int radix) {
    const ptrdiff_t block_stride = s->block_stride;
    char *to = b.to;
    UNROLLED for (int k = 0; k < radix; k += LANES, to += block_stride) {
        OPAQUE(to);
        store_split(to, sizeof(pair), bins + (k + LANES > radix ? radix - LANES : k));
    }
}

#define EACH_SPLIT_LEAF                                                                            \
    vec bins[radix];                                                                               \
    EACH_LISTED(vec, store_split_blocks(s, b, bins, radix))
#define SPLIT_LEAF_LOAD LEAF_LOAD
#define SPLIT_LEAF_STORE LEAF_STORE
#define SPLIT_LEAF_STORE_BIN LEAF_STORE_BIN

/* ---- Stages with twiddles ---- */

#define EACH_SPLIT_MIDDLE EACH_LISTED(pair, (void)0)
#define SPLIT_MIDDLE_LOAD(j) load_pair(input_at(b, j), false)
#define SPLIT_MIDDLE_TABLE(j) load_pair((const pair *)b.twiddles + (j), false)
#define SPLIT_MIDDLE_STORE(k, re, im)                                                              \
    store_pair(strided(b.to, b.to_stride, k), (pair){re, im}, false)

#define EACH_SPLIT_LAST EACH_LISTED(pair, (void)0)
#define SPLIT_LAST_LOAD SPLIT_MIDDLE_LOAD
#define SPLIT_LAST_TABLE SPLIT_MIDDLE_TABLE
#define SPLIT_LAST_STORE(k, re, im) store_pair(strided(b.to, b.to_stride, k), (pair){re, im}, true)

INLINE const pair *next_factors(const sf_small_stage *s, const pair *factors, int radix) {
    factors += radix - 1;
    return factors == (const pair *)s->factors_end ? (const pair *)s->factors : factors;
}

#define EACH_FACTORED_LAST                                                                         \
    const pair *factors = (const pair *)s->factors;                                                \
    EACH_LISTED(pair, factors = next_factors(s, factors, radix))
#define FACTORED_LAST_LOAD SPLIT_LAST_LOAD
#define FACTORED_LAST_TABLE(j)                                                                     \
    times(load_pair(factors + (j), false), splat_complex((const real *)b.twiddles + 2 * (j)))
#define FACTORED_LAST_STORE SPLIT_LAST_STORE

#endif
