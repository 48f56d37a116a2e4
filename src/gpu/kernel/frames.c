/* Element j of frame f is sample t = f hop + j - margin. An overlap-add gives each sample to one
 * thread, which sums its terms in a fixed order, so it needs no atomics. The counts of samples and
 * frames are arguments, so one kernel serves signals of any length. All indices fit 32 bits. */
#include "gpu/kernel/frames.h"

#include "gpu/kernel/arguments.h"

static const sf_frame_steps *steps_of(const sf_emitter *e) {
    return &e->pass->fused.frames;
}

static sf_ref count_of(const sf_emitter *e, int which) {
    return sf_argument(e, SF_I32, sf_frame_slot(e->pass, which));
}

static sf_ref both(sf_ir *ir, sf_ref a, sf_ref b) {
    return sf_ir_op2(ir, SF_OP_AND, a, b);
}

/* Whether all from `first` to first + span - 1 lie below the argument, and not below 0. */
static sf_ref are_counted(const sf_emitter *e, sf_index first, int64_t span, int which) {
    sf_ir *ir = e->ir;
    sf_ref last = sf_index_value(ir, sf_index_plus(first, span - 1), SF_I32);
    return both(ir, sf_ir_op1(ir, SF_OP_NOT, sf_index_less(ir, first, 0)),
                sf_ir_op2(ir, SF_OP_LESS, last, count_of(e, which)));
}

static sf_ref is_counted(const sf_emitter *e, sf_index index, int which) {
    return e->is_inner_tile ? sf_ir_bool(e->ir, true) : are_counted(e, index, 1, which);
}

static sf_index sample_of(const sf_emitter *e, sf_index frame, sf_index j) {
    return sf_index_mad(e->ir, frame, steps_of(e)->hop, sf_index_plus(j, -steps_of(e)->margin));
}

static sf_index first_frame(const sf_emitter *e) {
    return e->start[SF_INDEX + steps_of(e)->axis];
}

sf_ref sf_is_inner_tile(const sf_emitter *e) {
    const sf_frame_steps *s = steps_of(e);
    const int64_t frames = sf_frames_in_tile(e->pass), halo = s->halo;
    sf_index start = sample_of(e, first_frame(e), sf_index_constant(0));
    int64_t span =
        s->role == SF_FRAMES_CUT ? (frames - 1) * s->hop + s->length : (frames - halo) * s->hop;
    /* The frames come first: beyond the last of them, the samples' indices may have overflowed. */
    sf_ref inner =
        both(e->ir, are_counted(e, sf_index_plus(first_frame(e), -halo), frames, SF_FRAME_COUNT),
             are_counted(e, start, span, SF_SAMPLE_COUNT));
    if (!e->pass->ragged)
        return inner;
    sf_ref last_line = sf_ir_i32(e->ir, sf_cut_width(e->pass) - 1);
    return both(e->ir, inner, sf_ir_op2(e->ir, SF_OP_LESS, last_line, e->live_lines));
}

/* ---- Cutting ---- */

/* How far the sample that stands at t lies from t. */
static sf_ref padding_distance(const sf_emitter *e, sf_ref t) {
    sf_ir *ir = e->ir;
    sf_ref zero = sf_ir_i32(ir, 0), samples = count_of(e, SF_SAMPLE_COUNT);
    sf_ref last = sf_ir_op2(ir, SF_OP_SUB, samples, sf_ir_i32(ir, 1));
    sf_ref before = sf_ir_op2(ir, SF_OP_MIN, t, zero);
    sf_ref after = sf_ir_op2(ir, SF_OP_MIN, sf_ir_op2(ir, SF_OP_SUB, last, t), zero);
    sf_ref to_nearest = sf_ir_op2(ir, SF_OP_SUB, after, before);
    if (steps_of(e)->pad == SKIPFFT_PAD_REPLICATE)
        return to_nearest;
    if (steps_of(e)->pad == SKIPFFT_PAD_REFLECT)
        return sf_ir_op2(ir, SF_OP_ADD, to_nearest, to_nearest);
    sf_ref back = sf_ir_op(ir, SF_OP_SELECT, sf_ir_op2(ir, SF_OP_LESS, last, t),
                           sf_ir_op1(ir, SF_OP_NEG, samples), zero);
    return sf_ir_op(ir, SF_OP_SELECT, sf_ir_op2(ir, SF_OP_LESS, t, zero), samples, back);
}

