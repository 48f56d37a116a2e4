#include "layout.h"

#include "real.h"

static layout layout_of_side(const problem *p, bool real, const int64_t *strides) {
    layout side = {.rank = p->rank, .parts = real ? 1 : 2};
    side.element_bytes = side.parts * (int64_t)real_size(p->precision);
    const int32_t halved = p->kind == SKIPFFT_C2C ? -1 : problem_last_axis(p);
    int64_t packed = 1;
    for (int32_t axis = p->rank - 1; axis >= 0; axis--) {
        const int64_t bins = p->shape[axis] / 2 + 1;
        const bool padded = axis == halved && real && (p->flags & SKIPFFT_IN_PLACE);
        side.shape[axis] = axis == halved && !real ? bins : p->shape[axis];
        side.strides[axis] = strides ? strides[axis] : packed;
        packed *= padded ? 2 * bins : side.shape[axis];
    }
    return side;
}

layout layout_of_input(const problem *p) {
    return layout_of_side(p, p->kind == SKIPFFT_R2C, p->has_in_strides ? p->in_strides : NULL);
}

layout layout_of_output(const problem *p) {
    return layout_of_side(p, p->kind == SKIPFFT_C2R, p->has_out_strides ? p->out_strides : NULL);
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
