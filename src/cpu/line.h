/* Complex transforms of groups of lines, by decimation in time. The first stage reads in the order
 * of reversed digits, the middle ones work in place in a tile, and the last writes in order. */
#ifndef SF_CPU_LINE_H
#define SF_CPU_LINE_H

#include "base/text.h"
#include "cpu/choice.h"
#include "cpu/tables.h"

/* Where a line's pairs lie. To transform inversely is to read them backwards. */
typedef struct {
    const ptrdiff_t *places[2]; /* the second, for reading only, is the inverse's */
    sf_pair_layout layout;
    ptrdiff_t line_step;
} sf_places;

typedef struct {
    int radix;
    int64_t count; /* butterflies in a line, or in a middle stage in a block of it */
    const sf_butterfly_loop *loops;
    const ptrdiff_t *places; /* of a middle stage */
    const void *twiddles, *roots;
} sf_line_stage;

typedef struct sf_line {
    const sf_kernels *kernels;
    int64_t length;
    ptrdiff_t pitch;    /* between the groups in a tile; there is room for one more pair */
    size_t spare_bytes; /* for the convolution */

    /* With a rough factor, the first stage only copies. So may the last. */
    int64_t rough;
    const struct sf_line *inner;
    const uint32_t *order; /* of Rader's method */
    sf_chirps chirps;      /* Rader's has only the filter */

    sf_places from_tile, to_tile;
    int stage_count;
    sf_line_stage stages[];
} sf_line;

/* NULL only if the shelf has failed. */
const sf_line *sf_line_create(sf_shelf *shelf, sf_chooser *chooser, int64_t length);
void sf_line_describe(const sf_line *line, sf_text *text);

/* For interleaved pairs that are `step` apart. */
sf_places sf_places_in(sf_shelf *shelf, const sf_line *line, ptrdiff_t step);
sf_places sf_places_out(sf_shelf *shelf, const sf_line *line, ptrdiff_t step);

static inline bool sf_line_is_raders(const sf_line *line) {
    return line->inner && line->inner->length < line->rough;
}

static inline bool sf_line_is_one_butterfly(const sf_line *line) {
    return !line->inner && line->stages[0].loops && line->stages[1].radix == 1;
}

/* A tile with `count` groups. */
typedef struct {
    const sf_line *line;
    char *tile, *spare;
    int64_t count;
    const char *ahead[2]; /* of the first stage and of the last */
} sf_groups;

static inline void sf_run_stage(const sf_line *line, int index, const sf_sweep *sweep,
                                sf_pair_layout layout) {
    const sf_line_stage *s = &line->stages[index];
    if (s->loops)
        s->loops[layout](sweep);
    else
        line->kernels->products->odd_stage(sweep, s->radix, s->roots, index > 0,
                                           layout == SF_INTERLEAVED);
}

/* All that lies between the first stage and the last. */
void sf_line_work(const sf_groups *groups, double scale);

/* A transform is the next three in turn. `step` leads from one group to the next. */
static inline void sf_line_begin(const sf_groups *g, const sf_places *way, const char *from,
                                 ptrdiff_t step, bool inverse) {
    const sf_line *line = g->line;
    const sf_sweep sweep = {from,
                            g->tile,
                            step,
                            line->pitch,
                            line->stages[0].count,
                            g->count,
                            way->places[inverse],
                            NULL,
                            g->ahead[0],
                            way->line_step};
    sf_run_stage(line, 0, &sweep, way->layout);
}

static inline void sf_line_continue(const sf_groups *g, double scale) {
    if (g->line->stage_count > 2 || g->line->inner || scale != 1)
        sf_line_work(g, scale);
}

static inline void sf_line_end(const sf_groups *g, const sf_places *way, char *to, ptrdiff_t step) {
    const sf_line *line = g->line;
    const sf_line_stage *s = &line->stages[line->stage_count - 1];
    const sf_sweep sweep = {
        g->tile,        to,          line->pitch, step,          s->count, g->count,
        way->places[0], s->twiddles, g->ahead[1], way->line_step};
    sf_run_stage(line, line->stage_count - 1, &sweep, way->layout);
}

/* Ends with split pairs in order: in the tile if it can, and else in `other`. Returns which. */
static inline char *sf_line_end_in_tile(const sf_groups *g, char *other) {
    const sf_line *line = g->line;
    char *to = sf_line_is_raders(line) ? other : g->tile;
    if (to == other || line->stages[1].radix > 1)
        sf_line_end(g, &line->to_tile, to, line->pitch);
    return to;
}

#endif
