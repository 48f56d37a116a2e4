#include "gpu/planner/threads.h"

#include "base/number.h"
#include "gpu/kernel/registers.h"

enum { MOST_THREADS = 1024 };

/* Up to these numbers of resident blocks, a prefetch usually pays, or may pay. More blocks hide
 * each other's loads. */
enum { USUALLY_PREFETCH = 1, PERHAPS_PREFETCH = 6 };

/* Loops are tried where fetching instructions takes this share of a block's time. */
static const double least_fetch_share = 0.25;

int32_t sf_shared_limit(const sf_gpu *gpu, int resident_blocks) {
    return (int32_t)sf_min(gpu->shared_per_block,
                           gpu->shared_per_sm / resident_blocks - SF_RESERVED_SHARED);
}

static int blocks_that_fit(const sf_gpu *gpu, int threads, int shared_bytes) {
    int64_t blocks = sf_min(gpu->blocks_per_sm, gpu->threads_per_sm / threads);
    return (int)sf_min(blocks, gpu->shared_per_sm / (shared_bytes + SF_RESERVED_SHARED));
}

/* Whether a thread's values in all rounds, with those of the stages that share their barriers,
 * exceed SF_MAX_HELD. */
static bool holds_too_much(const sf_schedule *s) {
    for (int i = 0, held = 0; i < s->stage_count; i++) {
        const sf_stage *stage = &s->stages[i];
        held = (stage->beside ? held : 0) + sf_stage_rounds(s, stage) * sf_stage_radix(s, stage);
        if (held > SF_MAX_HELD)
            return true;
    }
    return false;
}

static void try_prefetch(const sf_thread_search *search, sf_pass *trial, sf_tiling *best) {
    const sf_schedule *s = search->schedule;
    /* A wave is the tiles that the GPU holds at once. Half a wave ahead is early enough, and the L2
     * still has the tile when it is wanted. It takes more than two waves to pay. */
    int32_t half_wave = search->model->gpu->sms * trial->resident_blocks / (2 * trial->cluster);
    /* The prefetch knows only linear addresses, which a part of a DCT's axis does not have. */
    const sf_trig *trig = &trial->fused.trigs[sf_read_side(trial)];
    bool is_linear =
        !trial->fused.paired_tiles && (!trig->end || trial->fused.index_counts[trig->axis] == 1);
    bool possible = is_linear && !trial->pipelined && s->stage_count > 1 &&
                    search->work->blocks > 4.0 * half_wave * trial->cluster;
    /* 0 is without a prefetch and 1 with. A quick search takes the usual one, and a careful one
     * tries both. */
    int least = possible && !search->careful && trial->resident_blocks <= USUALLY_PREFETCH;
    int most = search->careful ? possible && trial->resident_blocks <= PERHAPS_PREFETCH : least;
    for (int prefetches = least; prefetches <= most; prefetches++) {
        trial->prefetch_distance = prefetches * half_wave;
        double us = search->careful ? sf_predict(search->model, s, search->work, best->us)
                                    : sf_estimate_pass(search->model, s, search->work).us *
                                          sf_noise(search->model, trial, sizeof *trial);
        if (us < best->us) {
            best->pass = *trial;
            best->us = us;
        }
    }
}

/* Loops compile sooner. They only run faster where the unrolled kernel overflows the instruction
 * cache; clusters and pipelined passes wait for other things. */
static void try_loops(const sf_thread_search *search, sf_pass *trial, sf_tiling *best) {
    const sf_schedule *s = search->schedule;
    try_prefetch(search, trial, best);
    const bool saves_code = search->model->code_price > 0;
    if (!search->careful || (!saves_code && (trial->cluster > 1 || trial->pipelined)))
        return;
    bool may_roll = false;
    for (int i = 0; i < s->stage_count; i++)
        may_roll = may_roll || sf_stage_may_roll(s, &s->stages[i]);
    if (may_roll && (saves_code ||
                     sf_estimate_pass(search->model, s, search->work).fetch > least_fetch_share)) {
        trial->rolled = true;
        try_prefetch(search, trial, best);
        trial->rolled = false;
    }
}

/* Tries as many blocks as their registers allow, and one more if that is a near miss. A careful
 * search also tries one fewer. */
static void try_resident_blocks(const sf_thread_search *search, sf_pass *trial, sf_tiling *best) {
    const sf_schedule *s = search->schedule;
    const sf_gpu *gpu = search->model->gpu;
    if (holds_too_much(s))
        return;
    /* The layouts are still packed, so this allows for their padding against bank conflicts. */
    int padded_bytes = s->shared_bytes + s->shared_bytes / 32, registers = sf_registers_needed(s);
    int most = (int)sf_max(1, blocks_that_fit(gpu, trial->threads, padded_bytes)), least = most;
    while (least > 1 && sf_registers_allowed(trial->threads, least) < registers)
        least--;
    const int near_miss = registers - registers / 8;
    if (search->given->resident_blocks) {
        least = search->given->resident_blocks;
        most =
            sf_registers_allowed(trial->threads, least) < near_miss ? 0 : (int)sf_min(most, least);
    } else {
        most = (int)sf_min(most,
                           least + (sf_registers_allowed(trial->threads, least + 1) >= near_miss));
        least -= search->careful && least > 2;
    }
    for (int blocks = least; blocks <= most; blocks++) {
        trial->resident_blocks = blocks;
        trial->shared_limit = sf_shared_limit(gpu, blocks);
        try_loops(search, trial, best);
    }
}

/* The counts worth trying divide some stage's items evenly into rounds. A stage without actions
 * only copies, and has no say unless it is alone. */
void sf_choose_threads(const sf_thread_search *search, sf_pass *trial, sf_tiling *best) {
    const sf_schedule *s = search->schedule;
    if (search->given->threads) {
        try_resident_blocks(search, trial, best);
        return;
    }
    uint64_t tried = 0; /* a bit for each number of warps */
    int most_values = search->careful || s->pass->working == SF_FORMAT_F32 ? 64 : 32;
    for (const sf_stage *stage = s->stages; stage < s->stages + s->stage_count; stage++) {
        if (stage->beside || (stage->action_count == 0 && s->stage_count > 1))
            continue;
        int64_t fewest_rounds = sf_ceil_div(stage->items, MOST_THREADS);
        for (int64_t rounds = fewest_rounds;
             rounds == fewest_rounds || rounds * sf_stage_radix(s, stage) <= most_values;
             rounds += search->careful ? 1 + rounds / 4 : rounds) {
            int64_t warps = sf_ceil_div(sf_ceil_div(stage->items, rounds), SF_WARP);
            trial->threads = (int32_t)warps * SF_WARP;
            if (!(tried >> warps & 1))
                try_resident_blocks(search, trial, best);
            tried |= (uint64_t)1 << warps;
        }
    }
}
