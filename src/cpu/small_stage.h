/* The stages of a small transform, which small.c strings together. Unlike the other kernels, they
 * vectorise within one transform: a vector holds `width` neighbouring complex numbers, interleaved
 * as they are in the caller's array. All that a stage needs is worked out when it is planned.
 * Strides and offsets count bytes. */
#ifndef SF_CPU_SMALL_STAGE_H
#define SF_CPU_SMALL_STAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SF_LARGEST_SMALL_RADIX = 32 };

typedef struct sf_small_stage sf_small_stage;

/* `ahead` is NULL, or memory that a stage of butterflies prefetches: as much as it reads. */
typedef void (*sf_small_function)(const sf_small_stage *stage, const void *from, void *to,
                                  const char *ahead);

/* It takes its stage as the data of a skipfft_function. */
typedef void (*sf_whole_codelet)(const void *stage, const void *from, void *to);

/* Where one butterfly's first input, first output and twiddles lie. */
typedef struct {
    int32_t from, to, twiddles;
} sf_butterfly_offsets;

struct sf_small_stage {
    sf_small_function run;
    sf_whole_codelet whole;           /* which `run` calls, if there is one */
    ptrdiff_t from_stride, to_stride; /* between a butterfly's values, or else between rows */

    /* Input j > 0 of a butterfly lies at from_wrap + j * from_stride. For the inverse, from_wrap is
     * radix strides and the stride is negated, so that it reads x[-j mod radix]. */
    ptrdiff_t from_wrap;
    const sf_butterfly_offsets *butterflies, *end;
    const char *twiddles;
    /* Factored twiddles are single numbers times these pairs, which butterflies take in turn. */
    const char *factors, *factors_end;

    /* A leaf writes a row for each lane, `to_stride` apart, in blocks of `width` bins. The last
     * block ends with the last bin, so it may repeat some of the block before. */
    ptrdiff_t block_stride, last_block;

    int64_t rows, length; /* of the stages between butterflies */
    int64_t nyquist;      /* which real of a row a tangling takes for that bin */
    double scale;
    int from_array, to_array, ahead_array;
    ptrdiff_t ahead; /* how far into `ahead_array` it prefetches, if it does */
    bool prefetches;
    bool ahead_fits_l1; /* else it prefetches only into the L2 */
};

/* Each list is indexed by the radix, and NULL where it has none. These codelets are a whole
 * transform, with one value in each register: complex, from reals and to reals. */
typedef struct {
    sf_whole_codelet whole[3][SF_LARGEST_SMALL_RADIX + 1];
} sf_whole_codelets;

typedef struct {
    sf_small_function leaf[SF_LARGEST_SMALL_RADIX + 1]; /* no twiddles; it transposes */
    sf_small_function
        twiddled[SF_LARGEST_SMALL_RADIX + 1]; /* multiplies all inputs but the first */
    /* The same for one axis, with split pairs between the stages. */
    sf_small_function split_leaf[SF_LARGEST_SMALL_RADIX + 1];
    sf_small_function split_middle[SF_LARGEST_SMALL_RADIX + 1];
    sf_small_function split_last[SF_LARGEST_SMALL_RADIX + 1];
    sf_small_function factored_last[SF_LARGEST_SMALL_RADIX + 1];
} sf_small_codelets;

/* These work on `rows` rows. */
typedef struct {
    sf_small_function scale; /* `length` reals of each, in place */
    /* Between the spectrum of 2 `length` reals and that of `length` complex numbers, in one or two
     * dimensions and possibly in place. `length` is at least twice the width. */
    sf_small_function untangle, tangle;
    /* An odd `length` of reals takes a whole complex transform, between the first two of these or
     * between the last two. */
    sf_small_function widen, keep_half, pad_half, keep_reals;
} sf_small_pointwise;

#endif
