/* Fused steps at loads (the prologue) and stores (the epilogue): padding, cropping, shifts,
 * factors, conversions, callbacks, and the permutations and twiddles of DCTs and DSTs. */
#include "gpu/kernel/arguments.h"
#include "gpu/kernel/frames.h"

sf_index sf_index_along(const sf_emitter *e, const sf_location *at, int64_t axis) {
    sf_channel channel = (sf_channel)(SF_INDEX + axis);
    return sf_index_mad(e->ir, e->start[channel], 1, sf_channel_at(e, at, channel));
}

static sf_ref is_between(sf_ir *ir, sf_ref guard, sf_index index, int64_t first, int64_t end) {
    guard =
        sf_ir_op2(ir, SF_OP_AND, guard, sf_ir_op1(ir, SF_OP_NOT, sf_index_less(ir, index, first)));
    return sf_ir_op2(ir, SF_OP_AND, guard, sf_index_less(ir, index, end));
}

static bool is_twisted(const sf_emitter *e, const sf_location *at) {
    return e->pass->fused.twisted_length && e->pass->sides[at->side].narrow;
}

void sf_apply_limits(const sf_emitter *e, sf_location *at) {
    sf_ir *ir = e->ir;
    const sf_fused_steps *fused = &e->pass->fused;
    int port = e->returning && at->side == SF_SIGNAL ? SF_RETURN : at->side;
    if (fused->frames.role && at->side == sf_read_side(e->pass))
        sf_bound_frames(e, at);
    at->part_guards[0] = at->part_guards[1] = at->guard;
    for (const sf_limit *limit = fused->limits; limit < fused->limits + fused->limit_count;
         limit++) {
        if (limit->port != port)
            continue;
        sf_index index = sf_index_along(e, at, limit->axis);
        if (limit->shift) {
            sf_ref stays = sf_index_less(ir, index, limit->length - limit->shift);
            sf_index wraps = sf_index_select(ir, stays, sf_index_constant(0), sf_index_constant(1));
            at->moved = sf_index_mad(ir, wraps, -limit->length * limit->stride, at->moved);
            at->factor_moved =
                sf_index_mad(ir, wraps, -limit->length * limit->factor_stride, at->factor_moved);
            index = sf_index_mad(ir, wraps, -limit->length, sf_index_plus(index, limit->shift));
            if (limit->end - limit->first == limit->length)
                continue;
        }
        if (limit->hop)
            index = sf_index_mad(ir, sf_index_along(e, at, limit->partner), limit->hop, index);
        if (!is_twisted(e, at)) {
            at->guard = is_between(ir, at->guard, index, limit->first, limit->end);
            continue;
        }
        for (int i = 0; i < 2; i++)
            at->part_guards[i] =
                is_between(ir, at->part_guards[i], sf_index_plus(index, i * fused->twisted_length),
                           limit->first, limit->end);
        at->part_stride = fused->twisted_length * limit->stride;
    }
}

/* ---- Plain values ---- */

static sf_complex load(const sf_emitter *e, sf_place place) {
    sf_ref parts[2] = {0, 0};
    if (!sf_ir_is(e->ir, place.guard, 0))
        sf_ir_load(e->ir, place, parts);
    for (int i = 0; i < place.count && parts[i] && sf_is_integer(place.format); i++)
        parts[i] = sf_ir_to_float(e->ir, e->type, parts[i]);
    return sf_complex_of(parts);
}

static void store(const sf_emitter *e, sf_place place, sf_complex x) {
    sf_ref parts[2];
    for (int i = 0; i < place.count; i++)
        parts[i] = sf_term_value(e->ir, i ? x.im : x.re, e->type);
    if (!sf_ir_is(e->ir, place.guard, 0))
        sf_ir_store(e->ir, place, parts);
}

static sf_complex times_factor(const sf_emitter *e, const sf_location *at, sf_complex x) {
    sf_channel channel = (sf_channel)(SF_FACTOR + at->side);
    sf_place place = {SF_SPACE_GLOBAL, e->pass->fused.factor_format,
                      .count = e->pass->sides[at->side].factor_scalars};
    if (place.count == 0)
        return x;
    sf_index index = sf_index_mad(e->ir, at->factor_moved, 1, sf_channel_at(e, at, channel));
    sf_index_locate(e->ir, &place, e->tile_address[channel], index, sf_format_bytes(place.format));
    place.guard = at->guard;
    return sf_multiply(e->ir, x, load(e, place));
}

static sf_ref power_of(const sf_emitter *e, sf_complex x) {
    return sf_term_value(e->ir, sf_multiply(e->ir, x, sf_conjugate(x)).re, e->type);
}

