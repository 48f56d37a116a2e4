/* A whole kernel: one pass, or several that are pipelined. */
#ifndef SF_GPU_KERNEL_KERNEL_H
#define SF_GPU_KERNEL_KERNEL_H

#include "gpu/kernel/generic/generic.h"

enum { SF_MAX_PIPELINED = 3 };

/* The bytes of the passes in use are the cache key. */
typedef struct {
    sf_pass passes[SF_MAX_PIPELINED]; /* in the order of execution */
} sf_kernel;

/* Pipelined passes work through the same items: the iterations of each one's slowest loop. */
typedef struct {
    int64_t items, turns;     /* a pass takes so many turns for each item; see pipeline.h */
    int64_t lag;              /* in turns, behind the pass before */
    int64_t ring, ring_bytes; /* the items and bytes in their ring buffer */
} sf_pipeline;

/* After the slots of the passes, a pipelined kernel has these. */
enum {
    SF_PIPELINE_COUNTERS,
    SF_PIPELINE_ITEMS,
    SF_PIPELINE_LAG,
    SF_PIPELINE_RING_BYTES,
    SF_PIPELINE_RING, /* each of these three is followed by its reciprocal */
    SF_PIPELINE_TURNS = SF_PIPELINE_RING + 3,
    SF_PIPELINE_BLOCKS = SF_PIPELINE_TURNS + 3,       /* in one turn of every pass */
    SF_PIPELINE_PASS_BLOCKS = SF_PIPELINE_BLOCKS + 3, /* in a turn, for each pass */
    SF_PIPELINE_PASS_TILES = SF_PIPELINE_PASS_BLOCKS + SF_MAX_PIPELINED, /* in an item */
    SF_PIPELINE_SLOTS = SF_PIPELINE_PASS_TILES + SF_MAX_PIPELINED,

    SF_MAX_SLOTS = SF_MAX_PIPELINED * SF_MAX_PASS_SLOTS + SF_PIPELINE_SLOTS
};

static inline int sf_kernel_passes(const sf_kernel *kernel) {
    return kernel->passes[0].pipelined ? kernel->passes[0].pipelined : 1;
}

/* Where the slots of a pass begin; one past the last pass, the pipelined kernel's own. */
int sf_first_slot(const sf_kernel *kernel, int pass);

/* The counters must be zero when a pipelined kernel starts. */
int64_t sf_counter_bytes(const sf_pipeline *pipeline, int passes);

/* Sets the pipelined kernel's own slots but SF_PIPELINE_COUNTERS. Returns the blocks to launch. */
int64_t sf_set_pipeline(sf_slot *slots, const sf_kernel *kernel, const sf_grid *const *grids,
                        const sf_pipeline *pipeline);

skipfft_status sf_kernel_generate(const sf_kernel *kernel, sf_ir *ir);

/* What stands for the kernel of a generic pass, which is the same for all passes of its kind. */
sf_pass sf_generic_key(const sf_pass *pass);

/* For a generic pass it also writes the script, and returns the bytes of shared memory. For an open
 * one it adds the tables' offsets to the grid. */
int32_t sf_list_tables(sf_tables *tables, sf_script *script, const sf_pass *pass, sf_grid *grid);

#endif
