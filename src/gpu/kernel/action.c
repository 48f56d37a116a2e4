/* The arithmetic of a stage: codelets, twiddles, chirps and filters. */
#include "gpu/kernel/emitter.h"
#include "gpu/kernel/open.h"
#include "math/codelet.h"

static sf_complex table_entry(const sf_emitter *e, const sf_item *item, int table, sf_index index,
                              sf_ref guard) {
    sf_ref parts[2];
    sf_load_table(e, item, table, index, guard, parts);
    return sf_complex_of(parts);
}

static int held_dim(const sf_item *item) {
    return item->stage->ports[SF_SIGNAL].held;
}

static sf_index lower_digits(const sf_emitter *e, const sf_item *item, int side) {
    sf_linear_map linear = sf_lower_digits_map(e->schedule, held_dim(item), side);
    return sf_evaluate(e, item, &linear, SF_NONE, 0);
}

/* ---- Twiddles ---- */

/* A zero root stands for 1, which the tables omit. */
static sf_complex times_root(sf_ir *ir, sf_complex x, sf_complex root) {
    return sf_is_zero(root) ? x : sf_multiply(ir, x, root);
}

static sf_complex combine(sf_ir *ir, sf_complex a, sf_complex b) {
    return sf_is_zero(a) ? b : times_root(ir, a, b);
}

static sf_complex root_at(const sf_emitter *e, const sf_item *item, const int16_t tables[2],
                          sf_index row, const sf_index columns[2]) {
    sf_complex root = {0};
    for (int level = 0; level < 2 && tables[level] != SF_NONE; level++) {
        const sf_table *table = &e->schedule->tables.list[tables[level]];
        if (!row.ref && !row.offset && !table->addend)
            break;
        sf_index index = sf_has_open_width(e->pass, table)
                             ? sf_open_mad(e, row, SF_OPEN_DONE_COUNT, columns[level])
                             : sf_index_mad(e->ir, row, table->columns, columns[level]);
        root = combine(e->ir, root, table_entry(e, item, tables[level], index, 0));
    }
    return root;
}

/* The column in the fine and in the coarse table. */
static void split_column(sf_ir *ir, const sf_roots *roots, sf_index column, sf_index columns[2]) {
    columns[0] = roots->column_split ? sf_index_remainder(ir, column, roots->column_split) : column;
    columns[1] = roots->column_split ? sf_index_divide(ir, column, roots->column_split) : column;
}

/* Each value is multiplied twice. A product of the roots would take as much arithmetic, but the
 * assembler computes all such products while it waits for the values, and runs out of registers. */
static void twiddle(const sf_emitter *e, const sf_item *item, const sf_roots *roots, sf_index row,
                    sf_index column, int count, sf_complex *values) {
    sf_index columns[2];
    split_column(e->ir, roots, column, columns);
    sf_complex base = root_at(e, item, roots->base, row, columns);
    for (int j = 0; j < count; j++) {
        sf_complex high =
            root_at(e, item, roots->high, sf_index_constant(j / roots->split), columns);
        sf_complex low = root_at(e, item, roots->low, sf_index_constant(j % roots->split), columns);
        values[j] =
            times_root(e->ir, times_root(e->ir, values[j], combine(e->ir, base, high)), low);
    }
}

static void layered_butterfly(const sf_emitter *e, const sf_item *item, int radix,
                              sf_complex *values) {
    const sf_roots *roots = &item->stage->done_twiddle;
    sf_index columns[2];
    split_column(e->ir, roots, lower_digits(e, item, SF_SPECTRUM), columns);
    sf_complex powers[SF_MAX_RADIX / 2];
    /* The first layer takes the highest power. */
    for (int i = sf_ceil_log2(radix); i > 0; i--)
        powers[i - 1] = root_at(e, item, roots->low, sf_index_constant(i), columns);
    sf_layered_codelet(e->ir, radix, values, powers);
}

/* ---- Convolutions ---- */

/* A sum keeps the largest of its terms' pending factors. With real data, as in a causal
 * convolution, no imaginary part has the factor 1, and every result of the butterfly would owe a
 * product. So the value that is first added to value 0 pays at once. */
static void twist(const sf_emitter *e, int radix, sf_complex *values) {
    for (int j = 0; j < radix; j++)
        values[j] = sf_rotate(e->ir, values[j], sf_root_of_unity(j, 4 * radix));
    if (!e->pass->reversed && !values[0].im.ref)
        values[radix / 2] = sf_settle(e->ir, values[radix / 2]);
}

static void chirp(const sf_emitter *e, const sf_item *item, int radix, sf_complex *values) {
    const sf_stage *stage = item->stage;
    sf_linear_map linear = sf_position_map(e->schedule, held_dim(item), SF_SIGNAL);
    for (int j = 0; j < radix; j++) {
        sf_index position = sf_evaluate(e, item, &linear, held_dim(item), j);
        sf_ref inside =
            sf_index_less(e->ir, position, e->schedule->tables.list[stage->chirp].columns);
        if (e->pass->chirp_bound)
            position = sf_chirp_index(e, item, j, &inside);
        values[j] = sf_ir_is(e->ir, inside, 0)
                        ? (sf_complex){0}
                        : sf_multiply(e->ir, values[j],
                                      table_entry(e, item, stage->chirp, position, inside));
    }
}

/* Which butterfly of the convolution's last stage the item is. */
static sf_index butterfly_number(const sf_emitter *e, const sf_item *item, int radix) {
    sf_linear_map linear = sf_position_map(e->schedule, held_dim(item), SF_SIGNAL);
    for (int d = 0; d < e->schedule->dim_count; d++)
        linear.of[d] /= radix;
    return sf_evaluate(e, item, &linear, SF_NONE, 0);
}