/* Where the squares would overflow or underflow, the parts are first scaled by a power of two. */
static sf_term magnitude_of(const sf_emitter *e, sf_complex x) {
    sf_ir *ir = e->ir;
    double limit = e->type == SF_F64 ? 0x1p900 : 0x1p100,
           factor = e->type == SF_F64 ? 0x1p600 : 0x1p90;
    sf_ref power = power_of(e, x), one = sf_ir_float(ir, e->type, 1);
    sf_ref up = sf_ir_float(ir, e->type, factor), down = sf_ir_float(ir, e->type, 1 / factor);
    sf_ref small = sf_ir_op2(ir, SF_OP_LESS, power, sf_ir_float(ir, e->type, 1 / limit));
    sf_ref large = sf_ir_op2(ir, SF_OP_LESS, sf_ir_float(ir, e->type, limit), power);
    sf_ref there =
        sf_ir_op(ir, SF_OP_SELECT, small, up, sf_ir_op(ir, SF_OP_SELECT, large, down, one));
    sf_ref back =
        sf_ir_op(ir, SF_OP_SELECT, small, down, sf_ir_op(ir, SF_OP_SELECT, large, up, one));
    sf_complex scaled = {sf_term_multiply(ir, x.re, there), sf_term_multiply(ir, x.im, there)};
    return sf_term_multiply(ir, sf_term_of(sf_ir_op1(ir, SF_OP_SQRT, power_of(e, scaled))), back);
}

static sf_complex measured(const sf_emitter *e, sf_complex x, skipfft_output output) {
    if (output == SKIPFFT_OUTPUT_VALUE)
        return x;
    return (sf_complex){.re = output == SKIPFFT_OUTPUT_POWER ? sf_term_of(power_of(e, x))
                                                             : magnitude_of(e, x)};
}

/* ---- Cosine and sine transforms ---- */

typedef struct {
    sf_place place;
    sf_index position;
    sf_ref lower; /* it lies in the first piece */
} part;

static part part_of(const sf_emitter *e, const sf_location *at, sf_place whole, int which) {
    sf_ir *ir = e->ir;
    const sf_trig *trig = &e->pass->fused.trigs[at->side];
    const sf_trig_part *map = &trig->parts[which];
    sf_index index = sf_index_along(e, at, trig->axis), pieces[2];
    part p = {whole, .lower = sf_index_less(ir, index, map->split)};
    for (int i = 0; i < 2; i++)
        pieces[i] =
            sf_index_mad(ir, index, map->pieces[i].slope, sf_index_constant(map->pieces[i].offset));
    p.position = sf_index_select(ir, p.lower, pieces[0], pieces[1]);
    /* `whole` addresses element `index`, so move by position - index. */
    sf_index distance = sf_index_mad(ir, index, -1, p.position);
    sf_index_locate(ir, &p.place, whole.address,
                    sf_index_mad(ir, distance, trig->stride, sf_index_constant(0)),
                    sf_format_bytes(whole.format));
    p.place.offset += whole.offset;
    p.place.count = 1;
    p.place.guard = is_between(ir, at->guard, p.position, trig->first, trig->end);
    return p;
}

static sf_term weighted(const sf_emitter *e, const sf_location *at, const part *p, int which,
                        sf_term x) {
    const sf_trig *trig = &e->pass->fused.trigs[at->side];
    long double lower = trig->parts[which].pieces[0].sign,
                upper = trig->parts[which].pieces[1].sign;
    x = lower == upper
            ? sf_term_scale(x, lower)
            : sf_term_select(e->ir, p->lower, sf_term_scale(x, lower), sf_term_scale(x, upper));
    for (int end = 0; end < 2; end++) {
        double weight = end ? trig->last_weight : trig->first_weight;
        if (weight != 1)
            x = sf_term_select(e->ir, sf_index_equal(e->ir, p->position, end * trig->last),
                               sf_term_scale(x, weight), x);
    }
    return x;
}

/* The index is v + c, where only v is unknown until run time, and is the same for most of a
 * thread's values. So they share w^v, the product of two short tables' entries, and w^c is a
 * constant. */
static sf_complex times_split_root(const sf_emitter *e, const sf_location *at, sf_index index,
                                   sf_complex x) {
    sf_ir *ir = e->ir;
    const sf_trig *trig = &e->pass->fused.trigs[at->side];
    const int16_t *tables = e->schedule->trig_roots[at->side];
    const int64_t c = sf_max(0, index.lo + index.offset);
    const int64_t power = sf_multiply_mod(c, trig->multiplier, trig->modulus) + trig->addend;
    x = sf_rotate(ir, x, sf_root_of_unity(power % trig->modulus, trig->modulus));
    if (!index.ref)
        return x;
    const sf_index v = sf_index_plus(index, -c);
    const int64_t fine = e->schedule->tables.list[tables[0]].columns;
    sf_ref inside = is_between(ir, sf_ir_bool(ir, true), v, 0, trig->count), roots[2][2];
    sf_ref value = sf_index_value(ir, v, sf_ir_type(ir, v.ref));
    sf_ref low =
        sf_ir_op2(ir, SF_OP_AND, sf_ir_convert(ir, SF_I32, value), sf_ir_i32(ir, fine - 1));
    /* In the lines beyond the last of a ragged tile, a mirrored bin can leave its known range. */
    const int64_t coarse = e->schedule->tables.list[tables[1]].columns;
    sf_ref high = sf_ir_op2(ir, SF_OP_SHIFT, value, sf_ir_i32(ir, sf_ceil_log2(fine)));
    high = sf_ir_convert(
        ir, SF_I32,
        sf_ir_op2(ir, SF_OP_MIN, high, sf_ir_int(ir, sf_ir_type(ir, high), coarse - 1)));
    sf_load_table(e, at->item, tables[0], sf_index_below(low, fine), inside, roots[0]);
    sf_load_table(e, at->item, tables[1], sf_index_below(high, coarse), inside, roots[1]);
    return sf_multiply(ir, x, sf_multiply(ir, sf_complex_of(roots[0]), sf_complex_of(roots[1])));
}