void sf_bound_frames(const sf_emitter *e, sf_location *at) {
    sf_ir *ir = e->ir;
    const sf_frame_steps *s = steps_of(e);
    if (s->role == SF_FRAMES_GATHERED || e->is_inner_tile)
        return;
    sf_index frame = sf_index_along(e, at, s->axis);
    if (s->role == SF_FRAMES_ADDED) {
        frame = sf_index_plus(frame, -s->halo);
        at->guard = both(ir, at->guard, is_counted(e, frame, SF_FRAME_COUNT));
        return;
    }
    sf_index t = sample_of(e, frame, sf_index_along(e, at, s->axis + 1));
    if (s->pad == SKIPFFT_PAD_ZERO) {
        at->guard = both(ir, at->guard, is_counted(e, t, SF_SAMPLE_COUNT));
        return;
    }
    sf_index distance = {padding_distance(e, sf_index_value(ir, t, SF_I32)), 0, INT32_MIN,
                         INT32_MAX};
    at->moved = sf_index_mad(ir, distance, s->stride, at->moved);
}

/* ---- Overlap-add ---- */

/* The window at `index` scalars from the tile's start in it; without a window, 1. */
static sf_ref load_window(const sf_emitter *e, sf_index index, sf_ref guard) {
    const int side = sf_written_side(e->pass);
    sf_ref window = sf_ir_float(e->ir, e->type, 1);
    sf_place place = {SF_SPACE_GLOBAL, e->pass->working, .count = 1, .guard = guard};
    if (!e->pass->sides[side].factor_scalars)
        return window;
    sf_index_locate(e->ir, &place, e->tile_address[SF_FACTOR + side], index,
                    sf_format_bytes(place.format));
    sf_ir_load(e->ir, place, &window);
    return window;
}

/* Adds a frame's term to the envelope, if there is such a frame. */
static sf_ref add_square(const sf_emitter *e, sf_ref envelope, sf_ref window, sf_ref exists) {
    sf_ref sum = sf_ir_op(e->ir, SF_OP_MAD, window, window, envelope);
    return sf_ir_op(e->ir, SF_OP_SELECT, exists, sum, envelope);
}

static sf_ref divided_by_envelope(const sf_emitter *e, sf_ref x, sf_ref envelope) {
    sf_ir *ir = e->ir;
    if (!steps_of(e)->divides)
        return x;
    sf_ref positive = sf_ir_op2(ir, SF_OP_LESS, sf_ir_float(ir, e->type, 0), envelope);
    return sf_ir_op2(ir, SF_OP_DIV, x,
                     sf_ir_op(ir, SF_OP_SELECT, positive, envelope, sf_ir_float(ir, e->type, 1)));
}

