/* Reads and writes an item's values, in global or shared memory. */
#include "gpu/kernel/port.h"
#include "gpu/kernel/arguments.h"
#include "gpu/kernel/open.h"

/* Whether index = -index mod length: DC or Nyquist. */
static sf_ref is_own_mirror(sf_ir *ir, sf_index index, int64_t length) {
    sf_ref first = sf_index_equal(ir, index, 0);
    return length % 2 ? first
                      : sf_ir_op2(ir, SF_OP_OR, first, sf_index_equal(ir, index, length / 2));
}

/* Value 0 is bin k, and value 1 is bin h - k. Z has the period h, but X has a bin h. Where the two
 * are one bin, the thread writes it twice. */
static void pair_bins(const sf_emitter *e, sf_location *at) {
    sf_ir *ir = e->ir;
    const sf_index k = sf_lower_bin(e, at->item);
    const sf_ref is_first = sf_index_equal(ir, k, 0);
    const sf_index upper = e->pass->open
                               ? sf_open_upper_bin(e, at, k)
                               : sf_index_mad(ir, k, -1, sf_index_constant(at->port->bound));
    at->mapped = at->j == 0 ? k
                 : at->side == SF_SPECTRUM
                     ? upper
                     : sf_index_select(ir, is_first, sf_index_constant(0), upper);
    if (at->side == SF_SPECTRUM)
        at->real_bin = is_first;
}

static void map_position(const sf_emitter *e, sf_location *at) {
    const sf_port *port = at->port;
    if (port->map == SF_MAP_PAIRED) {
        pair_bins(e, at);
        return;
    }
    if (port->map == SF_MAP_BOUNDED) {
        sf_linear_map linear = sf_position_map(e->schedule, port->held, SF_SIGNAL);
        sf_index position = sf_evaluate(e, at->item, &linear, port->held, at->j);
        sf_require(e, at, sf_index_less(e->ir, position, port->bound));
        at->mapped = position;
        return;
    }
    sf_linear_map linear = sf_lower_digits_map(e->schedule, port->held, SF_SIGNAL);
    int table = at->item->stage->permutation;
    sf_index rest = sf_evaluate(e, at->item, &linear, SF_NONE, 0);
    sf_ref indices[4];
    sf_load_table(e, at->item, table,
                  sf_index_plus(rest, at->j / 4 * e->schedule->tables.list[table].columns), 0,
                  indices);
    at->mapped = (sf_index){indices[at->j % 4], 0, 1, e->schedule->dims[port->mapped].size - 1};
}

/* Hermitian symmetry: the first stage of a real axis kept only bins 0 to r/2 of its radix r. So bin
 * k > N/2 is stored as the conjugate at N - k, unless that bin is computed too, as it is where k
 * mod r is 0 or r/2. */
