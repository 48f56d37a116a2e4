/* A descent along one choice at a time, with the cost model as its guide. */
#include "plan/tiling.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "kernel/kernel.h"
#include "kernel/layout.h"
#include "plan/lanes.h"
#include "plan/recipe.h"

enum { KB = 1024, MOST_THREADS = 1024, WARP = 32, FINALISTS = 4, LARGEST_CLUSTER_TILE = 1024 * KB };

/* More blocks than this hide each other's loads. */
enum { MOST_BLOCKS_TO_PREFETCH = 6 };

typedef struct {
    sf_lanes lanes;
    uint8_t recipe[SF_MAX_AXES];
    uint8_t staged[2];
    int32_t cluster, direct_table_bytes;
} choice;

typedef struct {
    const sf_model *model;
    const sf_draft *draft;
    sf_recipes recipes[SKIPFFT_MAX_RANK];
    sf_lanes lanes[SF_MAX_LANE_CHOICES];
    int lane_count;
    sf_tiling finalists[FINALISTS]; /* ascending in cost */
} search;

static int complex_bytes(sf_format working) {
    return 2 * sf_format_bytes(working);
}

int64_t sf_block_capacity(const sf_card *card, sf_format working) {
    return (card->shared_per_block - card->shared_per_block / 16) / complex_bytes(working);
}

static int64_t line_values(const sf_pass *pass) {
    int64_t values = 1;
    for (int a = 0; a < pass->axis_count; a++)
        values *= sf_line_footprint(pass->axes[a].length, a == 0 && pass->halved, pass->working);
    return values;
}

/* ---- Threads ---- */

static int blocks_that_fit(const sf_card *card, int threads, int shared_bytes) {
    int64_t blocks = sf_min(card->blocks_per_processor, card->threads_per_processor / threads);
    return (int)sf_min(blocks, card->shared_per_processor / (shared_bytes + SF_RESERVED_SHARED));
}

static bool holds_too_much(const sf_schedule *s) {
    for (int i = 0, held = 0; i < s->step_count; i++) {
        const sf_step *step = &s->steps[i];
        held = (step->beside ? held : 0) + sf_step_rounds(s, step) * sf_step_radix(s, step);
        if (held > SF_MAX_HELD)
            return true;
    }
    return false;
}

/* `trial` is the schedule's pass. Tries as many blocks as their registers allow, and one more. */
static void try_threads(const search *from, const sf_schedule *s, const sf_work *work,
                        sf_pass *trial, sf_tiling *best) {
    if (holds_too_much(s))
        return;
    const sf_model *model = from->model;
    const sf_card *card = model->card;
    int padded_bytes = s->shared_bytes + s->shared_bytes / 32, registers = sf_registers_needed(s);
    int most = (int)sf_max(1, blocks_that_fit(card, trial->threads, padded_bytes)), roomy = most;
    while (roomy > 1 && sf_registers_allowed(trial->threads, roomy) < registers)
        roomy--;
    if (from->draft->pass.resident_blocks) {
        roomy = from->draft->pass.resident_blocks;
        most = (int)sf_min(most, roomy);
    }
    for (int blocks = roomy; blocks <= sf_min(most, roomy + 1); blocks++) {
        trial->resident_blocks = blocks;
        trial->shared_limit = (int32_t)sf_min(
            card->shared_per_block, card->shared_per_processor / blocks - SF_RESERVED_SHARED);
        trial->shared_limit -= trial->fused ? SF_TICKET_BYTES : 0;
        /* Half a wave ahead is early enough, and the L2 still has the tile when it is wanted. */
        int32_t half_wave = card->processors * blocks / (2 * trial->cluster);
        bool may_prefetch = blocks <= MOST_BLOCKS_TO_PREFETCH && !trial->fused &&
                            s->step_count > 1 && work->blocks > 4.0 * half_wave * trial->cluster;
        for (int prefetches = 0; prefetches <= may_prefetch; prefetches++) {
            trial->prefetch_distance = prefetches * half_wave;
            double us = sf_predict(model, s, work, best->us);
            if (us < best->us) {
                best->pass = *trial;
                best->us = us;
            }
        }
    }
}

