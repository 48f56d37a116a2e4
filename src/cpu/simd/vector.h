/* Vectors of VECTOR_BYTES and reals of SCALAR_BYTES, which the build defines, as it does SET. */
#ifndef SF_CPU_SIMD_VECTOR_H
#define SF_CPU_SIMD_VECTOR_H

#include <string.h>

#include "cpu/kernels.h"

#define JOIN(table, set, bytes) sf_##table##_##set##_##bytes
#define EXPAND_AND_JOIN(table, set, bytes) JOIN(table, set, bytes)
#define NAMED(table) EXPAND_AND_JOIN(table, SET, SCALAR_BYTES)

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

#if SCALAR_BYTES == 4
typedef float real;
typedef int32_t lane_index;
#define BY_PRECISION(f32, f64) f32
#else
typedef double real;
typedef int64_t lane_index;
#define BY_PRECISION(f32, f64) f64
#endif

#define LANES (VECTOR_BYTES / SCALAR_BYTES)
#define BLOCK (16 / SCALAR_BYTES)
#define VALUE_IN_LANE(lane) SF_VALUE_IN_LANE(lane, LANES, BLOCK)

/* A caller's array may be aligned only to a scalar. */
typedef real vec __attribute__((vector_size(VECTOR_BYTES), aligned(SCALAR_BYTES), may_alias));

typedef struct {
    vec re, im;
} pair;

#if LANES == 2
#define EACH_LANE(f) f(0), f(1)
#elif LANES == 4
#define EACH_LANE(f) f(0), f(1), f(2), f(3)
#elif LANES == 8
#define EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#else
#define EACH_LANE(f)                                                                               \
    f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14), \
        f(15)
#endif

/* Lane l of the result is the lane source(l) of a followed by b. */
#ifdef __clang__
#define SHUFFLE(a, b, source) __builtin_shufflevector(a, b, EACH_LANE(source))
#else
typedef lane_index lane_indices __attribute__((vector_size(VECTOR_BYTES)));
#define SHUFFLE(a, b, source) __builtin_shuffle(a, b, (lane_indices){EACH_LANE(source)})
#endif

/* a * b + c. The compilers' own names save reading megabytes of headers. */
#if VECTOR_BYTES == 64
#define MAD(a, b, c)                                                                               \
    BY_PRECISION(__builtin_ia32_vfmaddps512_mask, __builtin_ia32_vfmaddpd512_mask)(a, b, c, -1, 4)
#elif VECTOR_BYTES == 32
#define MAD(a, b, c) BY_PRECISION(__builtin_ia32_vfmaddps256, __builtin_ia32_vfmaddpd256)(a, b, c)
#elif VECTOR_BYTES == 16 && defined(__FMA__)
#define MAD(a, b, c) BY_PRECISION(__builtin_ia32_vfmaddps, __builtin_ia32_vfmaddpd)(a, b, c)
#elif defined(__aarch64__)
#include <arm_neon.h>
#define MAD(a, b, c) BY_PRECISION(vfmaq_f32, vfmaq_f64)(c, a, b)
#else
#define MAD(a, b, c) ((a) * (b) + (c))
#endif

INLINE vec splat(real x) {
#define SAME(lane) x
    return (vec){EACH_LANE(SAME)};
}

INLINE pair splat_complex(const real *parts) {
    return (pair){splat(parts[0]), splat(parts[1])};
}

/* These work within each block of 16 bytes: the even or odd lanes of a and then those of b, and the
 * lanes of one half of a and b alternately. */
#define BLOCK_START(l) ((l) / BLOCK * BLOCK)
#define EVENS(l) ((l) % BLOCK / (BLOCK / 2) * LANES + BLOCK_START(l) + (l) % (BLOCK / 2) * 2)
#define ODDS(l) (EVENS(l) + 1)
#define LOWER(l) ((l) % 2 * LANES + BLOCK_START(l) + (l) % BLOCK / 2)
#define UPPER(l) (LOWER(l) + BLOCK / 2)

