/* A GPU as the planner sees it. */
#ifndef SF_BASE_CARD_H
#define SF_BASE_CARD_H

#include <stdint.h>

/* The same on every card. */
enum { SF_WARP = 32, SF_SECTOR_BYTES = 32, SF_LINE_BYTES = 128 };

/* The driver keeps this much of a processor's shared memory for each block. */
enum { SF_RESERVED_SHARED = 1024 };

typedef struct {
    int32_t arch; /* 90 for sm_90 */
    int32_t processors;
    int32_t shared_per_block, shared_per_processor; /* bytes */
    int32_t threads_per_processor, blocks_per_processor;
    int32_t max_cluster; /* 1 without clusters */
    int32_t fp64_ratio;  /* f32 operations in the time of an f64 one */
    int32_t l2_bytes;
    int32_t megahertz;
    int32_t gigabytes_per_second; /* the memory's peak */
} sf_card;

/* A typical card of an architecture named as "sm_90", or NULL. */
const sf_card *sf_typical_card(const char *arch);

/* That of this architecture, or else of the latest one before it, or else the oldest. */
const sf_card *sf_nearest_card(int arch);

#endif
