#include "draw.h"

#include <math.h>

#include "device.h"
#include "layout.h"

static int64_t largest_prime_factor(int64_t length) {
    for (int64_t factor = 2; factor * factor <= length; factor++)
        while (length % factor == 0 && length > factor)
            length /= factor;
    return length;
}

int64_t draw_prime(rng *random, int64_t low, int64_t high) {
    int64_t length = rng_log_between(random, low, high);
    while (largest_prime_factor(length) != length)
        length--;
    return length;
}

int64_t draw_smooth(rng *random, int64_t low, int64_t high) {
    int64_t length = rng_log_between(random, low, high);
    while (largest_prime_factor(length) > 13)
        length--;
    return length;
}

problem draw_options(rng *random) {
    static const skipfft_precision precisions[] = {SKIPFFT_F32, SKIPFFT_F32, SKIPFFT_F32,
                                                   SKIPFFT_F64, SKIPFFT_F64, SKIPFFT_F64,
                                                   SKIPFFT_F16, SKIPFFT_BF16};
    problem p = {.device = test_device()};
    p.kind = (skipfft_kind)rng_between(random, SKIPFFT_C2C, SKIPFFT_C2R);
    p.precision = precisions[rng_between(random, 0, COUNT_OF(precisions) - 1)];
    p.norm = (skipfft_norm)rng_between(random, SKIPFFT_NORM_BACKWARD, SKIPFFT_NORM_NONE);
    if (p.precision == SKIPFFT_F16)
        p.norm = SKIPFFT_NORM_ORTHO; /* under the others a long transform leaves its range */
    if (rng_one_in(random, 4))
        p.scale = (double)rng_between(random, -12, 12) / 4;
    if (rng_one_in(random, 3))
        p.flags |= SKIPFFT_IN_PLACE;
    if (p.kind != SKIPFFT_C2C && rng_one_in(random, 6))
        p.flags |= SKIPFFT_REAL_SPECTRUM;
    p.direction = problem_default_direction(&p);
    if (p.kind == SKIPFFT_C2C) {
        const int64_t variety = rng_between(random, 0, 9);
        p.direction = variety % 2 ? SKIPFFT_INVERSE : SKIPFFT_FORWARD;
        p.flags |= variety < 2 ? SKIPFFT_REAL_INPUT : 0;
    }
    if (rng_one_in(random, 3)) {
        p.in_shift = (int)rng_between(random, 0, 3);
        p.out_shift = (int)rng_between(random, 0, 3);
    }
    return p;
}

static int64_t draw_length(rng *random, int64_t most) {
    const int64_t least = most / 8 + 1;
    switch (rng_between(random, 0, 3)) {
    case 0: return (int64_t)1 << ilogb((double)rng_log_between(random, least, most));
    case 1: return draw_smooth(random, least, most);
    default: return rng_log_between(random, least, most);
    }
}

static void draw_axes(rng *random, problem *p) {
    if (rng_one_in(random, 4))
        return;
    rng_permutation(random, p->axes, p->rank);
    p->axis_count = (int32_t)rng_between(random, 1, p->rank);
    for (int32_t i = 0; i < p->axis_count; i++)
        p->axes[i] -= rng_one_in(random, 4) ? p->rank : 0;
}

void draw_shape(rng *random, problem *p, int64_t points) {
    p->rank = (int32_t)rng_between(random, 1, rng_one_in(random, 4) ? SKIPFFT_MAX_RANK : 4);
    int32_t order[SKIPFFT_MAX_RANK];
    rng_permutation(random, order, p->rank);
    for (int32_t i = 0; i < p->rank; i++) {
        /* Twice a fair share of what is left, so that the axes come out unequal. */
        const int64_t most = (int64_t)pow((double)points, fmin(1, 2.0 / (p->rank - i)));
        p->shape[order[i]] = draw_length(random, most);
        points /= p->shape[order[i]];
    }
    draw_axes(random, p);
}

/* Each axis of `order`, innermost first, steps over all of those before it. */
static void draw_nested(rng *random, const layout *side, const int32_t *order, int64_t *strides) {
    int64_t step = rng_one_in(random, 4) ? rng_between(random, 2, 3) : 1;
    for (int32_t i = 0; i < side->rank; i++) {
        strides[order[i]] = step;
        step *= side->shape[order[i]];
        step += rng_one_in(random, 3) ? rng_between(random, 1, step / 4 + 1) : 0;
    }
}

static void draw_order(rng *random, int32_t rank, int32_t *order) {
    for (int32_t i = 0; i < rank; i++)
        order[i] = rank - 1 - i;
    if (rng_one_in(random, 2))
        rng_permutation(random, order, rank);
}

static void draw_disjoint(rng *random, const layout *side, int64_t *strides) {
    int32_t order[SKIPFFT_MAX_RANK];
    draw_order(random, side->rank, order);
    draw_nested(random, side, order, strides);
    for (int32_t axis = 0; axis < side->rank; axis++)
        strides[axis] *= rng_one_in(random, 5) ? -1 : 1;
}

/* The usual layouts in place: each line of the result lies where its input did. */
static void draw_matching(rng *random, problem *p) {
    const bool real_input = p->kind == SKIPFFT_R2C;
    const layout spectrum = real_input ? layout_of_output(p) : layout_of_input(p);
    int64_t *spectrum_strides = real_input ? p->out_strides : p->in_strides;
    int64_t *other_strides = real_input ? p->in_strides : p->out_strides;
    int32_t order[SKIPFFT_MAX_RANK];
    draw_order(random, spectrum.rank, order);
    draw_nested(random, &spectrum, order, spectrum_strides);
    const bool alike = p->kind == SKIPFFT_C2C || p->kind == SKIPFFT_R2R;
    bool outside_halved = false;
    for (int32_t i = 0; i < spectrum.rank; i++) {
        const int32_t axis = order[i];
        if ((alike || outside_halved) && rng_one_in(random, 5))
            spectrum_strides[axis] *= -1;
        other_strides[axis] = spectrum_strides[axis] * (outside_halved ? 2 : 1);
        outside_halved |= !alike && axis == problem_last_axis(p);
    }
    p->has_in_strides = p->has_out_strides = true;
}

void draw_strides(rng *random, problem *p) {
    const bool in_place = p->flags & SKIPFFT_IN_PLACE;
    if (in_place && !rng_one_in(random, 4)) {
        draw_matching(random, p);
        return;
    }
    const layout in = layout_of_input(p), out = layout_of_output(p);
    draw_disjoint(random, &in, p->in_strides);
    draw_disjoint(random, &out, p->out_strides);
    if (!in_place && rng_one_in(random, 3)) {
        int64_t *stride = &p->in_strides[rng_between(random, 0, p->rank - 1)];
        *stride = rng_one_in(random, 2) ? 0 : *stride / 3 + 1;
    }
    p->has_in_strides = !rng_one_in(random, 6);
    p->has_out_strides = !rng_one_in(random, 6);
}