static void mirror_bin(const sf_emitter *e, sf_location *at) {
    sf_ir *ir = e->ir;
    const sf_pass *pass = e->pass;
    const sf_axis *axis = &pass->axes[0];
    sf_linear_map linear = sf_position_map(e->schedule, at->port->hermitian, SF_SPECTRUM);
    sf_index bin = sf_evaluate(e, at->item, &linear, at->port->held, at->j), first_digit;
    if (at->port->map != SF_MAP_NONE)
        bin = sf_index_mad(ir, at->mapped, linear.of[at->port->mapped], bin);
    int64_t length = axis->length, radix = pass->real_radix;
    if (radix && pass->open) {
        sf_mirror_open_bin(e, at, bin);
        return;
    }
    if (radix) {
        sf_index done = sf_channel_index(e, at->item, SF_DONE, SF_SPECTRUM, 0);
        /* Lines beyond the last are guarded, and need not widen the range. */
        done = sf_index_within(done, 0, pass->done_length - 1);
        bin = sf_index_mad(ir, bin, pass->done_length, done);
        length *= pass->done_length;
        first_digit = sf_index_remainder(ir, done, radix);
    } else {
        radix = axis->direct_count ? axis->radices[0] : 1;
        for (int d = 0; d < e->schedule->dim_count; d++)
            linear.of[d] = linear.of[d] < radix ? linear.of[d] : 0;
        first_digit = sf_evaluate(e, at->item, &linear, at->port->held, at->j);
    }
    sf_ref lower = sf_index_less(ir, bin, length / 2 + 1);
    sf_ref repeated = is_own_mirror(ir, first_digit, radix);
    sf_require(e, at, sf_ir_op2(ir, SF_OP_OR, lower, sf_ir_op1(ir, SF_OP_NOT, repeated)));
    if (pass->sides[SF_SPECTRUM].real_bins)
        at->real_bin = pass->open && axis->method == SF_BLUESTEIN ? sf_is_open_real_bin(e, bin)
                                                                  : is_own_mirror(ir, bin, length);
    /* Decided while generating where possible. The Nyquist bin is its own mirror image. */
    if (sf_ir_is(ir, repeated, 1))
        lower = repeated;
    else if (2 * (bin.lo + bin.offset) >= length)
        lower = sf_ir_bool(ir, false);
    at->mirrored = sf_ir_op1(ir, SF_OP_NOT, lower);
    at->hermitian =
        sf_index_select(ir, lower, bin, sf_index_mad(ir, bin, -1, sf_index_constant(length)));
}

static void guard_global(const sf_emitter *e, sf_location *at) {
    const sf_pass *pass = e->pass;
    if (pass->ragged && !e->is_inner_tile) {
        sf_linear_map linear = sf_channel_map(e->schedule, SF_LINE, at->side);
        sf_ref line = sf_index_value(e->ir, sf_evaluate(e, at->item, &linear, SF_NONE, 0), SF_I32);
        sf_require(e, at, sf_ir_op2(e->ir, SF_OP_LESS, line, e->live_lines));
    }
    if (pass->chirp_bound && at->side == SF_SIGNAL) {
        sf_ref inside;
        sf_index place = sf_chirp_index(e, at->item, at->j, &inside);
        sf_require(e, at, inside);
        if (pass->sides[SF_SIGNAL].real_bins)
            at->real_bin = pass->open ? sf_is_open_real_bin(e, place)
                                      : is_own_mirror(e->ir, place, pass->chirp_length);
    }
}

static sf_location find_location(const sf_emitter *e, const sf_item *item, int side, int j) {
    sf_ref never = sf_ir_bool(e->ir, false);
    sf_location at = {item,
                      &item->stage->ports[side],
                      side,
                      j,
                      .guard = item->exists,
                      .mirrored = never,
                      .real_bin = never};
    if (at.port->layout == SF_NONE)
        guard_global(e, &at);
    if (at.port->map != SF_MAP_NONE)
        map_position(e, &at);
    if (at.port->hermitian != SF_NONE)
        mirror_bin(e, &at);
    if (e->pass->open)
        sf_apply_open_bound(e, &at);
    else if (at.port->layout == SF_NONE)
        sf_apply_limits(e, &at);
    return at;
}

sf_index sf_index_at(const sf_emitter *e, const sf_location *at, const sf_linear_map *linear,
                     int j) {
    sf_index index = sf_evaluate(e, at->item, linear, at->port->held, j);
    if (at->port->map != SF_MAP_NONE)
        index = sf_index_mad(e->ir, at->mapped, linear->of[at->port->mapped], index);
    if (at->port->hermitian != SF_NONE)
        index = sf_index_mad(e->ir, at->hermitian, linear->of[at->port->hermitian], index);
    return index;
}

sf_index sf_channel_at(const sf_emitter *e, const sf_location *at, sf_channel channel) {
    sf_linear_map linear = sf_global_map(e->schedule, at->port, channel, at->side);
    return sf_index_at(e, at, &linear, at->j);
}

