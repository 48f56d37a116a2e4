/* Linear functions of a stage's dims: addresses, and positions along an axis. */
#ifndef SF_GPU_KERNEL_LINEAR_MAP_H
#define SF_GPU_KERNEL_LINEAR_MAP_H

#include "gpu/kernel/schedule.h"

typedef struct {
    int64_t of[SF_MAX_DIMS];
    int local; /* the dim that counts from the start of the block's slice */
} sf_linear_map;

/* A channel's stride along each dim, with the digit weights of one side. */
sf_linear_map sf_channel_map(const sf_schedule *schedule, sf_channel channel, int side);

/* The same at a global port. At a Hermitian one, axis 0 counts only through the mirrored bin. */
sf_linear_map sf_global_map(const sf_schedule *schedule, const sf_port *port, sf_channel channel,
                            int side);

sf_linear_map sf_layout_map(const sf_layout *layout);

/* The position along the axis or the convolution of `dim`, on one side. */
sf_linear_map sf_position_map(const sf_schedule *schedule, int dim, int side);

/* The part of that position that is less significant than `dim`. In the signal it is n2, which
 * later stages transform; in the spectrum it is k1, which earlier ones have found. */
sf_linear_map sf_lower_digits_map(const sf_schedule *schedule, int dim, int side);

/* The distance in scalars between neighbours along an axis or a loop. It is |stride[side]|, except
 * in the last pass over a long real axis, whose addresses follow the whole bin k1 + N1 k2. */
int64_t sf_memory_stride(const sf_pass *pass, const int64_t *stride, int side);
int64_t sf_dim_stride(const sf_schedule *schedule, int dim, int side);

/* Sorts dims by that distance. */
void sf_sort_dims(const sf_schedule *schedule, int8_t *dims, int count, int side);

#endif
