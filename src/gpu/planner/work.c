#include "gpu/planner/work.h"

#include <math.h>

#include "base/number.h"
#include "device/gpu.h"
#include "gpu/kernel/linear_map.h"
#include "math/codelet.h"

static int64_t stride_bytes(const sf_pass *pass, const int64_t *stride, int side) {
    return sf_memory_stride(pass, stride, side) * sf_format_bytes(pass->sides[side].format);
}

int64_t sf_run_with(const sf_pass *pass, int side, const sf_added_axis *added, int added_count) {
    struct {
        int64_t stride, length;
    } axes[SF_MAX_AXES];
    const int count = pass->axis_count + added_count;
    for (int a = 0, i = -pass->axis_count; a < count; a++, i++) {
        axes[a].stride = stride_bytes(pass, i < 0 ? pass->axes[a].stride : added[i].stride, side);
        axes[a].length = i < 0 ? sf_axis_length(pass, a, side) : added[i].length;
    }
    int64_t run = sf_element_bytes(&pass->sides[side]);
    for (int a = 0; a < count; a++) {
        if (axes[a].stride == run && axes[a].length > 1) {
            run *= axes[a].length;
            /* The axes come in any order, so an earlier one may continue the longer run. */
            a = -1;
        }
    }
    return run;
}

/* The power of two that divides the start of every run of `run` bytes. */
static int64_t run_alignment(const sf_pass *pass, const sf_grid *grid, int side, int64_t run) {
    int64_t bits = SF_CACHE_LINE_BYTES;
    for (int a = 0; a < pass->axis_count; a++)
        if (stride_bytes(pass, pass->axes[a].stride, side) >= run)
            bits |= stride_bytes(pass, pass->axes[a].stride, side);
    for (int i = 0; i < pass->loop_count; i++)
        bits |= stride_bytes(pass, grid->loops[i].stride, side);
    /* Mirrored bins descend from N - k, which may be any element. */
    if (side == SF_SPECTRUM && pass->real_radix)
        bits |= sf_element_bytes(&pass->sides[side]);
    return bits & -bits;
}

static sf_side_work shape_of_tile(const sf_pass *pass, const sf_grid *grid, int side) {
    int64_t run = sf_tile_run(pass, side), alignment = run_alignment(pass, grid, side, run);
    int64_t span = run, bits = 0;
    for (int a = 0; a < pass->axis_count; a++) {
        int64_t stride = stride_bytes(pass, pass->axes[a].stride, side);
        span += stride >= run ? stride * (sf_axis_length(pass, a, side) - 1) : 0;
        bits |= stride >= run ? stride : 0;
    }
    return (sf_side_work){.run_bytes = (float)run,
                          .misalignment =
                              (float)(SF_SECTOR_BYTES - sf_min(alignment, SF_SECTOR_BYTES)),
                          .line_misalignment = (float)(SF_CACHE_LINE_BYTES - alignment),
                          .span_bytes = (float)span,
                          .stride_alignment = (float)sf_max(bits & -bits, SF_CACHE_LINE_BYTES)};
}

/* ---- Global memory ---- */

typedef struct {
    double run, gap; /* bytes: of neighbouring threads' elements, and to the next such run */
} warp_pattern;

/* Neighbouring threads go along the item's dims in order, and extend the run until one leaves a
 * gap. */
static warp_pattern pattern_of(const sf_schedule *s, const sf_stage *stage, int side) {
    const sf_port *port = &stage->ports[side];
    int scalar = sf_format_bytes(s->pass->sides[side].format),
        element = sf_access_bytes(s->pass, side);
    warp_pattern pattern = {element, 1e9};
    for (int i = 0; i < stage->order_count && pattern.run < SF_WARP * element; i++) {
        const sf_dim *dim = &s->dims[stage->order[i]];
        bool convolved = dim->stands_for != SF_NONE;
        int outer = convolved ? dim->stands_for : stage->order[i];
        double distance = (double)(scalar * sf_dim_stride(s, outer, side));
        if (convolved && port->map == SF_MAP_PERMUTED) {
            /* Rader's permutation scatters the warp's positions over the whole prime. */
            double positions =
                sf_lesser(SF_WARP * element / pattern.run, s->dims[port->held].weight[SF_SIGNAL]);
            pattern.gap = distance * s->dims[dim->stands_for].size / positions;
            break;
        }
        distance *= convolved ? dim->weight[SF_SIGNAL] : 1;
        if (distance > pattern.run) {
            pattern.gap = distance;
            break;
        }
        pattern.run += distance * (sf_local_size(s, stage->order[i], stage->owned) - 1);
    }
    return pattern;
}

