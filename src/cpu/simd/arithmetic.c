/* The arithmetic between butterflies. */
#include <string.h>

#include "base/number.h"
#include "cpu/simd/codelet_loops.h"

INLINE pair plus(pair a, pair b) {
    return (pair){a.re + b.re, a.im + b.im};
}

INLINE pair minus(pair a, pair b) {
    return (pair){a.re - b.re, a.im - b.im};
}

/* ---- Odd radices that are too large to write out ---- */

enum { LARGEST_HALF = SF_LARGEST_ODD_RADIX / 2 };

/* Where one butterfly's values lie. */
typedef struct {
    const sf_stage_arguments *arguments;
    cursor group;
    const real *twiddles;
    bool later, interleaved;
} odd_addresses;

INLINE pair odd_input(odd_addresses e, int j) {
    if (!e.later)
        return load_pair(e.group.from + e.arguments->offsets[j], e.interleaved);
    const pair x = load_pair((const pair *)e.group.from + j * e.arguments->count, false);
    return j ? times(x, splat_complex(e.twiddles + 2 * (j - 1))) : x;
}

INLINE void odd_output(odd_addresses e, int k, pair x) {
    if (e.later)
        store_pair(e.group.to + e.arguments->offsets[k], x, e.interleaved);
    else
        store_pair((pair *)e.group.to + k, x, false);
}

/* With w = exp(-2 pi i j k / n), X[k] and X[n - k] are x[0] plus the sum over j of (x[j] + x[n -
 * j]) Re w, plus and minus i (x[j] - x[n - j]) Im w. Two k at a time keep the multipliers busy. */
INLINE void odd_butterfly(odd_addresses e, int radix, const real *roots) {
    const int half = radix / 2;
    pair sums[LARGEST_HALF], differences[LARGEST_HALF], first = odd_input(e, 0), total = first;
    for (int j = 1; j <= half; j++) {
        const pair a = odd_input(e, j), b = odd_input(e, radix - j);
        sums[j - 1] = plus(a, b);
        differences[j - 1] = minus(a, b);
        total = plus(total, sums[j - 1]);
    }
    odd_output(e, 0, total);
    for (int next = 1; next <= half; next += 2) {
        const int k = next < half ? next : half - 1;
        const real *row = roots + 2 * (k - 1) * half;
        pair even[2] = {first, first}, odd[2] = {{splat(0), splat(0)}, {splat(0), splat(0)}};
        for (int j = 0; j < half; j++) {
            const pair sum = sums[j], difference = differences[j];
            UNROLLED for (int i = 0; i < 2; i++) {
                const pair root = splat_complex(row + 2 * (i * half + j));
                even[i].re = MAD(sum.re, root.re, even[i].re);
                even[i].im = MAD(sum.im, root.re, even[i].im);
                odd[i].re = MAD(-difference.im, root.im, odd[i].re);
                odd[i].im = MAD(difference.re, root.im, odd[i].im);
            }
        }
        UNROLLED for (int i = 0; i < 2; i++) {
            odd_output(e, k + i, plus(even[i], odd[i]));
            odd_output(e, radix - k - i, minus(even[i], odd[i]));
        }
    }
}

static void first_odd_stage(const sf_stage_arguments *arguments, int radix, const real *roots,
                            bool interleaved) {
    EACH_FIRST(radix, interleaved ? SF_INTERLEAVED : SF_SPLIT) {
        odd_butterfly((odd_addresses){&s, group, NULL, false, layout == SF_INTERLEAVED}, radix,
                      roots);
    }
}

static void later_odd_stage(const sf_stage_arguments *arguments, int radix, const real *roots,
                            bool interleaved) {
    EACH_LATER(radix, interleaved ? SF_INTERLEAVED : SF_SPLIT) {
        odd_butterfly((odd_addresses){&s, group, twiddles, true, layout == SF_INTERLEAVED}, radix,
                      roots);
    }
}

static void odd_stage(const sf_stage_arguments *arguments, int radix, const void *roots, bool later,
                      bool interleaved) {
    (later ? later_odd_stage : first_odd_stage)(arguments, radix, roots, interleaved);
}

/* ---- Products with tables ---- */

