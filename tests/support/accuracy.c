#include "accuracy.h"

#include <math.h>
#include <stdlib.h>

#include "real.h"

double error_against(const expectation *want, const layout *side, const void *array) {
    const ref_complex *value = want->values;
    long double error = 0, norm = 0;
    for (cursor at = {0}; !at.done; layout_advance(side, &at), value++) {
        const ref_complex got = layout_load(side, array, at.offset);
        error += ref_energy((ref_complex){got.re - value->re, got.im - value->im});
        norm += ref_energy(*value);
    }
    /* Below its least normal number, F16 has an absolute error, which no arithmetic can avoid. */
    if (side->precision == SKIPFFT_F16)
        norm += 0x1p-28 * (double)(side->parts * layout_count(side));
    /* A crop, or the real part that a C2R takes, may by chance keep almost none of the energy of a
     * handful of numbers, while the rounding errors stay. */
    return error == 0 ? 0 : (double)sqrtl(error / fmaxl(norm, want->typical_energy / 4));
}

double relative_error_from(const problem *p, const operands *given, const void *out) {
    const expectation want =
        p->convolves ? expected_convolution(p, given) : expected_transform(p, given);
    const layout side = layout_of_output(p);
    const double error = error_against(&want, &side, out);
    free(want.values);
    return error;
}

double relative_error(const problem *p, const void *in, const void *out) {
    return relative_error_from(p, &(operands){.in = in}, out);
}

/* Storage in 16 bits adds one independent rounding for each pass. A square doubles an error, and a
 * convolution has the independent errors of three transforms. */
double error_bound(const problem *p, int passes) {
    const double arithmetic =
        (p->precision == SKIPFFT_F64 ? 3e-15 : 1e-6) * (p->convolves ? sqrt(3) : 1);
    const double storage =
        real_size(p->precision) > 2 ? 0 : real_roundoff(p->precision) * sqrt(fmax(passes, 1));
    return (arithmetic + storage) * (p->output == SKIPFFT_OUTPUT_POWER ? 2 : 1);
}
