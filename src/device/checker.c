#include "device/checker.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"

enum { BANKS = 32, WORD = 4 };

/* Who last touched a word: a thread, or several of one block, or several blocks. A store to a peer
 * or a bulk load is SENT, and not even its own thread sees it before it is received. */
typedef struct {
    int32_t time;
    int16_t thread, block;
} touch;

enum { SEVERAL = -1, SENT = -2, MBARRIER_BYTES = 8 };

struct sf_history {
    touch written, read;
};

static skipfft_status fault(const char *what, sf_ref at, int thread) {
    return sf_fail(SKIPFFT_DEVICE_ERROR, "the simulator found %s at %%%d in thread %d", what, at,
                   thread);
}

static size_t word_count(const sf_ir *ir) {
    return (size_t)ir->cluster * (size_t)ir->shared_bytes / WORD + 1;
}

skipfft_status sf_checker_create(sf_checker *checker, const sf_ir *ir, const sf_range *ranges,
                                 sf_traffic *traffic) {
    *checker =
        (sf_checker){ir, ranges, traffic, .words = calloc(word_count(ir), sizeof *checker->words)};
    return checker->words ? SKIPFFT_OK : sf_out_of_memory("the simulator");
}

void sf_checker_free(sf_checker *checker) {
    free(checker->words);
}

void sf_check_start(sf_checker *checker) {
    *checker =
        (sf_checker){checker->ir, checker->ranges, checker->traffic, .words = checker->words};
    memset(checker->words, 0, word_count(checker->ir) * sizeof *checker->words);
}

skipfft_status sf_check_finish(const sf_checker *checker) {
    if (checker->arrived || checker->last_remote > checker->cluster_barrier ||
        checker->expected > checker->received)
        return fault("a block that may end while another needs it", checker->last_remote_at, 0);
    return SKIPFFT_OK;
}

/* ---- Stores to peers ---- */

/* Peers learn that the mbarrier is ready from the cluster's first barrier. */
skipfft_status sf_check_expect(sf_checker *checker, sf_ref at, uint32_t mbarrier, int32_t bytes) {
    if (checker->expected || checker->arrived || checker->peers_exist)
        return fault("an mbarrier that is set up too late", at, 0);
    if (mbarrier % MBARRIER_BYTES != 0 ||
        mbarrier + MBARRIER_BYTES > (uint32_t)checker->ir->shared_bytes)
        return fault("an access beyond shared memory", at, 0);
    checker->expected = ++checker->clock;
    checker->mbarrier = mbarrier;
    for (int block = 0; block < checker->ir->cluster; block++)
        checker->missing_bytes[block] = bytes;
    return SKIPFFT_OK;
}

skipfft_status sf_check_sent(sf_checker *checker, sf_ref at, const int32_t *active,
                             const uint64_t *addresses, const uint32_t *mbarriers) {
    const sf_inst *inst = &checker->ir->insts[at];
    for (int t = 0; t < checker->ir->threads * checker->ir->cluster; t++) {
        const uint32_t owner = (uint32_t)(addresses[t] >> SF_SHARED_BITS);
        if (!active[t])
            continue;
        if (checker->expected <= checker->received ||
            mbarriers[t] != (owner << SF_SHARED_BITS) + checker->mbarrier)
            return fault("a store that its peer does not expect", at, t);
        checker->missing_bytes[owner] -= inst->count * sf_format_bytes(inst->format);
    }
    return SKIPFFT_OK;
}

static skipfft_status receive(sf_checker *checker, sf_ref at) {
    if (checker->ir->cluster == 1 && checker->expected > checker->block_barrier)
        return fault("an mbarrier that is set up too late", at, 0);
    for (int block = 0; block < checker->ir->cluster; block++)
        if (!checker->expected || checker->missing_bytes[block] != 0)
            return fault("a block that waits for other bytes than it was sent", at,
                         block * checker->ir->threads);
    checker->received = ++checker->clock;
    return SKIPFFT_OK;
}

/* ---- Barriers ---- */