static void multiply_lines(void *to, const void *from, const void *table, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const pair factor = splat_complex((const real *)table + 2 * i);
        store_pair((pair *)to + i, times(load_pair((const pair *)from + i, false), factor), false);
    }
}

/* With swap(a + ib) = b + ia, x conj(w) = swap(swap(x) w). */
static void multiply_pairs(void *pairs, const void *table, int64_t count, bool conjugates) {
    vec *re = (vec *)pairs + conjugates, *im = (vec *)pairs + !conjugates;
    for (int64_t i = 0; i < count; i++) {
        const pair x =
            times((pair){re[2 * i], im[2 * i]}, load_pair((const pair *)table + i, false));
        re[2 * i] = x.re;
        im[2 * i] = x.im;
    }
}

static void multiply_row(void *to, const void *from, const void *table, int64_t count,
                         bool conjugates) {
    if (conjugates)
        multiply_complex(to, from, table, count, false, true);
    else
        multiply_complex(to, from, table, count, false, false);
}

/* ---- Real transforms ---- */

/* The factors of the results' parts, and that of the roots' imaginary parts. */
typedef struct {
    vec re, im, root_sign;
} weights;

INLINE weights weights_of(const sf_untangling *f) {
    const real scale = (real)(f->to_reals ? f->scale : f->scale / 2);
    return (weights){splat(scale), splat(f->conjugates ? -scale : scale),
                     splat(f->to_reals && !f->conjugates ? -1 : 1)};
}

/* The bins k and h - k, by the formula at sf_untangling. */
INLINE void untangle_bins(pair *a, pair *b, pair root, weights w) {
    const pair mirrored = {b->re, -b->im}, sum = plus(*a, mirrored);
    const pair twiddled = times(minus(*a, mirrored), (pair){root.re, root.im * w.root_sign});
    *a = (pair){(sum.re + twiddled.re) * w.re, (sum.im + twiddled.im) * w.im};
    *b = (pair){(sum.re - twiddled.re) * w.re, (twiddled.im - sum.im) * w.im};
}

/* DC and Nyquist are Re Z[0] + Im Z[0] and Re Z[0] - Im Z[0]. A part has `width` scalars. */
INLINE void untangle_dc_and_nyquist(const sf_untangling *f, int width) {
    const real *from = f->from, scale = (real)f->scale;
    const real *other = f->to_reals ? f->last : from + width;
    real a[LANES], b[LANES], *first = f->to, *last = first + 2 * f->half * width;
    memcpy(a, from, width * sizeof(real));
    memcpy(b, other, width * sizeof(real));
    real *difference = f->to_reals ? first + width : last;
    for (int l = 0; l < width; l++)
        first[l] = (a[l] + b[l]) * scale;
    for (int l = 0; l < width; l++)
        difference[l] = (a[l] - b[l]) * scale;
    if (!f->to_reals) {
        memset(first + width, 0, width * sizeof(real));
        memset(last + width, 0, width * sizeof(real));
    }
}

static void untangle_lines(const sf_untangling *f) {
    const weights w = weights_of(f);
    const pair *from = f->from;
    pair *to = f->to;
    const real *roots = f->roots;
    untangle_dc_and_nyquist(f, LANES);
    for (int64_t k = 1, mirror = f->half - 1; k <= mirror; k++, mirror--, roots += 2) {
        pair a = load_pair(from + k, false), b = load_pair(from + mirror, false);
        untangle_bins(&a, &b, splat_complex(roots), w);
        store_pair(to + k, a, false);
        store_pair(to + mirror, b, false);
    }
}

/* The lanes are reversed within the blocks, which the splitting does for nothing, and then the
 * blocks. */
#define WITHIN(l) (BLOCK_START(l) + BLOCK - 1 - (l) % BLOCK)
#define EVENS_BACKWARDS(l) ((EVENS(WITHIN(l)) + LANES) % (2 * LANES))
#define ODDS_BACKWARDS(l) (EVENS_BACKWARDS(l) + 1)
#define LOWER_BACKWARDS(l) ((l) % 2 * LANES + WITHIN(LOWER(l) % LANES))
#define UPPER_BACKWARDS(l) (LOWER_BACKWARDS(l) - BLOCK / 2)

