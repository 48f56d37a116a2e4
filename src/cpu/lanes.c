/* Transforms several lines at once, each in a lane of its own. */
#include <string.h>

#include "base/number.h"
#include "cpu/pass.h"

void sf_run_columns(const sf_pass_job *job, const sf_team *team, sf_lines *lines, int64_t begin,
                    int64_t end) {
    const sf_cpu_pass *pass = job->pass;
    const sf_panels panels = sf_panels_of(pass->line, job->lanes, pass->groups);
    for (int64_t index = begin; index < end; index++) {
        const sf_panel panel = sf_panel_at(&panels, index, team->tile);
        sf_panel_begin(&panels, &panel, &pass->in, sf_port_address(&pass->from, lines),
                       job->inverse);
        sf_line_continue(&panel.groups, job->scale);
        sf_panel_end(&panels, &panel, &pass->out, sf_port_address(&pass->to, lines));
    }
}

/* The data goes back and forth between two tiles. */
typedef struct {
    const sf_cpu_pass *pass;
    const sf_lines *lines;
    char *data, *other, *spare;
    int64_t groups;
    const char *ahead[3]; /* of the move, the first stage and the last */
} bench;

static void swap_tiles(bench *b) {
    char *data = b->data;
    b->data = b->other;
    b->other = data;
}

/* Odd reals take the place of complex numbers. */
static bool is_spread(const sf_cpu_pass *pass, const sf_cpu_port *port) {
    return port->value_scalars == 1 && !pass->folds && !pass->r2r;
}

static sf_move move_of(const bench *b, const sf_cpu_port *port, const sf_values *v) {
    return (sf_move){.array = v ? v->start : sf_port_address(port, b->lines),
                     .tile = b->data,
                     .element_step = v ? v->value_step : port->step,
                     .line_step = v ? v->line_step : b->lines->step->in[port->array],
                     .group_step = b->pass->line->pitch,
                     .count = port->length,
                     .lines = b->lines->count,
                     .scalars = port->value_scalars,
                     .vectors = is_spread(b->pass, port) ? 2 : port->value_scalars};
}

static void load(const bench *b) {
    const sf_cpu_pass *pass = b->pass;
    const sf_kernels *k = pass->kernels;
    const sf_cpu_port *port = &pass->from;
    sf_move move = move_of(b, port, NULL);
    if (!port->plain) {
        const sf_values values = sf_values_for(k, port, b->lines, b->other);
        sf_port_read(k, port, b->lines, &values);
        move = move_of(b, port, &values);
    }
    if (is_spread(pass, port))
        memset(b->data, 0, (size_t)(b->groups * pass->line->pitch));
    move.ahead = b->ahead[0];
    k->moves->load(&move);
    if (pass->has_tail) {
        move.array = b->lines->arrays[SF_CPU_TAIL] + b->lines->at.in[SF_CPU_TAIL];
        move.tile += port->length * k->pair_bytes;
        move.element_step = 0;
        move.line_step = b->lines->step->in[SF_CPU_TAIL];
        move.count = 1;
        k->moves->load(&move);
    }
}

static void store(const bench *b) {
    const sf_kernels *k = b->pass->kernels;
    const sf_cpu_port *port = &b->pass->to;
    const sf_values values = sf_values_for(k, port, b->lines, b->other);
    const sf_move move = move_of(b, port, port->plain ? NULL : &values);
    k->moves->store(&move);
    if (!port->plain)
        sf_port_write(k, port, b->lines, &values);
}

static void mix(bench *b, const sf_mix *how) {
    const ptrdiff_t pitch = b->pass->line->pitch;
    for (int64_t g = 0; g < b->groups; g++)
        b->pass->kernels->products->mix_lines(b->other + g * pitch, b->data + g * pitch, how);
    swap_tiles(b);
}

static void fold(const bench *b, const sf_pass_job *job) {
    const sf_kernels *k = b->pass->kernels;
    sf_fold f = sf_fold_of(job);
    for (int64_t g = 0; g < b->groups; g++) {
        f.from = f.to = b->data + g * b->pass->line->pitch;
        f.last = (const char *)f.from + f.half * k->pair_bytes;
        k->products->fold_lines(&f);
    }
}

