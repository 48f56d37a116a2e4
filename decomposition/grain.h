/* How finely to cut the work: as speed wants it, and finer where memory demands that. */
#ifndef DECOMPOSITION_GRAIN_H
#define DECOMPOSITION_GRAIN_H

#include "schedule.h"

enum { MOST_CHUNKS = 1024 };

/* Yields the largest of the figures that the processes bring. All call it equally often. */
typedef struct ballot {
    double (*largest)(void *self, double own);
    void *self;
} ballot;

/* With `chunks` other than zero, that count is taken as it is. */
grain grain_for_speed(const task *t, bool on_gpu, int chunks);

/* Makes the schedules of this process's ranks with the coarsest grain, from *g on, at which no
 * rank's input, output and scratch exceed 3.5 times its share; or else with the one that comes
 * closest. `others` is NULL if there is no other process. They are the caller's to destroy. */
skipfft_status schedules_within_memory(schedule *made, int first_rank, int count, const task *t,
                                       grain *g, const ballot *others);

/* The part of that memory which is set aside for skipfft's own plans. */
int64_t native_scratch_limit(const schedule *s, const task *t, int rank);

#endif
