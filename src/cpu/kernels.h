/* The inner loops. They are compiled for each instruction set and precision; all else only once.
 *
 * A *line* is the data of one 1-D transform, and each *lane* of a vector belongs to another line. A
 * *pair* of vectors holds the real and the imaginary parts of one value of each. A *group* is the
 * pairs of those lines, and a *tile* a few groups in a thread's workspace. A *codelet* is a loop
 * around one generated butterfly, and does one *stage* of Cooley-Tukey. Strides count bytes. */
#ifndef SF_CPU_KERNELS_H
#define SF_CPU_KERNELS_H

#include <stddef.h>

#include "base/error.h"
#include "base/format.h"
#include "cpu/small_stage.h"

enum { SF_LARGEST_BUTTERFLY = 16, SF_LARGEST_ODD_RADIX = 61 };

/* Work on single values is shared out in runs of this many, a multiple of any vector. */
enum { SF_RUN_VALUES = 4096 };

typedef enum { SF_COMPLEX_LINES, SF_FROM_REALS, SF_TO_REALS, SF_COPIED_LINES } sf_line_kind;

typedef enum {
    SF_SPLIT,       /* a vector of real parts, and one of imaginary parts */
    SF_INTERLEAVED, /* neighbouring complex numbers */
    SF_SCATTERED    /* complex numbers that are a stride apart */
} sf_pair_layout;

/* Scattered pairs take a load for each lane, which pays only for a few lanes of f64. */
#define SF_CAN_SCATTER(scalar_bytes, lanes) ((scalar_bytes) == 8 && (lanes) <= 4)

/* Which of its neighbouring complex numbers a lane holds once they are split. Shuffles are cheap
 * only within 16 bytes, so that is not the natural order. */
#define SF_VALUE_IN_LANE(lane, lanes, in_16_bytes)                                                 \
    ((lane) % (in_16_bytes) / ((in_16_bytes) / 2) * ((lanes) / 2) +                                \
     (lane) / (in_16_bytes) * ((in_16_bytes) / 2) + (lane) % ((in_16_bytes) / 2))

/* `count` butterflies in each of `groups`. The first stage reads at `offsets`, which reverse the
 * digits, and writes consecutive split pairs. A later one reads split pairs that are `count` apart,
 * multiplies them by twiddles, and writes at `offsets`. */
typedef struct {
    const char *from;
    char *to;
    ptrdiff_t from_group, to_group;
    int64_t count, groups;
    const ptrdiff_t *offsets;
    const void *twiddles;
    const char *ahead;     /* NULL, or memory to prefetch: as much as the stage reads */
    ptrdiff_t line_stride; /* of scattered pairs */
} sf_stage_arguments;

typedef void (*sf_stage_codelet)(const sf_stage_arguments *arguments);

/* Groups of rows of packed complex numbers, each of which is one butterfly. */
typedef struct {
    const char *from;
    char *to;
    ptrdiff_t from_stride, to_stride; /* between rows */
    int64_t groups;
    double scale;
    bool inverse, prefetches;
} sf_short_rows;

typedef void (*sf_short_rows_codelet)(const sf_short_rows *rows);

typedef struct {
    sf_stage_codelet loops[SF_LARGEST_BUTTERFLY + 1][2][3]; /* [radix][later][layout] */
    /* All that a short line needs: from split to interleaved pairs, between columns, or between
     * rows. That for columns writes its results `line_stride` apart. */
    sf_stage_codelet only[SF_LARGEST_BUTTERFLY + 1];
    sf_stage_codelet columns[SF_LARGEST_BUTTERFLY + 1];
    sf_short_rows_codelet rows[SF_LARGEST_BUTTERFLY + 1];
} sf_codelets;

/* Between `lines` lines of `count` elements in an array, and groups of vectors. */
typedef struct {
    char *array, *tile;
    ptrdiff_t element_stride, line_stride, group_stride;
    int64_t count, lines;
    int scalars;       /* in an element of the array */
    int vectors;       /* that an element has in the tile */
    const char *ahead; /* NULL, or packed memory to prefetch */
} sf_move;

/* The middle of the four-step method on a `rows` by `columns` matrix: it multiplies element (r, c)
 * by exp(-2 pi i r c / (rows * columns)) and transposes. It takes groups of columns, from `column`
 * on, and writes their part of each group of rows. The last group of either kind ends where the
 * matrix does. */