/* Whether a stage can do the work of a move. */
static bool is_direct(const bench *b, const sf_places *way) {
    return way->layout == SF_SCATTERED && b->lines->count == b->groups * b->pass->kernels->lanes;
}

static void transform(bench *b, bool inverse, double scale) {
    const sf_cpu_pass *pass = b->pass;
    const sf_line *line = pass->line;
    const sf_groups groups = {line, b->other, b->spare, b->groups, {b->ahead[1], b->ahead[2]}};
    const int lanes = pass->kernels->lanes;
    if (is_direct(b, &pass->in))
        sf_line_begin(&groups, &pass->in, sf_port_address(&pass->from, b->lines),
                      lanes * pass->in.line_step, inverse);
    else
        sf_line_begin(&groups, &line->from_tile, b->data, line->pitch, inverse);
    sf_line_continue(&groups, scale);
    if (is_direct(b, &pass->out))
        sf_line_end(&groups, &pass->out, sf_port_address(&pass->to, b->lines),
                    lanes * pass->out.line_step);
    else if (sf_line_end_in_tile(&groups, b->data) != b->data)
        swap_tiles(b);
}

static void run_tile(const sf_pass_job *job, bench *b) {
    const sf_cpu_pass *pass = job->pass;
    const int lanes = pass->kernels->lanes;
    if (!is_direct(b, &pass->in))
        load(b);
    if (pass->r2r)
        mix(b, &pass->before);
    if (pass->folds && pass->kind == SF_TO_REALS) {
        fold(b, job);
        transform(b, true, 1);
    } else if (pass->folds) {
        transform(b, false, 1);
        fold(b, job);
    } else {
        for (int64_t g = 0; pass->kind == SF_TO_REALS && g < b->groups; g++)
            sf_pad_odd_spectrum(pass, b->data + g * pass->line->pitch, lanes);
        transform(b, job->inverse, pass->kind == SF_TO_REALS ? 2 * job->scale : job->scale);
    }
    if (pass->r2r)
        mix(b, &pass->after);
    if (!is_direct(b, &pass->out))
        store(b);
}

/* Returns how many lines it has done. */
static int64_t run_short_rows(const sf_pass_job *job, sf_lines *lines, int64_t count) {
    const sf_cpu_pass *pass = job->pass;
    const int64_t groups = count / pass->kernels->lanes, done = groups * pass->kernels->lanes;
    pass->short_rows(
        &(sf_short_rows){sf_port_address(&pass->from, lines), sf_port_address(&pass->to, lines),
                         lines->step->in[pass->from.array], lines->step->in[pass->to.array], groups,
                         job->scale, job->inverse, pass->prefetches[0]});
    sf_advance(&lines->at, lines->step, done);
    return done;
}

void sf_run_lanes(const sf_pass_job *job, const sf_team *team, sf_lines *lines, int64_t begin,
                  int64_t end) {
    const sf_cpu_pass *pass = job->pass;
    const int64_t width = pass->groups * pass->kernels->lanes,
                  bytes = pass->groups * pass->line->pitch, last = sf_min(end * width, job->lanes);
    int64_t first = begin * width;
    sf_advance(&lines->at, lines->step, first);
    if (pass->short_rows && last - first >= pass->kernels->lanes)
        first += run_short_rows(job, lines, last - first);
    for (; first < last; first += width) {
        lines->count = sf_min(width, last - first);
        bench b = {pass,         lines, team->tile, team->tile + bytes, team->tile + 2 * bytes,
                   pass->groups, {NULL}};
        if (lines->count < width)
            b.groups = sf_ceil_div(lines->count, pass->kernels->lanes);
        const bool has_last_stage =
            pass->line->stages[1].radix > 1 || pass->in.layout == SF_SCATTERED;
        sf_look_ahead(pass, lines, width, b.ahead + has_last_stage);
        run_tile(job, &b);
        sf_advance(&lines->at, lines->step, width);
    }
}
