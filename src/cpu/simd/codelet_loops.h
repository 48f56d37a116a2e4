/* Each kind of loop that makes a generated butterfly a codelet, with its LOAD and STORE. */
#ifndef SF_CPU_SIMD_CODELET_LOOPS_H
#define SF_CPU_SIMD_CODELET_LOOPS_H

#include "cpu/simd/blocks.h"

#define CAN_SCATTER SF_CAN_SCATTER(SCALAR_BYTES, LANES)

INLINE pair load_as(const char *from, sf_pair_layout layout, ptrdiff_t line_stride) {
    if (!CAN_SCATTER || layout != SF_SCATTERED)
        return load_pair(from, layout == SF_INTERLEAVED);
    const char *rows[] = {from, from + line_stride, from + 2 * line_stride, from + 3 * line_stride};
    const pair x = {join_blocks(rows, 0), join_blocks(rows + 1, 0)};
    return load_pair(&x, true);
}

INLINE void store_as(char *to, pair x, sf_pair_layout layout, ptrdiff_t line_stride) {
    if (!CAN_SCATTER || layout != SF_SCATTERED) {
        store_pair(to, x, layout == SF_INTERLEAVED);
        return;
    }
    store_pair(&x, x, true);
    part_blocks(to, 2 * line_stride, x.re);
    part_blocks(to + line_stride, 2 * line_stride, x.im);
}

typedef struct {
    const char *from;
    char *to;
    int64_t left;
} cursor;

/* No count is zero. The groups are the inner loop, since they are neighbours in the array. */
#define EACH_GROUP(radix)                                                                          \
    for (cursor group = {s.from, s.to, s.groups};                                                  \
         group.left != 0 && look_ahead(&s.ahead, (radix) * sizeof(pair));                          \
         group.left--, group.from += s.from_group, group.to += s.to_group)
#define EACH_BUTTERFLY(radix, from_stride, to_stride)                                              \
    if (s.groups == 0)                                                                             \
        __builtin_unreachable();                                                                   \
    for (int64_t left = s.count; left > 0; left--, s.offsets += (radix), s.from += (from_stride),  \
                 s.to += (to_stride), twiddles += twiddle_stride)                                  \
    EACH_GROUP(radix)

#define EACH_FIRST(radix, of_array)                                                                \
    const sf_pair_layout layout = of_array;                                                        \
    sf_stage_arguments s = *arguments;                                                             \
    int twiddles = 0, twiddle_stride = 0;                                                          \
    EACH_BUTTERFLY(radix, 0, (radix) * sizeof(pair))
#define FIRST_LOAD(j) load_as(group.from + s.offsets[j], layout, s.line_stride)
#define FIRST_STORE(k, re, im) store_pair((pair *)group.to + (k), (pair){re, im}, false)

#define EACH_LATER(radix, of_array)                                                                \
    const sf_pair_layout layout = of_array;                                                        \
    sf_stage_arguments s = *arguments;                                                             \
    const real *twiddles = s.twiddles;                                                             \
    const int twiddle_stride = 2 * ((radix)-1);                                                    \
    EACH_BUTTERFLY(radix, sizeof(pair), 0)
#define LATER_LOAD(j) load_pair((const pair *)group.from + (j)*s.count, false)
#define TABLE(j) splat_complex(twiddles + 2 * (j))
#define LATER_STORE(k, re, im)                                                                     \
    store_as(group.to + s.offsets[k], (pair){re, im}, layout, s.line_stride)

#define EACH_ONLY(radix, of_array)                                                                 \
    const sf_pair_layout layout = of_array;                                                        \
    sf_stage_arguments s = *arguments;                                                             \
    EACH_GROUP(radix)
#define ONLY_LOAD(j) load_pair((const pair *)group.from + (j), false)
#define ONLY_STORE LATER_STORE

#define EACH_COLUMNS EACH_ONLY
#define COLUMNS_LOAD FIRST_LOAD
#define COLUMNS_STORE(k, re, im) store_pair(group.to + (k)*s.line_stride, (pair){re, im}, true)

#endif