skipfft_status sf_check_barrier(sf_checker *checker, sf_ref at, const int32_t *active) {
    const sf_inst *inst = &checker->ir->insts[at];
    for (int t = 0; t < checker->ir->threads * checker->ir->cluster; t++)
        if (!active[t])
            return fault("a barrier that not all threads reach", at, t);
    if (inst->op == SF_OP_BARRIER || inst->op == SF_OP_BULK_FENCE) {
        *(inst->op == SF_OP_BARRIER ? &checker->block_barrier : &checker->bulk_fence) =
            ++checker->clock;
        return SKIPFFT_OK;
    }
    if (inst->op == SF_OP_RECEIVE)
        return receive(checker, at);
    if (checker->arrived != (inst->op == SF_OP_WAIT))
        return fault("cluster barriers out of order", at, 0);
    checker->arrived = inst->op == SF_OP_ARRIVE;
    if (checker->arrived && inst->imm != SF_ORDERS_NOTHING)
        checker->overwrite_arrival = ++checker->clock;
    if (checker->arrived && inst->imm == SF_ORDERS_ALL)
        checker->arrival = checker->clock;
    if (!checker->arrived) {
        checker->cluster_barrier = checker->arrival;
        checker->overwrite_barrier = checker->overwrite_arrival;
        checker->block_barrier =
            (int32_t)sf_max(checker->block_barrier, checker->overwrite_arrival);
        checker->peers_exist = true;
    }
    return SKIPFFT_OK;
}

/* ---- Shared memory ---- */

static bool is_ordered(const sf_checker *c, touch before, touch now) {
    if (before.thread == SENT)
        return before.time < c->received &&
               (before.block == now.block || c->received < c->cluster_barrier);
    if (now.thread == SENT)
        return before.time <= c->overwrite_barrier;
    return before.time <= c->cluster_barrier ||
           (before.block == now.block &&
            (before.thread == now.thread || before.time < c->block_barrier));
}

static skipfft_status touch_word(sf_checker *c, sf_ref at, int thread, struct sf_history *word,
                                 touch now, bool store) {
    if (!is_ordered(c, word->written, now) || (store && !is_ordered(c, word->read, now)))
        return fault("a race in shared memory", at, thread);
    if (store) {
        word->written = now;
        return SKIPFFT_OK;
    }
    if (!word->written.time)
        return fault("a read of unwritten shared memory", at, thread);
    if (!is_ordered(c, word->read, now)) {
        now.thread = SEVERAL;
        now.block = word->read.block == now.block ? now.block : SEVERAL;
    }
    word->read = now;
    return SKIPFFT_OK;
}

static skipfft_status check_shared(sf_checker *c, sf_ref at, int thread, uint64_t address,
                                   int bytes) {
    const sf_ir *ir = c->ir;
    const sf_inst *inst = &ir->insts[at];
    uint64_t owner = address >> SF_SHARED_BITS, offset = address - (owner << SF_SHARED_BITS);
    touch now = {c->clock, (int16_t)thread, (int16_t)(thread / ir->threads)};
    if (owner >= (uint64_t)ir->cluster || offset + (uint64_t)bytes > (uint64_t)ir->shared_bytes ||
        (inst->space == SF_SPACE_SHARED && owner != (uint64_t)now.block))
        return fault("an access beyond shared memory", at, thread);
    if (inst->space == SF_SPACE_PEER && !c->peers_exist)
        return fault("an access to a block that may not have started", at, thread);
    if (c->expected && offset + (uint64_t)bytes > c->mbarrier &&
        offset < c->mbarrier + MBARRIER_BYTES)
        return fault("an access to an mbarrier", at, thread);
    if (inst->space == SF_SPACE_PEER && inst->op == SF_OP_STORE) {
        now = (touch){c->clock, SENT, (int16_t)owner};
    } else if (inst->space == SF_SPACE_PEER) {
        c->last_remote = c->clock;
        c->last_remote_at = at;
    }
    struct sf_history *words = &c->words[(owner * (uint64_t)ir->shared_bytes + offset) / WORD];
    for (int i = 0; i < bytes / WORD; i++)
        SF_TRY(touch_word(c, at, thread, &words[i], now, inst->op == SF_OP_STORE));
    return SKIPFFT_OK;
}

/* Collects the distinct values of address / unit among `count` threads. */
static int distinct(uint64_t *found, const int32_t *active, const uint64_t *addresses, int count,
                    int unit_bits) {
    int total = 0;
    for (int t = 0; t < count; t++) {
        int at = total;
        while (active[t] && at > 0 && found[at - 1] != addresses[t] >> unit_bits)
            at--;
        if (active[t] && at == 0)
            found[total++] = addresses[t] >> unit_bits;
    }
    return total;
}

static void count_conflicts(sf_traffic *traffic, const int32_t *active, const uint64_t *addresses,
                            int bytes) {
    int group = BANKS * WORD / bytes;
    for (int first = 0; first < SF_WARP; first += group) {
        uint64_t elements[SF_WARP];
        int count =
            distinct(elements, active + first, addresses + first, group, sf_ceil_log2(bytes));
        int hits[BANKS] = {0}, most = 0;
        for (int i = 0; i < count; i++)
            most = (int)sf_max(most, ++hits[elements[i] & (uint64_t)(group - 1)]);
        traffic->shared_cycles += most;
        traffic->least_shared_cycles += count > 0;
    }
}

