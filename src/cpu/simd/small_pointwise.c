/* The stages of a small transform that are no butterflies. */
#include "cpu/simd/small_loops.h"

#define STAGE_PARAMETERS                                                                           \
    const sf_small_stage *stage, const void *from, void *to,                                       \
        __attribute__((unused)) const char *ahead

INLINE real *row_of(const void *array, ptrdiff_t stride, int64_t row) {
    return (real *)((char *)array + row * stride);
}

static void scale(STAGE_PARAMETERS) {
    const sf_small_stage s = *stage;
    for (int64_t row = 0; row < s.rows; row++)
        scale_reals(row_of(to, s.to_stride, row), s.length, (real)s.scale);
    (void)from;
}

/* ---- Even lengths of reals ----
 *
 * With h = `length`, a = from[r][k] and b = conj from[-r][h - k], both directions compute
 *
 *     to[r][k] = s b + w[k] (a - b)      to[-r][h - k] = conj(s a - w[k] (a - b)).
 *
 * With t = -i exp(-pi i k / h), untangling has w = s (1 + t) / 2, where s is the scale; tangling
 * has w = s (1 + conj t) / 2, where s is twice the scale. */

/* The complex numbers in reverse order. */
INLINE vec backwards(vec x) {
#define BACKWARDS_IN_BLOCK(l) (BLOCK_START(l) + BLOCK - 2 - REAL_PART((l) % BLOCK) + (l) % 2)
#define BACKWARDS(l) (LANES - 2 - REAL_PART(l) + (l) % 2)
    if (VECTOR_BYTES != 32)
        return SHUFFLE(x, x, BACKWARDS);
    x = reverse_blocks(x);
    return SHUFFLE(x, x, BACKWARDS_IN_BLOCK);
}

/* A row and its mirror image, which may be the same. */
typedef struct {
    const real *from, *from_mirror;
    real *to, *to_mirror;
    bool same;
} row_pair;

INLINE pair combine_bins(row_pair r, int64_t k, int64_t half, const char *twiddle, vec scales) {
    const vec a = load_once(r.from + 2 * k);
    const vec mirror = backwards(*(const vec *)(r.from_mirror + 2 * (half - k - WIDTH + 1)));
    const vec product = times_twiddle(MAD(mirror, by_part(-1, 1), a), twiddle);
    const vec upper = mad_alternating(a, scales, product);
    return (pair){MAD(mirror, scales, product), backwards(upper)};
}

INLINE void store_bins(row_pair r, int64_t k, int64_t half, pair bins) {
    *(vec *)(r.to_mirror + 2 * (half - k - WIDTH + 1)) = bins.im;
    *(vec *)(r.to + 2 * k) = bins.re;
}

/* The last vector ends with the last k, and may overlap the one before. It is read first and
 * written last, so that this works in place. The table starts with the twiddles of that vector: for
 * two different rows, and then for a row that is its own mirror image. */
INLINE void combine_inner_bins(const sf_small_stage *s, row_pair r) {
    const int64_t half = s->length;
    const int64_t last = (r.same ? half / 2 : half - 1) - WIDTH + 1;
    const vec scales = by_part((real)s->scale, -(real)s->scale);
    const char *twiddle = s->twiddles + 2 * VECTOR_BYTES;
    const pair last_bins = combine_bins(r, last, half, s->twiddles + r.same * VECTOR_BYTES, scales);
    for (int64_t k = 1; k < last; k += WIDTH, twiddle += VECTOR_BYTES) {
        store_bins(r, k, half, combine_bins(r, k, half, twiddle, scales));
    }
    store_bins(r, last, half, last_bins);
}

/* With z = Z[r][0] and y = conj Z[-r][0], DC is (z + y) / 2 - i (z - y) / 2, and Nyquist the same
 * with the other sign. The mirror row gets their conjugates, exactly. */
INLINE void untangle_dc_and_nyquist(row_pair r, int64_t half, real scale) {
    const real *z = r.from, *y = r.from_mirror;
    real *x = r.to, *mirror = r.to_mirror;
    if (r.same) {
        const real re = z[0], im = z[1];
        x[0] = (re + im) * scale;
        x[2 * half] = (re - im) * scale;
        x[1] = x[2 * half + 1] = 0;
        return;
    }
    const real even_re = z[0] + y[0], even_im = z[1] - y[1];
    const real odd_re = z[1] + y[1], odd_im = y[0] - z[0];
    scale /= 2;
    mirror[0] = x[0] = (even_re + odd_re) * scale;
    mirror[1] = -(x[1] = (even_im + odd_im) * scale);
    mirror[2 * half] = x[2 * half] = (even_re - odd_re) * scale;
    mirror[2 * half + 1] = -(x[2 * half + 1] = (even_im - odd_im) * scale);
}

