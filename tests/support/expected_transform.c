#include <math.h>
#include <stdlib.h>

#include "expected.h"
#include "harness.h"

/* Where an element of one side's array lies in the transform proper. Both fftshift and ifftshift
 * put index zero of the transform at n/2 of the array. */
static int64_t place_of(const problem *p, bool output, const cursor *at) {
    const side_steps *steps = output ? &p->out_steps : &p->in_steps;
    const bool shifted = p->flags & (output ? SKIPFFT_SHIFT_OUTPUT : SKIPFFT_SHIFT_INPUT);
    const bool half_spectrum = p->kind == (output ? SKIPFFT_R2C : SKIPFFT_C2R);
    int64_t place = 0;
    for (int32_t axis = 0; axis < p->rank; axis++) {
        const int64_t length = p->shape[axis];
        int64_t index = steps->start.at[axis] + at->index[axis];
        if (shifted && problem_transforms(p, axis) &&
            !(half_spectrum && axis == problem_last_axis(p)))
            index = (index + length - length / 2) % length;
        place = place * length + index;
    }
    return place;
}

static ref_complex factor_at(const layout *side, const void *factor, const cursor *at) {
    if (!factor)
        return (ref_complex){1, 0};
    int64_t offset = 0;
    for (int32_t axis = 0; axis < side->rank; axis++)
        offset += at->index[axis] * side->strides[axis];
    return layout_load(side, factor, offset);
}

/* NumPy's C2R of any input is the real part of a complex transform in which each bin that has a
 * mirror image counts twice and the mirror images are zero. */
static double bin_weight(const problem *p, const cursor *at) {
    if (p->kind != SKIPFFT_C2R)
        return 1;
    const int32_t halved = problem_last_axis(p);
    const int64_t bin = p->in_steps.start.at[halved] + at->index[halved];
    return bin == 0 || 2 * bin == p->shape[halved] ? 1 : 2;
}

static void load_input(const problem *p, const operands *given, ref_complex *data) {
    const layout side = layout_of_input(p), factors = layout_of_in_factor(p);
    const long double scale = problem_factor(p);
    for (cursor at = {0}; !at.done; layout_advance(&side, &at)) {
        const ref_complex value = ref_multiply(layout_load(&side, given->in, at.offset),
                                               factor_at(&factors, given->in_factor, &at));
        const long double weight = scale * bin_weight(p, &at);
        data[place_of(p, false, &at)] = (ref_complex){weight * value.re, weight * value.im};
    }
}

static void transform(const problem *p, ref_complex *data) {
    for (int32_t i = 0; i < problem_axis_count(p); i++)
        if (p->kind == SKIPFFT_R2R)
            ref_r2r_axis(data, p->rank, p->shape, problem_axis(p, i), p->r2r[i],
                         p->norm == SKIPFFT_NORM_ORTHO, p->precision);
        else
            ref_dft_axis(data, p->rank, p->shape, problem_axis(p, i), p->direction, p->precision);
}

static expectation select_output(const problem *p, const operands *given, const ref_complex *data,
                                 long double mean_energy) {
    const layout side = layout_of_output(p), factors = layout_of_out_factor(p);
    expectation want = {test_calloc((size_t)layout_count(&side), sizeof *want.values), 0};
    ref_complex *value = want.values;
    for (cursor at = {0}; !at.done; layout_advance(&side, &at), value++) {
        const ref_complex factor = factor_at(&factors, given->out_factor, &at);
        const long double energy = mean_energy * ref_energy(factor);
        *value = data[place_of(p, true, &at)];
        if (problem_writes_reals(p))
            value->im = 0;
        *value = ref_multiply(*value, factor);
        if (p->output == SKIPFFT_OUTPUT_MAGNITUDE)
            *value = (ref_complex){sqrtl(ref_energy(*value)), 0};
        if (p->output == SKIPFFT_OUTPUT_POWER)
            *value = (ref_complex){ref_energy(*value), 0};
        want.typical_energy += p->output == SKIPFFT_OUTPUT_POWER ? energy * energy : energy;
    }
    return want;
}

expectation expected_transform(const problem *p, const operands *given) {
    const layout whole = layout_packed(p->rank, p->shape, 2, p->precision);
    const int64_t count = layout_count(&whole);
    ref_complex *data = test_calloc((size_t)count, sizeof *data);
    load_input(p, given, data);
    transform(p, data);
    long double energy = 0;
    for (int64_t i = 0; i < count; i++)
        energy += ref_energy(data[i]);
    const expectation want = select_output(p, given, data, energy / (long double)count);
    free(data);
    return want;
}
