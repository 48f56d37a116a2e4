#include "cpu/row.h"

#include <string.h>

#include "base/number.h"

/* A filter is transformed in f64, whatever the plan's precision, so that it adds little error. */
static bool transform_filter(const sf_kernels *kernels, sf_pair *filter, int64_t length,
                             int64_t rows) {
    sf_cpu_costs costs = {.kernels = sf_kernels_for_f64(kernels)};
    sf_arena arena = {.kernels = costs.kernels};
    const sf_row *row = sf_row_create(&arena, &costs, length, (sf_row_choice){length, rows, 0});
    const size_t tile_bytes =
        row ? (size_t)sf_round_up((int64_t)row->tile_bytes, SF_CACHE_LINE) : 0;
    char *tile = row ? sf_borrow(tile_bytes + row->buffer_bytes) : NULL;
    if (tile) {
        sf_row_run(row, &(sf_threads){1, tile, tile + tile_bytes, tile_bytes},
                   &(sf_row_call){(char *)filter, (char *)filter, .scale = 1});
        sf_give_back(tile);
    }
    sf_arena_free(&arena);
    return tile;
}

static void add_convolution(sf_row *row, sf_arena *arena, int64_t rows) {
    const sf_spectrum_order order = {row->padded, rows, transform_filter};
    if (row->padded > row->length) {
        const sf_chirps chirps = sf_bluestein_tables(arena, row->length, order);
        row->chirp = chirps.chirp;
        row->cyclic.filter = chirps.filter;
        return;
    }
    row->order = sf_rader_order(arena, row->length);
    row->cyclic.filter = sf_rader_filter(arena, row->order, order);
    uint32_t *positions = sf_new_table(arena, row->padded, sizeof *positions);
    for (int64_t i = 0; positions && i < row->padded; i++)
        positions[row->order[i] - 1] = (uint32_t)i;
    row->positions = positions;
}

const sf_row *sf_row_create(sf_arena *arena, sf_cpu_costs *costs, int64_t length,
                            sf_row_choice choice) {
    const int64_t columns = choice.padded / choice.rows;
    const sf_line *first = sf_line_create(arena, costs, choice.rows);
    const sf_line *second = columns == choice.rows ? first : sf_line_create(arena, costs, columns);
    sf_row *row = sf_new_part(arena, sizeof *row);
    if (!row)
        return NULL;
    *row = (sf_row){arena->kernels, length, .padded = choice.padded};
    if (choice.padded == length) {
        sf_four_step_create(&row->cyclic.forward, arena, first, second);
        row->tile_bytes = row->cyclic.forward.tile_bytes;
        row->buffer_bytes = row->cyclic.forward.buffer_bytes;
    } else {
        sf_cyclic_create(&row->cyclic, arena, first, second);
        add_convolution(row, arena, choice.rows);
        row->tile_bytes = row->cyclic.tile_bytes;
        row->buffer_bytes = 2 * row->cyclic.half_bytes;
    }
    return arena->failed ? NULL : row;
}

const sf_row *sf_small_row_create(sf_arena *arena, int64_t length, const sf_small_choice *choice) {
    const sf_small_problem problem = {SF_COMPLEX_LINES, 1, length, .scale = {1, 1}};
    const sf_small *small = sf_small_create(arena, &problem, choice);
    sf_row *row = sf_new_part(arena, sizeof *row);
    if (row)
        *row = (sf_row){arena->kernels, length, length, small,
                        .buffer_bytes = sf_small_work_bytes(small)};
    return row;
}

void sf_row_describe(const sf_row *row, sf_text *text) {
    if (row->small) {
        sf_small_describe(row->small, text);
        return;
    }
    sf_print(text, "%s",
             row->padded < row->length   ? "Rader("
             : row->padded > row->length ? "Bluestein("
                                         : "");
    sf_line_describe(row->cyclic.forward.first.line, text);
    sf_print(text, " by ");
    sf_line_describe(row->cyclic.forward.second.line, text);
    sf_print(text, "%s", row->padded == row->length ? "" : ")");
}

/* `count` values are gathered from `sources`, or else multiplied by `table`. Zeros follow them. */
typedef struct {
    const sf_kernels *kernels;
    char *to;
    const char *from, *table;
    const uint32_t *sources;
    int64_t count, total;
    bool conjugates;
} pointwise;

static void run_part(const void *shared, const sf_threads *alone, int64_t begin, int64_t end) {
    const pointwise *s = shared;
    const int64_t bytes = 2 * s->kernels->scalar_bytes, first = begin * SF_RUN_VALUES;
    const int64_t last = sf_min(end * SF_RUN_VALUES, s->total), at = first * bytes;
    const int64_t count = sf_max(0, sf_min(last, s->count) - first);
    if (s->sources)
        s->kernels->moves->gather(s->to + at, s->from, s->sources + first, count);
    else if (count > 0)
        s->kernels->arithmetic->multiply_row(s->to + at, s->from + at, s->table + at, count,
                                             s->conjugates);
    memset(s->to + at + count * bytes, 0, (size_t)((last - first - count) * bytes));
    (void)alone;
}

