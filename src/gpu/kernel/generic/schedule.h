/* The stages in which a generic kernel does a pass.
 *
 * The tile keeps one layout throughout, so every stage works in place. The first and last stages
 * access plain arrays directly; any other side is buffered. The DFT matrix is symmetric, so the
 * complex kernel does a reversed pass by exchanging its sides. */
#ifndef SF_GPU_KERNEL_GENERIC_SCHEDULE_H
#define SF_GPU_KERNEL_GENERIC_SCHEDULE_H

#include <stdbool.h>

#include "base/format.h"
#include "base/number.h"
#include "gpu/kernel/pass.h"

enum {
    SF_GENERIC_RADIX = 16,
    SF_WIDE_RADIX = 32,
    SF_GENERIC_PRIME = 13,
    SF_GENERIC_DIMS = 6,
    SF_GENERIC_STAGES = 8,
    SF_GENERIC_COPIED = 8 /* the values in an item of a copy */
};

enum { SF_READING, SF_WRITING };

/* Where a stage's values come from or go. */
typedef enum {
    SF_WAY_SHARED,
    SF_WAY_TWIDDLED, /* shared memory, and multiplied by a table on the way */
    SF_WAY_GLOBAL,
    SF_WAY_REAL,
    SF_WAY_HERMITIAN /* half a spectrum in global memory */
} sf_way;

typedef struct {
    int axis;
    int32_t size, stride; /* in shared memory */
    int32_t rest, done;   /* the products of the later and of the earlier radices */
    int32_t weight[2];    /* its stride along the axis, by side */
} sf_generic_dim;

typedef struct {
    int held;       /* the dim in registers; negative in a copy of a single value */
    int32_t radix;  /* 0 in a copy */
    bool returning; /* part of a convolution's second FFT */
    uint8_t ways[2];
    /* The dims of an item, and how many of each; neighbouring threads differ in the first. */
    int order[SF_GENERIC_DIMS], order_count;
    int32_t counts[SF_GENERIC_DIMS], items;
} sf_generic_stage;

typedef struct {
    const sf_pass *pass;
    sf_generic_dim dims[SF_GENERIC_DIMS];
    int layout[SF_GENERIC_DIMS]; /* the dims in shared memory, the innermost first */
    int dim_count, stage_count;
    int32_t elements;
    sf_generic_stage stages[SF_GENERIC_STAGES]; /* from the first digit to the last */
    sf_generic_stage copies[2];                 /* by side, if that is buffered */
} sf_generic_schedule;

/* The pass fits the limits above, and must outlive the schedule. */
void sf_generic_schedule_build(sf_generic_schedule *schedule, const sf_pass *pass);

/* Sets the strides and the elements from the padding after each dim of the layout. */
void sf_generic_lay_out(sf_generic_schedule *schedule, const uint8_t *padding);

/* padding.c: the padding with the fewest bank conflicts, within the pass's shared limit. */
void sf_choose_padding(sf_pass *pass);

/* Whether only a copy can do what this side needs. */
bool sf_side_needs_copy(const sf_pass *pass, int side);

static inline bool sf_is_real_kernel(sf_generic kernel) {
    return kernel == SF_GENERIC_REAL || kernel == SF_GENERIC_WIDE_REAL;
}

/* The wide kernels, in f32, spend twice the registers on fewer stages and larger primes. */
static inline bool sf_is_wide_kernel(sf_generic kernel) {
    return kernel == SF_GENERIC_WIDE || kernel == SF_GENERIC_WIDE_REAL;
}

/* The side at which the first digit is transformed. */
static inline int sf_first_side(const sf_pass *pass) {
    return sf_is_real_kernel(pass->generic) ? SF_SIGNAL : sf_read_side(pass);
}

static inline bool sf_is_convolved(const sf_axis *axis) {
    return axis->method == SF_BLUESTEIN || axis->method == SF_CONVOLVE;
}

static inline int sf_largest_radix(sf_generic kernel) {
    return sf_is_wide_kernel(kernel) ? SF_WIDE_RADIX : SF_GENERIC_RADIX;
}

/* The threads that an SM's registers suffice for. */
static inline int sf_generic_threads(const sf_pass *pass) {
    return pass->working == SF_FORMAT_F64 || sf_is_wide_kernel(pass->generic) ? 512 : 1024;
}

#endif