/* The counts worth trying divide some step's items evenly into rounds. */
static void choose_threads(const search *from, const sf_schedule *s, const sf_work *work,
                           sf_pass *trial, sf_tiling *best) {
    if (from->draft->pass.threads) {
        try_threads(from, s, work, trial, best);
        return;
    }
    uint64_t tried = 0;
    for (int i = 0; i < s->step_count; i++) {
        const sf_step *step = &s->steps[i];
        if (step->beside || (step->action_count == 0 && s->step_count > 1))
            continue;
        int radix = sf_step_radix(s, step);
        int64_t least = sf_ceil_div(step->items, MOST_THREADS);
        for (int64_t rounds = least; rounds == least || rounds * radix <= 64;
             rounds += 1 + rounds / 4) {
            int64_t warps = sf_ceil_div(sf_ceil_div(step->items, rounds), WARP);
            trial->threads = (int32_t)warps * WARP;
            if (!(tried >> warps & 1))
                try_threads(from, s, work, trial, best);
            tried |= (uint64_t)1 << warps;
        }
    }
}

/* ---- One choice ---- */

static void enter_finalist(search *s, const sf_tiling *tiling) {
    int at = 0;
    while (at < FINALISTS && s->finalists[at].us < tiling->us)
        at++;
    if (at == FINALISTS || s->finalists[at].us == tiling->us)
        return;
    memmove(&s->finalists[at + 1], &s->finalists[at],
            (FINALISTS - 1 - (size_t)at) * sizeof *tiling);
    s->finalists[at] = *tiling;
}

static double evaluate(search *s, const choice *c) {
    sf_tiling best;
    sf_pass trial;
    best.us = INFINITY;
    if (!sf_apply_lanes(&trial, &best.grid, s->draft, c->lanes))
        return INFINITY;
    int digits = 0;
    for (int a = 0; a < s->draft->pass.axis_count; a++) {
        sf_apply_recipe(&trial.axes[a], &s->recipes[a].list[c->recipe[a]]);
        digits += trial.axes[a].direct_count;
    }
    trial.sides[SF_SIGNAL].staged = c->staged[SF_SIGNAL];
    trial.sides[SF_SPECTRUM].staged = c->staged[SF_SPECTRUM];
    trial.cluster = c->cluster;
    trial.direct_table_bytes = c->direct_table_bytes;
    for (trial.exchange = 0; trial.exchange < (c->cluster > 1 ? digits - 1 : 1); trial.exchange++) {
        sf_schedule schedule;
        sf_work work;
        if (!sf_schedule_build(&schedule, &trial) ||
            schedule.shared_bytes + SF_TICKET_BYTES > s->model->card->shared_per_block)
            continue;
        sf_count_work(&work, &schedule, &best.grid);
        choose_threads(s, &schedule, &work, &trial, &best);
    }
    if (isfinite(best.us))
        enter_finalist(s, &best);
    return best.us;
}

/* ---- The descent ---- */

typedef struct {
    choice at;
    double us;
} position;

static void try_choice(search *s, position *best, choice c) {
    if (memcmp(&c, &best->at, sizeof c) == 0)
        return;
    double us = evaluate(s, &c);
    if (us < best->us)
        *best = (position){c, us};
}

static void vary_lanes(search *s, position *best, int64_t most_lines) {
    for (int i = 0; i < s->lane_count; i++) {
        choice c = best->at;
        c.lanes = s->lanes[i];
        if (sf_lane_lines(s->draft, c.lanes) <= most_lines)
            try_choice(s, best, c);
    }
}

static void vary_recipes(search *s, position *best) {
    for (int a = 0; a < s->draft->pass.axis_count; a++) {
        for (int i = 0; i < s->recipes[a].count; i++) {
            choice c = best->at;
            c.recipe[a] = (uint8_t)i;
            try_choice(s, best, c);
        }
    }
}

static void vary_staging(search *s, position *best) {
    for (int sides = 0; sides < 4 && s->draft->pass.axis_count > 0; sides++) {
        choice c = best->at;
        c.staged[SF_SIGNAL] = sides & 1;
        c.staged[SF_SPECTRUM] = (uint8_t)(sides >> 1);
        try_choice(s, best, c);
    }
}

static void descend(search *s, choice start, int64_t most_lines) {
    position best = {start, evaluate(s, &start)};
    if (!isfinite(best.us))
        vary_recipes(s, &best);
    for (int sweep = 0; sweep < 3; sweep++) {
        double before = best.us;
        vary_lanes(s, &best, most_lines);
        vary_staging(s, &best);
        vary_recipes(s, &best);
        choice c = best.at;
        c.direct_table_bytes = c.direct_table_bytes == 8 * KB ? 256 : 8 * KB;
        try_choice(s, &best, c);
        if (!(best.us < before * 0.995))
            break;
    }
}

void sf_rate_tiling(sf_tiling *tiling, const sf_model *model) {
    sf_schedule schedule;
    sf_work work;
    sf_schedule_build(&schedule, &tiling->pass);
    sf_layouts_pad(&schedule);
    sf_count_work(&work, &schedule, &tiling->grid);
    tiling->us =
        sf_predict(model, &schedule, &work, INFINITY);
}

