/* NVIDIA's cuFFT, opened at run time as the benchmark's peer; or skipfft's drop-in in its place. */
#ifndef CLI_BENCH_CUFFT_H
#define CLI_BENCH_CUFFT_H

#include "problem.h"

/* Opens the library at `path`; with NULL, the first in the CUDA toolkit's usual places. It says
 * why when it returns false, as it does for skipfft's own drop-in. */
bool cufft_open(const char *path);

/* Of the library that cufft_open found, such as "12.0.0"; before that they are empty. */
const char *cufft_version(void);
const char *cufft_path(void);

/* Loads either library and calls nothing in it. It says why when it returns false. */
bool cufft_load(const char *path);
bool cufft_is_drop_in(void);

/* Whether one plan of cuFFT's can describe the problem. */
bool cufft_can_express(const problem *p);

typedef struct cufft_plan {
    bool exists;
    int handle;
    size_t work_bytes; /* that the caller has to set */
} cufft_plan;

typedef enum work_area_owner { CALLER_SETS_WORK_AREA, PLAN_ALLOCATES_WORK_AREA } work_area_owner;

/* These return cuFFT's result code, which is 0 for success. Work goes to the default stream. */
int cufft_plan_create(const problem *p, work_area_owner owner, cufft_plan *plan);
int cufft_set_work_area(const cufft_plan *plan, void *work);
int cufft_execute(const cufft_plan *plan, skipfft_direction direction, void *in, void *out);

void cufft_plan_destroy(cufft_plan *plan);

#endif