static sf_ref address_of(const sf_emitter *e, const sf_location *at, sf_channel array, int j) {
    sf_linear_map linear = sf_global_map(e->schedule, at->port, array, at->side);
    sf_place place;
    sf_index_locate(e->ir, &place, e->tile_address[array], sf_index_at(e, at, &linear, j),
                    sf_format_bytes(e->pass->sides[at->side].format));
    return sf_ir_op2(e->ir, SF_OP_ADD, place.address, sf_ir_int(e->ir, SF_I64, place.offset));
}

static sf_ref held_stride(const sf_emitter *e, const sf_location *at, sf_channel array) {
    int64_t stride = sf_global_map(e->schedule, at->port, array, at->side).of[at->port->held];
    return sf_ir_int(e->ir, SF_I64, stride * sf_format_bytes(e->pass->sides[at->side].format));
}

/* Complex values that lie in a real array may be aligned for single reals only. Their strides are
 * even, so the array's start decides. */
static void allow_misalignment(const sf_emitter *e, const sf_location *at, sf_place *place) {
    sf_ir *ir = e->ir;
    sf_ref array = sf_ir_convert(ir, SF_I32, sf_argument(e, SF_I64, at->side));
    sf_ref odd = sf_ir_op2(ir, SF_OP_AND, array, sf_ir_i32(ir, sf_format_bytes(place->format)));
    place->aligned = sf_ir_op2(ir, SF_OP_EQUAL, odd, sf_ir_i32(ir, 0));
}

/* A real array has no room for the Nyquist column, which goes to SF_NYQUIST instead. */
static void redirect_nyquist(const sf_emitter *e, const sf_location *at, sf_place *place) {
    sf_ir *ir = e->ir;
    sf_index column = sf_index_mad(ir, e->start[SF_PLACE], 1, sf_channel_at(e, at, SF_PLACE));
    sf_ref is_nyquist = sf_index_equal(ir, column, e->pass->nyquist_column);
    if (sf_ir_is(ir, is_nyquist, 0) && !sf_is_open_nyquist_column(e->pass))
        return;
    if (e->pass->open) {
        sf_redirect_open(e, at, column, place);
        return;
    }
    /* Equally spaced values of one column share the selection. */
    bool even =
        at->port->held != SF_NONE && at->port->hermitian == SF_NONE && at->port->map == SF_MAP_NONE;
    sf_ref apart = address_of(e, at, SF_NYQUIST, even ? 0 : at->j);
    place->address = sf_ir_op(ir, SF_OP_SELECT, is_nyquist, apart,
                              address_of(e, at, at->side, even ? 0 : at->j));
    place->offset = 0;
    if (even) {
        sf_ref nyquist_stride = held_stride(e, at, SF_NYQUIST);
        sf_ref stride =
            sf_ir_op(ir, SF_OP_SELECT, is_nyquist, nyquist_stride, held_stride(e, at, at->side));
        for (int j = 0; j < at->j; j++)
            place->address = sf_ir_op2(ir, SF_OP_ADD, place->address, stride);
    }
}