/* How many sectors or cache lines, of `size` bytes, a warp touches. A run that starts at a random
 * multiple of g covers (run + size - g) / size of them on average, but runs that lie close share
 * some. */
static double touched(warp_pattern pattern, int element, int64_t alignment, int size) {
    double runs = sf_greater(1, SF_WARP * element / pattern.run), run = SF_WARP * element / runs;
    int64_t bits = alignment | size | (int64_t)pattern.run | (int64_t)pattern.gap;
    double each = (run + size - (double)(bits & -bits)) / size;
    return runs * sf_lesser(each, sf_greater(run, pattern.gap) / size);
}

/* A value that is read is conjugated, and one that is written is scaled too. */
static void count_signs(sf_stage_work *w, const sf_pass *pass, int side, double values) {
    if (pass->sides[side].signs)
        w->arithmetic += (float)(values * (side == sf_read_side(pass) ? 1 : 2));
}

/* A pointwise factor, such as a window, is taken to be aligned and to run like the data. */
static void count_factors(sf_stage_work *w, const sf_pass *pass, int side, double values,
                          warp_pattern pattern) {
    const sf_side *own = &pass->sides[side];
    if (!own->factor_scalars)
        return;
    w->other_instructions += (float)values;
    w->arithmetic += (float)(values * own->factor_scalars * (own->real ? 1 : 2));
    w->lines += (float)(values * touched(pattern, sf_element_bytes(own), SF_CACHE_LINE_BYTES,
                                         SF_CACHE_LINE_BYTES));
}

static void count_global(sf_work *work, const sf_schedule *s, const sf_grid *grid, int index,
                         int side) {
    const sf_pass *pass = s->pass;
    const sf_stage *stage = &s->stages[index];
    const sf_port *port = &stage->ports[side];
    sf_side_work *total = &work->sides[side == sf_written_side(pass)];
    int element = sf_access_bytes(pass, side);
    warp_pattern pattern = pattern_of(s, stage, side);
    int64_t alignment = run_alignment(pass, grid, side, (int64_t)total->run_bytes);
    if (port->hermitian != SF_NONE || port->map == SF_MAP_PAIRED)
        alignment = element;
    if (stage->head_start) {
        alignment = SF_CACHE_LINE_BYTES;
        pattern.run = 2 * SF_CACHE_LINE_BYTES;
    }

    double values = sf_held_count(s, port);
    /* Bluestein's padding is never moved. In a long chirp it counts as half. */
    if (port->map == SF_MAP_BOUNDED)
        values *= (double)port->bound / (values * s->dims[port->held].weight[SF_SIGNAL]);
    if (pass->chirp_bound && side == SF_SIGNAL)
        values /= 2;
    /* A DCT or DST has the two parts of a complex value at different places. */
    if (pass->fused.trigs[side].end && !pass->sides[side].real)
        values *= 2;
    work->stages[index].lines +=
        (float)(values * touched(pattern, element, alignment, SF_CACHE_LINE_BYTES));
    total->sectors += (float)(values * touched(pattern, element, alignment, SF_SECTOR_BYTES) *
                              stage->items / SF_WARP);
    if (!stage->beside)
        total->warp_run_bytes = (float)sf_lesser(pattern.run, 2 * SF_CACHE_LINE_BYTES);
    total->bytes += (float)(values * element * stage->items);

    /* For each value: the access, the conversions of a 16-bit format, the choice of the Nyquist
     * column's address, and the zero for a line that does not exist. */
    double per_value =
        1 + 2 * (pass->sides[side].format > SF_FORMAT_F64) + 3 * pass->sides[side].nyquist_apart;
    per_value += pass->ragged && side == sf_read_side(pass) && !pass->fused.frames.role;
    work->stages[index].other_instructions += (float)(values * per_value + 3 * pass->ragged);
    count_signs(&work->stages[index], pass, side, values);
    count_factors(&work->stages[index], pass, side, values, pattern);
}

