/* Runs a pass row by row, vectorised within each. */
#include <string.h>

#include "base/number.h"
#include "cpu/pass.h"

/* Work on each value of a row, before or after its transform, which threads can share. */
typedef struct {
    const sf_kernels *kernels;
    const sf_cpu_port *port;
    const sf_lines *line;
    const sf_dct_map *map;
    const sf_dct_formula *formula;
    sf_untangling untangling;
    const char *from;
    char *to;
    int64_t count;
    enum { READ, WRITE, MAP, UNTANGLE } action;
} pointwise;

static sf_values values_of(const sf_kernels *k, const sf_cpu_port *port, char *start, int64_t begin,
                           int64_t end) {
    return (sf_values){start, port->value_scalars * k->scalar_bytes, 0, begin, end};
}

static void run_part(const void *shared, const sf_threads *alone, int64_t begin, int64_t end) {
    const pointwise *s = shared;
    const sf_kernels *k = s->kernels;
    begin *= SF_RUN_VALUES;
    end = sf_min(end * SF_RUN_VALUES, s->count);
    if (s->action == UNTANGLE) {
        k->arithmetic->untangle_row(&s->untangling, begin, end);
    } else if (s->action == MAP && s->formula) {
        sf_dct_formula_run(s->formula, s->to, s->from, begin, end);
    } else if (s->action == MAP) {
        k->arithmetic->map_row(s->to, s->from, s->map, begin, end);
    } else {
        char *start = s->to + begin * s->port->value_scalars * k->scalar_bytes;
        const sf_values values = values_of(k, s->port, start, begin, end);
        (s->action == READ ? sf_port_read : sf_port_write)(k, s->port, s->line, &values);
    }
    (void)alone;
}

static void run_pointwise(const sf_threads *threads, const pointwise *s) {
    sf_share(threads, sf_max(1, sf_ceil_div(s->count, SF_RUN_VALUES)), 0, run_part, s);
}

static void untangle(const sf_pass_state *state, const sf_threads *threads, const char *from,
                     const char *last, char *to) {
    pointwise s = {state->pass->kernels, .untangling = sf_untangling_of(state),
                   .count = state->pass->points / 2, .action = UNTANGLE};
    s.untangling.from = from;
    s.untangling.last = last;
    s.untangling.to = to;
    run_pointwise(threads, &s);
}

static void map(const sf_cpu_pass *pass, const sf_threads *threads, bool epilogue, const char *from,
                char *to) {
    const sf_dct_map *map = &pass->maps[epilogue];
    const sf_dct_formula *formula = pass->formulas[epilogue];
    run_pointwise(
        threads, &(pointwise){pass->kernels, .map = map, .formula = formula, .from = from, .to = to,
                              .count = formula ? sf_dct_formula_values(formula) : map->count,
                              .action = MAP});
}

static void convert(const sf_cpu_pass *pass, const sf_threads *threads, const sf_lines *line,
                    char *copy, bool writing) {
    const sf_cpu_port *port = writing ? &pass->to : &pass->from;
    run_pointwise(threads, &(pointwise){pass->kernels, port, line, .to = copy,
                                        .count = port->length, .action = writing ? WRITE : READ});
}

static void transform(const sf_pass_state *state, const sf_threads *threads, const sf_lines *line,
                      char *from, char *to) {
    const sf_cpu_pass *pass = state->pass;
    const size_t value_bytes = 2 * (size_t)pass->kernels->scalar_bytes;
    const char *last_column = pass->splits_last_column ? line->arrays[SF_CPU_LAST_COLUMN] +
                                                             line->at.in[SF_CPU_LAST_COLUMN]
                                                       : NULL;
    sf_row_call call = {from, to, state->inverse, .scale = state->scale};
    sf_look_ahead(pass, line, 1, call.ahead);
    if (pass->untangles) {
        call.inverse = pass->kind == SF_TO_REALS;
        call.scale = 1;
    }
    if (pass->untangles && pass->kind == SF_TO_REALS) {
        untangle(state, threads, from,
                 last_column ? last_column : from + pass->points * value_bytes, to);
        call.from = to;
    } else if (pass->kind == SF_TO_REALS) {
        if (last_column)
            memcpy(from + pass->from.length * value_bytes, last_column, value_bytes);
        sf_pad_odd_spectrum(pass, from, 1);
        call.scale *= 2;
    }
    sf_row_run(pass->row, threads, &call);
    if (pass->untangles && pass->kind == SF_FROM_REALS)
        untangle(state, threads, to, NULL, to);
}

