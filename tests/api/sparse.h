/* Checks a problem too large for the reference, with a few megabytes on the host.
 *
 * The input is zero but for a few impulses, so each bin is a short sum. Windows of the spectrum are
 * compared with that sum; then the inverse must bring back the whole input, which depends on every
 * bin. */
#ifndef TEST_SPARSE_H
#define TEST_SPARSE_H

#include "problem.h"

/* `p` is a packed forward C2C, or a packed R2C out of place. On a GPU the driver must be open. The
 * running case is skipped if the card is too small. */
void verify_sparse(const problem *p);

#endif