/* The tile is one run. */
static void count_bulk_copy(sf_side_work *side) {
    side->bytes = side->run_bytes;
    side->sectors = (side->bytes + side->misalignment) / SF_SECTOR_BYTES;
    side->warp_run_bytes = 2 * SF_CACHE_LINE_BYTES;
}

/* ---- Stages ---- */

/* An item's address takes a division for each dim that does not just continue the one before. They
 * are shifts, and shared by all rounds, where the sizes are powers of two. */
static double address_instructions(const sf_schedule *s, const sf_stage *stage,
                                   const sf_linear_map *linear) {
    double count = 0;
    int64_t continuing_stride = 0, divisor = 1;
    for (int i = 0; i < stage->order_count; i++) {
        int64_t stride = linear->of[stage->order[i]];
        if (stride != continuing_stride)
            count += sf_is_power_of_two(divisor) ? 0.5 : 3;
        divisor *= s->dims[stage->order[i]].size;
        continuing_stride = stride * s->dims[stage->order[i]].size;
    }
    return count;
}

/* For each value, the sectors that a warp touches in other blocks' shared memory. */
static double remote_sectors(const sf_schedule *s, const sf_stage *stage,
                             const sf_linear_map *linear, int element) {
    int64_t run = 1, threads = 1, bits = 0;
    for (int i = 0; i < stage->order_count; i++) {
        const int32_t size = sf_local_size(s, stage->order[i], stage->owned);
        /* A dim that differs only between warps does not fill the gaps of an earlier one. */
        if (linear->of[stage->order[i]] == run && (threads == run || threads * size <= SF_WARP))
            run *= size;
        else
            bits |= linear->of[stage->order[i]];
        threads *= size;
    }
    bits |= linear->of[stage->ports[SF_SPECTRUM].held] | SF_SECTOR_BYTES;
    return touched((warp_pattern){(double)(run * element), 1e9}, element, (bits & -bits) * element,
                   SF_SECTOR_BYTES);
}

static void count_port(sf_work *work, const sf_schedule *s, const sf_grid *grid, int index,
                       int side) {
    const sf_stage *stage = &s->stages[index];
    const sf_port *port = &stage->ports[side];
    sf_stage_work *w = &work->stages[index];
    float values = (float)sf_held_count(s, port);
    sf_linear_map linear = port->layout == SF_NONE ? sf_channel_map(s, side, side)
                                                   : sf_layout_map(&s->layouts[port->layout]);
    w->other_instructions += (float)address_instructions(s, stage, &linear);
    if (port->hermitian != SF_NONE)
        w->other_instructions += 10 + (port->map == SF_MAP_NONE ? 0 : 6 * values);
    if (port->map == SF_MAP_PERMUTED) {
        w->other_instructions += 1.25F * values;
        w->table_loads += values / 2;
        w->table_wavefronts += values / (s->dims[stage->order[0]].stands_for == SF_NONE ? 4 : 1);
    }
    if (port->layout == SF_NONE) {
        count_global(work, s, grid, index, side);
        return;
    }
    if (sf_port_is_outer(s, stage, side))
        count_signs(w, s->pass, side, values);
    w->other_instructions += values;
    int element = sf_layout_element_bytes(s, &s->layouts[port->layout]);
    float wavefronts = values * SF_WARP * (float)element / SF_CACHE_LINE_BYTES;
    w->shared_wavefronts += wavefronts;
    w->conflict_wavefronts += wavefronts * (stage->conflicts[side] - 1);
    if (sf_port_is_remote(s, stage, side))
        w->remote_sectors = values * (float)remote_sectors(s, stage, &linear, element);
}

/* Whether the threads of a warp mostly read different entries of a table along `axis`. */
static bool varies_in_warp(const sf_schedule *s, const sf_stage *stage, int axis) {
    int32_t alike = 1;
    for (int i = 0; i < stage->order_count && s->dims[stage->order[i]].axis != axis; i++)
        alike *= s->dims[stage->order[i]].size;
    return alike < 4;
}

