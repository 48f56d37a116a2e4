#include "accuracy.h"

#include <math.h>
#include <stdlib.h>

#include "harness.h"
#include "layout.h"
#include "real.h"
#include "reference.h"

static int64_t packed_index(const problem *p, const cursor *at) {
    int64_t index = 0;
    for (int32_t axis = 0; axis < p->rank; axis++)
        index = index * p->shape[axis] + at->index[axis];
    return index;
}

/* NumPy's C2R of any input is the real part of a complex transform in which each bin that has a
 * mirror image counts twice and the mirror images are zero. */
static double bin_weight(const problem *p, const cursor *at) {
    if (p->kind != SKIPFFT_C2R)
        return 1;
    const int32_t halved = problem_last_axis(p);
    return at->index[halved] == 0 || 2 * at->index[halved] == p->shape[halved] ? 1 : 2;
}

/* The unscaled result, as a complex array of the problem's full shape. */
static ref_complex *new_expected(const problem *p, const void *in) {
    size_t count = 1;
    for (int32_t axis = 0; axis < p->rank; axis++)
        count *= (size_t)p->shape[axis];
    ref_complex *data = test_calloc(count, sizeof *data);
    const layout side = layout_of_input(p);
    for (cursor at = {0}; !at.done; layout_advance(&side, &at)) {
        const double weight = bin_weight(p, &at);
        ref_complex *element = &data[packed_index(p, &at)];
        element->re = weight * real_load(p->precision, in, side.parts * at.offset);
        if (side.parts == 2)
            element->im = weight * real_load(p->precision, in, 2 * at.offset + 1);
    }
    for (int32_t i = 0; i < problem_axis_count(p); i++)
        ref_dft_axis(data, p->rank, p->shape, problem_axis(p, i), p->direction, p->precision);
    return data;
}

double relative_error(const problem *p, const void *in, const void *out) {
    ref_complex *expected = new_expected(p, in);
    const long double factor = problem_factor(p);
    const layout side = layout_of_output(p);
    double error = 0, norm = 0, complex_norm = 0;
    for (cursor at = {0}; !at.done; layout_advance(&side, &at)) {
        const ref_complex *element = &expected[packed_index(p, &at)];
        complex_norm +=
            (double)(factor * factor * (element->re * element->re + element->im * element->im));
        for (int64_t part = 0; part < side.parts; part++) {
            const double got = real_load(p->precision, out, side.parts * at.offset + part);
            const long double want = factor * (part ? element->im : element->re);
            error += (double)((got - want) * (got - want));
            norm += (double)(want * want);
        }
    }
    free(expected);
    /* A C2R keeps about half of the complex result's energy. Of a handful of numbers it may keep
     * almost none, by chance, while the rounding errors stay. */
    return error == 0 ? 0 : sqrt(error / fmax(norm, complex_norm / 4));
}

/* Storage in 16 bits adds one independent rounding for each pass. */
double error_bound(const problem *p, int passes) {
    const double arithmetic = p->precision == SKIPFFT_F64 ? 3e-15 : 1e-6;
    if (real_size(p->precision) > 2)
        return arithmetic;
    return arithmetic + real_roundoff(p->precision) * sqrt(fmax(passes, 1));
}