static void run_row(const sf_pass_state *state, const sf_threads *threads, const sf_lines *line) {
    const sf_cpu_pass *pass = state->pass;
    char *copy = threads->buffer, *mapped = threads->buffer + pass->row_bytes;
    char *from = pass->reads_directly ? sf_port_address(&pass->from, line) : copy;
    char *to = pass->writes_directly ? sf_port_address(&pass->to, line) : copy;
    sf_threads inner = *threads;
    inner.buffer += pass->buffer_bytes - pass->row->buffer_bytes;
    if (!pass->reads_directly)
        convert(pass, threads, line, copy, false);
    if (pass->r2r) {
        map(pass, threads, false, from, mapped);
        transform(state, &inner, line, mapped, mapped);
        map(pass, threads, true, mapped, to);
    } else {
        transform(state, &inner, line, from, to);
    }
    if (!pass->writes_directly)
        convert(pass, threads, line, copy, true);
}

static void copy_row(const sf_pass_state *state, const sf_threads *threads, const sf_lines *line) {
    const sf_cpu_pass *pass = state->pass;
    const sf_kernels *k = pass->kernels;
    for (int64_t begin = 0; begin < pass->length; begin += SF_RUN_VALUES) {
        const sf_values values = values_of(k, &pass->from, threads->tile, begin,
                                           sf_min(begin + SF_RUN_VALUES, pass->length));
        sf_port_read(k, &pass->from, line, &values);
        if (state->scale != 1)
            k->arithmetic->scale(threads->tile, (values.end - begin) * pass->from.value_scalars,
                                 state->scale);
        sf_port_write(k, &pass->to, line, &values);
    }
}

/* With the last column apart, the other bins lie in the output's row. A C2R ignores the imaginary
 * part of DC, so Nyquist can take its place. */
static void pack_nyquist(const sf_cpu_pass *pass, const sf_lines *lines, int64_t line, char *row) {
    const char *bin = lines->arrays[SF_CPU_LAST_COLUMN] + lines->at.in[SF_CPU_LAST_COLUMN] +
                      line * lines->stride->in[SF_CPU_LAST_COLUMN];
    if (pass->kernels->format == SF_FORMAT_F64)
        memcpy(row + sizeof(double), bin, sizeof(double));
    else
        memcpy(row + sizeof(float), bin, sizeof(float));
}

void sf_run_small(const sf_pass_state *state, const sf_threads *threads, sf_lines *lines,
                  int64_t begin, int64_t end) {
    const sf_cpu_pass *pass = state->pass;
    const sf_small_stages *stages = &pass->small->directions[state->inverse];
    const char *from = sf_port_address(&pass->from, lines);
    char *to = sf_port_address(&pass->to, lines);
    const ptrdiff_t from_stride = lines->stride->in[pass->from.array];
    const ptrdiff_t to_stride = lines->stride->in[pass->to.array];
    const sf_small_batch *batch = pass->small_batch;
    for (int64_t i = begin, count; i < end; i += count) {
        count = batch && batch->items <= end - i ? batch->items : 1;
        for (int64_t line = i; pass->splits_last_column && line < i + count; line++)
            pack_nyquist(pass, lines, line, to + line * to_stride);
        if (count > 1)
            sf_small_batch_run(batch, state->inverse, from + i * from_stride, to + i * to_stride,
                               threads->tile);
        else
            sf_small_run(stages, from + i * from_stride, to + i * to_stride, threads->tile);
    }
}

void sf_run_rows(const sf_pass_state *state, const sf_threads *threads, sf_lines *lines,
                 int64_t begin, int64_t end) {
    sf_advance(&lines->at, lines->stride, begin);
    for (; begin < end; begin++, sf_advance(&lines->at, lines->stride, 1))
        (state->pass->row ? run_row : copy_row)(state, threads, lines);
}