/* Z[r][0] = (D + N) + i (D - N), where D and N are the Hermitian parts of the columns of DC and
 * Nyquist. A C2R ignores the rest of those. */
INLINE void tangle_dc_and_nyquist(row_pair r, int64_t nyquist, real twice_scale) {
    const real *x = r.from, *y = r.from_mirror, scale = twice_scale / 4;
    const real dc_re = x[0] + y[0], nyquist_re = x[nyquist] + y[nyquist];
    const real dc_im = r.same ? 0 : x[1] - y[1];
    const real nyquist_im = r.same ? 0 : x[nyquist + 1] - y[nyquist + 1];
    const real even_re = dc_re + nyquist_re, even_im = dc_im + nyquist_im;
    const real odd_re = dc_re - nyquist_re, odd_im = dc_im - nyquist_im;
    r.to_mirror[0] = (even_re + odd_im) * scale;
    r.to_mirror[1] = (odd_re - even_im) * scale;
    r.to[0] = (even_re - odd_im) * scale;
    r.to[1] = (odd_re + even_im) * scale;
}

INLINE void combine_rows(const sf_small_stage *s, const void *from, void *to, bool to_reals) {
    for (int64_t row = 0; 2 * row <= s->rows; row++) {
        const int64_t mirror = row ? s->rows - row : 0;
        const row_pair r = {row_of(from, s->from_stride, row), row_of(from, s->from_stride, mirror),
                            row_of(to, s->to_stride, row), row_of(to, s->to_stride, mirror),
                            row == mirror};
        if (to_reals)
            tangle_dc_and_nyquist(r, s->nyquist, (real)s->scale);
        else
            untangle_dc_and_nyquist(r, s->length, (real)s->scale);
        combine_inner_bins(s, r);
    }
}

static void untangle(STAGE_PARAMETERS) {
    combine_rows(stage, from, to, false);
}

static void tangle(STAGE_PARAMETERS) {
    combine_rows(stage, from, to, true);
}

/* ---- Odd lengths of reals. The compiler vectorises these loops. ---- */

/* Row `row` of the stage s is read at x, and written at y. */
#define EACH_ROW                                                                                   \
    const sf_small_stage s = *stage;                                                               \
    const real *restrict x = from;                                                                 \
    real *restrict y = to;                                                                         \
    for (int64_t row = 0; row < s.rows;                                                            \
         row++, x = row_of(x, s.from_stride, 1), y = row_of(y, s.to_stride, 1))

static void widen(STAGE_PARAMETERS) {
    EACH_ROW {
        for (int64_t i = 0; i < s.length; i++) {
            y[2 * i] = x[i] * (real)s.scale;
            y[2 * i + 1] = 0;
        }
    }
}

/* It makes the column of DC exactly Hermitian. */
static void keep_half(STAGE_PARAMETERS) {
    EACH_ROW {
        const int64_t mirror = row ? s.rows - row : 0;
        const real *dc = row_of(from, s.from_stride, row < mirror ? row : mirror);
        memcpy(y, x, (size_t)(s.length + 1) * sizeof(real));
        y[0] = dc[0];
        y[1] = row == mirror ? 0 : row < mirror ? dc[1] : -dc[1];
    }
}

/* x = Re DFT(X[0], 2 X[1], ..., 2 X[n / 2], 0, ..., 0) */
static void pad_half(STAGE_PARAMETERS) {
    EACH_ROW {
        y[0] = x[0] * (real)s.scale;
        y[1] = 2 * row % s.rows == 0 ? 0 : x[1] * (real)s.scale;
        for (int64_t i = 2; i <= s.length; i++)
            y[i] = x[i] * (real)(2 * s.scale);
        memset(y + s.length + 1, 0, (size_t)(s.length - 1) * sizeof(real));
    }
}

static void keep_reals(STAGE_PARAMETERS) {
    EACH_ROW {
        for (int64_t i = 0; i < s.length; i++)
            y[i] = x[2 * i];
    }
}

const sf_small_pointwise NAMED(small_pointwise) = {scale,     untangle, tangle,    widen,
                                                   keep_half, pad_half, keep_reals};
