#include "gpu/kernel/generic/script.h"

#include <string.h>

#include "base/number.h"
#include "gpu/kernel/index.h"
#include "gpu/kernel/schedule_tables.h"

/* The strides of some quantity, by dim. */
typedef struct {
    int64_t of[SF_GENERIC_DIMS];
} slopes;

typedef struct {
    sf_generic_schedule schedule;
    const sf_pass *pass;
    sf_tables *tables;
    int element_bytes;
    int32_t tile_offset;
} author;

/* ---- Linear maps ---- */

/* Converts strides by dim to coefficients of quotients, as sf_set_grid does for loops. */
static sf_script_address address_map(const sf_generic_stage *stage, slopes s) {
    sf_script_address linear = {.stride = s.of[sf_max(stage->held, 0)]};
    int64_t run_up = 0;
    for (int i = 0; i < stage->order_count; i++) {
        linear.of[i] = s.of[stage->order[i]] - run_up;
        run_up = s.of[stage->order[i]] * stage->counts[i];
        linear.stride = stage->order[i] == stage->held ? run_up : linear.stride;
    }
    return linear;
}

/* Modulo 2^32, like the kernel's sums. */
static sf_script_map narrow_map(const sf_generic_stage *stage, slopes s) {
    sf_script_address wide = address_map(stage, s);
    sf_script_map linear = {.stride = (int32_t)(uint32_t)wide.stride};
    for (int i = 0; i < stage->order_count; i++)
        linear.of[i] = (int32_t)(uint32_t)wide.of[i];
    return linear;
}

static slopes channel_slopes(const author *a, sf_channel channel, int side, int64_t unit) {
    slopes s = {{0}};
    for (int d = 0; d < a->schedule.dim_count; d++) {
        const sf_generic_dim *dim = &a->schedule.dims[d];
        s.of[d] = a->pass->axes[dim->axis].stride[channel] * dim->weight[side] * unit;
    }
    return s;
}

static slopes position_slopes(const author *a, int side) {
    slopes s = {{0}};
    for (int d = 0; d < a->pass->axes[0].radix_count; d++)
        s.of[d] = a->schedule.dims[d].weight[side];
    return s;
}

static slopes only(int dim) {
    slopes s = {{0}};
    s.of[sf_max(dim, 0)] = 1;
    return s;
}

static sf_script_walk walk_of(const author *a, const sf_generic_stage *stage) {
    slopes bytes = {{0}};
    for (int d = 0; d < a->schedule.dim_count; d++)
        bytes.of[d] = a->schedule.dims[d].stride * a->element_bytes;
    sf_script_walk walk = {stage->items, .threads = a->pass->threads,
                           .shared = narrow_map(stage, bytes),
                           .line = narrow_map(stage, channel_slopes(a, SF_LINE, SF_SIGNAL, 1))};
    walk.shared.start = a->tile_offset;
    /* With no axis cut into tile batches live_lines is 0, so line -1 keeps every item live. */
    walk.line.start = a->pass->axes[sf_max(0, a->pass->axis_count - 1)].stride[SF_LINE] ? 0 : -1;
    /* These are exact, because a tile has fewer than 2^16 items. */
    for (int64_t i = 0, divisor = 1; i + 1 < stage->order_count; i++) {
        divisor *= stage->counts[i];
        walk.reciprocals[i] = (uint32_t)sf_ceil_div((int64_t)1 << 32, divisor);
    }
    return walk;
}

/* ---- Tables ---- */

/* Returns its offset, in entries. */
static int32_t add_table(const author *a, sf_table table) {
    return (int32_t)(a->tables->list[sf_add_table(a->tables, table)].offset / a->element_bytes);
}

static int32_t add_roots(const author *a, int64_t modulus, int64_t multiplier, int64_t rows,
                         int64_t columns) {
    return add_table(a, (sf_table){.kind = SF_TABLE_ROOTS,
                                   .modulus = modulus,
                                   .multiplier = multiplier,
                                   .rows = rows,
                                   .columns = columns});
}

static void set_twiddles(const author *a, sf_script_stage *to, const sf_generic_stage *stage) {
    const sf_generic_dim *dims = a->schedule.dims, *held = &dims[stage->held];
    int32_t columns = stage->returning ? held->done : held->rest;
    slopes entries = {{0}};
    for (int d = 0; d < a->schedule.dim_count; d++)
        if (dims[d].axis == held->axis && (stage->returning ? d < stage->held : d > stage->held))
            entries.of[d] = stage->returning ? dims[d].done : dims[d].rest;
    entries.of[stage->held] = columns;
    to->table = narrow_map(stage, entries);
    to->table.start = add_roots(a, (int64_t)stage->radix * columns, 1, held->size, columns);
}

