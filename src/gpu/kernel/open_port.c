/* The addresses and guards of an open pass, whose strides and lengths are kernel arguments. */
#include "gpu/kernel/open.h"
#include "gpu/kernel/port.h"

/* DC or Nyquist. An odd length has 0 as its Nyquist bin, and so only DC. */
sf_ref sf_is_open_real_bin(const sf_emitter *e, sf_index bin) {
    sf_ir *ir = e->ir;
    sf_ref nyquist = sf_ir_op2(ir, SF_OP_EQUAL, sf_index_value(ir, bin, SF_I32),
                               sf_open_value(e, SF_OPEN_NYQUIST_BIN));
    return sf_ir_op2(ir, SF_OP_OR, sf_index_equal(ir, bin, 0), nyquist);
}

/* The second of two passes over a real axis has the bins k = k1 + N1 k2 for k1 <= N1/2, with N1 and
 * N2 even. So k < N/2 just if k2 < N2/2. Otherwise k is stored at N - k = N1 (N2 - k2) - k1, unless
 * k1 is 0 or N1/2, where that bin is computed too. The exception is Nyquist: k1 = 0, k2 = N2/2. */
void sf_mirror_open_bin(const sf_emitter *e, sf_location *at, sf_index k2) {
    sf_ir *ir = e->ir;
    const int64_t n2 = e->pass->axes[0].length;
    sf_index k1 = sf_channel_index(e, at->item, SF_DONE, SF_SPECTRUM, 0);
    sf_ref first = sf_index_equal(ir, k1, 0), k1_value = sf_index_value(ir, k1, SF_I32);
    sf_ref middle = sf_ir_op2(ir, SF_OP_EQUAL, sf_ir_op2(ir, SF_OP_ADD, k1_value, k1_value),
                              sf_open_value(e, SF_OPEN_DONE_LENGTH));
    sf_ref lower = sf_index_less(ir, k2, n2 / 2);
    sf_ref dc = sf_ir_op2(ir, SF_OP_AND, first, sf_index_equal(ir, k2, 0));
    sf_ref nyquist = sf_ir_op2(ir, SF_OP_AND, first, sf_index_equal(ir, k2, n2 / 2));
    sf_ref unique = sf_ir_op1(ir, SF_OP_NOT, sf_ir_op2(ir, SF_OP_OR, first, middle));
    sf_require(e, at, sf_ir_op2(ir, SF_OP_OR, lower, sf_ir_op2(ir, SF_OP_OR, unique, nyquist)));
    at->real_bin = sf_ir_op2(ir, SF_OP_OR, dc, nyquist);
    at->mirrored = sf_ir_op1(ir, SF_OP_NOT, lower);

    sf_index bin = sf_open_mad(e, k2, SF_OPEN_DONE_LENGTH, k1);
    sf_index mirror =
        sf_open_mad(e, sf_index_mad(ir, k2, -1, sf_index_constant(n2)), SF_OPEN_DONE_LENGTH,
                    sf_index_mad(ir, k1, -1, sf_index_constant(0)));
    at->hermitian = sf_index_select(ir, lower, bin, mirror);
}

/* The location's index along axis 0, or with `axis` 1 its line in the tile. At a Hermitian port,
 * the one dim of mirrored bins replaces the others of axis 0. */
static sf_index coordinate(const sf_emitter *e, const sf_location *at, int axis) {
    const sf_schedule *s = e->schedule;
    const int hermitian = at->port->hermitian;
    sf_linear_map linear = {.local = SF_NONE};
    for (int d = 0; d < s->dim_count; d++)
        if (s->dims[d].axis == axis && s->dims[d].stands_for == SF_NONE &&
            (axis > 0 || hermitian == SF_NONE || d == hermitian))
            linear.of[d] = s->dims[d].weight[at->side];
    return sf_index_at(e, at, &linear, at->j);
}

/* Guards against Bluestein's padding, which starts at the true length. Copies bring zeros for it
 * into shared memory, but unzipping does not. */
