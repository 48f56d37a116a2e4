/* Runs a pass on several lines at once, each in a lane of its own. */
#include <string.h>

#include "base/number.h"
#include "cpu/pass.h"

/* Only the extra group takes the tile: in place, it must be read before the one that it overlaps is
 * written. */
static void run_short_columns(const sf_pass_state *state, const sf_panels *panels,
                              const sf_panel *panel, const char *from, char *to) {
    const sf_cpu_pass *pass = state->pass;
    const ptrdiff_t stride = pass->kernels->pair_bytes, at = panel->first * stride;
    const sf_groups extra =
        sf_part_of_panel(panel, panel->whole, panel->groups.count - panel->whole);
    if (extra.count > 0)
        sf_line_begin(&extra, &pass->in, from + panels->extra_offset, 0, state->inverse);
    pass->short_columns(&(sf_stage_arguments){from + at, to + at, stride, stride, 1, panel->whole,
                                              pass->in.offsets[state->inverse], NULL,
                                              panel->groups.ahead[1], pass->to.stride});
    if (extra.count > 0)
        sf_line_end(&extra, &pass->out, to + panels->extra_offset, 0);
}

void sf_run_columns(const sf_pass_state *state, const sf_threads *threads, sf_lines *lines,
                    int64_t begin, int64_t end) {
    const sf_cpu_pass *pass = state->pass;
    const sf_panels panels = sf_panels_of(pass->line, state->line_count, pass->groups);
    const char *from = sf_port_address(&pass->from, lines);
    char *to = sf_port_address(&pass->to, lines);
    for (int64_t index = begin; index < end; index++) {
        sf_panel panel = sf_panel_at(&panels, index, threads->tile);
        if (pass->next_slab)
            panel.groups.ahead[1] =
                from + pass->next_slab + panel.first * pass->length * pass->kernels->pair_bytes;
        if (pass->short_columns && state->scale == 1) {
            run_short_columns(state, &panels, &panel, from, to);
            continue;
        }
        sf_panel_begin(&panels, &panel, &pass->in, from, state->inverse);
        sf_line_continue(&panel.groups, state->scale);
        sf_panel_end(&panels, &panel, &pass->out, to);
    }
}

/* The data goes back and forth between two tiles. */
typedef struct {
    const sf_cpu_pass *pass;
    const sf_lines *lines;
    char *data, *other, *spare;
    int64_t groups;
    const char *ahead[3]; /* of the move, the first stage and the last */
} tiles;

static void swap_tiles(tiles *t) {
    char *data = t->data;
    t->data = t->other;
    t->other = data;
}

/* Reals of an odd length become complex numbers with a zero imaginary part. */
static bool is_widened(const sf_cpu_pass *pass, const sf_cpu_port *port) {
    return port->value_scalars == 1 && !pass->untangles && !pass->r2r;
}

static sf_move move_of(const tiles *t, const sf_cpu_port *port, const sf_values *v) {
    return (sf_move){.array = v ? v->start : sf_port_address(port, t->lines),
                     .tile = t->data,
                     .element_stride = v ? v->value_stride : port->stride,
                     .line_stride = v ? v->line_stride : t->lines->stride->in[port->array],
                     .group_stride = t->pass->line->pitch,
                     .count = port->length,
                     .lines = t->lines->count,
                     .scalars = port->value_scalars,
                     .vectors = is_widened(t->pass, port) ? 2 : port->value_scalars};
}

static void load(const tiles *t) {
    const sf_cpu_pass *pass = t->pass;
    const sf_kernels *k = pass->kernels;
    const sf_cpu_port *port = &pass->from;
    sf_move move = move_of(t, port, NULL);
    if (!port->plain) {
        const sf_values values = sf_values_for(k, port, t->lines, t->other);
        sf_port_read(k, port, t->lines, &values);
        move = move_of(t, port, &values);
    }
    if (is_widened(pass, port))
        memset(t->data, 0, (size_t)(t->groups * pass->line->pitch));
    move.ahead = t->ahead[0];
    k->moves->load(&move);
    if (pass->splits_last_column) {
        move.array = t->lines->arrays[SF_CPU_LAST_COLUMN] + t->lines->at.in[SF_CPU_LAST_COLUMN];
        move.tile += port->length * k->pair_bytes;
        move.element_stride = 0;
        move.line_stride = t->lines->stride->in[SF_CPU_LAST_COLUMN];
        move.count = 1;
        k->moves->load(&move);
    }
}

static void store(const tiles *t) {
    const sf_kernels *k = t->pass->kernels;
    const sf_cpu_port *port = &t->pass->to;
    const sf_values values = sf_values_for(k, port, t->lines, t->other);
    const sf_move move = move_of(t, port, port->plain ? NULL : &values);
    k->moves->store(&move);
    if (!port->plain)
        sf_port_write(k, port, t->lines, &values);
}

