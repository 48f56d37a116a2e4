/* `skipfft bench --planning`: what it costs to get a first result, beside cuFFT. */
#ifndef CLI_BENCH_PLANNING_COMPARE_H
#define CLI_BENCH_PLANNING_COMPARE_H

#include "bench/settings.h"

/* Returns an exit code. */
int compare_planning(const bench_settings *s);

#endif