static sf_complex times_root(const sf_emitter *e, const sf_location *at, sf_complex x) {
    const sf_trig *trig = &e->pass->fused.trigs[at->side];
    if (!trig->modulus || sf_is_zero(x))
        return x;
    sf_ref root[2];
    sf_index index = sf_index_along(e, at, trig->axis);
    sf_ref inside = is_between(e->ir, at->guard, index, 0, trig->count);
    if (sf_ir_is(e->ir, inside, 0))
        return (sf_complex){0};
    const int16_t *tables = e->schedule->trig_roots[at->side];
    if (tables[1] != SF_NONE)
        return times_split_root(e, at, index, x);
    sf_load_table(e, at->item, tables[0], index, inside, root);
    return sf_multiply(e->ir, x, sf_complex_of(root));
}

static sf_complex load_trig(const sf_emitter *e, const sf_location *at, sf_place place) {
    sf_term terms[2];
    for (int which = 0; which < 2; which++) {
        part p = part_of(e, at, place, which);
        terms[which] = weighted(e, at, &p, which, load(e, p.place).re);
    }
    return times_root(e, at, sf_conjugate((sf_complex){terms[0], terms[1]}));
}

static void store_trig(const sf_emitter *e, const sf_location *at, sf_place place, sf_complex x) {
    x = times_root(e, at, x);
    for (int which = 0; which < 2; which++) {
        part p = part_of(e, at, place, which);
        store(e, p.place, (sf_complex){.re = weighted(e, at, &p, which, which ? x.im : x.re)});
    }
}

/* ---- Entry points ---- */

/* Where the limits rule a part out, as they do for the upper half of a causal convolution, it is a
 * known zero when read and dead code when written. */
static sf_place twisted_part(const sf_location *at, sf_place place, int which) {
    place.guard = at->part_guards[which];
    place.offset += which * at->part_stride * sf_format_bytes(place.format);
    return place;
}

static sf_place through_callback(const sf_emitter *e, const sf_location *at, sf_place place) {
    sf_ir *ir = e->ir;
    const sf_side *side = &e->pass->sides[at->side];
    if (!side->callback)
        return place;
    int slot = sf_pointer_slot(e->pass, SF_FACTOR + at->side),
        shift = sf_ceil_log2(sf_element_bytes(side));
    sf_ref bytes = sf_ir_op2(ir, SF_OP_SUB, place.address, sf_argument(e, SF_I64, slot + 1));
    bytes = sf_ir_op2(ir, SF_OP_ADD, bytes, sf_ir_int(ir, SF_I64, place.offset));
    place.space = SF_SPACE_CALLBACK;
    place.address = sf_ir_op2(ir, SF_OP_SHIFT, bytes, sf_ir_i32(ir, shift));
    place.offset = e->first_slot + slot;
    return place;
}

sf_complex sf_prologue_load(const sf_emitter *e, const sf_location *at, sf_place place) {
    if (e->pass->fused.trigs[at->side].end)
        return load_trig(e, at, place);
    if (is_twisted(e, at)) {
        sf_term lower = load(e, twisted_part(at, place, 0)).re;
        return sf_conjugate((sf_complex){lower, load(e, twisted_part(at, place, 1)).re});
    }
    if (e->pass->fused.frames.role == SF_FRAMES_GATHERED)
        return sf_gather_frames(e, at, place);
    return times_factor(e, at, load(e, through_callback(e, at, place)));
}

void sf_epilogue_store(const sf_emitter *e, const sf_location *at, sf_place place, sf_complex x) {
    const sf_side *side = &e->pass->sides[at->side];
    x.im = side->real && !sf_moves_pairs(e->pass, at->side) ? (sf_term){0} : x.im;
    if (e->pass->fused.trigs[at->side].end)
        store_trig(e, at, place, x);
    else if (is_twisted(e, at))
        for (int i = 0; i < 2; i++)
            store(e, twisted_part(at, place, i), (sf_complex){.re = i ? sf_conjugate(x).im : x.re});
    else if (e->pass->fused.frames.role == SF_FRAMES_GATHERED)
        store(e, place, x);
    else
        store(e, through_callback(e, at, place), measured(e, times_factor(e, at, x), side->output));
}