/* The same across the whole vector. */
#define ALL_EVENS(l) (2 * (l))
#define ALL_ODDS(l) (2 * (l) + 1)
#define ALL_LOWER(l) ((l) % 2 * LANES + (l) / 2)
#define ALL_UPPER(l) (ALL_LOWER(l) + LANES / 2)

/* The blocks in reverse order. For AVX2 a compiler would take a shuffle that is half as fast on
 * Zen. */
INLINE vec reverse_blocks(vec x) {
#if VECTOR_BYTES == 32
    return BY_PRECISION(__builtin_ia32_vperm2f128_ps256, __builtin_ia32_vperm2f128_pd256)(x, x, 1);
#else
#define BLOCKS_BACKWARDS(l) (LANES - BLOCK - BLOCK_START(l) + (l) % BLOCK)
    return SHUFFLE(x, x, BLOCKS_BACKWARDS);
#endif
}

/* Short of registers, GCC loads a value again for each of its uses, and with AVX2 it is the loads
 * that bound a butterfly. */
INLINE vec load_once(const void *from) {
    vec x = *(const vec *)from;
#if VECTOR_BYTES == 32
    __asm__("" : "+x"(x));
#endif
    return x;
}

INLINE pair load_pair(const void *from, bool interleaved) {
    const vec a = load_once(from), b = load_once((const vec *)from + 1);
    return interleaved ? (pair){SHUFFLE(a, b, EVENS), SHUFFLE(a, b, ODDS)} : (pair){a, b};
}

INLINE void store_pair(void *to, pair x, bool interleaved) {
    ((vec *)to)[0] = interleaved ? SHUFFLE(x.re, x.im, LOWER) : x.re;
    ((vec *)to)[1] = interleaved ? SHUFFLE(x.re, x.im, UPPER) : x.im;
}

/* Prefetching a little in each round of a loop lets memory and arithmetic work at the same time. */
INLINE bool look_ahead(const char **ahead, size_t bytes) {
    if (*ahead) {
        UNROLLED for (size_t at = 0; at < bytes; at += 64) __builtin_prefetch(*ahead + at);
        *ahead += bytes;
    }
    return true;
}

INLINE void scale_reals(real *values, int64_t count, real factor) {
    for (int64_t i = 0; i < count / LANES; i++)
        ((vec *)values)[i] *= splat(factor);
    for (int64_t i = count / LANES * LANES; i < count; i++)
        values[i] *= factor;
}

INLINE pair times(pair a, pair b) {
    return (pair){MAD(-a.im, b.im, a.re * b.re), MAD(a.re, b.im, a.im * b.re)};
}

INLINE void multiply_pair(void *to, const void *from, const void *factor, bool interleaved,
                          vec sign) {
    const pair f = load_pair(factor, interleaved);
    store_pair(to, times(load_pair(from, true), (pair){f.re, f.im * sign}), true);
}

/* Interleaved numbers, by factors that are so too or else in whole split pairs. The last few take
 * the same instructions, so that no result depends on where a run ends. */
INLINE void multiply_complex(void *to, const void *from, const void *factors, int64_t count,
                             bool interleaved, bool conjugates) {
    const vec sign = splat(conjugates ? -1 : 1);
    const int64_t whole = count / LANES;
    for (int64_t i = 0; i < whole; i++)
        multiply_pair((pair *)to + i, (const pair *)from + i, (const pair *)factors + i,
                      interleaved, sign);
    const size_t rest = (size_t)(count % LANES) * 2 * sizeof(real);
    if (rest > 0) {
        pair last = {0}, factor = {0};
        memcpy(&last, (const pair *)from + whole, rest);
        memcpy(&factor, (const pair *)factors + whole, interleaved ? rest : sizeof factor);
        multiply_pair(&last, &last, &factor, interleaved, sign);
        memcpy((pair *)to + whole, &last, rest);
    }
}

#endif