static sf_place place_of(const sf_emitter *e, const sf_location *at) {
    const sf_schedule *s = e->schedule;
    sf_place place;
    if (at->port->layout == SF_NONE) {
        const sf_side *side = &e->pass->sides[at->side];
        const bool moves_pairs = sf_moves_pairs(e->pass, at->side);
        place = (sf_place){SF_SPACE_GLOBAL, side->format, side->reuse,
                           .count = moves_pairs ? 2 : sf_element_scalars(side)};
        sf_index index = sf_index_mad(e->ir, at->moved, 1, sf_channel_at(e, at, at->side));
        sf_index_locate(e->ir, &place, e->tile_address[at->side], index,
                        sf_format_bytes(side->format));
        if (e->pass->open)
            sf_locate_open(e, at, &place);
        if (side->nyquist_apart || moves_pairs)
            allow_misalignment(e, at, &place);
        if (side->nyquist_apart)
            redirect_nyquist(e, at, &place);
    } else {
        sf_linear_map linear = sf_layout_map(&s->layouts[at->port->layout]);
        bool remote = sf_port_is_remote(s, at->item->stage, at->side);
        int slice = remote ? sf_local_size(s, at->port->held, at->port->held) : SF_MAX_RADIX;
        /* Rader's position comes last, and so costs each value a single instruction. */
        int64_t permuted = 0;
        if (at->port->map == SF_MAP_PERMUTED) {
            permuted = linear.of[at->port->mapped];
            linear.of[at->port->mapped] = 0;
        }
        place = sf_shared_place(e, at->port->layout, sf_index_at(e, at, &linear, at->j % slice),
                                remote ? at->j / slice : SF_NONE);
        if (permuted)
            place.address = sf_ir_op(
                e->ir, SF_OP_MAD, sf_index_value(e->ir, at->mapped, SF_I32),
                sf_ir_i32(e->ir,
                          permuted * sf_layout_element_bytes(s, &s->layouts[at->port->layout])),
                place.address);
    }
    place.guard = at->guard;
    return place;
}

/* Conjugates mirrored bins and makes DC and Nyquist real. Reading also halves those two, since
 * every other bin counts for itself and its mirror image; unzipping makes no such difference. */
static sf_complex adjust(const sf_emitter *e, const sf_location *at, sf_complex x, bool reading) {
    return sf_adjust_bin(e->ir, x, at->mirrored, at->real_bin,
                         reading && at->port->map != SF_MAP_PAIRED ? at->real_bin
                                                                   : sf_ir_bool(e->ir, false));
}

static sf_term with_factor(const sf_emitter *e, const sf_item *item, int side, sf_term x,
                           int slot) {
    if (!sf_port_is_outer(e->schedule, item->stage, side) || !e->pass->sides[side].signs)
        return x;
    /* Zipped reals are scaled, but never conjugated. */
    if (sf_moves_pairs(e->pass, side) && slot == SF_SLOT_READ_SIGN)
        return x;
    slot = sf_moves_pairs(e->pass, side) ? SF_SLOT_SCALE_RE : slot;
    return sf_term_multiply(e->ir, x, sf_argument(e, e->type, slot));
}

void sf_rehearse_port(const sf_emitter *e, const sf_item *item, int side) {
    const sf_port *port = &item->stage->ports[side];
    for (int j = 0; port->map == SF_MAP_PERMUTED && j < sf_held_count(e->schedule, port); j++)
        find_location(e, item, side, j);
}

static sf_complex load(const sf_emitter *e, const sf_location *at) {
    sf_ref parts[2] = {0, 0};
    if (sf_ir_is(e->ir, at->guard, 0))
        return sf_complex_of(parts);
    if (at->port->layout == SF_NONE)
        return sf_prologue_load(e, at, place_of(e, at));
    sf_ir_load(e->ir, place_of(e, at), parts);
    return sf_complex_of(parts);
}

void sf_read_port(const sf_emitter *e, const sf_item *item, int side, sf_complex *values) {
    int count = sf_held_count(e->schedule, &item->stage->ports[side]);
    for (int j = 0; j < count; j++) {
        sf_location at = find_location(e, item, side, j);
        values[j] = adjust(e, &at, load(e, &at), true);
    }
}

void sf_apply_read_sign(const sf_emitter *e, const sf_item *item, int side, sf_complex *values) {
    for (int j = 0; j < sf_held_count(e->schedule, &item->stage->ports[side]); j++)
        values[j].im = with_factor(e, item, side, values[j].im, SF_SLOT_READ_SIGN);
}

