/* The loops that make a generated butterfly a codelet of a small transform.
 *
 * The butterfly is that for real input, and gives the parts A[k] and B[k] of the bins up to radix /
 * 2. It is linear, so on vectors of complex numbers it yields X[k] = A[k] + i B[k] and X[radix - k]
 * = A[k] - i B[k]. That takes one shuffle for two bins, and none elsewhere. B[k] still lacks the
 * constant factor b_factors[k], which the product with i absorbs. */
#ifndef SF_CPU_SIMD_SMALL_LOOPS_H
#define SF_CPU_SIMD_SMALL_LOOPS_H

#include "cpu/simd/vector.h"

#define WIDTH (LANES / 2)
enum { COMPLEX_BYTES = 2 * SCALAR_BYTES };

/* ---- Interleaved complex numbers ---- */

#define OTHER_PART(l) ((l) ^ 1)
#define REAL_PART(l) ((l) & ~1)
#define IMAGINARY_PART(l) ((l) | 1)

INLINE vec by_part(real re, real im) {
#define BY_PART(l) ((l) % 2 ? im : re)
    return (vec){EACH_LANE(BY_PART)};
}

INLINE vec swap_parts(vec x) {
    return SHUFFLE(x, x, OTHER_PART);
}

#if VECTOR_BYTES == 32
#define ADD_ALTERNATING BY_PRECISION(__builtin_ia32_addsubps256, __builtin_ia32_addsubpd256)
#else
#define ADD_ALTERNATING BY_PRECISION(__builtin_ia32_addsubps, __builtin_ia32_addsubpd)
#endif

/* a * b - c in the real parts, and a * b + c in the imaginary ones. */
INLINE vec mad_alternating(vec a, vec b, vec c) {
#if VECTOR_BYTES == 64
    return BY_PRECISION(__builtin_ia32_vfmaddsubps512_mask,
                        __builtin_ia32_vfmaddsubpd512_mask)(a, b, c, -1, 4);
#elif VECTOR_BYTES == 32
    return BY_PRECISION(__builtin_ia32_vfmaddsubps256, __builtin_ia32_vfmaddsubpd256)(a, b, c);
#else
    return MAD(c, by_part(-1, 1), a * b);
#endif
}

/* Twiddles are interleaved too. x86 can duplicate their parts while it loads them, but compilers
 * prefer one load and two shuffles. For f64 that reads one real beyond the vector. */
INLINE vec times_twiddle(vec x, const char *twiddle) {
    const vec *w = (const vec *)twiddle;
#if VECTOR_BYTES > 16
    const vec *odd = (const vec *)(twiddle + BY_PRECISION(0, 8));
    vec re, im;
    __asm__(BY_PRECISION("vmovsldup", "vmovddup") " %1, %0" : "=v"(re) : "m"(*w));
    __asm__(BY_PRECISION("vmovshdup", "vmovddup") " %1, %0" : "=v"(im) : "m"(*odd));
#else
    const vec re = SHUFFLE(*w, *w, REAL_PART), im = SHUFFLE(*w, *w, IMAGINARY_PART);
#endif
    return mad_alternating(x, re, swap_parts(x) * im);
}

/* Hides a value's origin from the compiler. */
#define OPAQUE(x) __asm__("" : "+r"(x))

/* Every fourth address is computed, and addressing modes reach the others. Left to itself, the
 * compiler would work out all multiples of the stride beforehand, and keep them on the stack. */
INLINE char *strided(const char *start, ptrdiff_t stride, int index) {
    char *base = (char *)start;
    UNROLLED for (int i = 0; i < index / 4; i++) {
        base += 4 * stride;
        OPAQUE(base);
    }
    ptrdiff_t three = 3 * stride;
    OPAQUE(three);
    return base + (index % 4 == 3 ? three : index % 4 * stride);
}

/* One butterfly's addresses. */
typedef struct {
    const char *first, *from, *twiddles;
    char *to;
    ptrdiff_t from_stride, to_stride;
} butterfly;

INLINE const char *input_at(butterfly b, int j) {
    return j == 0 ? b.first : strided(b.from, b.from_stride, j);
}

INLINE butterfly butterfly_at(const sf_small_stage *s, const char *from, char *to,
                              sf_butterfly_offsets at) {
    return (butterfly){from + at.from,
                       from + at.from + s->from_wrap,
                       s->twiddles + at.twiddles,
                       to + at.to,
                       s->from_stride,
                       s->to_stride};
}

/* a + i factor b, given b with its parts swapped. Unlike a multiply-add, an addition overwrites
 * none of its operands, which saves a copy. */
INLINE vec plus_i_times(vec a, vec swapped, real factor) {
#if VECTOR_BYTES < 64 && defined(__AVX__)
    if (factor == 1)
        return ADD_ALTERNATING(a, swapped);
#endif
    return MAD(-swapped, by_part(factor, -factor), a);
}

/* STORE_BIN(k, x) is defined by each kind of codelet. */
#define STORE_BOTH(k, a, b)                                                                        \
    if (b_factors[k] == 0) {                                                                       \
        STORE_BIN(k, a);                                                                           \
    } else {                                                                                       \
        const vec swapped = swap_parts(b);                                                         \
        const real size = b_factors[k] > 0 ? b_factors[k] : -b_factors[k];                         \
        STORE_BIN(b_factors[k] > 0 ? (k) : radix - (k), plus_i_times(a, swapped, size));           \
        STORE_BIN(b_factors[k] > 0 ? radix - (k) : (k), MAD(swapped, by_part(size, -size), a));    \
    }

INLINE bool prefetch(const sf_small_stage *s, const char **ahead, size_t bytes) {
    if (!*ahead || s->ahead_fits_l1)
        return look_ahead(ahead, bytes);
    UNROLLED for (size_t at = 0; at < bytes; at += 64) __builtin_prefetch(*ahead + at, 0, 2);
    *ahead += bytes;
    return true;
}

