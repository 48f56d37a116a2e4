/* The candidate methods and radices for one axis of a tile. */
#ifndef SF_GPU_PLANNER_FACTORIZATION_H
#define SF_GPU_PLANNER_FACTORIZATION_H

#include "gpu/kernel/schedule.h"

enum { SF_MAX_FACTORIZATIONS = 64 };

typedef struct {
    uint8_t method, direct_count, radix_count;
    uint8_t radices[SF_MAX_RADICES];
} sf_factorization;

typedef struct {
    sf_factorization list[SF_MAX_FACTORIZATIONS]; /* the likeliest first */
    int count;
} sf_factorizations;

/* A zippable axis is real too: see sf_is_zipped. */
typedef enum { SF_COMPLEX_AXIS, SF_REAL_AXIS, SF_ZIPPABLE_AXIS } sf_axis_kind;

/* `axis` gives the length, and may prescribe SF_CONVOLVE, or SF_BLUESTEIN for the whole axis with
 * the least padding. With `spread`, the problem is too small to fill the GPU, and small radices may
 * share it out over more threads. */
void sf_list_factorizations(sf_factorizations *factorizations, const sf_axis *axis,
                            sf_axis_kind kind, sf_format working, bool spread);
void sf_apply_factorization(sf_axis *axis, const sf_factorization *factorization);

/* The product of the prime factors that are too large for a codelet. */
int64_t sf_convolved_part(int64_t length, sf_format working);

/* The fewest complex values that a line of this length takes in shared memory. */
int64_t sf_line_footprint(int64_t length, bool real, sf_format working);

/* The least padded length for Bluestein's convolution. */
int64_t sf_least_padding(int64_t length, int64_t outputs);

#endif
