/* Loops over all processors. */
#ifndef CLI_BENCH_PARALLEL_H
#define CLI_BENCH_PARALLEL_H

#include <stdint.h>

typedef void (*range_work)(void *user, int64_t begin, int64_t end);

/* Covers [0, count) with ranges of `grain` indices; the last may be shorter. A loop inside one
 * that already has threads runs on its caller alone. */
void parallel_for(int64_t count, int64_t grain, range_work work, void *user);

static inline int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t divide_up(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

#endif