static void filter(const sf_emitter *e, const sf_item *item, int radix, sf_complex *values) {
    const sf_table *table = &e->schedule->tables.list[item->stage->filter];
    sf_index first = butterfly_number(e, item, radix);
    if (table->rows > 1)
        first = sf_index_mad(e->ir, sf_channel_index(e, item, SF_DONE, SF_SIGNAL, 0),
                             table->columns, first);
    for (int j = 0; j < radix; j++) {
        sf_index index = sf_index_plus(first, j * (table->columns / radix));
        values[j] =
            sf_multiply(e->ir, values[j], table_entry(e, item, item->stage->filter, index, 0));
    }
}

/* Bin 0 of the permuted input is s = x[1] + ... + x[p-1], so X[0] = x[0] + s. Adding x[0] to bin 0
 * after the filter adds it to every output of the convolution, as the other X[k] need. */
static void rader_filter(const sf_emitter *e, const sf_item *item, int radix, sf_complex *values) {
    sf_ir *ir = e->ir;
    sf_linear_map linear = sf_layout_map(&e->schedule->layouts[item->stage->spare]);
    sf_place place =
        sf_shared_place(e, item->stage->spare, sf_evaluate(e, item, &linear, SF_NONE, 0), SF_NONE);
    place.guard = sf_index_equal(ir, butterfly_number(e, item, radix), 0);
    sf_complex sum = values[0];
    filter(e, item, radix, values);
    if (sf_ir_is(ir, place.guard, 0) || e->early->rehearsing)
        return;
    sf_ref parts[2];
    sf_ir_load(ir, place, parts);
    values[0] = sf_add(ir, values[0], sf_complex_of(parts));
    sum = sf_add(ir, sum, sf_complex_of(parts));
    parts[0] = sf_term_value(ir, sum.re, e->type);
    parts[1] = sf_term_value(ir, sum.im, e->type);
    sf_ir_store(ir, place, parts);
}

static void unzip(const sf_emitter *e, const sf_item *item, sf_complex *values) {
    sf_ir *ir = e->ir;
    const sf_complex root = table_entry(e, item, item->stage->ramp, sf_lower_bin(e, item), 0);
    const sf_complex mirror = sf_conjugate(values[1]), sum = sf_add(ir, values[0], mirror);
    const sf_complex turned =
        sf_rotate(ir, sf_multiply(ir, sf_subtract(ir, values[0], mirror), root),
                  sf_root_of_unity(e->pass->reversed ? 3 : 1, 4));
    values[0] = sf_complex_scale(sf_add(ir, sum, turned), 0.5);
    values[1] = sf_complex_scale(sf_conjugate(sf_subtract(ir, sum, turned)), 0.5);
}

static void act_once(const sf_emitter *e, const sf_item *item, sf_action action,
                     sf_complex *values) {
    const sf_stage *stage = item->stage;
    int radix = sf_stage_radix(e->schedule, stage);
    switch (action) {
    case SF_ACT_BUTTERFLY: sf_codelet(e->ir, radix, values); break;
    case SF_ACT_REAL_BUTTERFLY:
        (e->pass->reversed ? sf_codelet_to_real : sf_codelet)(e->ir, radix, values);
        break;
    case SF_ACT_TWIDDLE:
        twiddle(e, item, &stage->twiddle, sf_index_constant(0), lower_digits(e, item, SF_SIGNAL),
                sf_held_count(e->schedule, &stage->ports[SF_SPECTRUM]), values);
        break;
    case SF_ACT_TWIDDLE_IN_TIME:
        twiddle(e, item, &stage->done_twiddle, sf_index_constant(0),
                lower_digits(e, item, SF_SPECTRUM), radix, values);
        break;
    case SF_ACT_LAYERED_BUTTERFLY: layered_butterfly(e, item, radix, values); break;
    case SF_ACT_DONE_TWIDDLE: {
        sf_index row = lower_digits(e, item, SF_SIGNAL);
        twiddle(e, item, &stage->done_twiddle, row,
                sf_channel_index(e, item, SF_DONE, SF_SIGNAL, 0), radix, values);
        break;
    }
    case SF_ACT_AHEAD_TWIDDLE: {
        sf_linear_map bins = sf_position_map(e->schedule, held_dim(item), SF_SPECTRUM);
        sf_index row = sf_evaluate(e, item, &bins, SF_NONE, 0);
        twiddle(e, item, &stage->twiddle, row, sf_channel_index(e, item, SF_AHEAD, SF_SIGNAL, 0),
                radix, values);
        break;
    }
    case SF_ACT_TWIST: twist(e, radix, values); break;
    case SF_ACT_CHIRP: chirp(e, item, radix, values); break;
    case SF_ACT_FILTER: filter(e, item, radix, values); break;
    case SF_ACT_RADER_FILTER: rader_filter(e, item, radix, values); break;
    case SF_ACT_UNZIP: unzip(e, item, values); break;
    case SF_ACT_SWAP:
        for (int j = 0; j < radix; j++)
            values[j] = (sf_complex){values[j].im, values[j].re};
        break;
    }
}

void sf_act(const sf_emitter *e, const sf_item *item, sf_complex *values) {
    int count = item->stage->action_count;
    for (int i = 0; i < count; i++)
        act_once(e, item, item->stage->actions[e->pass->reversed ? count - 1 - i : i], values);
}
