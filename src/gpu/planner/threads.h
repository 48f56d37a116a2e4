/* Chooses a scheduled pass's block size, occupancy and prefetch distance. */
#ifndef SF_GPU_PLANNER_THREADS_H
#define SF_GPU_PLANNER_THREADS_H

#include "gpu/planner/tiling.h"

typedef struct {
    const sf_model *model;
    const sf_pass *given; /* its threads and resident blocks are kept, if it has them */
    const sf_schedule *schedule;
    const sf_work *work;
    bool careful; /* tries more, and asks the correction as well as the formula */
} sf_thread_search;

/* `trial` is the schedule's pass, and is changed. Replaces best->pass and best->us if it can. */
void sf_choose_threads(const sf_thread_search *search, sf_pass *trial, sf_tiling *best);

/* The bytes of shared memory that each of so many blocks on an SM can have. */
int32_t sf_shared_limit(const sf_gpu *gpu, int resident_blocks);

#endif