static void count_table(sf_stage_work *w, const sf_schedule *s, double loads, bool varies) {
    w->table_loads += (float)loads;
    w->other_instructions += (float)loads;
    w->table_wavefronts += (float)(loads * (varies ? sf_format_bytes(s->pass->working) / 2.0 : 1));
}

/* See sf_roots. A value is multiplied once if its twiddle is loaded, and else twice. A complex
 * product takes 4 instructions. */
static void count_roots(sf_stage_work *w, const sf_schedule *s, const sf_roots *roots, int count,
                        bool varies) {
    bool based = roots->base[0] != SF_NONE;
    int64_t high = sf_ceil_div(count, roots->split) - 1, loads = roots->split - 1 + high + based;
    int64_t products = count - 1 + based + (based ? count - 1 : count - 1 - loads);
    w->arithmetic += (float)(4 * (products + (roots->column_split ? loads : 0)));
    count_table(w, s, (double)(loads * (roots->column_split ? 2 : 1)), varies);
}

/* See sf_layered_codelet. Two thirds of its multiply-adds read three registers, and the register
 * file delivers only two in a cycle, unless the assembler reuses one. So they count a tenth more.
 */
static void count_layers(sf_stage_work *w, const sf_schedule *s, const sf_roots *roots, int radix,
                         bool varies) {
    const int layers = sf_ceil_log2(radix),
              products = radix / 2 - layers + (roots->column_split ? layers : 0);
    w->arithmetic += (float)(3.3 * radix * layers + 4 * products);
    count_table(w, s, layers * (roots->column_split ? 2 : 1), varies);
}

static void count_actions(sf_stage_work *w, const sf_schedule *s, const sf_stage *stage) {
    int radix = sf_stage_radix(s, stage), held = stage->ports[SF_SIGNAL].held;
    bool varies = held != SF_NONE && varies_in_warp(s, stage, s->dims[held].axis);
    const bool bins_vary = varies && s->dims[held].weight[SF_SIGNAL] < 4;
    for (int i = 0; i < stage->action_count; i++) {
        switch ((sf_action)stage->actions[i]) {
        case SF_ACT_BUTTERFLY: w->arithmetic += (float)sf_codelet_operations(radix); break;
        case SF_ACT_REAL_BUTTERFLY: w->arithmetic += 0.48F * sf_codelet_operations(radix); break;
        case SF_ACT_TWIDDLE:
            count_roots(w, s, &stage->twiddle, sf_held_count(s, &stage->ports[SF_SPECTRUM]),
                        varies);
            break;
        case SF_ACT_TWIDDLE_IN_TIME:
            count_roots(w, s, &stage->done_twiddle, radix, bins_vary);
            break;
        case SF_ACT_LAYERED_BUTTERFLY:
            count_layers(w, s, &stage->done_twiddle, radix, bins_vary);
            break;
        case SF_ACT_DONE_TWIDDLE: count_roots(w, s, &stage->done_twiddle, radix, true); break;
        case SF_ACT_AHEAD_TWIDDLE: count_roots(w, s, &stage->twiddle, radix, false); break;
        case SF_ACT_CHIRP:
            w->arithmetic += (float)radix;
            count_table(w, s, radix / 2.0, varies || s->pass->chirp_bound);
            break;
        case SF_ACT_FILTER:
        case SF_ACT_RADER_FILTER:
            w->arithmetic += 4.0F * radix;
            w->other_instructions += stage->actions[i] == SF_ACT_RADER_FILTER ? 12 : 2;
            count_table(w, s, radix, varies);
            break;
        case SF_ACT_UNZIP:
            w->arithmetic += 12;
            w->other_instructions += 4;
            count_table(w, s, 1, varies);
            break;
        case SF_ACT_TWIST: w->arithmetic += (float)radix; break;
        case SF_ACT_SWAP: break;
        }
    }
}

/* Of a table whose columns or rows go with the tiles, a block reads only its share: one for each of
 * its k1, but of a table of roots at least 4 columns, a sector in f32. */