static void set_filter(const author *a, sf_script_stage *to, const sf_generic_stage *stage) {
    const sf_pass *pass = a->pass;
    const sf_axis *axis = &pass->axes[0];
    bool whole = axis->method == SF_BLUESTEIN;
    int32_t columns = sf_radix_product(axis, 0, axis->radix_count);
    slopes entries = channel_slopes(a, SF_DONE, SF_SIGNAL, whole ? 0 : columns);
    for (int d = 0; d < stage->held; d++)
        entries.of[d] = a->schedule.dims[d].rest / stage->radix;
    entries.of[stage->held] = columns / stage->radix;
    to->table = narrow_map(stage, entries);
    to->entries_per_done = whole ? 0 : columns;
    to->table.start =
        add_table(a, (sf_table){.kind = SF_TABLE_CORRELATION,
                                .digits = sf_convolved_digits(axis),
                                .modulus = whole ? axis->length : pass->chirp_length,
                                .multiplier = whole ? sf_axis_length(pass, 0, SF_SPECTRUM)
                                                    : pass->chirp_outputs,
                                .rows = whole ? 1 : pass->done_length,
                                .columns = columns,
                                .done_length = whole ? 1 : pass->done_length});
}

static void write_stage(const author *a, sf_script_stage *to, const sf_generic_stage *stage) {
    bool backwards = sf_first_side(a->pass) != sf_read_side(a->pass);
    *to = (sf_script_stage){
        stage->radix, {stage->ways[backwards], stage->ways[!backwards]}, .walk = walk_of(a, stage)};
    if (stage->ways[SF_WRITING] == SF_WAY_TWIDDLED)
        (stage->returning || a->schedule.dims[stage->held].rest > 1 ? set_twiddles
                                                                    : set_filter)(a, to, stage);
    to->writing_way = to->ways[SF_WRITING];
    to->writing_stride = to->walk.shared.stride;
    to->writing_table_stride = to->table.stride;
}

/* ---- Ports ---- */

static sf_script_limit limit_of(sf_script_map linear, int64_t bound) {
    int64_t stride = sf_max(1, linear.stride);
    sf_reciprocal reciprocal = sf_reciprocal_of(stride);
    return (sf_script_limit){
        (int32_t)sf_min((SF_GENERIC_COPIED - 1) * (int64_t)linear.stride + 1, bound),
        linear.stride ? 1 : SF_GENERIC_COPIED,
        (int32_t)stride - 1,
        reciprocal.multiplier,
        reciprocal.shift,
        (int32_t)bound,
        .linear = linear};
}

static void set_bound(const author *a, sf_script_port *port, const sf_generic_stage *stage,
                      int side) {
    const sf_pass *pass = a->pass;
    bool in_long_chirp = side == SF_SIGNAL && pass->chirp_bound;
    int64_t length = in_long_chirp ? pass->chirp_length : pass->axes[0].length;
    port->index =
        in_long_chirp
            ? limit_of(narrow_map(stage, channel_slopes(a, SF_PLACE, side, 1)), pass->chirp_bound)
            : limit_of(port->position, sf_max(1, sf_axis_length(pass, 0, side)));
    port->index.per_place = in_long_chirp;
    port->middle = length % 2 ? 0 : (int32_t)(length / 2);
    if (!in_long_chirp && pass->axes[0].method != SF_BLUESTEIN)
        return;
    port->features |= SF_PORT_CHIRPS;
    port->chirp = add_table(
        a, (sf_table){.kind = SF_TABLE_CHIRP, .modulus = length, .rows = 1, .columns = length});
}

/* w^e = fine[e & root_mask] * coarse[e >> root_shift], each from row 1 of its table. */
static void set_pass_twiddles(const author *a, sf_script_port *port) {
    port->features |= SF_PORT_TWIDDLES;
    port->root_shift = (sf_ceil_log2(port->modulus) + 1) / 2;
    int32_t fine = 1 << port->root_shift, coarse = (int32_t)sf_ceil_div(port->modulus, fine);
    port->root_mask = fine - 1;
    port->fine_roots = add_roots(a, port->modulus, 1, 2, fine) + fine;
    port->coarse_roots = add_roots(a, port->modulus, fine, 2, coarse) + coarse;
}

