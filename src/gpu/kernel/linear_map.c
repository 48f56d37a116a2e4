#include "gpu/kernel/linear_map.h"

#include "base/number.h"

sf_linear_map sf_channel_map(const sf_schedule *schedule, sf_channel channel, int side) {
    sf_linear_map linear = {.local = SF_NONE};
    for (int d = 0; d < schedule->dim_count; d++) {
        const sf_dim *dim = &schedule->dims[d];
        if (dim->stands_for == SF_NONE)
            linear.of[d] = schedule->pass->axes[dim->axis].stride[channel] * dim->weight[side];
    }
    return linear;
}

sf_linear_map sf_global_map(const sf_schedule *schedule, const sf_port *port, sf_channel channel,
                            int side) {
    sf_linear_map linear = sf_channel_map(schedule, channel, side);
    for (int d = 0; d < schedule->dim_count && port->hermitian != SF_NONE; d++)
        if (schedule->dims[d].axis == 0 && d != port->hermitian)
            linear.of[d] = 0;
    return linear;
}

sf_linear_map sf_layout_map(const sf_layout *layout) {
    sf_linear_map linear = {.local = layout->owned};
    for (int d = 0; d < SF_MAX_DIMS; d++)
        if (layout->dims >> d & 1)
            linear.of[d] = layout->stride[d];
    return linear;
}

sf_linear_map sf_position_map(const sf_schedule *schedule, int dim, int side) {
    const sf_dim *like = &schedule->dims[dim];
    sf_linear_map linear = {.local = SF_NONE};
    for (int d = 0; d < schedule->dim_count; d++)
        if (schedule->dims[d].axis == like->axis &&
            schedule->dims[d].stands_for == like->stands_for)
            linear.of[d] = schedule->dims[d].weight[side];
    return linear;
}

sf_linear_map sf_lower_digits_map(const sf_schedule *schedule, int dim, int side) {
    sf_linear_map linear = sf_position_map(schedule, dim, side);
    for (int d = 0; d < schedule->dim_count; d++)
        if (linear.of[d] >= schedule->dims[dim].weight[side])
            linear.of[d] = 0;
    return linear;
}

int64_t sf_memory_stride(const sf_pass *pass, const int64_t *stride, int side) {
    if (side == SF_SIGNAL || !pass->real_radix)
        return sf_abs(stride[side]);
    int64_t bins = stride == pass->axes[0].stride ? pass->done_length - 1 : stride[SF_DONE];
    return sf_abs(stride[side] + bins * pass->axes[0].stride[side]);
}

int64_t sf_dim_stride(const sf_schedule *schedule, int dim, int side) {
    const sf_dim *d = &schedule->dims[dim];
    return sf_memory_stride(schedule->pass, schedule->pass->axes[d->axis].stride, side) *
           d->weight[side];
}

/* A convolution's dims sort together, at the place of the dim that it transforms. */
static double sort_key(const sf_schedule *schedule, int dim, int side) {
    const sf_dim *d = &schedule->dims[dim];
    if (d->stands_for != SF_NONE)
        return sort_key(schedule, d->stands_for, side) * (1 + d->weight[SF_SIGNAL] * 1e-7);
    return (double)sf_dim_stride(schedule, dim, side) + d->weight[side] * 1e-7;
}

void sf_sort_dims(const sf_schedule *schedule, int8_t *dims, int count, int side) {
    double keys[SF_MAX_DIMS];
    for (int i = 0; i < count; i++) {
        int8_t dim = dims[i];
        double key = sort_key(schedule, dim, side);
        int at = i;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
            dims[at] = dims[at - 1];
        }
        keys[at] = key;
        dims[at] = dim;
    }
}
