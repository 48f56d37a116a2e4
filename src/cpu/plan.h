/* The CPU's plans. */
#ifndef SF_CPU_PLAN_H
#define SF_CPU_PLAN_H

#include "cpu/route.h"

/* Passes that run on one slab after another, or a single pass on the whole chunk. */
typedef struct {
    int first, count;
    int64_t length, share; /* of the slabs' axis; the share is 0 if there are none */
    sf_offsets step;
    bool shares_slabs;
} sf_cpu_series;

/* An axis of the batch along which there is more than one chunk. */
typedef struct {
    int64_t length, share;
    sf_offsets step;
} sf_batch_axis;

typedef struct sf_cpu_plan {
    sf_shelf shelf;
    sf_cpu_route route;
    int series_count, batch_rank;
    sf_cpu_series series[SF_CPU_MOST_PASSES];
    sf_batch_axis batch[SKIPFFT_MAX_RANK]; /* only the first has a share above 1 */
    bool is_frugal; /* a chunk is one item, to keep to a limit on the scratch */
    int64_t chunks;

    int threads;
    bool shares_chunks;
    /* A store has the middle array or the tail, and then the passes' own. */
    size_t tile_bytes, between_bytes, pass_store_bytes;
    size_t store_bytes; /* of all threads */
    bool store_is_scratch;
    double us;
} sf_cpu_plan;

/* Whatever the outcome, *made is the caller's to destroy. */
skipfft_status sf_cpu_plan_create(sf_cpu_plan **made, const sf_problem *problem, int threads,
                                  bool only_describes);
void sf_cpu_plan_destroy(sf_cpu_plan *plan);

size_t sf_cpu_scratch_bytes(const sf_cpu_plan *plan);
/* A tail's passes are too small to count. */
int sf_cpu_pass_count(const sf_cpu_plan *plan);
void sf_cpu_describe(const sf_cpu_plan *plan, sf_text *text);

/* The call has been checked. Its scratch is optional. */
skipfft_status sf_cpu_run(const sf_cpu_plan *plan, const void *in, void *out,
                          const skipfft_call *call, bool inverse, double scale);

#endif
