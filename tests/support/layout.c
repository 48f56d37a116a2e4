#include "layout.h"

#include <stdlib.h>

#include "real.h"

bool problem_reads_reals(const problem *p) {
    if (p->convolves)
        return !(p->flags & SKIPFFT_COMPLEX);
    return p->kind == SKIPFFT_R2C || p->kind == SKIPFFT_R2R || (p->flags & SKIPFFT_REAL_INPUT);
}

bool problem_writes_reals(const problem *p) {
    if (p->convolves)
        return !(p->flags & SKIPFFT_COMPLEX);
    return p->kind == SKIPFFT_C2R || p->kind == SKIPFFT_R2R;
}

static int64_t filter_length(const problem *p, int32_t axis) {
    return p->filter_shape.given ? p->filter_shape.at[axis] : p->shape[axis];
}

int64_t whole_input_length(const problem *p, int32_t axis) {
    const bool halved = p->kind == SKIPFFT_C2R && axis == problem_last_axis(p);
    return halved ? p->shape[axis] / 2 + 1 : p->shape[axis];
}

int64_t whole_output_length(const problem *p, int32_t axis) {
    const int64_t length = p->shape[axis];
    if (p->mode == SKIPFFT_FULL && problem_transforms(p, axis))
        return length + filter_length(p, axis) - 1;
    if (p->mode == SKIPFFT_VALID && problem_transforms(p, axis))
        return llabs(length - filter_length(p, axis)) + 1;
    return p->kind == SKIPFFT_R2C && axis == problem_last_axis(p) ? length / 2 + 1 : length;
}

layout layout_packed(int32_t rank, const int64_t *shape, int64_t parts,
                     skipfft_precision precision) {
    layout side = {.rank = rank, .parts = parts, .precision = precision};
    side.element_bytes = parts * (int64_t)real_size(precision);
    int64_t step = 1;
    for (int32_t axis = rank - 1; axis >= 0; axis--) {
        side.shape[axis] = shape[axis];
        side.strides[axis] = step;
        step *= shape[axis];
    }
    return side;
}

static layout with_strides(layout side, const int64_t *strides) {
    for (int32_t axis = 0; axis < side.rank; axis++)
        side.strides[axis] = strides[axis];
    return side;
}

static layout layout_of_side(const problem *p, bool output, bool real, bool padded) {
    const side_steps *steps = output ? &p->out_steps : &p->in_steps;
    int64_t shape[SKIPFFT_MAX_RANK] = {0};
    for (int32_t axis = 0; axis < p->rank; axis++) {
        const int64_t whole = output ? whole_output_length(p, axis) : whole_input_length(p, axis);
        shape[axis] = steps->shape.given ? steps->shape.at[axis] : whole - steps->start.at[axis];
    }
    const layout side = layout_packed(p->rank, shape, real ? 1 : 2, p->precision);
    if (output ? p->has_out_strides : p->has_in_strides)
        return with_strides(side, output ? p->out_strides : p->in_strides);
    if (!padded || !(p->flags & SKIPFFT_IN_PLACE))
        return side;
    const int32_t halved = problem_last_axis(p);
    shape[halved] = 2 * (p->shape[halved] / 2 + 1);
    const layout roomy = layout_packed(p->rank, shape, 1, p->precision);
    return with_strides(side, roomy.strides);
}

layout layout_of_input(const problem *p) {
    layout side = layout_of_side(p, false, problem_reads_reals(p), p->kind == SKIPFFT_R2C);
    side.integer = p->input;
    if (p->input)
        side.element_bytes = side.parts * (p->input >= SKIPFFT_INPUT_INT16 ? 2 : 1);
    return side;
}

layout layout_of_output(const problem *p) {
    return layout_of_side(p, true, problem_writes_reals(p) || p->output, p->kind == SKIPFFT_C2R);
}

static layout layout_of_factor(layout side, bool complex, const side_steps *steps) {
    return with_strides(layout_packed(side.rank, side.shape, complex ? 2 : 1, side.precision),
                        steps->factor_strides.at);
}

layout layout_of_in_factor(const problem *p) {
    return layout_of_factor(layout_of_input(p), p->flags & SKIPFFT_COMPLEX_IN_FACTOR, &p->in_steps);
}

layout layout_of_out_factor(const problem *p) {
    return layout_of_factor(layout_of_output(p), p->flags & SKIPFFT_COMPLEX_OUT_FACTOR,
                            &p->out_steps);
}

layout layout_of_filter(const problem *p) {
    return layout_packed(p->rank, p->filter_shape.given ? p->filter_shape.at : p->shape,
                         problem_reads_reals(p) ? 1 : 2, p->precision);
}

layout layout_of_spectrum(const problem *p, const int64_t *spectrum_shape) {
    return layout_packed(p->rank, spectrum_shape, 2,
                         p->precision == SKIPFFT_F64 ? SKIPFFT_F64 : SKIPFFT_F32);
}

int64_t layout_count(const layout *side) {
    int64_t count = 1;
    for (int32_t axis = 0; axis < side->rank; axis++)
        count *= side->shape[axis];
    return count;
}

/* The offset of the element that lies furthest in the direction of `sign`. */
static int64_t furthest(const layout *side, int sign) {
    int64_t offset = 0;
    for (int32_t axis = 0; axis < side->rank; axis++)
        if (side->strides[axis] * sign > 0)
            offset += (side->shape[axis] - 1) * side->strides[axis];
    return offset;
}

int64_t layout_begin(const layout *side) {
    return furthest(side, -1) * side->element_bytes;
}

int64_t layout_end(const layout *side) {
    return (furthest(side, 1) + 1) * side->element_bytes;
}

void layout_advance(const layout *side, cursor *at) {
    for (int32_t axis = side->rank - 1; axis >= 0; axis--) {
        at->offset += side->strides[axis];
        if (++at->index[axis] < side->shape[axis])
            return;
        at->offset -= side->shape[axis] * side->strides[axis];
        at->index[axis] = 0;
    }
    at->done = true;
}

static double load_part(const layout *side, const void *array, int64_t index) {
    switch (side->integer) {
    case SKIPFFT_INPUT_INT8: return ((const int8_t *)array)[index];
    case SKIPFFT_INPUT_UINT8: return ((const uint8_t *)array)[index];
    case SKIPFFT_INPUT_INT16: return ((const int16_t *)array)[index];
    case SKIPFFT_INPUT_UINT16: return ((const uint16_t *)array)[index];
    default: return real_load(side->precision, array, index);
    }
}

ref_complex layout_load(const layout *side, const void *array, int64_t offset) {
    return (ref_complex){load_part(side, array, side->parts * offset),
                         side->parts == 2 ? load_part(side, array, 2 * offset + 1) : 0};
}

void layout_store(const layout *side, void *array, int64_t offset, ref_complex value) {
    real_store(side->precision, array, side->parts * offset, (double)value.re);
    if (side->parts == 2)
        real_store(side->precision, array, 2 * offset + 1, (double)value.im);
}

void layout_fill(const layout *side, void *array, rng *random, double amplitude) {
    for (cursor at = {0}; !at.done; layout_advance(side, &at)) {
        unsigned char *element = (unsigned char *)array + at.offset * side->element_bytes;
        if (side->integer)
            for (int64_t byte = 0; byte < side->element_bytes; byte++)
                element[byte] = (unsigned char)rng_bits(random);
        else
            for (int64_t part = 0; part < side->parts; part++)
                real_store(side->precision, element, part, amplitude * rng_signed_unit(random));
    }
}
