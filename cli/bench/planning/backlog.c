#include "backlog.h"

#include <math.h>

#include "bench/driver.h"

static const double wanted_us = 200e3;

/* The copies are large and few, since queueing blocks once about a thousand are waiting. */
enum { MEMORY_PER_COPY = 16, MOST_COPIES = 800 };
static const double least_bytes = 0x1p22, most_bytes = 0x1p31;

static skipfft_status queue_copy(void *user) {
    const backlog *b = user;
    return skipfft_copy_async(b->device, b->to, b->from, b->bytes, b->stream);
}

bool backlog_create(backlog *b, const skipfft_device_info *device, outcome *result) {
    double share = fmax(least_bytes, (double)device->memory_bytes / MEMORY_PER_COPY);
    *b = (backlog){.device = device->device,
                   .bytes = (size_t)exp2(floor(log2(fmin(share, most_bytes))))};
    if (!create_side_stream(b->device, &b->stream)) {
        set_verdict(result, FAILED, "cannot make a second stream");
        return false;
    }
    skipfft_timing timing = {.samples = 3, .calls_per_sample = 4};
    if (!went_well(skipfft_alloc(b->device, b->bytes, &b->from), result) ||
        !went_well(skipfft_alloc(b->device, b->bytes, &b->to), result) ||
        !went_well(skipfft_time_work(b->device, b->stream, queue_copy, b, &timing), result))
        return false;
    b->copies = (int)fmin(ceil(wanted_us / timing.median_us), MOST_COPIES);
    b->us = b->copies * timing.median_us;
    return true;
}

bool backlog_queue(backlog *b, outcome *result) {
    for (int i = 0; i < b->copies; i++)
        if (!went_well(queue_copy(b), result))
            return false;
    return true;
}

bool backlog_wait(const backlog *b, outcome *result) {
    return went_well(skipfft_wait(b->device, b->stream), result);
}

void backlog_free(backlog *b) {
    if (b->from)
        skipfft_free(b->device, b->from);
    if (b->to)
        skipfft_free(b->device, b->to);
    *b = (backlog){0};
}
