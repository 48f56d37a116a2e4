#include "math/arithmetic.h"

#include <math.h>

static bool is_unit(long double x) {
    return fabsl(fabsl(x) - 1) < 1e-17L;
}

sf_term sf_term_add(sf_ir *ir, sf_term a, sf_term b) {
    if (!a.ref || !b.ref)
        return a.ref ? a : b;
    /* The larger factor stays pending, so that no ratio exceeds one. */
    long double ratio = b.scale / a.scale;
    if (is_unit(ratio) ? a.scale < 0 && b.scale > 0 : fabsl(ratio) > 1)
        return sf_term_add(ir, b, a);
    if (is_unit(ratio))
        return (sf_term){sf_ir_op2(ir, ratio > 0 ? SF_OP_ADD : SF_OP_SUB, a.ref, b.ref), a.scale};
    sf_ref constant = sf_ir_float(ir, sf_ir_type(ir, a.ref), (double)ratio);
    return (sf_term){sf_ir_op(ir, SF_OP_MAD, b.ref, constant, a.ref), a.scale};
}

sf_ref sf_term_value(sf_ir *ir, sf_term a, sf_type type) {
    if (!a.ref)
        return sf_ir_float(ir, type, 0);
    if (is_unit(a.scale))
        return a.scale > 0 ? a.ref : sf_ir_op1(ir, SF_OP_NEG, a.ref);
    return sf_ir_op2(ir, SF_OP_MUL, a.ref, sf_ir_float(ir, type, (double)a.scale));
}

sf_term sf_term_multiply(sf_ir *ir, sf_term a, sf_ref factor) {
    return a.ref ? (sf_term){sf_ir_op2(ir, SF_OP_MUL, a.ref, factor), a.scale} : a;
}

sf_term sf_term_select(sf_ir *ir, sf_ref condition, sf_term a, sf_term b) {
    if (sf_ir_is(ir, condition, 0) || (!a.ref && !b.ref))
        return b;
    if (sf_ir_is(ir, condition, 1))
        return a;
    sf_type type = sf_ir_type(ir, a.ref ? a.ref : b.ref);
    return sf_term_of(sf_ir_op(ir, SF_OP_SELECT, condition, sf_term_value(ir, a, type),
                               sf_term_value(ir, b, type)));
}

sf_complex sf_add(sf_ir *ir, sf_complex a, sf_complex b) {
    sf_term re = sf_term_add(ir, a.re, b.re);
    return (sf_complex){re, sf_term_add(ir, a.im, b.im)};
}

sf_complex sf_subtract(sf_ir *ir, sf_complex a, sf_complex b) {
    return sf_add(ir, a, sf_complex_scale(b, -1));
}

sf_complex sf_rotate(sf_ir *ir, sf_complex a, sf_root root) {
    sf_complex times_i = {sf_term_scale(a.im, -root.im), sf_term_scale(a.re, root.im)};
    return sf_add(ir, sf_complex_scale(a, root.re), times_i);
}

/* a * b + c * d */
static sf_term dot(sf_ir *ir, sf_term a, sf_term b, sf_term c, sf_term d) {
    sf_term first = b.ref ? sf_term_multiply(ir, sf_term_scale(a, b.scale), b.ref) : b;
    if (!c.ref || !d.ref)
        return first;
    c = sf_term_scale(c, d.scale);
    if (!first.ref)
        return sf_term_multiply(ir, c, d.ref);
    sf_type type = sf_ir_type(ir, c.ref);
    sf_ref factor = sf_term_value(ir, c, type), addend = sf_term_value(ir, first, type);
    return sf_term_of(sf_ir_op(ir, SF_OP_MAD, factor, d.ref, addend));
}

static sf_term term_settle(sf_ir *ir, sf_term a) {
    return !a.ref || is_unit(a.scale) ? a : sf_term_of(sf_term_value(ir, a, sf_ir_type(ir, a.ref)));
}

sf_complex sf_settle(sf_ir *ir, sf_complex a) {
    sf_term re = term_settle(ir, a.re);
    return (sf_complex){re, term_settle(ir, a.im)};
}

sf_complex sf_multiply(sf_ir *ir, sf_complex a, sf_complex b) {
    /* Each part is used twice, and its factor would be applied each time. */
    if (a.re.ref && a.im.ref && b.re.ref && b.im.ref)
        a = sf_settle(ir, a);
    sf_term re = dot(ir, a.re, b.re, sf_term_scale(a.im, -1), b.im);
    return (sf_complex){re, dot(ir, a.im, b.re, a.re, b.im)};
}

static sf_term term_multiply_add(sf_ir *ir, sf_term a, sf_term b, sf_term c) {
    if (!a.ref)
        return c;
    const sf_type type = sf_ir_type(ir, a.ref);
    const sf_ref first = sf_term_value(ir, a, type), second = sf_term_value(ir, b, type);
    return sf_term_of(sf_ir_op(ir, SF_OP_MAD, first, second, sf_term_value(ir, c, type)));
}

sf_complex sf_multiply_add(sf_ir *ir, sf_complex a, sf_complex b, sf_complex c) {
    c.re = term_multiply_add(ir, a.re, b.re, c.re);
    c.im = term_multiply_add(ir, a.im, b.re, c.im);
    c.re = term_multiply_add(ir, sf_term_scale(a.im, -1), b.im, c.re);
    c.im = term_multiply_add(ir, a.re, b.im, c.im);
    return c;
}

/* sf_add would leave the factor 2 pending. */
sf_complex sf_reflect(sf_ir *ir, sf_complex a, sf_complex centre) {
    const sf_ref any = centre.re.ref ? centre.re.ref : centre.im.ref;
    const sf_term two = sf_term_of(any ? sf_ir_float(ir, sf_ir_type(ir, any), 2) : 0);
    const sf_term re = term_multiply_add(ir, centre.re, two, sf_term_scale(a.re, -1));
    return (sf_complex){re, term_multiply_add(ir, centre.im, two, sf_term_scale(a.im, -1))};
}

sf_complex sf_adjust_bin(sf_ir *ir, sf_complex x, sf_ref mirrored, sf_ref real_bin, sf_ref halved) {
    x.im = sf_term_select(ir, mirrored, sf_term_scale(x.im, -1), x.im);
    x.im = sf_term_select(ir, real_bin, (sf_term){0}, x.im);
    x.re = sf_term_select(ir, halved, sf_term_scale(x.re, 0.5), x.re);
    return x;
}
