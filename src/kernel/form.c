#include "kernel/form.h"

#include "base/number.h"

sf_form sf_channel_form(const sf_schedule *schedule, sf_channel channel, int side) {
    sf_form form = {.local = SF_NONE};
    for (int d = 0; d < schedule->dim_count; d++) {
        const sf_dim *dim = &schedule->dims[d];
        if (dim->stands_for == SF_NONE)
            form.of[d] = schedule->pass->axes[dim->axis].step[channel] * dim->weight[side];
    }
    return form;
}

sf_form sf_global_form(const sf_schedule *schedule, const sf_port *port, sf_channel channel,
                       int side) {
    sf_form form = sf_channel_form(schedule, channel, side);
    for (int d = 0; d < schedule->dim_count && port->folded != SF_NONE; d++)
        if (schedule->dims[d].axis == 0 && d != port->folded)
            form.of[d] = 0;
    return form;
}

sf_form sf_layout_form(const sf_layout *layout) {
    sf_form form = {.local = layout->owned};
    for (int d = 0; d < SF_MAX_DIMS; d++)
        if (layout->dims >> d & 1)
            form.of[d] = layout->stride[d];
    return form;
}

sf_form sf_position_form(const sf_schedule *schedule, int dim, int side) {
    const sf_dim *like = &schedule->dims[dim];
    sf_form form = {.local = SF_NONE};
    for (int d = 0; d < schedule->dim_count; d++)
        if (schedule->dims[d].axis == like->axis &&
            schedule->dims[d].stands_for == like->stands_for)
            form.of[d] = schedule->dims[d].weight[side];
    return form;
}

sf_form sf_rest_form(const sf_schedule *schedule, int dim) {
    sf_form form = sf_position_form(schedule, dim, SF_SIGNAL);
    for (int d = 0; d < schedule->dim_count; d++)
        if (form.of[d] >= schedule->dims[dim].weight[SF_SIGNAL])
            form.of[d] = 0;
    return form;
}

int64_t sf_memory_step(const sf_pass *pass, const int64_t *step, int side) {
    if (side == SF_SIGNAL || !pass->fold_radix)
        return sf_abs(step[side]);
    int64_t bins = step == pass->axes[0].step ? pass->done_length - 1 : step[SF_DONE];
    return sf_abs(step[side] + bins * pass->axes[0].step[side]);
}

int64_t sf_dim_step(const sf_schedule *schedule, int dim, int side) {
    const sf_dim *d = &schedule->dims[dim];
    return sf_memory_step(schedule->pass, schedule->pass->axes[d->axis].step, side) *
           d->weight[side];
}

/* The dims of a convolution stay together, in the place of the dim that they stand for. */
static double sort_key(const sf_schedule *schedule, int dim, int side) {
    const sf_dim *d = &schedule->dims[dim];
    if (d->stands_for != SF_NONE)
        return sort_key(schedule, d->stands_for, side) * (1 + d->weight[SF_SIGNAL] * 1e-7);
    return (double)sf_dim_step(schedule, dim, side) + d->weight[side] * 1e-7;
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
