/* A descriptor, checked and brought into the planner's terms. */
#ifndef SF_PLAN_PROBLEM_H
#define SF_PLAN_PROBLEM_H

#include "base/error.h"
#include "kernel/schedule.h"

/* The bytes that an array covers, around the element with index zero. */
typedef struct {
    int64_t below, bytes;
} sf_extent;

/* It is described from the signal to the spectrum, so C2R has its output on the signal side. The
 * struct has no holes, and its bytes are a cache key. */
typedef struct {
    sf_format format;
    bool real;     /* the signal is */
    bool reversed; /* the spectrum is the input */
    bool in_place;
    bool rows_coincide; /* in place, every tile's output covers only that tile's input */

    int rank, unused; /* without the axes of length 1 */
    int64_t length[SKIPFFT_MAX_RANK];
    int64_t stride[2][SKIPFFT_MAX_RANK]; /* in real scalars, by side */
    uint32_t transformed;
    int halved; /* SF_NONE also for a real axis of length 1 */

    sf_extent extent[2];
    size_t scratch_limit; /* SIZE_MAX for none */
} sf_problem;

skipfft_status sf_problem_from(sf_problem *problem, const skipfft_desc *desc);

bool sf_problems_equal(const sf_problem *a, const sf_problem *b);

/* How many elements an axis has on one side. */
int64_t sf_side_length(const sf_problem *p, int side, int d);

double sf_problem_elements(const sf_problem *problem);

/* The product of the transformed lengths. */
double sf_problem_points(const sf_problem *problem);

#endif
