/* One pass over the data: it transforms the lines along one axis. */
#ifndef SF_CPU_PASS_H
#define SF_CPU_PASS_H

#include "cpu/port.h"
#include "cpu/row.h"

typedef enum { SF_COMPLEX_LINES, SF_FROM_REALS, SF_TO_REALS, SF_COPIED_LINES } sf_line_kind;

/* Some of the other axes, merged. It runs `count` times the frame's share of the `cut` level. */
typedef struct {
    int64_t count;
    int cut;
    sf_offsets step;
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
    bool scales, has_tail;
    sf_cpu_port from, to;
    int64_t counts[SKIPFFT_MAX_RANK]; /* of lines, along the other axes */

    /* How. A real transform of an even length is a complex one of half of it, and a fold. */
    const sf_kernels *kernels;
    int loop_count; /* at least one; the first gives the lanes */
    sf_cpu_loop loops[SKIPFFT_MAX_RANK];
    int64_t points; /* of the complex transform */
    bool folds;
    const void *fold_roots;
    sf_mix before, after;

    /* Either several lines at once... */
    const sf_line *line;
    int64_t groups;  /* in a tile */
    bool in_columns; /* the butterflies read and write the arrays themselves */
    sf_places in, out;
    sf_short_rows_loop short_rows; /* if there is one, it does all whole groups */
    /* ...or one by one. */
    const sf_row *row;
    bool reads_directly, writes_directly, shares_rows;
    size_t row_bytes; /* of one copy of a row */

    bool prefetches[2]; /* the output and the input */
    size_t tile_bytes, store_bytes;
    double lines, cycles; /* in a whole frame */
} sf_cpu_pass;

/* The part of a call that is being done. */
typedef struct {
    char *arrays[SF_CPU_ARRAYS];
    sf_offsets at;
    int64_t shares[SF_CUTS];
    bool inverse;
    double scale;
} sf_frame;

/* How the axes step through the arrays, and how they are cut. */
typedef struct {
    int rank;
    sf_offsets steps[SKIPFFT_MAX_RANK];
    int cuts[SKIPFFT_MAX_RANK];
    int64_t shares[SF_CUTS];
    double bytes; /* of the whole problem */
} sf_space_of_lines;

/* Decides how. The count of an axis that is cut does not matter. */
void sf_pass_prepare(sf_cpu_pass *pass, const sf_space_of_lines *space, sf_shelf *shelf,
                     sf_chooser *chooser);
void sf_pass_describe(const sf_cpu_pass *pass, sf_text *text);

/* For those that run a pass. */
typedef struct {
    const sf_cpu_pass *pass;
    const sf_frame *frame;
    int64_t lanes;  /* the count of the first loop */
    int64_t pieces; /* into which that is cut */
    bool inverse;
    double scale;
} sf_pass_job;

void sf_pass_run(const sf_cpu_pass *pass, const sf_frame *frame, const sf_team *team);

/* Each does a range of the pieces, of which `lines` is the first line. */
void sf_run_columns(const sf_pass_job *job, const sf_team *team, sf_lines *lines, int64_t begin,
                    int64_t end);
void sf_run_lanes(const sf_pass_job *job, const sf_team *team, sf_lines *lines, int64_t begin,
                  int64_t end);
void sf_run_rows(const sf_pass_job *job, const sf_team *team, sf_lines *lines, int64_t begin,
                 int64_t end);

/* What to prefetch while `count` lines are transformed: their output, and then the next input. */
static inline void sf_look_ahead(const sf_cpu_pass *pass, const sf_lines *lines, int64_t count,
                                 const char *ahead[2]) {
    const ptrdiff_t next = count * lines->step->in[pass->from.array];
    ahead[0] = pass->prefetches[0] ? sf_port_address(&pass->to, lines) : NULL;
    ahead[1] = pass->prefetches[1] ? sf_port_address(&pass->from, lines) + next : NULL;
}

/* The fold of a pass, but for its addresses. */
static inline sf_fold sf_fold_of(const sf_pass_job *job) {
    const bool to_reals = job->pass->kind == SF_TO_REALS;
    return (sf_fold){.roots = job->pass->fold_roots,
                     .half = job->pass->points,
                     .scale = job->scale,
                     .to_reals = to_reals,
                     .conjugates = job->inverse != to_reals};
}

/* Makes an odd half spectrum, in which each part has `width` scalars, into a whole one whose
 * transform has half the result as its real part. */
void sf_pad_odd_spectrum(const sf_cpu_pass *pass, char *bins, int width);

#endif
