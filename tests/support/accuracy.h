/* How far a result is from the reference, and how far it may be. */
#ifndef TEST_ACCURACY_H
#define TEST_ACCURACY_H

#include "expected.h"

/* The relative L2 error of `out` as the transform of `in`; NaN if the result holds one. Both are
 * host pointers to element zero. */
double relative_error(const problem *p, const void *in, const void *out);

/* The same for any problem, with the factors or the filter that it has. */
double relative_error_from(const problem *p, const operands *given, const void *out);

/* The relative L2 error of an array. */
double error_against(const expectation *want, const layout *side, const void *array);

/* The most that relative_error may be for random input and a plan of this many passes. */
double error_bound(const problem *p, int passes);

#endif
