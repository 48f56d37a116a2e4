/* Chooses how a pass is vectorised, across lines or within each row, and makes its tables. */
#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "cpu/pass.h"

/* Beyond these a group of lines would need too much of every thread's memory, or of tables. */
enum { LARGEST_GROUP_BYTES = 2 << 20, LONGEST_LINE = 1 << 15 };

/* What a call costs before and after its passes. */
enum { CALL_CYCLES = 300 };

/* What the calls of a whole codelet cost for each line of a batch. Those of reals share them. */
enum { WHOLE_CALL_CYCLES = 12 };

/* A longer small transform runs as a row, whose stages threads can share. */
enum { LARGEST_UNSHARED_ROW = 160 << 10 };

/* ---- Loops ---- */

static int64_t count_of(const sf_cpu_loop *loop, const sf_space_of_lines *space) {
    return loop->count * space->extents[loop->cut];
}

static ptrdiff_t reach_of(const sf_cpu_pass *pass, const sf_cpu_loop *loop) {
    return sf_abs(loop->stride.in[pass->from.array]) + sf_abs(loop->stride.in[pass->to.array]);
}

static sf_offsets used_part(const sf_cpu_pass *pass, const sf_offsets *stride) {
    sf_offsets used = {0};
    for (sf_cpu_array a = 0; a < SF_CPU_ARRAYS; a++) {
        bool is_used = a == SF_CPU_LAST_COLUMN && pass->splits_last_column;
        for (const sf_cpu_port *port = &pass->from; port;
             port = port == &pass->to ? NULL : &pass->to)
            is_used |= a == port->array || (a == port->factor && port->element.factor_scalars) ||
                       (a == SF_CPU_BLOCK && port->hop);
        used.in[a] = is_used ? stride->in[a] : 0;
    }
    return used;
}

static bool continues(const sf_cpu_loop *inner, const sf_cpu_loop *outer) {
    bool follows = inner->cut == SF_UNCUT;
    for (int a = 0; a < SF_CPU_ARRAYS; a++)
        follows = follows && outer->stride.in[a] == inner->count * inner->stride.in[a];
    return follows;
}