#define EACH_LISTED(value, finish)                                                                 \
    butterfly b;                                                                                   \
    for (const sf_butterfly_offsets *at = s->butterflies;                                          \
         at != s->end &&                                                                           \
         (b = butterfly_at(s, from, to, *at), prefetch(s, &ahead, radix * sizeof(value)));         \
         finish, at++)

/* ---- Stages with twiddles ---- */

INLINE pair load_twiddled(butterfly b, int j) {
    const vec x = *(const vec *)input_at(b, j);
    return (pair){j == 0 ? x : times_twiddle(x, b.twiddles + (j - 1) * VECTOR_BYTES), x};
}

#define EACH_TWIDDLED EACH_LISTED(vec, (void)0)
#define TWIDDLED_LOAD(j) load_twiddled(b, j)
#define TWIDDLED_STORE STORE_BOTH
#define TWIDDLED_STORE_BIN(k, x) *(vec *)strided(b.to, b.to_stride, k) = x

/* ---- Leaves ---- */

/* A square of complex numbers is transposed by exchanging blocks of 1, 2 and 4 across its
 * diagonal. `d` counts the lanes of such a block. */
#define BELOW(l, d) ((l) & (d) ? LANES + (l) - (d) : (l))
#define ABOVE(l, d) (BELOW(l, d) + (d))
#define BELOW_2(l) BELOW(l, 2)
#define ABOVE_2(l) ABOVE(l, 2)
#define BELOW_4(l) BELOW(l, 4)
#define ABOVE_4(l) ABOVE(l, 4)
#define BELOW_8(l) BELOW(l, 8)
#define ABOVE_8(l) ABOVE(l, 8)
#define EXCHANGE(d)                                                                                \
    UNROLLED for (int i = 0; i < WIDTH; i++) if (!(i & (d) / 2)) {                                 \
        const vec below = SHUFFLE(x[i], x[i + (d) / 2], BELOW_##d);                                \
        x[i + (d) / 2] = SHUFFLE(x[i], x[i + (d) / 2], ABOVE_##d);                                 \
        x[i] = below;                                                                              \
    }

INLINE void transpose_square(vec x[WIDTH], const vec *bins) {
    UNROLLED for (int i = 0; i < WIDTH; i++) x[i] = bins[i];
#if WIDTH > 1
    EXCHANGE(2)
#endif
#if WIDTH > 2
    EXCHANGE(4)
#endif
#if WIDTH > 4
    EXCHANGE(8)
#endif
}

INLINE void store_transposed(char *to, ptrdiff_t stride, const vec *bins) {
    vec x[WIDTH];
    transpose_square(x, bins);
    UNROLLED for (int i = 0; i < WIDTH; i++) * (vec *)strided(to, stride, i) = x[i];
}

INLINE void store_blocks(const sf_small_stage *s, butterfly b, const vec *bins, int radix) {
    const ptrdiff_t block_stride = s->block_stride;
    char *to = b.to;
    _Pragma("GCC unroll 32") for (int k = 0; k + WIDTH <= radix; k += WIDTH, to += block_stride) {
        OPAQUE(to);
        store_transposed(to, b.to_stride, bins + k);
    }
    if (radix % WIDTH != 0)
        store_transposed(b.to + s->last_block, b.to_stride, bins + radix - WIDTH);
}

#define EACH_LEAF                                                                                  \
    vec bins[radix];                                                                               \
    EACH_LISTED(vec, store_blocks(s, b, bins, radix))
#define LEAF_LOAD(j)                                                                               \
    (pair) {                                                                                       \
        .re = *(const vec *)input_at(b, j)                                                         \
    }
#define LEAF_STORE STORE_BOTH
#define LEAF_STORE_BIN(k, x) bins[(k) % radix] = x

/* ---- Whole transforms. Their vectors have 16 bytes, of which they use one value. ---- */

#if VECTOR_BYTES == 16
typedef double halves __attribute__((vector_size(16)));
typedef double complex_f32 __attribute__((aligned(4), may_alias));

INLINE vec load_complex(const char *from) {
    return BY_PRECISION((vec)((halves){*(const complex_f32 *)from, 0}), *(const vec *)from);
}

INLINE void store_complex(char *to, vec x) {
    BY_PRECISION(*(complex_f32 *)to = ((halves)x)[0], *(vec *)to = x);
}

INLINE vec load_real(const void *from, int index) {
    return (vec){((const real *)from)[index]};
}

#define EACH_COMPLEX const butterfly b = butterfly_at(stage, from, to, (sf_butterfly_offsets){0});
#define COMPLEX_LOAD(j)                                                                            \
    (pair) {                                                                                       \
        .re = load_complex(input_at(b, j))                                                         \
    }
#define COMPLEX_STORE STORE_BOTH
#define COMPLEX_STORE_BIN(k, x) store_complex(b.to + (k)*COMPLEX_BYTES, x)

#define EACH_FROM_REALS (void)stage;
#define FROM_REALS_LOAD(j)                                                                         \
    (pair) {                                                                                       \
        .re = load_real(from, j)                                                                   \
    }
#define FROM_REALS_STORE(k, a, b) ((real *)to)[2 * (k)] = (a)[0], ((real *)to)[2 * (k) + 1] = (b)[0]

#define EACH_TO_REALS (void)stage;
#define TO_REALS_LOAD(k)                                                                           \
    (pair) {                                                                                       \
        load_real(from, 2 * (k)), load_real(from, 2 * (k) + 1)                                     \
    }
#define TO_REALS_STORE(j, x, zero) ((real *)to)[j] = (x)[0], (void)(zero)
#endif

#endif
