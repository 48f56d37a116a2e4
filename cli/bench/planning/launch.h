/* Runs a task in new processes, whose disk caches start empty. */
#ifndef CLI_BENCH_PLANNING_LAUNCH_H
#define CLI_BENCH_PLANNING_LAUNCH_H

#include "bench/suite.h"
#include "trial.h"

typedef struct launch {
    const char *library;
    bool is_nvidias;
    skipfft_device device;
    skipfft_effort effort;
    int samples;
} launch;

/* Runs `processes` children one after another, each with the caches that the last one left, and
 * stores a trial for every case of each. Whatever goes wrong is noted in the trials. */
void launch_children(const launch *how, task what, const suite *cases, int processes,
                     trial *trials);

#endif