/* The gaps in shared memory are costly to find, so only the finalists get theirs. */
static void choose_finalist(search *s, sf_tiling *winner) {
    for (int i = 0; i < FINALISTS && s->finalists[i].us < winner->us; i++) {
        sf_rate_tiling(&s->finalists[i], s->model);
        if (s->finalists[i].us < winner->us)
            *winner = s->finalists[i];
    }
}

/* A cluster pays where the best single block is large, or has too few lanes or too few fellows. */
static bool may_want_cluster(const search *s, int64_t line_bytes) {
    const sf_tiling *single = &s->finalists[0];
    if (!isfinite(single->us) || line_bytes > 48 * KB)
        return true;
    int64_t run =
        sf_min(sf_tile_run(&single->pass, SF_SIGNAL), sf_tile_run(&single->pass, SF_SPECTRUM));
    return line_bytes > 6 * KB && (run < 128 || single->pass.resident_blocks == 1);
}

void sf_find_tiling(sf_tiling *tiling, const sf_model *model, const sf_draft *draft) {
    const sf_pass *pass = &draft->pass;
    search s;
    s.model = model;
    s.draft = draft;
    tiling->us = INFINITY;
    for (int i = 0; i < FINALISTS; i++)
        s.finalists[i].us = INFINITY;
    for (int a = 0; a < pass->axis_count; a++) {
        sf_list_recipes(&s.recipes[a], &pass->axes[a], a == 0 && pass->halved, pass->working);
        if (s.recipes[a].count == 0)
            return;
    }
    int64_t line_bytes = line_values(pass) * complex_bytes(pass->working);
    int64_t block_bytes = model->card->shared_per_block;
    s.lane_count = sf_list_lanes(s.lanes, draft, LARGEST_CLUSTER_TILE / line_bytes);
    choice start;
    memset(&start, 0, sizeof start);
    start.lanes = s.lanes[0];
    start.direct_table_bytes = 8 * KB;
    start.cluster = 1;
    if (line_bytes <= block_bytes)
        descend(&s, start, block_bytes / line_bytes);
    if (!pass->fused && may_want_cluster(&s, line_bytes))
        for (start.cluster = 2; start.cluster <= model->card->max_cluster; start.cluster *= 2)
            if (line_bytes <= start.cluster * block_bytes * 2 / 3)
                descend(&s, start, sf_max(1, start.cluster * block_bytes / 3 / line_bytes));
    choose_finalist(&s, tiling);
}

/* ---- The guess ---- */

/* In copies of the data: large tiles leave nothing to overlap their loads with. */
static double size_penalty(const sf_card *card, int64_t bytes) {
    if (bytes > card->shared_per_block * (int64_t)card->max_cluster / 3 &&
        bytes > card->shared_per_block)
        return INFINITY;
    double share = (double)bytes / card->shared_per_processor;
    return share <= 1 ? 1.05 + 0.5 * share : 1.5 + 0.1 * share;
}

static double run_penalty(int64_t bytes) {
    double shortness = 128 / (double)bytes;
    return 1 + 0.06 * shortness * fmin(shortness, 6);
}

double sf_guess_tiling(const sf_model *model, const sf_draft *draft) {
    int64_t line_bytes = line_values(&draft->pass) * complex_bytes(draft->pass.working), lines = 1;
    for (int i = 0; i < draft->free_count; i++)
        lines *= draft->free[i].count;
    double copy = sf_predict_copy(model, 2.0 * (double)line_bytes * (double)lines);
    sf_lanes choices[SF_MAX_LANE_CHOICES];
    int count = sf_list_lanes(choices, draft, sf_min(64, LARGEST_CLUSTER_TILE / line_bytes));
    double best = INFINITY;
    for (int i = 0; i < count; i++) {
        sf_pass pass;
        sf_grid grid;
        int64_t bytes = line_bytes * sf_lane_lines(draft, choices[i]);
        bool telling = sf_is_power_of_two(choices[i].width) || i == count - 1;
        if (!telling || !sf_apply_lanes(&pass, &grid, draft, choices[i]))
            continue;
        double runs = run_penalty(sf_tile_run(&pass, SF_SIGNAL)) +
                      run_penalty(sf_tile_run(&pass, SF_SPECTRUM));
        /* A processor alone gets through about 20 KB in a microsecond. */
        double one_block = (double)sf_min(bytes, model->card->shared_per_block) / (20 * KB);
        best = fmin(best, copy * size_penalty(model->card, bytes) * runs / 2 + one_block);
    }
    return best * sf_noise(model, &draft->pass, sizeof draft->pass);
}
