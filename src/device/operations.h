/* The IR's pure operations, on all threads at once. */
#ifndef SF_DEVICE_OPERATIONS_H
#define SF_DEVICE_OPERATIONS_H

#include "ir/ir.h"

/* The type is that of the first argument, or for SELECT of the others. A BOOL is held as an I32. */
void sf_operate(sf_op op, sf_type type, int threads, void *result, const void *a, const void *b,
                const void *c);

#endif
