/* One pass over the data: it transforms the lines along one axis. */
#ifndef SF_CPU_PASS_H
#define SF_CPU_PASS_H

#include "cpu/dct.h"
#include "cpu/port.h"
#include "cpu/row.h"
#include "cpu/small_batch.h"

/* A loop over lines: one or more of the other axes, merged. If it includes the axis that is cut
 * into chunks or slabs, its count is multiplied by the extent of the current one. */
typedef struct {
    int64_t count;
    int cut;
    sf_offsets stride;
} sf_cpu_loop;

/* Data is cut into chunks of the batch, and those into slabs of a transformed axis. */
enum { SF_UNCUT, SF_CHUNK, SF_SLAB, SF_CUTS };

typedef struct {
    /* What is to be done. */
    int axis;
    int64_t length;
    sf_line_kind kind;
    skipfft_r2r r2r; /* or 0 */
    bool orthogonal;
    bool inverts; /* it goes against the call's direction */
    bool scales, splits_last_column;
    sf_cpu_port from, to;
    /* A small transform of two axes is one pass, whose every "line" has several rows. */
    int64_t rows;
    int row_axis;
    int64_t counts[SKIPFFT_MAX_RANK]; /* of lines, along the other axes */

    /* How. A real transform of even length is a complex one of half that, untangled. */
    const sf_kernels *kernels;
    int loop_count; /* at least one; the first runs across the lanes */
    sf_cpu_loop loops[SKIPFFT_MAX_RANK];
    int64_t points; /* of the complex transform */
    bool untangles;
    sf_untangling untangling; /* only its tables */
    sf_dct_map maps[2];       /* the prologue and the epilogue of a cosine or sine transform, */
    const sf_dct_formula *formulas[2]; /* or for a long row the same by formula */

    /* Either several lines at once... */
    const sf_line *line;
    sf_stage_codelet short_columns; /* if there is one, it does all whole groups without a scale */
    int64_t groups;                 /* in a tile */
    bool in_columns;                /* the codelets read and write the arrays themselves */
    ptrdiff_t next_slab;            /* 0, or how far ahead in their input columns prefetch */
    sf_addressing in, out;
    sf_short_rows_codelet short_rows; /* if there is one, it does all whole groups */
    /* ...or one by one: as a small transform between the arrays, or else as a row. */
    const sf_small *small;
    const sf_small_batch *small_batch; /* NULL, or the same for a few lines at a time */
    const sf_row *row;
    bool reads_directly, writes_directly, shares_rows;
    size_t row_bytes; /* of one copy of a row */

    bool prefetches[2]; /* the output and the input */
    size_t tile_bytes, buffer_bytes;
    double lines, cycles; /* in a whole slice */
} sf_cpu_pass;

/* The chunk, or the slab of it, that a call is working on. */
typedef struct {
    char *arrays[SF_CPU_ARRAYS];
    sf_offsets at;
    int64_t extents[SF_CUTS];
    bool inverse;
    double scale;
} sf_slice;

/* Each axis's strides in all arrays, and whether it is cut into chunks or slabs. */
typedef struct {
    int rank;
    sf_offsets strides[SKIPFFT_MAX_RANK];
    int cuts[SKIPFFT_MAX_RANK];
    int64_t extents[SF_CUTS];
    double bytes;    /* of the whole problem */
    double scale[2]; /* of a forward and an inverse call */
    bool real_spectrum, is_frugal;
    bool is_first_on_slice; /* no earlier pass has brought the slab or chunk into the L2 */
} sf_space_of_lines;

/* Chooses the method and makes its tables. It ignores the count of an axis that is cut. */
void sf_pass_prepare(sf_cpu_pass *pass, const sf_space_of_lines *space, sf_arena *arena,
                     sf_cpu_costs *costs);
void sf_pass_describe(const sf_cpu_pass *pass, sf_text *text);

/* One run of a pass on one slice. */
typedef struct {
    const sf_cpu_pass *pass;
    const sf_slice *slice;
    int64_t line_count; /* the count of the first loop */
    int64_t pieces;     /* panels, tiles or rows, into which that is cut */
    bool inverse;
    double scale;
} sf_pass_state;

void sf_pass_run(const sf_cpu_pass *pass, const sf_slice *slice, const sf_threads *threads);

/* Each does a range of the pieces, of which `lines` is the first line. */
void sf_run_columns(const sf_pass_state *state, const sf_threads *threads, sf_lines *lines,
                    int64_t begin, int64_t end);
void sf_run_tiles(const sf_pass_state *state, const sf_threads *threads, sf_lines *lines,
                  int64_t begin, int64_t end);
void sf_run_small(const sf_pass_state *state, const sf_threads *threads, sf_lines *lines,
                  int64_t begin, int64_t end);
void sf_run_rows(const sf_pass_state *state, const sf_threads *threads, sf_lines *lines,
                 int64_t begin, int64_t end);

/* What to prefetch while `count` lines are transformed: their output, and then the next input. */
static inline void sf_look_ahead(const sf_cpu_pass *pass, const sf_lines *lines, int64_t count,
                                 const char *ahead[2]) {
    const ptrdiff_t next = count * lines->stride->in[pass->from.array];
    ahead[0] = pass->prefetches[0] ? sf_port_address(&pass->to, lines) : NULL;
    ahead[1] = pass->prefetches[1] ? sf_port_address(&pass->from, lines) + next : NULL;
}

/* The untangling of a real pass, without its addresses. */
static inline sf_untangling sf_untangling_of(const sf_pass_state *state) {
    const bool to_reals = state->pass->kind == SF_TO_REALS;
    return (sf_untangling){.roots = state->pass->untangling.roots,
                           .common = state->pass->untangling.common,
                           .half = state->pass->points,
                           .scale = state->scale,
                           .to_reals = to_reals,
                           .conjugates = state->inverse != to_reals};
}

/* For Hermitian X of odd length, x = 2 Re DFT(X[0] / 2, X[1], ..., X[n / 2], 0, ..., 0). This makes
 * that sequence from the half spectrum. Each part of a bin has `width` scalars. */
void sf_pad_odd_spectrum(const sf_cpu_pass *pass, char *bins, int width);

#endif
