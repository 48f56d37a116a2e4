/* NVIDIA's cuFFT, opened at run time as the benchmark's peer. */
#ifndef CLI_BENCH_CUFFT_H
#define CLI_BENCH_CUFFT_H

#include "problem.h"

/* Opens the library at `path`; with NULL, the first in the CUDA toolkit's usual places. It says
 * why when it returns false, as it does for skipfft's own drop-in. */
bool cufft_open(const char *path);

/* Such as "12.0.0". */
const char *cufft_version(void);

/* Whether one plan of cuFFT's can describe the problem. */
bool cufft_can_express(const problem *p);

typedef struct cufft_plan {
    bool exists;
    int handle;
    size_t work_bytes;
} cufft_plan;

/* These return cuFFT's result code, which is 0 for success. Work goes to the default stream. */
int cufft_plan_create(const problem *p, cufft_plan *plan);
int cufft_set_work_area(const cufft_plan *plan, void *work);
int cufft_execute(const cufft_plan *plan, skipfft_direction direction, void *in, void *out);

void cufft_plan_destroy(cufft_plan *plan);

#endif
