/* The simulator's strictness: bounds, alignment, unwritten shared memory and races. It also counts
 * what the accesses would cost on a GPU. */
#ifndef SF_DEVICE_CHECKER_H
#define SF_DEVICE_CHECKER_H

#include "device/device.h"

/* A shared address holds the rank of its block above these bits. */
enum { SF_SHARED_BITS = 24, SF_MOST_PEERS = 16 };

typedef struct {
    int64_t global_bytes, sector_bytes; /* the data's, and of the sectors that warps touch */
    int64_t shared_cycles, least_shared_cycles; /* with and without bank conflicts */
} sf_traffic;

typedef struct {
    const sf_ir *ir;
    const sf_range *ranges;
    sf_traffic *traffic;
    struct sf_history *words; /* of shared memory */

    /* The clock counts accesses and barriers. What came before one is ordered with what follows. */
    int32_t clock, block_barrier, cluster_barrier, bulk_fence, arrival, last_remote;
    int32_t overwrite_barrier, overwrite_arrival; /* which do not order a peer's later loads */
    bool arrived, peers_exist;
    sf_ref last_remote_at;

    /* Of stores to peers, or of a bulk load: when they were expected and received, where in a block
     * they are counted, and how many bytes each block still waits for. */
    int32_t expected, received;
    uint32_t mbarrier;
    int32_t missing_bytes[SF_MOST_PEERS];
} sf_checker;

skipfft_status sf_checker_create(sf_checker *checker, const sf_ir *ir, const sf_range *ranges,
                                 sf_traffic *traffic);
void sf_checker_free(sf_checker *checker);

void sf_check_start(sf_checker *checker);
skipfft_status sf_check_finish(const sf_checker *checker);

/* `active` is nonzero for the threads that take part. */
skipfft_status sf_check_barrier(sf_checker *checker, sf_ref at, const int32_t *active);
skipfft_status sf_check_access(sf_checker *checker, sf_ref at, const int32_t *active,
                               const uint64_t *addresses, const int32_t *aligned);
skipfft_status sf_check_expect(sf_checker *checker, sf_ref at, uint32_t mbarrier, int32_t bytes);
/* After sf_check_access, for a store to a peer. */
skipfft_status sf_check_sent(sf_checker *checker, sf_ref at, const int32_t *active,
                             const uint64_t *addresses, const uint32_t *mbarriers);
skipfft_status sf_check_bulk(sf_checker *checker, sf_ref at, int thread, uint64_t global,
                             uint32_t bytes, uint32_t shared);
skipfft_status sf_check_counter(const sf_checker *checker, sf_ref at, uint64_t address);

#endif
