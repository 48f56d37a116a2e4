/* Neighbouring columns of interleaved numbers, taken a panel of several groups at a time so that
 * each row gives whole cache lines. What fills no group is done by one more, which ends at the last
 * column. That belongs to the last panel, so columns can be transformed in place. */
#ifndef SF_CPU_PANEL_H
#define SF_CPU_PANEL_H

#include "base/number.h"
#include "cpu/cooley_tukey.h"

typedef struct {
    const sf_line *line;
    int64_t columns;        /* at least a group */
    int64_t width, count;   /* the groups in a whole panel, and the panels */
    int64_t whole, groups;  /* in all: without the extra one, and with it */
    ptrdiff_t extra_offset; /* of its first column */
} sf_panels;

typedef struct {
    sf_groups groups;
    int64_t first, whole;
} sf_panel;

/* The width for columns in an array of so many bytes. */
int64_t sf_panel_width(const sf_line *line, double array_bytes);

sf_panels sf_panels_of(const sf_line *line, int64_t columns, int64_t width);

static inline size_t sf_panel_bytes(const sf_panels *p) {
    return (size_t)((p->width + 1) * p->line->pitch) + p->line->spare_bytes;
}

static inline sf_panel sf_panel_at(const sf_panels *p, int64_t index, char *tile) {
    const int64_t first = index * p->width, whole = sf_min(p->whole - first, p->width);
    const int64_t count = index == p->count - 1 ? p->groups - first : whole;
    return (sf_panel){{p->line, tile + p->line->spare_bytes, tile, count, {NULL}}, first, whole};
}

static inline sf_groups sf_part_of_panel(const sf_panel *panel, int64_t first, int64_t count) {
    const sf_groups *g = &panel->groups;
    return (sf_groups){g->line,
                       g->tile + first * g->line->pitch,
                       g->spare,
                       count,
                       {first ? NULL : g->ahead[0], first ? NULL : g->ahead[1]}};
}

/* sf_line_begin and sf_line_end, with the address of the first of all the columns. */
static inline void sf_panel_begin(const sf_panels *p, const sf_panel *panel,
                                  const sf_addressing *addressing, const char *from, bool inverse) {
    const ptrdiff_t stride = p->line->kernels->pair_bytes;
    const sf_groups whole = sf_part_of_panel(panel, 0, panel->whole);
    sf_line_begin(&whole, addressing, from + panel->first * stride, stride, inverse);
    if (panel->groups.count > panel->whole) {
        const sf_groups extra = sf_part_of_panel(panel, panel->whole, 1);
        sf_line_begin(&extra, addressing, from + p->extra_offset, 0, inverse);
    }
}

static inline void sf_panel_end(const sf_panels *p, const sf_panel *panel,
                                const sf_addressing *addressing, char *to) {
    const ptrdiff_t stride = p->line->kernels->pair_bytes;
    const sf_groups whole = sf_part_of_panel(panel, 0, panel->whole);
    sf_line_end(&whole, addressing, to + panel->first * stride, stride);
    if (panel->groups.count > panel->whole) {
        const sf_groups extra = sf_part_of_panel(panel, panel->whole, 1);
        sf_line_end(&extra, addressing, to + p->extra_offset, 0);
    }
}

#endif