static sf_index bin_along(const sf_emitter *e, const sf_location *at, int axis) {
    if (axis == 0 && at->port->hermitian != SF_NONE)
        return at->hermitian;
    if (at->port->map == SF_MAP_PAIRED)
        return at->mapped;
    int dim = 0;
    while (e->schedule->dims[dim].axis != axis)
        dim++;
    sf_linear_map bins = sf_position_map(e->schedule, dim, SF_SPECTRUM);
    return sf_index_at(e, at, &bins, at->j);
}

/* Stores X[k], and its conjugate as X[-k]: along each axis, N - 2k strides further on for k > 0. In
 * the DC and Nyquist planes both have been computed, and the one at the lower address prevails. */
static void store_with_mirror_image(const sf_emitter *e, sf_location at, sf_complex x) {
    sf_ir *ir = e->ir;
    const sf_pass *pass = e->pass;
    sf_index distance = sf_index_constant(0);
    sf_ref in_plane = 0;
    int a = 0;
    for (; a < pass->axis_count && pass->axes[a].method != SF_PASSIVE; a++) {
        const int64_t length = pass->axes[a].length * (pass->real_radix ? pass->done_length : 1);
        const int64_t stride = pass->axes[a].stride[SF_SPECTRUM];
        sf_index bin = bin_along(e, &at, a);
        sf_index own = sf_index_mad(ir, bin, -2 * stride, sf_index_constant(length * stride));
        own = sf_index_select(ir, sf_index_equal(ir, bin, 0), sf_index_constant(0), own);
        distance = sf_index_mad(ir, own, 1, distance);
        in_plane = a == 0 ? is_own_mirror(ir, bin, length) : in_plane;
    }
    sf_ref is_real = a == 1 ? in_plane : sf_index_equal(ir, distance, 0);
    if (a > 1) {
        sf_ref yields = sf_ir_op2(ir, SF_OP_AND, in_plane, sf_index_less(ir, distance, 0));
        sf_require(e, &at, sf_ir_op1(ir, SF_OP_NOT, yields));
        x.im = sf_term_select(ir, is_real, (sf_term){0}, x.im);
    }
    sf_epilogue_store(e, &at, place_of(e, &at), x);
    at.moved = distance;
    sf_require(e, &at, sf_ir_op1(ir, SF_OP_NOT, is_real));
    sf_epilogue_store(e, &at, place_of(e, &at), sf_conjugate(x));
}

void sf_write_port(const sf_emitter *e, const sf_item *item, int side, const sf_complex *values) {
    int count = sf_held_count(e->schedule, &item->stage->ports[side]);
    for (int j = 0; j < count; j++) {
        sf_location at = find_location(e, item, side, j);
        if (sf_ir_is(e->ir, at.guard, 0))
            continue;
        sf_complex x = adjust(e, &at, values[j], false);
        sf_ref parts[2];
        parts[0] =
            sf_term_value(e->ir, with_factor(e, item, side, x.re, SF_SLOT_SCALE_RE), e->type);
        parts[1] =
            sf_term_value(e->ir, with_factor(e, item, side, x.im, SF_SLOT_SCALE_IM), e->type);
        if (!sf_port_is_outer(e->schedule, item->stage, side))
            sf_ir_store(e->ir, place_of(e, &at), parts);
        else if (e->pass->fused.mirrors)
            store_with_mirror_image(e, at, sf_complex_of(parts));
        else
            sf_epilogue_store(e, &at, place_of(e, &at), sf_complex_of(parts));
    }
}

void sf_multiply_by_filter(const sf_emitter *e, const sf_item *item, sf_complex *values) {
    int count = sf_held_count(e->schedule, &item->stage->ports[SF_SPECTRUM]);
    for (int j = 0; j < count; j++) {
        sf_location at = find_location(e, item, SF_SPECTRUM, j);
        sf_complex filter = load(e, &at);
        filter = e->pass->fused.conjugates_filter ? sf_conjugate(filter) : filter;
        sf_complex product = sf_multiply(e->ir, adjust(e, &at, values[j], false), filter);
        values[j] = adjust(e, &at, sf_conjugate(product), true);
    }
}
