/* One circular convolution of the whole arrays, padded so that nothing wraps unless it should. */
#include <math.h>
#include <stdlib.h>

#include "expected.h"
#include "harness.h"

typedef struct padded_array {
    layout whole;
    ref_complex *data;
} padded_array;

static int64_t padded_length(const problem *p, int32_t axis) {
    const layout filter = layout_of_filter(p);
    return p->shape[axis] + (p->mode == SKIPFFT_CIRCULAR ? 0 : filter.shape[axis] - 1);
}

/* The offset of the index plus `start`. An axis of length 1 is repeated. */
static int64_t offset_in(const layout *whole, const cursor *at, const int64_t *start) {
    int64_t offset = 0;
    for (int32_t axis = 0; axis < whole->rank; axis++)
        offset += (at->index[axis] + (start ? start[axis] : 0)) % whole->shape[axis] *
                  whole->strides[axis];
    return offset;
}

static void transform(const problem *p, const padded_array *array, skipfft_direction direction) {
    for (int32_t i = 0; i < problem_axis_count(p); i++)
        ref_dft_axis(array->data, p->rank, array->whole.shape, problem_axis(p, i), direction,
                     p->precision);
}

static padded_array new_spectrum(const problem *p, layout side, const void *array) {
    int64_t shape[SKIPFFT_MAX_RANK] = {0};
    for (int32_t axis = 0; axis < p->rank; axis++)
        shape[axis] = problem_transforms(p, axis) ? padded_length(p, axis) : side.shape[axis];
    padded_array padded = {layout_packed(p->rank, shape, 2, p->precision), NULL};
    padded.data = test_calloc((size_t)layout_count(&padded.whole), sizeof *padded.data);
    for (cursor at = {0}; !at.done; layout_advance(&side, &at))
        padded.data[offset_in(&padded.whole, &at, NULL)] = layout_load(&side, array, at.offset);
    transform(p, &padded, SKIPFFT_FORWARD);
    return padded;
}

static double mean_energy(const padded_array *array) {
    const int64_t count = layout_count(&array->whole);
    long double energy = 0;
    for (int64_t i = 0; i < count; i++)
        energy += ref_energy(array->data[i]);
    return (double)energy / (double)count;
}

static ref_complex *new_part(const padded_array *array, const layout *part, const int64_t *start) {
    ref_complex *values = test_calloc((size_t)layout_count(part), sizeof *values), *next = values;
    for (cursor at = {0}; !at.done; layout_advance(part, &at))
        *next++ = array->data[offset_in(&array->whole, &at, start)];
    return values;
}

/* Where the result starts in the circular one. A full correlation starts at the lag 1 - m. */
static int64_t first_kept(const problem *p, int32_t axis) {
    const layout filter = layout_of_filter(p);
    const int64_t n = p->shape[axis], m = filter.shape[axis];
    if (p->mode == SKIPFFT_CIRCULAR || !problem_transforms(p, axis))
        return 0;
    const int64_t full = (p->flags & SKIPFFT_CORRELATE) ? padded_length(p, axis) + 1 - m : 0;
    if (p->mode == SKIPFFT_VALID)
        return full + (n < m ? n : m) - 1;
    return p->mode == SKIPFFT_SAME ? full + (m - 1) / 2 : full;
}

expectation expected_convolution(const problem *p, const operands *given) {
    const padded_array signal = new_spectrum(p, layout_of_input(p), given->in);
    const padded_array filter = new_spectrum(p, layout_of_filter(p), given->filter);
    const layout taps = layout_of_filter(p);
    /* A valid result has only sums of all the terms, which are larger than the average one. */
    long double points = 1, peak_ratio = 1;
    for (int32_t i = 0; i < problem_axis_count(p); i++) {
        const int32_t axis = problem_axis(p, i);
        const long double length = (long double)padded_length(p, axis);
        points *= length;
        if (p->mode == SKIPFFT_VALID)
            peak_ratio *= length / fmaxl(p->shape[axis], taps.shape[axis]);
    }
    const long double scale = (p->scale != 0 ? p->scale : 1) / points;
    const long double imaginary_scale = (p->flags & SKIPFFT_CORRELATE) ? -scale : scale;
    const double energy =
        mean_energy(&signal) * mean_energy(&filter) * (double)(scale * scale * points * peak_ratio);

    for (cursor at = {0}; !at.done; layout_advance(&signal.whole, &at)) {
        const ref_complex bin = filter.data[offset_in(&filter.whole, &at, NULL)];
        signal.data[at.offset] = ref_multiply(
            signal.data[at.offset], (ref_complex){scale * bin.re, imaginary_scale * bin.im});
    }
    transform(p, &signal, SKIPFFT_INVERSE);

    int64_t start[SKIPFFT_MAX_RANK] = {0};
    for (int32_t axis = 0; axis < p->rank; axis++)
        start[axis] = first_kept(p, axis);
    const layout side = layout_of_output(p);
    const expectation want = {new_part(&signal, &side, start),
                              energy * (double)layout_count(&side)};
    free(signal.data);
    free(filter.data);
    return want;
}

layout expected_spectrum_layout(const problem *p) {
    layout side = layout_of_filter(p);
    for (int32_t axis = 0; axis < p->rank; axis++)
        if (axis == problem_last_axis(p) && problem_reads_reals(p))
            side.shape[axis] = p->shape[axis] / 2 + 1;
        else if (problem_transforms(p, axis))
            side.shape[axis] = p->shape[axis];
    return layout_of_spectrum(p, side.shape);
}

expectation expected_spectrum(const problem *p, const void *filter) {
    const padded_array spectrum = new_spectrum(p, layout_of_filter(p), filter);
    const layout side = expected_spectrum_layout(p);
    const expectation want = {new_part(&spectrum, &side, NULL), 0};
    free(spectrum.data);
    return want;
}