void sf_apply_open_bound(const sf_emitter *e, sf_location *at) {
    const bool is_global = at->port->layout == SF_NONE;
    if (e->pass->axes[0].method != SF_BLUESTEIN ||
        (sf_is_zipped(e->pass) ? at->port->map != SF_MAP_BOUNDED : !is_global))
        return;
    sf_ref index = sf_index_value(e->ir, coordinate(e, at, 0), SF_I32);
    sf_ref bound = sf_open_value(e, is_global ? SF_OPEN_BOUND + at->side : SF_OPEN_LENGTH);
    sf_require(e, at, sf_ir_op2(e->ir, SF_OP_LESS, index, bound));
}

/* h - k for the true h. The location exists only for k <= h/2. */
sf_index sf_open_upper_bin(const sf_emitter *e, sf_location *at, sf_index k) {
    sf_ir *ir = e->ir;
    sf_ref last = sf_ir_op2(ir, SF_OP_SHIFT, sf_open_value(e, SF_OPEN_LENGTH), sf_ir_i32(ir, 1));
    sf_require(
        e, at,
        sf_ir_op1(ir, SF_OP_NOT, sf_ir_op2(ir, SF_OP_LESS, last, sf_index_value(ir, k, SF_I32))));
    const sf_index negated = sf_index_mad(ir, k, -1, sf_index_constant(0));
    return sf_index_within(sf_open_mad(e, sf_index_constant(1), SF_OPEN_LENGTH, negated), 0,
                           at->port->bound);
}

/* An address as base + count * stride + offset, where an item's values differ only in the constants
 * `count` and `offset`. Each value then costs one instruction at most. */
typedef struct {
    sf_ref base, stride;
    int64_t count, offset;
} address;

static address address_in(const sf_emitter *e, const sf_location *at, sf_channel array) {
    const int bytes = sf_format_bytes(e->pass->working);
    address a = {e->tile_address[array], .stride = sf_open_value(e, SF_OPEN_STRIDE + array)};
    for (int axis = 1; axis >= 0; axis--) {
        sf_index index = coordinate(e, at, axis);
        bool open = sf_is_open_stride(e->pass, axis, array);
        int64_t fixed = e->pass->axes[axis].stride[array] * bytes;
        if (index.ref && fixed)
            a.base = sf_ir_op(e->ir, SF_OP_MAD_WIDE, index.ref,
                              open ? a.stride : sf_ir_i32(e->ir, fixed), a.base);
        *(open ? &a.count : &a.offset) += index.offset * (open ? 1 : fixed);
    }
    return a;
}

static void place_at(sf_ir *ir, sf_place *place, address a) {
    place->address =
        a.count ? sf_ir_op(ir, SF_OP_MAD_WIDE, a.stride, sf_ir_i32(ir, a.count), a.base) : a.base;
    place->offset = a.offset;
}

void sf_locate_open(const sf_emitter *e, const sf_location *at, sf_place *place) {
    place_at(e->ir, place, address_in(e, at, at->side));
}

/* Moves the place to the Nyquist column's own array if it is in that. Both addresses have the
 * same `count`, so down a column all values share the choice of the base and the stride. */
void sf_redirect_open(const sf_emitter *e, const sf_location *at, sf_index column,
                      sf_place *place) {
    sf_ir *ir = e->ir;
    sf_ref is_nyquist = sf_ir_op2(ir, SF_OP_EQUAL, sf_index_value(ir, column, SF_I32),
                                  sf_open_value(e, SF_OPEN_NYQUIST_COLUMN));
    address own = address_in(e, at, at->side), apart = address_in(e, at, SF_NYQUIST);
    apart.base =
        sf_ir_op2(ir, SF_OP_ADD, apart.base, sf_ir_int(ir, SF_I64, apart.offset - own.offset));
    own.base = sf_ir_op(ir, SF_OP_SELECT, is_nyquist, apart.base, own.base);
    own.stride = sf_ir_op(ir, SF_OP_SELECT, is_nyquist, apart.stride, own.stride);
    place_at(ir, place, own);
}