static double table_bytes_of_block(const sf_schedule *s) {
    const sf_pass *pass = s->pass;
    double bytes = 0, k1_count = 1;
    for (int a = 0; a < pass->axis_count; a++)
        k1_count *= pass->axes[a].stride[SF_DONE] ? pass->axes[a].length : 1;
    for (int t = 0; t < s->tables.count; t++) {
        const sf_table *table = &s->tables.list[t];
        double entries = (double)(table->rows * table->columns);
        if (table->kind == SF_TABLE_ROOTS && table->modulus > pass->axes[0].length &&
            table->modulus ==
                pass->done_length * pass->axes[0].length * (pass->fused.twisted_length ? 4 : 1))
            entries = (double)table->rows * sf_greater(4, k1_count);
        else if (table->kind == SF_TABLE_ROOTS && pass->ahead_length &&
                 table->columns == pass->ahead_count)
            entries = (double)table->rows * 4;
        else if (table->kind == SF_TABLE_FILTER && table->rows > 1)
            entries = (double)table->columns * k1_count;
        else if (table->kind == SF_TABLE_CHIRP && pass->chirp_bound)
            entries = (double)s->stages[0].items * sf_stage_radix(s, &s->stages[0]) / 2;
        bytes += entries * 2 * sf_format_bytes(pass->working);
    }
    return bytes;
}

/* A convolving pass runs each stage forward and in reverse. */
static void count_twice(sf_stage_work *w, bool reads_filter) {
    w->lines *= reads_filter ? 1 : 2;
    w->arithmetic *= 2;
    w->other_instructions *= 2;
    w->shared_wavefronts *= 2;
    w->conflict_wavefronts *= 2;
    w->table_wavefronts *= 2;
    w->remote_sectors *= 2;
}

/* It reads its filter like a table, and writes as it has read. */
static void count_return(sf_work *work) {
    work->table_bytes += work->sides[1].bytes;
    work->sides[1] = work->sides[0];
}

/* Frames overlap, so a tile of them covers fewer samples than it has elements. */
static void count_overlap(sf_work *work, const sf_pass *pass) {
    const sf_frame_steps *frames = &pass->fused.frames;
    const bool adds = frames->role == SF_FRAMES_ADDED;
    if (!adds && (frames->role != SF_FRAMES_CUT || frames->hop >= frames->length))
        return;
    const int64_t lines = sf_frames_in_tile(pass), elements = lines * frames->length;
    const int64_t samples =
        adds ? (lines - frames->halo) * frames->hop : (lines - 1) * frames->hop + frames->length;
    /* The signal is read (sides[0]) if cut, and written (sides[1]) if added. */
    const float share = (float)samples / (float)elements;
    work->sides[adds].bytes *= share;
    work->sides[adds].sectors *= share;
    if (adds)
        work->stages[0].lines *= share;
}

void sf_count_work(sf_work *work, const sf_schedule *schedule, const sf_grid *grid) {
    const sf_pass *pass = schedule->pass;
    work->blocks = (double)sf_tile_count(pass, grid) * pass->cluster;
    work->items = pass->loop_count ? (double)grid->loops[pass->loop_count - 1].count : 1;
    work->table_bytes = (float)table_bytes_of_block(schedule);
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++) {
        sf_side_work *own = &work->sides[side == sf_written_side(pass)];
        *own = shape_of_tile(pass, grid, side);
        if (sf_is_bulk(pass, side))
            count_bulk_copy(own);
    }
    for (int i = 0; i < schedule->stage_count; i++) {
        work->stages[i] = (sf_stage_work){0};
        count_actions(&work->stages[i], schedule, &schedule->stages[i]);
        count_port(work, schedule, grid, i, SF_SIGNAL);
        count_port(work, schedule, grid, i, SF_SPECTRUM);
        if (pass->fused.convolves)
            count_twice(&work->stages[i], i == schedule->stage_count - 1);
    }
    count_overlap(work, pass);
    for (int i = 0; i < pass->loop_count && pass->ragged; i++) {
        const int64_t padded_lines = grid->loops[i].count * grid->loops[i].stride[SF_LINE];
        for (int side = 0; side < 2 && padded_lines; side++) {
            work->sides[side].bytes *= (float)((double)grid->line_count / (double)padded_lines);
            work->sides[side].sectors *= (float)((double)grid->line_count / (double)padded_lines);
        }
    }
    if (pass->fused.convolves)
        count_return(work);
}