/* ---- Global memory ---- */

static bool is_within(const sf_range *ranges, uint64_t address, int bytes, bool store) {
    for (const sf_range *range = ranges; range < ranges + SF_RANGES; range++) {
        uint64_t offset = address - (uintptr_t)range->start;
        if (offset < range->bytes && offset + (uint64_t)bytes <= range->bytes &&
            (range->writable || !store))
            return true;
    }
    return false;
}

skipfft_status sf_check_counter(const sf_checker *checker, sf_ref at, uint64_t address) {
    if (address % WORD != 0 || !is_within(checker->ranges, address, WORD, true))
        return fault("a counter out of bounds", at, 0);
    return SKIPFFT_OK;
}

skipfft_status sf_check_access(sf_checker *checker, sf_ref at, const int32_t *active,
                               const uint64_t *addresses, const int32_t *aligned) {
    const sf_inst *inst = &checker->ir->insts[at];
    int scalar = sf_format_bytes(inst->format), bytes = scalar * inst->count;
    int threads = checker->ir->threads * checker->ir->cluster;
    bool shared = inst->space >= SF_SPACE_SHARED, store = inst->op == SF_OP_STORE;
    checker->clock++;
    for (int t = 0; t < threads; t++) {
        if (!active[t])
            continue;
        if (addresses[t] & (uint64_t)((aligned && !aligned[t] ? scalar : bytes) - 1))
            return fault("a misaligned access", at, t);
        if (shared)
            SF_TRY(check_shared(checker, at, t, addresses[t], bytes));
        else if (!is_within(checker->ranges, addresses[t], bytes, store))
            return fault(store ? "a store out of bounds" : "a load out of bounds", at, t);
        checker->traffic->global_bytes += inst->space == SF_SPACE_GLOBAL ? bytes : 0;
    }
    for (int first = 0; first + SF_WARP <= threads; first += SF_WARP) {
        uint64_t sectors[SF_WARP];
        if (shared)
            count_conflicts(checker->traffic, active + first, addresses + first, bytes);
        else if (inst->space == SF_SPACE_GLOBAL)
            checker->traffic->sector_bytes +=
                SF_SECTOR_BYTES * distinct(sectors, active + first, addresses + first, SF_WARP,
                                           sf_ceil_log2(SF_SECTOR_BYTES));
    }
    return SKIPFFT_OK;
}

/* ---- Bulk copies ---- */

/* The engine sees only those stores of threads that a fence and then a barrier have followed. */
static skipfft_status check_replica(sf_checker *c, sf_ref at, int thread, uint64_t first,
                                    uint64_t end) {
    const sf_inst *inst = &c->ir->insts[at];
    const bool loads = inst->op == SF_OP_BULK_LOAD;
    if (end > (uint64_t)c->ir->shared_bytes)
        return fault("an access beyond shared memory", at, thread);
    if (loads)
        SF_TRY(sf_check_expect(c, at, (uint32_t)(8 * inst->imm), 0));
    if (c->expected && c->mbarrier < end && first < c->mbarrier + MBARRIER_BYTES)
        return fault("an access to an mbarrier", at, thread);
    const touch now = {++c->clock, (int16_t)(loads ? SENT : thread), 0};
    for (struct sf_history *word = &c->words[first / WORD]; word < &c->words[end / WORD]; word++) {
        SF_TRY(touch_word(c, at, thread, word, now, loads));
        if (!loads && (word->written.time > c->bulk_fence || c->bulk_fence > c->block_barrier))
            return fault("a race in shared memory", at, thread);
    }
    return SKIPFFT_OK;
}

skipfft_status sf_check_bulk(sf_checker *checker, sf_ref at, int thread, uint64_t global,
                             uint32_t bytes, uint32_t shared) {
    const sf_op op = checker->ir->insts[at].op;
    const bool stores = op == SF_OP_BULK_STORE;
    if (bytes == 0 || (global | bytes | (op == SF_OP_BULK_PREFETCH ? 0 : shared)) % SF_BULK_UNIT)
        return fault("a misaligned access", at, thread);
    if (!is_within(checker->ranges, global, (int)bytes, stores))
        return fault(stores ? "a store out of bounds" : "a load out of bounds", at, thread);
    if (op == SF_OP_BULK_PREFETCH)
        return SKIPFFT_OK;
    checker->traffic->global_bytes += bytes;
    checker->traffic->sector_bytes +=
        sf_round_up((int64_t)(global % SF_SECTOR_BYTES + bytes), SF_SECTOR_BYTES);
    return check_replica(checker, at, thread, shared, (uint64_t)shared + bytes);
}