static void map(tiles *t, const sf_dct_map *how) {
    const ptrdiff_t pitch = t->pass->line->pitch;
    for (int64_t g = 0; g < t->groups; g++)
        t->pass->kernels->arithmetic->map_lines(t->other + g * pitch, t->data + g * pitch, how);
    swap_tiles(t);
}

static void untangle(const tiles *t, const sf_pass_state *state) {
    const sf_kernels *k = t->pass->kernels;
    sf_untangling f = sf_untangling_of(state);
    for (int64_t g = 0; g < t->groups; g++) {
        f.from = f.to = t->data + g * t->pass->line->pitch;
        f.last = (const char *)f.from + f.half * k->pair_bytes;
        k->arithmetic->untangle_lines(&f);
    }
}

/* Whether the first or last stage reaches the array itself, without a transposition. */
static bool is_direct(const tiles *t, const sf_addressing *addressing) {
    return addressing->layout == SF_SCATTERED &&
           t->lines->count == t->groups * t->pass->kernels->lanes;
}

static void transform(tiles *t, bool inverse, double scale) {
    const sf_cpu_pass *pass = t->pass;
    const sf_line *line = pass->line;
    const sf_groups groups = {line, t->other, t->spare, t->groups, {t->ahead[1], t->ahead[2]}};
    const int lanes = pass->kernels->lanes;
    if (is_direct(t, &pass->in))
        sf_line_begin(&groups, &pass->in, sf_port_address(&pass->from, t->lines),
                      lanes * pass->in.line_stride, inverse);
    else
        sf_line_begin(&groups, &line->from_tile, t->data, line->pitch, inverse);
    sf_line_continue(&groups, scale);
    if (is_direct(t, &pass->out))
        sf_line_end(&groups, &pass->out, sf_port_address(&pass->to, t->lines),
                    lanes * pass->out.line_stride);
    else if (sf_line_end_in_tile(&groups, t->data) != t->data)
        swap_tiles(t);
}

static void run_tile(const sf_pass_state *state, tiles *t) {
    const sf_cpu_pass *pass = state->pass;
    const int lanes = pass->kernels->lanes;
    if (!is_direct(t, &pass->in))
        load(t);
    if (pass->r2r)
        map(t, &pass->maps[0]);
    if (pass->untangles && pass->kind == SF_TO_REALS) {
        untangle(t, state);
        transform(t, true, 1);
    } else if (pass->untangles) {
        transform(t, false, 1);
        untangle(t, state);
    } else {
        for (int64_t g = 0; pass->kind == SF_TO_REALS && g < t->groups; g++)
            sf_pad_odd_spectrum(pass, t->data + g * pass->line->pitch, lanes);
        transform(t, state->inverse, pass->kind == SF_TO_REALS ? 2 * state->scale : state->scale);
    }
    if (pass->r2r)
        map(t, &pass->maps[1]);
    if (!is_direct(t, &pass->out))
        store(t);
}

/* Returns how many lines it has done. */
static int64_t run_short_rows(const sf_pass_state *state, sf_lines *lines, int64_t count) {
    const sf_cpu_pass *pass = state->pass;
    const int64_t groups = count / pass->kernels->lanes, done = groups * pass->kernels->lanes;
    pass->short_rows(
        &(sf_short_rows){sf_port_address(&pass->from, lines), sf_port_address(&pass->to, lines),
                         lines->stride->in[pass->from.array], lines->stride->in[pass->to.array],
                         groups, state->scale, state->inverse, pass->prefetches[0]});
    sf_advance(&lines->at, lines->stride, done);
    return done;
}

void sf_run_tiles(const sf_pass_state *state, const sf_threads *threads, sf_lines *lines,
                  int64_t begin, int64_t end) {
    const sf_cpu_pass *pass = state->pass;
    const int64_t width = pass->groups * pass->kernels->lanes,
                  bytes = pass->groups * pass->line->pitch,
                  last = sf_min(end * width, state->line_count);
    int64_t first = begin * width;
    sf_advance(&lines->at, lines->stride, first);
    if (pass->short_rows && last - first >= pass->kernels->lanes)
        first += run_short_rows(state, lines, last - first);
    for (; first < last; first += width) {
        lines->count = sf_min(width, last - first);
        tiles t = {
            pass,         lines, threads->tile, threads->tile + bytes, threads->tile + 2 * bytes,
            pass->groups, {NULL}};
        if (lines->count < width)
            t.groups = sf_ceil_div(lines->count, pass->kernels->lanes);
        const bool has_last_stage =
            pass->line->stages[1].radix > 1 || pass->in.layout == SF_SCATTERED;
        sf_look_ahead(pass, lines, width, t.ahead + has_last_stage);
        run_tile(state, &t);
        sf_advance(&lines->at, lines->stride, width);
    }
}
