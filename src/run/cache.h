/* Loaded kernels with their tables, shared between plans. Those that no plan uses stay for a while.
 */
#ifndef SF_RUN_CACHE_H
#define SF_RUN_CACHE_H

#include "device/device.h"
#include "kernel/kernel.h"

typedef struct sf_loaded {
    sf_kernel kernel;
    sf_device device;
    void *program;
    char *tables;
    size_t table_bytes;

    /* The cache's own. */
    struct sf_loaded *next;
    uint64_t hash, last_use;
    int users;
} sf_loaded;

skipfft_status sf_cache_acquire(sf_loaded **loaded, const sf_device *device,
                                const sf_kernel *kernel);

/* Calls no device, so it never waits, and a driver's callback may use it. */
void sf_cache_release(sf_loaded *loaded);

/* Frees unused kernels: all of them, or the oldest if there are too many. It may wait. */
void sf_cache_trim(bool all);

#endif