/* With t + margin = q hop + j, sample t is the sum over r of element j + r hop of frame q - r. */
sf_complex sf_gather_frames(const sf_emitter *e, const sf_location *at, sf_place place) {
    sf_ir *ir = e->ir;
    const sf_frame_steps *s = steps_of(e);
    sf_index t = sf_index_along(e, at, s->axis + 1), padded = sf_index_plus(t, s->margin);
    sf_index q = sf_index_divide(ir, padded, s->hop), j = sf_index_remainder(ir, padded, s->hop);
    /* The frames exist for r from q + 1 - (their count) up to q. */
    sf_ref after_q = sf_index_value(ir, sf_index_plus(q, 1), SF_I32);
    sf_ref first = sf_ir_op2(ir, SF_OP_SUB, after_q,
                             sf_ir_op2(ir, SF_OP_MIN, after_q, count_of(e, SF_FRAME_COUNT)));
    sf_ref end = sf_ir_op2(ir, SF_OP_MIN, after_q, sf_ir_i32(ir, sf_ceil_div(s->length, s->hop)));
    sf_ref zero = sf_ir_float(ir, e->type, 0), counter = sf_ir_variable_of(ir, first);
    sf_ref sums[] = {sf_ir_variable_of(ir, zero), sf_ir_variable_of(ir, zero)};
    const int scalars = place.count == 1 ? 1 : 2;
    sf_ref envelope = sf_ir_variable_of(ir, zero), loop = sf_ir_loop(ir);
    sf_ref count = sf_ir_get(ir, counter);
    sf_ir_if(ir, both(ir, at->guard, sf_ir_op2(ir, SF_OP_LESS, count, end)));

    sf_index r = sf_index_below(count, sf_ceil_div(s->length, s->hop));
    sf_index frame = sf_index_mad(ir, r, -1, q), element = sf_index_mad(ir, r, s->hop, j);
    /* The location's strides lead to element t, in the frames and in the window. */
    sf_index from_t = sf_index_mad(ir, t, -1, element);
    sf_place term = place;
    term.guard = sf_index_less(ir, element, s->length);
    sf_index_locate(ir, &term, place.address, sf_index_mad(ir, frame, s->length, from_t),
                    scalars * sf_format_bytes(place.format));
    term.offset += place.offset;
    sf_ref parts[2] = {0, 0};
    sf_ir_load(ir, term, parts);
    sf_index in_window = sf_channel_at(e, at, SF_FACTOR + sf_written_side(e->pass));
    sf_ref window =
        load_window(e, sf_index_mad(ir, from_t, s->window_stride, in_window), term.guard);
    for (int i = 0; i < scalars; i++)
        sf_ir_set(ir, sums[i], sf_ir_op(ir, SF_OP_MAD, window, parts[i], sf_ir_get(ir, sums[i])));
    sf_ir_set(ir, envelope, sf_ir_op(ir, SF_OP_MAD, window, window, sf_ir_get(ir, envelope)));
    sf_ir_set(ir, counter, sf_ir_op2(ir, SF_OP_ADD, count, sf_ir_i32(ir, 1)));
    sf_ir_repeat(ir, loop);

    for (int i = 0; i < scalars; i++)
        parts[i] = divided_by_envelope(e, sf_ir_get(ir, sums[i]), sf_ir_get(ir, envelope));
    return sf_complex_of(parts);
}

/* The tile's output is a matrix of rows of `hop` samples. A thread takes one column j of some rows,
 * and so loads the window, and finds its elements in shared memory, once for all of them. */
typedef struct {
    sf_stage along_frame; /* only its order of dims is used */
    int layout;
    int64_t line_stride, rows, rows_per_thread;
} tile_sums;

static int64_t rows_per_thread(int64_t rows, int64_t hop, int64_t threads) {
    const int64_t setup = 3; /* what a thread does for a column, in rows */
    int64_t best = rows, least = INT64_MAX;
    for (int64_t each = rows; each >= 1; each--) {
        int64_t cost = sf_ceil_div(hop * sf_ceil_div(rows, each), threads) * (each + setup);
        if (cost < least) {
            least = cost;
            best = each;
        }
    }
    return best;
}

static void store_sample(const sf_emitter *e, sf_index t, sf_ref x, sf_ref guard) {
    const sf_frame_steps *s = steps_of(e);
    sf_place place = {SF_SPACE_GLOBAL, e->pass->sides[SF_SIGNAL].format, .count = 1,
                      .guard = both(e->ir, guard, is_counted(e, t, SF_SAMPLE_COUNT))};
    /* The pass's strides lay the frames end to end, so the tile's address is that far along. */
    sf_index from_tile = sf_index_mad(e->ir, first_frame(e), -s->length, t);
    sf_index_locate(e->ir, &place, e->tile_address[SF_SIGNAL],
                    sf_index_mad(e->ir, from_tile, s->stride, sf_index_constant(0)),
                    sf_format_bytes(place.format));
    sf_ir_store(e->ir, place, &x);
}