static void list_loops(sf_cpu_pass *pass, const sf_space_of_lines *space) {
    sf_cpu_loop sorted[SKIPFFT_MAX_RANK];
    int count = 0;
    for (int d = 0; d < space->rank; d++) {
        const sf_cpu_loop loop = {space->cuts[d] ? 1 : pass->counts[d], space->cuts[d],
                                  used_part(pass, &space->strides[d])};
        if (d == pass->axis || count_of(&loop, space) == 1)
            continue;
        int at = count++;
        for (; at > 0 && reach_of(pass, &sorted[at - 1]) > reach_of(pass, &loop); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = loop;
    }
    pass->loops[0] = count ? sorted[0] : (sf_cpu_loop){.count = 1};
    pass->loop_count = 1;
    for (int i = 1; i < count; i++) {
        sf_cpu_loop *inner = &pass->loops[pass->loop_count - 1];
        if (continues(inner, &sorted[i]))
            *inner = (sf_cpu_loop){inner->count * sorted[i].count, sorted[i].cut, inner->stride};
        else
            pass->loops[pass->loop_count++] = sorted[i];
    }
    pass->lines = 1;
    for (int i = 0; i < pass->loop_count; i++)
        pass->lines *= (double)count_of(&pass->loops[i], space);
}

/* ---- Costs, in cycles for a line ---- */

static int value_bytes(const sf_cpu_pass *pass, const sf_cpu_port *port) {
    return port->value_scalars * pass->kernels->scalar_bytes;
}

static int element_bytes(const sf_cpu_port *port) {
    return port->element.scalars * sf_format_bytes(port->element.format);
}

static double scalars_of(const sf_cpu_port *port) {
    return (double)port->length * port->value_scalars;
}

static bool has_plain_complex_lines(const sf_cpu_pass *pass) {
    return pass->kind == SF_COMPLEX_LINES && !pass->r2r && pass->from.plain && pass->to.plain;
}

static bool is_in_columns(const sf_cpu_pass *pass, const sf_cpu_loop *loop) {
    const int bytes = 2 * pass->kernels->scalar_bytes;
    return has_plain_complex_lines(pass) && loop->stride.in[pass->from.array] == bytes &&
           loop->stride.in[pass->to.array] == bytes;
}

static bool has_packed_complex_lines(const sf_cpu_pass *pass) {
    const int bytes = 2 * pass->kernels->scalar_bytes;
    return has_plain_complex_lines(pass) && pass->from.stride == bytes && pass->to.stride == bytes;
}

/* Whether the codelets can gather or scatter a side's complex numbers, or its pairs of reals, which
 * saves transposing them into a tile. */
static bool scatters(const sf_cpu_pass *pass, const sf_cpu_port *port) {
    const sf_kernels *k = pass->kernels;
    const bool paired =
        pass->untangles && port->value_scalars == 1 && port->stride == k->scalar_bytes;
    return SF_CAN_SCATTER(k->scalar_bytes, k->lanes) && port->plain && !pass->r2r &&
           pass->points * k->pair_bytes <= 2 * SF_L1_BYTES / 3 &&
           (pass->kind == SF_COMPLEX_LINES || paired);
}

static ptrdiff_t complex_stride(const sf_cpu_port *port) {
    return port->stride * 2 / port->value_scalars;
}

static double tile_port_cycles(const sf_cpu_pass *pass, const sf_cpu_port *port,
                               const sf_cpu_loop *loop) {
    if (scatters(pass, port))
        return scalars_of(port) * 0.9 / pass->kernels->lanes;
    const int bytes = element_bytes(port);
    /* Complex lines that fill no vector have codelets of their own. */
    const bool fills_vectors =
        pass->kind == SF_COMPLEX_LINES || scalars_of(port) >= pass->kernels->lanes;
    const double each = port->stride == bytes && fills_vectors  ? 1.7 / pass->kernels->lanes
                        : loop->stride.in[port->array] == bytes ? 1.5 / pass->kernels->lanes
                                                                : 2;
    return scalars_of(port) * (each + (port->plain ? 0 : 2.0 / pass->kernels->lanes));
}

static double tile_cycles(const sf_cpu_pass *pass, const sf_cpu_loop *loop, int64_t count,
                          double group_cycles) {
    const sf_kernels *k = pass->kernels;
    const double points = (double)pass->points;
    const double far = sf_cache_cycles(k, 4 * points * k->pair_bytes);
    const bool in_columns = is_in_columns(pass, loop) && count >= k->lanes;
    group_cycles +=
        points * (pass->untangles * 3.5 + (pass->r2r ? 8 : 0) + (in_columns ? 0 : 3 * far));
    const double moves = in_columns ? 0
                                    : tile_port_cycles(pass, &pass->from, loop) +
                                          tile_port_cycles(pass, &pass->to, loop);
    return (group_cycles + 20) * (double)sf_ceil_div(count, k->lanes) / (double)count + moves;
}

static double row_port_cycles(const sf_cpu_pass *pass, const sf_cpu_port *port) {
    if (port->stride != element_bytes(port))
        return (double)port->length * (sf_abs(port->stride) < SF_CACHE_LINE ? 2.5 : 8);
    return port->plain ? 0 : scalars_of(port) * 2 / pass->kernels->lanes;
}

static double row_cycles(const sf_cpu_pass *pass, double transform_cycles) {
    const double points = (double)pass->points;
    const bool widens = pass->kind != SF_COMPLEX_LINES && !pass->untangles;
    return transform_cycles + 80 + row_port_cycles(pass, &pass->from) +
           row_port_cycles(pass, &pass->to) +
           points * (pass->untangles * 6.0 / pass->kernels->lanes + (pass->r2r ? 8 : widens));
}

/* Moves the best loop to vectorise across to the front. Returns the cycles for a line. */
static double choose_vector_loop(sf_cpu_pass *pass, const sf_space_of_lines *space,
                                 sf_cpu_costs *costs) {
    if (pass->points * pass->kernels->pair_bytes > LARGEST_GROUP_BYTES ||
        pass->points > LONGEST_LINE || pass->formulas[0])
        return INFINITY;
    const double group_cycles = sf_choose_line(costs, pass->points).cycles;
    double least = INFINITY;
    int best = 0;
    for (int i = 0; i < pass->loop_count; i++) {
        const sf_cpu_loop *loop = &pass->loops[i];
        const double cycles = tile_cycles(pass, loop, count_of(loop, space), group_cycles);
        if (cycles < 0.9 * least) {
            least = cycles;
            best = i;
        }
    }
    const sf_cpu_loop chosen = pass->loops[best];
    for (; best > 0; best--)
        pass->loops[best] = pass->loops[best - 1];
    pass->loops[0] = chosen;
    return least;
}

/* ---- Tables ---- */

/* Whether pieces of this size follow each other with little between them. */
static bool is_dense(int64_t stride, int64_t bytes) {
    return stride > 0 && stride <= bytes + bytes / 4;
}

/* Columns that fill a slab or chunk take a little of every row at a time, which no processor
 * foresees. So if they are the first to read it, they prefetch the next one from end to end. */
static ptrdiff_t distance_to_next_slab(const sf_cpu_pass *pass, const sf_space_of_lines *space) {
    const int64_t row_bytes = count_of(pass->loops, space) * value_bytes(pass, &pass->from);
    const double bytes = pass->lines * (double)pass->length * value_bytes(pass, &pass->from);
    const bool dense = is_dense(pass->from.stride, row_bytes);
    if (!space->is_first_on_slice || !dense || 2 * bytes > SF_L2_BYTES ||
        space->bytes <= SF_L2_BYTES || pass->from.array > SF_CPU_OUT)
        return 0;
    const int cut = space->extents[SF_SLAB] ? SF_SLAB : SF_CHUNK;
    for (int d = 0; d < space->rank; d++)
        if (space->cuts[d] == cut)
            return space->extents[cut] * space->strides[d].in[pass->from.array];
    return 0;
}

static void prepare_tiles(sf_cpu_pass *pass, const sf_space_of_lines *space, sf_arena *arena,
                          sf_cpu_costs *costs) {
    const sf_line *line = pass->line = sf_line_create(arena, costs, pass->points);
    if (!line)
        return;
    const sf_cpu_loop *loop = &pass->loops[0];
    const int64_t count = count_of(loop, space), lanes = pass->kernels->lanes;
    const bool across = sf_abs(loop->stride.in[pass->from.array]) < sf_abs(pass->from.stride) ||
                        sf_abs(loop->stride.in[pass->to.array]) < sf_abs(pass->to.stride);
    const double bytes = pass->lines * scalars_of(&pass->from) * pass->kernels->scalar_bytes;
    /* From memory, small tiles spread the prefetching more evenly. */
    const int64_t tile_bytes = space->bytes > SF_L3_BYTES ? SF_L1_BYTES / 12 : SF_L1_BYTES / 5;
    pass->in_columns = is_in_columns(pass, loop) && count >= lanes;
    pass->groups = across ? sf_panel_width(line, bytes) : tile_bytes / line->pitch;
    pass->groups = sf_max(1, sf_min(pass->groups, sf_ceil_div(count, lanes)));
    pass->tile_bytes = (size_t)(2 * pass->groups * line->pitch) + line->spare_bytes;
    if (pass->in_columns) {
        if (sf_line_is_one_butterfly(line))
            pass->short_columns = pass->kernels->codelets->columns[line->length];
        pass->next_slab = distance_to_next_slab(pass, space);
        pass->in = sf_input_addressing(arena, line, pass->from.stride);
        pass->out = sf_output_addressing(arena, line, pass->to.stride);
        return;
    }
    if (has_packed_complex_lines(pass) && sf_line_is_one_butterfly(line))
        pass->short_rows = pass->kernels->codelets->rows[line->length];
    if (scatters(pass, &pass->from) && line->stages[0].loops) {
        pass->in = sf_input_addressing(arena, line, complex_stride(&pass->from));
        pass->in.layout = SF_SCATTERED;
        pass->in.line_stride = loop->stride.in[pass->from.array];
    }
    if (scatters(pass, &pass->to) && line->stages[line->stage_count - 1].loops) {
        pass->out = sf_output_addressing(arena, line, complex_stride(&pass->to));
        pass->out.layout = SF_SCATTERED;
        pass->out.line_stride = loop->stride.in[pass->to.array];
    }
}

static void prepare_rows(sf_cpu_pass *pass, const sf_row *row) {
    pass->row = row;
    if (!row)
        return;
    /* Odd reals are widened in a copy, which has room for the whole spectrum. */
    const bool widens = pass->kind != SF_COMPLEX_LINES && !pass->untangles;
    if (widens)
        pass->from.value_scalars = pass->to.value_scalars = 2;
    pass->reads_directly =
        !widens && pass->from.plain && pass->from.stride == value_bytes(pass, &pass->from);
    pass->writes_directly =
        !widens && pass->to.plain && pass->to.stride == value_bytes(pass, &pass->to);
    const int64_t bytes = (pass->points + 1) * 2 * pass->kernels->scalar_bytes;
    if (!pass->reads_directly || !pass->writes_directly)
        pass->row_bytes = (size_t)sf_round_up(bytes, SF_CACHE_LINE);
    /* Bluestein's method starts in place, so the copy can be the start of its buffer. */
    pass->buffer_bytes = row->buffer_bytes;
    if (pass->r2r)
        pass->buffer_bytes += pass->row_bytes + (size_t)sf_round_up(bytes, SF_CACHE_LINE);
    else if (row->padded <= row->length)
        pass->buffer_bytes += pass->row_bytes;
    pass->tile_bytes = row->tile_bytes;
}

static int64_t line_bytes(const sf_cpu_pass *pass, const sf_cpu_port *port) {
    return pass->rows * port->count * element_bytes(port);
}

static bool has_dense_lines(const sf_cpu_pass *pass, const sf_cpu_port *port) {
    return is_dense(pass->loops[0].stride.in[port->array], line_bytes(pass, port));
}

/* How many lines follow each other densely in both arrays. */
static int64_t dense_lines_of(const sf_cpu_pass *pass, const sf_space_of_lines *space) {
    const bool dense = has_dense_lines(pass, &pass->from) && has_dense_lines(pass, &pass->to);
    return dense ? count_of(pass->loops, space) : 1;
}

/* Prefetching pays for the caller's packed lines, if they come from beyond the L2 and fit it. */
static bool prefetches(const sf_cpu_pass *pass, const sf_cpu_port *port,
                       const sf_space_of_lines *space) {
    return space->bytes > SF_L2_BYTES && port->array <= SF_CPU_OUT &&
           port->stride == element_bytes(port) && line_bytes(pass, port) <= SF_L2_BYTES / 4 &&
           pass->loops[0].stride.in[port->array] > 0 &&
           (!pass->line || has_dense_lines(pass, port));
}

static void set_prefetching(sf_cpu_pass *pass, const sf_space_of_lines *space) {
    pass->prefetches[0] = pass->to.array != pass->from.array && prefetches(pass, &pass->to, space);
    pass->prefetches[1] = prefetches(pass, &pass->from, space);
}

static bool is_long_row(const sf_cpu_pass *pass) {
    return pass->points * 2 * pass->kernels->scalar_bytes > LARGEST_UNSHARED_ROW;
}

/* Whether a small transform can do all that there is to do between the two arrays. */
static bool has_bare_rows(const sf_cpu_pass *pass, const sf_space_of_lines *space) {
    /* Only a tangling can take the last bin from elsewhere, and shorter rows may have none. */
    const bool tangles = pass->untangles && pass->length > SF_LARGEST_SMALL_RADIX;
    return !is_long_row(pass) && !pass->r2r && (!pass->splits_last_column || tangles) &&
           !space->real_spectrum && pass->from.plain && pass->to.plain &&
           pass->from.stride == value_bytes(pass, &pass->from) &&
           pass->to.stride == value_bytes(pass, &pass->to);
}

static ptrdiff_t distance_ahead(const sf_cpu_pass *pass, const sf_cpu_port *port) {
    enum { LEAST_BYTES_AHEAD = 2048 };
    const ptrdiff_t stride = pass->loops[0].stride.in[port->array];
    return pass->prefetches[port == &pass->from] ? sf_round_up(LEAST_BYTES_AHEAD, stride) : 0;
}

static void prepare_small(sf_cpu_pass *pass, const sf_space_of_lines *space, sf_arena *arena,
                          const sf_small_choice *choice) {
    set_prefetching(pass, space);
    const ptrdiff_t *row_stride =
        pass->rows > 1 ? space->strides[pass->row_axis].in : (ptrdiff_t[SF_CPU_ARRAYS]){0};
    sf_small_problem problem = {pass->kind,
                                pass->rows,
                                pass->length,
                                row_stride[pass->from.array],
                                row_stride[pass->to.array],
                                distance_ahead(pass, &pass->from),
                                distance_ahead(pass, &pass->to),
                                {1, 1},
                                pass->splits_last_column};
    for (int inverse = 0; inverse < 2 && pass->scales; inverse++)
        problem.scale[inverse] = space->scale[inverse != pass->inverts];
    pass->small = sf_small_create(arena, &problem, choice);
    pass->tile_bytes = pass->small ? sf_small_work_bytes(pass->small) : 0;
    const ptrdiff_t *stride = pass->loops[0].stride.in;
    if (pass->small)
        pass->small_batch = sf_small_batch_create(arena, pass->small, dense_lines_of(pass, space),
                                                  stride[pass->from.array], stride[pass->to.array]);
    if (pass->small_batch)
        pass->tile_bytes = sf_small_batch_work_bytes(pass->small_batch);
}

static void set_transform(sf_cpu_pass *pass, sf_arena *arena) {
    int64_t length = pass->length;
    if (pass->r2r) {
        const sf_trig_method method = sf_trig_method_of(pass->r2r, length, pass->orthogonal);
        length = method.length;
        if (sf_dct_untangles(&method))
            pass->kind = method.reversed ? SF_TO_REALS : SF_FROM_REALS;
        const bool by_formula = sf_dct_needs_formula(arena->kernels, &method);
        for (int i = 0; i < 2; i++)
            if (by_formula)
                pass->formulas[i] = sf_dct_formula_create(arena, &method, i);
            else
                pass->maps[i] = (i ? sf_dct_epilogue : sf_dct_prologue)(arena, &method);
    }
    pass->untangles = pass->kind != SF_COMPLEX_LINES && length % 2 == 0;
    pass->points = pass->untangles ? length / 2 : length;
}

/* The three ways to vectorise a pass, and the cycles of each for one line. */
typedef struct {
    bool bare;
    sf_small_choice small;
    sf_row_choice row;
    double as_small, in_tiles, by_rows;
} methods;

static methods compare_methods(sf_cpu_pass *pass, const sf_space_of_lines *space,
                               sf_cpu_costs *costs) {
    const sf_kernels *k = pass->kernels;
    const double slower = sf_pair_cycles(k);
    methods m = {has_bare_rows(pass, space), .as_small = INFINITY, .in_tiles = INFINITY,
                 .by_rows = INFINITY};
    if (pass->rows == 1)
        m.in_tiles = slower * choose_vector_loop(pass, space, costs);
    if (is_in_columns(pass, pass->loops) && count_of(pass->loops, space) >= k->lanes &&
        !isinf(m.in_tiles))
        return m;
    /* The transpositions into a tile and out of it gain nothing from vectors of 64 bytes. */
    m.in_tiles *= k->pair_bytes > 64 ? 1.25 : 1;
    m.small = m.bare ? sf_choose_small(k, pass->kind, pass->rows, pass->length)
                     : sf_choose_small(k, SF_COMPLEX_LINES, 1, pass->points);
    /* Its buffer may be a little larger than that of the four-step method. */
    if (!is_long_row(pass) || !space->is_frugal)
        m.as_small = m.small.cycles + (m.bare ? 0 : slower * row_cycles(pass, 0));
    if (m.small.whole && pass->lines > 1 && pass->kind == SF_COMPLEX_LINES)
        m.as_small += WHOLE_CALL_CYCLES;
    if (m.bare && !isinf(m.as_small))
        m.as_small -= sf_small_batch_saving(&m.small, line_bytes(pass, &pass->from),
                                            dense_lines_of(pass, space));
    if (pass->rows == 1 && 2 * pass->points >= k->lanes * k->lanes) {
        m.row = sf_choose_row(costs, pass->points);
        m.by_rows = slower * row_cycles(pass, m.row.cycles);
    }
    return m;
}

void sf_pass_prepare(sf_cpu_pass *pass, const sf_space_of_lines *space, sf_arena *arena,
                     sf_cpu_costs *costs) {
    const sf_kernels *k = pass->kernels = arena->kernels;
    list_loops(pass, space);
    if (pass->kind == SF_COPIED_LINES) {
        pass->tile_bytes = (size_t)SF_RUN_VALUES * 2 * (size_t)k->scalar_bytes;
        pass->cycles = pass->lines * (100 + (double)pass->length);
        return;
    }
    set_transform(pass, arena);
    const methods m = compare_methods(pass, space, costs);
    const double otherwise = sf_lesser(m.in_tiles, m.by_rows);
    /* A lone small transform is called directly, and so spared the loops around a pass. */
    const bool is_small = m.as_small < otherwise + (m.bare && pass->lines == 1 ? CALL_CYCLES : 0);
    pass->cycles = pass->lines * (is_small ? m.as_small : otherwise);
    if (is_small && m.bare) {
        prepare_small(pass, space, arena, &m.small);
        return;
    }
    if (is_small)
        prepare_rows(pass, sf_small_row_create(arena, pass->points, &m.small));
    else if (m.in_tiles <= m.by_rows)
        prepare_tiles(pass, space, arena, costs);
    else
        prepare_rows(pass, sf_row_create(arena, costs, pass->points, m.row));
    set_prefetching(pass, space);
    if (pass->untangles)
        pass->untangling = sf_untangling_tables(arena, pass->points, pass->row);
}

void sf_pass_describe(const sf_cpu_pass *pass, sf_text *text) {
    static const char *const kinds[] = {"", "real ", "to real ", "copy "};
    const char *trig = pass->r2r < SKIPFFT_DST1 ? "cosine " : "sine ";
    sf_print(text, "%s", pass->r2r ? trig : kinds[pass->kind]);
    if (pass->rows > 1)
        sf_print(text, "%" PRId64 "x", pass->rows);
    sf_print(text, "%" PRId64, pass->length);
    if (pass->kind == SF_COPIED_LINES)
        return;
    if (pass->points != pass->length && !(pass->small && pass->small->choice.whole))
        sf_print(text, " as complex %" PRId64, pass->points);
    sf_print(text, " = ");
    if (pass->small) {
        sf_small_describe(pass->small, text);
    } else if (pass->row) {
        sf_row_describe(pass->row, text);
        sf_print(text, "; row by row");
    } else {
        sf_line_describe(pass->line, text);
        sf_print(text, "; %" PRId64 " %s at a time", pass->groups * pass->kernels->lanes,
                 pass->in_columns ? "columns" : "lines");
    }
}