typedef struct {
    const char *from;
    char *to;
    ptrdiff_t from_group, to_group;
    int64_t rows, columns, column, groups;
    const void *twiddles; /* a pair for each column in each group of rows */
    const void *common;   /* NULL, or a further factor for each group of rows */
    bool inverse;
} sf_transposition;

typedef struct {
    void (*load)(const sf_move *move);
    void (*store)(const sf_move *move);
    void (*transpose)(const sf_transposition *transposition);
    /* to[i] = from[sources[i]], for single complex numbers */
    void (*gather)(void *to, const void *from, const uint32_t *sources, int64_t count);
} sf_moves;

/* Between the spectrum X of 2h reals and the spectrum Z of the same numbers as h = `half` complex
 * ones. By Hermitian symmetry, those of the even and the odd reals can be told apart: 2 X[k] =
 * (Z[k] + conj Z[h - k]) - i exp(-pi i k / h) (Z[k] - conj Z[h - k]). */
typedef struct {
    const void *from, *last; /* towards reals, `last` is the Nyquist bin */
    void *to;
    const void *roots;
    const void *common; /* NULL, or for a long row a factor for each run of SF_RUN_VALUES bins */
    int64_t half;
    double scale;
    bool to_reals, conjugates;
} sf_untangling;

/* The prologue or epilogue of a cosine or sine transform, as a sparse matrix:
 * to[i] = weights[2i] from[sources[2i]] + weights[2i + 1] from[sources[2i + 1]]. */
typedef struct {
    const uint32_t *sources;
    const void *weights;
    int64_t count;
} sf_dct_map;

/* Those `_lines` work on a group, with a table of complex numbers. Those `_row` work on one row of
 * single numbers, with a table of split pairs. */
typedef struct {
    /* The stage of any odd radix. `roots` is the quarter of its matrix that sf_odd_roots makes. */
    void (*odd_stage)(const sf_stage_arguments *arguments, int radix, const void *roots, bool later,
                      bool interleaved);
    void (*multiply_lines)(void *to, const void *from, const void *table, int64_t count);
    /* In place, by a table of split pairs. */
    void (*multiply_pairs)(void *pairs, const void *table, int64_t count, bool conjugates);
    void (*multiply_row)(void *to, const void *from, const void *table, int64_t count,
                         bool conjugates);
    void (*untangle_lines)(const sf_untangling *untangling);
    /* The bins k from 1 + `begin` to `end`, and h - k; from 0, also DC and Nyquist. */
    void (*untangle_row)(const sf_untangling *untangling, int64_t begin, int64_t end);
    void (*map_lines)(void *to, const void *from, const sf_dct_map *map);
    void (*map_row)(void *to, const void *from, const sf_dct_map *map, int64_t begin, int64_t end);
    /* These two count scalars. */
    void (*scale)(void *values, int64_t count, double factor);
    void (*add)(void *to, const void *a, const void *b, int64_t count);
} sf_arithmetic;

/* What an array's elements are, and what is done to them on the way. */
typedef struct {
    sf_format format, factor_format;
    int scalars, factor_scalars;
    skipfft_output output;
    bool real;       /* imaginary parts are dropped before anything else is done */
    bool conjugates; /* the factor */
} sf_element;

/* `runs` runs of `count` packed values. Writing them to the array overwrites them. */
typedef struct {
    const sf_element *element;
    char *array, *values;
    const char *factor;
    int64_t count, runs;
    ptrdiff_t array_stride, array_run, factor_stride, factor_run, value_run;
    int value_scalars;
} sf_conversion;

typedef struct {
    void (*read)(const sf_conversion *conversion);
    void (*write)(const sf_conversion *conversion);
} sf_conversions;

typedef struct sf_kernels {
    const char *name;
    sf_format format;
    int lanes, scalar_bytes, pair_bytes;
    const sf_codelets *codelets;
    const sf_moves *moves;
    const sf_arithmetic *arithmetic;
    const sf_conversions *conversions;
    const sf_whole_codelets *whole_codelets;
    const sf_small_codelets *small_codelets;
    const sf_small_pointwise *small_pointwise;
    const struct sf_kernels *narrower; /* the next set of the build, which the processor has too */
} sf_kernels;

/* Those that SKIPFFT_SIMD names, or else the best that the processor runs. */
skipfft_status sf_choose_kernels(sf_format working, const sf_kernels **kernels);

/* Those of the same instruction set. */
const sf_kernels *sf_kernels_for_f64(const sf_kernels *kernels);

#endif