INLINE pair reverse_both(pair x) {
    return (pair){reverse_blocks(x.re), reverse_blocks(x.im)};
}

INLINE void untangle_pairs(const real *lower, const real *upper, real *new_lower, real *new_upper,
                           pair roots, weights w) {
    pair a = load_pair(lower, true), b = reverse_both(load_pair(upper, false));
    b = (pair){SHUFFLE(b.im, b.re, EVENS_BACKWARDS), SHUFFLE(b.im, b.re, ODDS_BACKWARDS)};
    untangle_bins(&a, &b, roots, w);
    store_pair(new_lower, a, true);
    b = (pair){SHUFFLE(b.re, b.im, LOWER_BACKWARDS), SHUFFLE(b.re, b.im, UPPER_BACKWARDS)};
    store_pair(new_upper, reverse_both(b), false);
}

/* For the bins from 1 + `first` on. */
INLINE pair untangling_roots(const pair *roots, const real *common, uint64_t first) {
    if (!common)
        return load_pair(roots + first / LANES, false);
    return times(load_pair(roots + first % SF_RUN_VALUES / LANES, false),
                 splat_complex(common + first / SF_RUN_VALUES * 2));
}

/* Near the middle the two pairs overlap, and at last they are longer than what is left. */
static void untangle_row(const sf_untangling *f, int64_t begin, int64_t end) {
    const weights w = weights_of(f);
    const real *from = f->from;
    real *to = f->to;
    const int64_t half = f->half;
    const pair *roots = f->roots;
    const real *common = f->common;
    if (begin == 0)
        untangle_dc_and_nyquist(f, 1);
    int64_t k = 1 + begin;
    for (; k <= end && half - 2 * k + 1 >= LANES; k += LANES) {
        const int64_t mirror = half - k - (LANES - 1);
        untangle_pairs(from + 2 * k, from + 2 * mirror, to + 2 * k, to + 2 * mirror,
                       untangling_roots(roots, common, (uint64_t)k - 1), w);
    }
    if (k > end)
        return;
    const int64_t left = half - 2 * k + 1;
    real middle[4 * LANES] = {0}, *lower = middle + 2 * LANES, *upper = middle + 2 * left;
    memcpy(lower, from + 2 * k, (size_t)left * 2 * sizeof(real));
    untangle_pairs(lower, upper, lower, upper, untangling_roots(roots, common, (uint64_t)k - 1), w);
    memcpy(to + 2 * k, lower, (size_t)left * 2 * sizeof(real));
}

/* ---- Cosine and sine transforms ---- */

static void map_lines(void *to, const void *from, const sf_dct_map *map) {
    const vec *x = from;
    const uint32_t *sources = map->sources;
    const real *w = map->weights;
    for (int64_t i = 0, count = map->count; i < count; i++)
        ((vec *)to)[i] =
            MAD(x[sources[2 * i]], splat(w[2 * i]), x[sources[2 * i + 1]] * splat(w[2 * i + 1]));
}

static void map_row(void *to, const void *from, const sf_dct_map *map, int64_t begin, int64_t end) {
    const real *x = from, *w = map->weights;
    const uint32_t *sources = map->sources;
    for (int64_t i = begin; i < end; i++)
        ((real *)to)[i] = x[sources[2 * i]] * w[2 * i] + x[sources[2 * i + 1]] * w[2 * i + 1];
}

/* ---- Scalars ---- */

static void scale(void *values, int64_t count, double factor) {
    scale_reals(values, count, (real)factor);
}

static void add(void *to, const void *a, const void *b, int64_t count) {
    for (int64_t i = 0; i < count / LANES; i++)
        ((vec *)to)[i] = ((const vec *)a)[i] + ((const vec *)b)[i];
    for (int64_t i = count / LANES * LANES; i < count; i++)
        ((real *)to)[i] = ((const real *)a)[i] + ((const real *)b)[i];
}

const sf_arithmetic NAMED(arithmetic) = {
    odd_stage,    multiply_lines, multiply_pairs, multiply_row, untangle_lines,
    untangle_row, map_lines,      map_row,        scale,        add};
