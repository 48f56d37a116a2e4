#include "reference.h"

#include <math.h>

#include "reference_lines.h"

ref_complex ref_root(int64_t numerator, int64_t denominator) {
    /* Whole quarter turns come off in integers, so the angle is small and exact to its last bit. */
    const long double quarter_turn = 1.57079632679489661923132169163975144L;
    const int64_t turn = (numerator % denominator + denominator) % denominator;
    const int64_t quarters = (4 * turn + denominator / 2) / denominator;
    const long double angle =
        quarter_turn * (long double)(4 * turn - quarters * denominator) / (long double)denominator;
    ref_complex root = {cosl(angle), sinl(angle)};
    for (int64_t i = 0; i < quarters; i++)
        root = (ref_complex){-root.im, root.re};
    return root;
}

ref_complex ref_multiply(ref_complex a, ref_complex b) {
    return (ref_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

long double ref_energy(ref_complex a) {
    return a.re * a.re + a.im * a.im;
}

void ref_dft_axis(ref_complex *data, int32_t rank, const int64_t *shape, int32_t axis, int sign,
                  skipfft_precision judged) {
    ref_lines lines = {.data = data, .outer = 1, .length = shape[axis], .inner = 1, .sign = sign};
    for (int32_t i = 0; i < axis; i++)
        lines.outer *= shape[i];
    for (int32_t i = axis + 1; i < rank; i++)
        lines.inner *= shape[i];
    if (judged == SKIPFFT_F64)
        ref_lines_in_long_double(&lines);
    else
        ref_lines_in_double(&lines);
}
