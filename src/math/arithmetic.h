/* Real and complex arithmetic on IR values. A constant factor is not applied but carried along,
 * until an addition absorbs it as a fused multiply-add. Known zeros cost nothing. */
#ifndef SF_MATH_ARITHMETIC_H
#define SF_MATH_ARITHMETIC_H

#include "base/number.h"
#include "ir/ir.h"

/* scale * ref; zero has no ref. */
typedef struct {
    sf_ref ref;
    long double scale;
} sf_term;

typedef struct {
    sf_term re, im;
} sf_complex;

static inline sf_term sf_term_of(sf_ref ref) {
    return (sf_term){ref, 1};
}

static inline sf_term sf_term_scale(sf_term a, long double factor) {
    return factor == 0 ? (sf_term){0} : (sf_term){a.ref, a.scale * factor};
}

sf_term sf_term_add(sf_ir *ir, sf_term a, sf_term b);
sf_term sf_term_multiply(sf_ir *ir, sf_term a, sf_ref factor);
sf_ref sf_term_value(sf_ir *ir, sf_term a, sf_type type);
sf_term sf_term_select(sf_ir *ir, sf_ref condition, sf_term a, sf_term b);

static inline sf_complex sf_complex_of(const sf_ref parts[2]) {
    return (sf_complex){sf_term_of(parts[0]), sf_term_of(parts[1])};
}

static inline sf_complex sf_complex_scale(sf_complex a, long double factor) {
    return (sf_complex){sf_term_scale(a.re, factor), sf_term_scale(a.im, factor)};
}

static inline sf_complex sf_conjugate(sf_complex a) {
    return (sf_complex){a.re, sf_term_scale(a.im, -1)};
}

static inline bool sf_is_zero(sf_complex a) {
    return !a.re.ref && !a.im.ref;
}

sf_complex sf_add(sf_ir *ir, sf_complex a, sf_complex b);
sf_complex sf_subtract(sf_ir *ir, sf_complex a, sf_complex b);
sf_complex sf_rotate(sf_ir *ir, sf_complex a, sf_root root);
/* Applies the pending factors, but for signs. */
sf_complex sf_settle(sf_ir *ir, sf_complex a);
sf_complex sf_multiply(sf_ir *ir, sf_complex a, sf_complex b);
/* a b + c, for a factor b without zero parts. */
sf_complex sf_multiply_add(sf_ir *ir, sf_complex a, sf_complex b, sf_complex c);
/* 2 centre - a */
sf_complex sf_reflect(sf_ir *ir, sf_complex a, sf_complex centre);

/* Hermitian symmetry: conjugates a mirrored bin, makes DC and Nyquist real, and may halve them. */
sf_complex sf_adjust_bin(sf_ir *ir, sf_complex x, sf_ref mirrored, sf_ref real_bin, sf_ref halved);

#endif
