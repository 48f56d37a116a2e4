/* Keeps a second stream busy with copies. On the host devices they finish as they are queued. */
#ifndef CLI_BENCH_PLANNING_BACKLOG_H
#define CLI_BENCH_PLANNING_BACKLOG_H

#include "bench/measure.h"

typedef struct backlog {
    skipfft_device device;
    void *stream, *from, *to;
    size_t bytes;
    int copies;
    double us; /* that all the copies take */
} backlog;

/* These return false once the outcome says what went wrong. A backlog is freed even then. */
bool backlog_create(backlog *b, const skipfft_device_info *device, outcome *result);
bool backlog_queue(backlog *b, outcome *result);
bool backlog_wait(const backlog *b, outcome *result);

void backlog_free(backlog *b);

#endif
