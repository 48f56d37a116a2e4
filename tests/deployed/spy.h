/* Stands between the library and the driver, be that NVIDIA's or the stand-in. It counts the
 * library's calls, and can make the GPU lack what a deployed one may lack. The linker's --wrap
 * sends the static library's dlsym here. */
#ifndef TEST_SPY_H
#define TEST_SPY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct spy_state {
    /* The library asks about pools only once, so that is set before it first runs. */
    bool hides_pools;
    bool overstates_clusters; /* the driver claims that every cluster fits, until the launch */
    int compiler_error;       /* the driver's result for every compilation, unless 0 */
    int64_t memory_limit; /* on `held_bytes`, and on a pool's allocation beside them; 0 for none */

    atomic_bool
        is_busy; /* the next load takes 5 ms, as if it had waited for work, and clears this */
    atomic_int compilations, allocations, functions;
    atomic_int waits; /* calls that may wait for the GPU: loading, freeing and synchronising */
    atomic_int launches, refused_launches, early_launches;
    _Atomic int64_t held_bytes; /* from cuMemAlloc, the test's own arrays included */
    void *_Atomic cleared;      /* the latest counters of a pipelined kernel */
} spy_state;

extern spy_state spy;

#endif
