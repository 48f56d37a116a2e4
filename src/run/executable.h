/* A route whose kernels are loaded, and whose arguments are ready but for a call's own. */
#ifndef SF_RUN_EXECUTABLE_H
#define SF_RUN_EXECUTABLE_H

#include "plan/plan.h"
#include "run/cache.h"

typedef struct {
    sf_loaded *loaded;
    sf_slot slots[SF_MAX_SLOTS];
    int slot_count;
    int64_t clusters;
} sf_stage;

typedef struct {
    sf_device device;
    sf_problem problem;
    sf_route route;
    sf_stage *stages; /* by pass; of fused passes only the first has a kernel */
} sf_executable;

/* What one call gives. */
typedef struct {
    char *buffers[SF_BUFFER_SCRATCH + 1]; /* without scratch, it is taken in stream order */
    void *stream;
    bool capturing;
    bool conjugates; /* the exponent is positive */
    double scale;
} sf_call;

/* The kernel that starts at a pass of the route. */
void sf_route_kernel(const sf_route *route, int pass, sf_kernel *kernel);

/* The device, the problem and the route are set. Freeing suits any outcome, and frees the route. */
skipfft_status sf_executable_load(sf_executable *executable);
void sf_executable_free(sf_executable *executable);

/* The device has been entered. */
skipfft_status sf_executable_run(const sf_executable *executable, sf_call call);

/* One kernel of it alone, on one chunk. */
skipfft_status sf_executable_launch(const sf_executable *executable, const sf_call *call,
                                    const sf_series *series, int pass, int64_t chunk);

#endif