static void add_column(const sf_emitter *e, const tile_sums *tile, sf_index j, sf_index first_row,
                       sf_ref exists) {
    sf_ir *ir = e->ir;
    const sf_frame_steps *s = steps_of(e);
    const int64_t halo = s->halo;
    const sf_linear_map layout = sf_layout_map(&e->schedule->layouts[tile->layout]);
    sf_index elements[SF_MAX_HALO + 1];
    sf_ref windows[SF_MAX_HALO + 1], guards[SF_MAX_HALO + 1];
    for (int r = 0; r <= halo; r++) {
        sf_item element = {&tile->along_frame, sf_index_plus(j, r * s->hop), .exists = exists};
        guards[r] = sf_index_less(ir, element.number, s->length);
        elements[r] = sf_index_mad(ir, first_row, tile->line_stride,
                                   sf_evaluate(e, &element, &layout, SF_NONE, 0));
        sf_index in_window =
            sf_index_mad(ir, element.number, s->window_stride, sf_index_constant(0));
        windows[r] = load_window(e, in_window, guards[r]);
    }
    sf_index q = sf_index_mad(ir, first_frame(e), 1, first_row);
    sf_index t = sample_of(e, q, j);
    for (int row = 0; row < tile->rows_per_thread; row++) {
        sf_ref in_tile = both(ir, exists, sf_index_less(ir, first_row, tile->rows - row));
        sf_ref sum = sf_ir_float(ir, e->type, 0), envelope = sum, term;
        for (int r = 0; r <= halo; r++) {
            sf_index at = sf_index_plus(elements[r], (row + halo - r) * tile->line_stride);
            sf_place place = sf_shared_place(e, tile->layout, at, SF_NONE);
            place.guard = both(ir, in_tile, guards[r]);
            sf_ir_load(ir, place, &term);
            sum = sf_ir_op(ir, SF_OP_MAD, windows[r], term, sum);
            envelope = add_square(e, envelope, windows[r],
                                  is_counted(e, sf_index_plus(q, row - r), SF_FRAME_COUNT));
        }
        /* In an inner tile, all rows share this quotient. */
        sf_ref scale = divided_by_envelope(e, sf_argument(e, e->type, SF_SLOT_SCALE_RE), envelope);
        store_sample(e, sf_index_plus(t, row * s->hop), sf_ir_op2(ir, SF_OP_MUL, sum, scale),
                     in_tile);
    }
}

void sf_add_frames(const sf_emitter *e, const sf_stage *copy) {
    const int64_t hop = steps_of(e)->hop, threads = e->pass->threads;
    tile_sums tile = {*copy, copy->ports[SF_SPECTRUM].layout,
                      .rows = sf_frames_in_tile(e->pass) - steps_of(e)->halo};
    tile.rows_per_thread = rows_per_thread(tile.rows, hop, threads);
    tile.along_frame.order_count = 0;
    for (int d = e->schedule->dim_count - 1; d >= 0; d--) {
        const sf_layout *layout = &e->schedule->layouts[tile.layout];
        if (layout->dims >> d & 1 && e->schedule->dims[d].axis == 0)
            tile.along_frame.order[tile.along_frame.order_count++] = (int8_t)d;
        else if (layout->dims >> d & 1)
            tile.line_stride = layout->stride[d];
    }
    const int64_t items = hop * sf_ceil_div(tile.rows, tile.rows_per_thread);
    sf_index thread = sf_index_below(sf_ir_special(e->ir, SF_OP_THREAD), threads);
    for (int64_t first = 0; first < items; first += threads) {
        sf_index item = sf_index_plus(thread, first);
        sf_index group = sf_index_divide(e->ir, item, hop);
        add_column(e, &tile, sf_index_remainder(e->ir, item, hop),
                   sf_index_mad(e->ir, group, tile.rows_per_thread, sf_index_constant(0)),
                   sf_index_less(e->ir, item, items));
    }
}