static void run_pointwise(const sf_threads *threads, pointwise s) {
    sf_share(threads, sf_ceil_div(s.total, SF_RUN_VALUES), 0, run_part, &s);
}

/* The inverse is the same with everything conjugated. */
static void run_bluestein(const sf_row *row, const sf_threads *threads, const sf_row_call *c) {
    const int64_t n = row->length;
    const sf_kernels *k = row->kernels;
    const char *result = threads->buffer + row->cyclic.half_bytes;
    run_pointwise(threads, (pointwise){k, threads->buffer, c->from, row->chirp, NULL, n,
                                       row->padded, c->inverse});
    sf_cyclic_run(&row->cyclic, threads,
                  &(sf_cyclic_call){{c->inverse, !c->inverse}, c->scale, NULL, NULL, c->ahead});
    run_pointwise(threads, (pointwise){k, c->to, result, row->chirp, NULL, n, n, c->inverse});
}

static void run_rader(const sf_row *row, const sf_threads *threads, const sf_row_call *c) {
    const int64_t m = row->padded;
    const sf_kernels *k = row->kernels;
    const size_t bytes = 2 * (size_t)k->scalar_bytes;
    const char *result = threads->buffer + row->cyclic.half_bytes;
    _Alignas(double) char first[2 * sizeof(double)];
    memcpy(first, c->from, bytes);
    run_pointwise(threads, (pointwise){k, threads->buffer, c->from, NULL, row->order, m, m, false});
    sf_cyclic_run(&row->cyclic, threads,
                  &(sf_cyclic_call){{c->inverse, c->inverse}, c->scale, first, c->to, c->ahead});
    run_pointwise(threads,
                  (pointwise){k, c->to + bytes, result, NULL, row->positions, m, m, false});
}

/* A stage of butterflies, or without one the scale. */
typedef struct {
    const sf_row *row;
    const sf_small_stage *stage;
    const char *from;
    char *to;
    double scale;
} small_part;

/* Butterflies whose vectors overlap write the same values, and must go to the same thread. Those
 * are the last two of the leaf, and in the last stage the last two for each of the leaf's rows. */
static int64_t butterflies_in_run(const sf_row *row) {
    const sf_small_choice *c = &row->small->choice;
    return 4 * sf_ceil_div(c->radices[0], sf_block_of(c));
}

static int64_t runs_of(const sf_row *row, const sf_small_stage *stage) {
    return sf_max(1, (stage->end - stage->butterflies) / butterflies_in_run(row));
}

static void run_butterflies(const void *shared, const sf_threads *alone, int64_t begin,
                            int64_t end) {
    const small_part *p = shared;
    sf_small_stage some = *p->stage;
    if (end < runs_of(p->row, p->stage))
        some.end = some.butterflies + end * butterflies_in_run(p->row);
    some.butterflies += begin * butterflies_in_run(p->row);
    some.run(&some, p->from, p->to, NULL);
    (void)alone;
}

static void scale_runs(const void *shared, const sf_threads *alone, int64_t begin, int64_t end) {
    const small_part *p = shared;
    const sf_kernels *k = p->row->kernels;
    const int64_t first = begin * SF_RUN_VALUES, last = sf_min(end * SF_RUN_VALUES, p->row->length);
    k->arithmetic->scale(p->to + first * 2 * k->scalar_bytes, 2 * (last - first), p->scale);
    (void)alone;
}

static void run_small(const sf_row *row, const sf_threads *threads, const sf_row_call *call) {
    const sf_small_stages *list = &row->small->directions[call->inverse];
    if (threads->count == 1 || row->small->choice.whole)
        sf_small_run(list, call->from, call->to, threads->buffer);
    else
        for (const sf_small_stage *s = list->stages; s < list->stages + list->count; s++)
            sf_share(threads, runs_of(row, s), 0, run_butterflies,
                     &(small_part){row, s, s == list->stages ? call->from : threads->buffer,
                                   s->to_array == SF_SMALL_OUT ? call->to : threads->buffer, 1});
    if (call->scale != 1)
        sf_share(threads, sf_ceil_div(row->length, SF_RUN_VALUES), 0, scale_runs,
                 &(small_part){row, .to = call->to, .scale = call->scale});
}

void sf_row_run(const sf_row *row, const sf_threads *threads, const sf_row_call *call) {
    if (row->small) {
        run_small(row, threads, call);
    } else if (row->padded == row->length) {
        sf_four_step_begin(&row->cyclic.forward, threads, call);
        sf_four_step_end(&row->cyclic.forward, threads, call);
    } else {
        (row->padded < row->length ? run_rader : run_bluestein)(row, threads, call);
    }
}