/* Axis 0 leaves `global`: the kernel adds its bin to the address after mirroring it. */
static void set_hermitian(const author *a, sf_script_port *port, const sf_generic_stage *stage,
                          slopes *global) {
    const sf_pass *pass = a->pass;
    port->features |= SF_PORT_HERMITIAN;
    port->bin_stride = pass->axes[0].stride[SF_SPECTRUM] * port->scalar_bytes;
    port->done_length = (int32_t)pass->done_length;
    port->real_radix = pass->real_radix ? (int32_t)pass->real_radix : pass->axes[0].radices[0];
    sf_reciprocal reciprocal = sf_reciprocal_of(port->real_radix);
    port->radix_multiplier = reciprocal.multiplier;
    port->radix_shift = reciprocal.shift;
    if (!pass->real_radix)
        port->done = narrow_map(stage, only(0));
    for (int d = 0; d < pass->axes[0].radix_count; d++)
        global->of[d] = 0;
}

static void write_port(const author *a, sf_script_port *port, int side) {
    const sf_pass *pass = a->pass;
    const sf_generic_schedule *schedule = &a->schedule;
    const sf_side *s = &pass->sides[side];
    const sf_generic_stage *stage = s->buffered ? &schedule->copies[side]
                                    : side == sf_first_side(pass)
                                        ? &schedule->stages[0]
                                        : &schedule->stages[schedule->stage_count - 1];
    port->format = s->format;
    port->scalar_bytes = sf_format_bytes(s->format);
    port->features = (s->real                      ? SF_PORT_REAL
                      : s->format == pass->working ? SF_PORT_WHOLE
                                                   : 0) |
                     (s->nyquist_apart ? SF_PORT_NYQUIST_APART : 0);
    /* With further axes transformed, the DC and Nyquist columns are no longer real. */
    if (s->real_bins && !pass->real_radix)
        port->features |= SF_PORT_HALVES | (pass->axes[1].radix_count ? 0 : SF_PORT_REAL_BINS);
    if (s->buffered) {
        port->copy = walk_of(a, stage);
        port->copied = limit_of(narrow_map(stage, only(stage->held)),
                                stage->held < 0 ? 1 : schedule->dims[stage->held].size);
        port->copied.is_line = port->copy.line.stride != 0;
    }
    port->position = narrow_map(stage, position_slopes(a, side));
    port->done = narrow_map(stage, channel_slopes(a, SF_DONE, side, 1));
    port->modulus = sf_max(1, pass->done_length) * pass->axes[0].length;
    set_bound(a, port, stage, side);
    if (pass->done_length && (side == SF_SIGNAL || pass->axes[0].method == SF_CONVOLVE))
        set_pass_twiddles(a, port);
    slopes global = channel_slopes(a, side, side, port->scalar_bytes);
    if (side == SF_SPECTRUM && (pass->real_radix || sf_is_real_kernel(pass->generic)))
        set_hermitian(a, port, stage, &global);
    port->global = address_map(stage, global);
    port->nyquist = address_map(stage, channel_slopes(a, SF_NYQUIST, side, port->scalar_bytes));
    port->column = narrow_map(stage, channel_slopes(a, SF_PLACE, side, 1));
    port->nyquist_column = (int32_t)pass->nyquist_column;
}

int32_t sf_write_script(sf_script *script, sf_tables *tables, const sf_pass *pass) {
    author a = {
        .pass = pass, .tables = tables, .element_bytes = 2 * sf_format_bytes(pass->working)};
    sf_generic_schedule_build(&a.schedule, pass);
    sf_begin_tables(tables, pass->working);
    int count = a.schedule.stage_count;
    memset(script, 0, sizeof *script);
    script->copied_bytes = a.tile_offset =
        (int32_t)(offsetof(sf_script, stages) + (size_t)count * sizeof *script->stages);
    script->loop_count = pass->loop_count;
    script->stage_count = count;
    script->reads_spectrum = pass->reversed;
    bool backwards = sf_first_side(pass) != sf_read_side(pass);
    for (int i = 0; i < count; i++)
        write_stage(&a, &script->stages[backwards && i > 0 ? count - i : i], &a.schedule.stages[i]);
    write_port(&a, &script->ports[SF_READING], sf_read_side(pass));
    write_port(&a, &script->ports[SF_WRITING], sf_written_side(pass));
    return a.tile_offset + a.schedule.elements * a.element_bytes;
}
