#include "gpu/kernel/index.h"

#include "base/number.h"

static bool fits_32_bits(int64_t lo, int64_t hi) {
    return lo >= INT32_MIN && hi <= INT32_MAX;
}

static bool is_wide(const sf_ir *ir, sf_index a) {
    return a.ref && sf_ir_type(ir, a.ref) == SF_I64;
}

static sf_ref variable_part(sf_ir *ir, sf_index a, sf_type type) {
    return a.ref ? sf_ir_convert(ir, type, a.ref) : sf_ir_int(ir, type, 0);
}

sf_index sf_index_within(sf_index a, int64_t lo, int64_t hi) {
    if (!a.ref)
        return a;
    a.lo = sf_max(a.lo, lo - a.offset);
    a.hi = sf_min(a.hi, hi - a.offset);
    return a.lo >= a.hi ? sf_index_constant(a.lo + a.offset) : a;
}

sf_index sf_index_mad(sf_ir *ir, sf_index a, int64_t factor, sf_index b) {
    b.offset += a.offset * factor;
    if (!a.ref || factor == 0)
        return b;
    sf_index sum = {.offset = b.offset,
                    .lo = b.lo + sf_min(a.lo * factor, a.hi * factor),
                    .hi = b.hi + sf_max(a.lo * factor, a.hi * factor)};
    bool narrow_product = !is_wide(ir, a) && fits_32_bits(factor, factor);
    sf_type type =
        narrow_product && !is_wide(ir, b) && fits_32_bits(sum.lo, sum.hi) ? SF_I32 : SF_I64;
    sf_ref addend = variable_part(ir, b, type);
    if (type == SF_I64 && narrow_product)
        sum.ref = sf_ir_op(ir, SF_OP_MAD_WIDE, a.ref, sf_ir_i32(ir, factor), addend);
    else
        sum.ref = sf_ir_op(ir, SF_OP_MAD, variable_part(ir, a, type), sf_ir_int(ir, type, factor),
                           addend);
    return sum;
}

sf_ref sf_index_value(sf_ir *ir, sf_index a, sf_type type) {
    if (!a.ref)
        return sf_ir_int(ir, type, a.offset);
    return sf_ir_op2(ir, SF_OP_ADD, variable_part(ir, a, type), sf_ir_int(ir, type, a.offset));
}

sf_reciprocal sf_reciprocal_of(int64_t divisor) {
    int shift = sf_ceil_log2(divisor);
    uint64_t power = (uint64_t)1 << (31 + shift);
    return (sf_reciprocal){(uint32_t)((power + (uint64_t)divisor - 1) / (uint64_t)divisor),
                           (uint32_t)shift};
}

sf_ref sf_divide_by_reciprocal(sf_ir *ir, sf_ref n, sf_ref multiplier, sf_ref shift) {
    sf_ref high = sf_ir_op2(ir, SF_OP_MUL_HIGH, sf_ir_op2(ir, SF_OP_ADD, n, n), multiplier);
    return sf_ir_op2(ir, SF_OP_SHIFT, high, shift);
}

static sf_ref quotient(sf_ir *ir, sf_ref n, int64_t largest, int64_t divisor) {
    if (sf_is_power_of_two(divisor))
        return sf_ir_op2(ir, SF_OP_SHIFT, n, sf_ir_i32(ir, sf_ceil_log2(divisor)));
    const int64_t two_to_32 = (int64_t)1 << 32;
    int64_t multiplier = sf_ceil_div(two_to_32, divisor);
    if (largest * (multiplier * divisor - two_to_32) < two_to_32)
        return sf_ir_op2(ir, SF_OP_MUL_HIGH, n, sf_ir_i32(ir, multiplier));
    sf_reciprocal reciprocal = sf_reciprocal_of(divisor);
    return sf_divide_by_reciprocal(ir, n, sf_ir_i32(ir, reciprocal.multiplier),
                                   sf_ir_i32(ir, reciprocal.shift));
}

sf_index sf_index_divide(sf_ir *ir, sf_index a, int64_t divisor) {
    int64_t least = (a.lo + a.offset) / divisor, most = (a.hi + a.offset) / divisor;
    if (divisor == 1 || least == most)
        return divisor == 1 ? a : sf_index_constant(least);
    a.offset -= least * divisor;
    sf_ref ref = quotient(ir, sf_index_value(ir, a, SF_I32), a.hi + a.offset, divisor);
    return (sf_index){ref, least, 0, most - least};
}

sf_index sf_index_remainder(sf_ir *ir, sf_index a, int64_t divisor) {
    sf_index rest = sf_index_mad(ir, sf_index_divide(ir, a, divisor), -divisor, a);
    return sf_index_within(rest, 0, divisor - 1);
}

sf_index sf_index_select(sf_ir *ir, sf_ref condition, sf_index a, sf_index b) {
    if (sf_ir_is(ir, condition, 1) || sf_ir_is(ir, condition, 0))
        return sf_ir_is(ir, condition, 1) ? a : b;
    sf_index chosen = {.lo = sf_min(a.lo + a.offset, b.lo + b.offset),
                       .hi = sf_max(a.hi + a.offset, b.hi + b.offset)};
    sf_type type = fits_32_bits(chosen.lo, chosen.hi) ? SF_I32 : SF_I64;
    chosen.ref = sf_ir_op(ir, SF_OP_SELECT, condition, sf_index_value(ir, a, type),
                          sf_index_value(ir, b, type));
    return chosen;
}

static sf_ref compare(sf_ir *ir, sf_op op, sf_index a, int64_t value) {
    return sf_ir_op2(ir, op, a.ref, sf_ir_int(ir, sf_ir_type(ir, a.ref), value - a.offset));
}

sf_ref sf_index_less(sf_ir *ir, sf_index a, int64_t bound) {
    if (a.hi + a.offset < bound || a.lo + a.offset >= bound)
        return sf_ir_bool(ir, a.hi + a.offset < bound);
    return compare(ir, SF_OP_LESS, a, bound);
}

sf_ref sf_index_equal(sf_ir *ir, sf_index a, int64_t value) {
    if (!a.ref || value < a.lo + a.offset || value > a.hi + a.offset)
        return sf_ir_bool(ir, !a.ref && a.offset == value);
    return compare(ir, SF_OP_EQUAL, a, value);
}

void sf_index_locate(sf_ir *ir, sf_place *place, sf_ref base, sf_index index, int bytes) {
    sf_type type = sf_ir_type(ir, base);
    place->offset = index.offset * bytes;
    if (!index.ref)
        place->address = base;
    else if (type == SF_I64 && !is_wide(ir, index))
        place->address = sf_ir_op(ir, SF_OP_MAD_WIDE, index.ref, sf_ir_i32(ir, bytes), base);
    else
        place->address = sf_ir_op(ir, SF_OP_MAD, variable_part(ir, index, type),
                                  sf_ir_int(ir, type, bytes), base);
}

sf_ref sf_lines_from(sf_ir *ir, sf_ref count, sf_ref first) {
    sf_ref left = sf_ir_op2(ir, SF_OP_SUB, count, first);
    return sf_ir_convert(ir, SF_I32,
                         sf_ir_op2(ir, SF_OP_MIN, left, sf_ir_int(ir, SF_I64, INT32_MAX)));
}

sf_ref sf_is_first_thread(sf_ir *ir) {
    return sf_ir_op2(ir, SF_OP_EQUAL, sf_ir_special(ir, SF_OP_THREAD), sf_ir_i32(ir, 0));
}
