/* Coordinate descent on the cost model's formula draws up a shortlist of tilings. The learnt
 * correction and the count of bank conflicts, which are slower, then choose from it. */
#include "gpu/planner/tiling.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "gpu/kernel/bulk.h"
#include "gpu/kernel/layout.h"
#include "gpu/kernel/linear_map.h"
#include "gpu/planner/factorization.h"
#include "gpu/planner/generic/radices.h"
#include "gpu/planner/threads.h"
#include "gpu/planner/tile_batch.h"

enum { KB = 1024, SHORTLIST = 48, FINALISTS = 3, REMEMBERED = 512 };

/* The two choices of direct_table_bytes. */
enum { SMALL_TABLE = 256, LARGE_TABLE = 8 * KB };

/* What the formula rates this much above the best is not shortlisted. */
static const double margin = 1.12;

/* That of an exhaustive search, which also takes twice the entries. The formula is at its worst on
 * the large tiles of a single pass. */
static const double wide_margin = 1.2;

/* Bank conflicts are counted last, and seldom cost more than this. */
static const double conflict_margin = 1.06;

/* A pass with clusters takes at least the time of this many copies. */
static const double least_cluster_copies = 1.2;

/* It has no padding bytes, so that it can be hashed. */
typedef struct {
    sf_tile_batch tile_batch;
    uint8_t factorization[SF_MAX_AXES], buffered[2], cluster, lines_first, in_time,
        has_small_tables;
} choice;

typedef struct {
    choice at;
    double us;
} position;

typedef struct {
    const sf_model *model;
    const sf_untiled_pass *untiled;
    sf_factorizations factorizations[SKIPFFT_MAX_RANK];
    sf_tile_batch batches[SF_MAX_TILE_BATCHES];
    int batch_count;
    int64_t most_lines;
    position shortlist[SHORTLIST]; /* ascending in cost */
    uint64_t seen[REMEMBERED];
} search;

int64_t sf_block_capacity(const sf_model *model, sf_format working) {
    int64_t room = model->generic ? sf_generic_room(model->gpu) : model->gpu->shared_per_block;
    return (room - room / 16) / (2 * sf_format_bytes(working));
}

int64_t sf_line_bytes(const sf_untiled_pass *untiled) {
    const sf_pass *pass = &untiled->pass;
    int64_t bytes = 2 * sf_format_bytes(pass->working);
    if (untiled->must_zip)
        return bytes * pass->axes[0].length;
    for (int a = 0; a < pass->axis_count; a++)
        bytes *= sf_line_footprint(pass->axes[a].length, a == 0 && pass->halved, pass->working);
    return bytes;
}

int64_t sf_line_count(const sf_untiled_pass *untiled) {
    int64_t lines = 1;
    for (int i = 0; i < untiled->free_count; i++)
        lines *= untiled->free[i].count;
    return lines;
}

bool sf_may_zip(const sf_untiled_pass *untiled) {
    const sf_pass *pass = &untiled->pass;
    const sf_side *sides = pass->sides;
    int64_t bits = pass->axes[0].length;
    for (int i = 0; i < untiled->free_count; i++)
        bits |= untiled->free[i].stride[SF_SIGNAL];
    return pass->halved && pass->axis_count == 1 && bits % 2 == 0 &&
           pass->axes[0].stride[SF_SIGNAL] == 1 && sides[SF_SPECTRUM].real_bins &&
           sides[SF_SIGNAL].format == pass->working && !pass->fused.used && !pass->pipelined;
}

/* ---- One choice ---- */

/* Aligning pays for writes, if the tile is one contiguous run that starts within a cache line. */
static sf_buffering buffering_for(const sf_pass *pass, const sf_grid *grid, int side) {
    int64_t bytes = sf_tile_side_bytes(pass, side), starts = 0;
    for (int i = 0; i < pass->loop_count; i++)
        starts |= grid->loops[i].stride[side] * sf_format_bytes(pass->sides[side].format);
    bool plain = pass->cluster == 1 && !pass->sides[side].nyquist_apart && !pass->real_radix;
    return plain && side == sf_written_side(pass) && starts % SF_CACHE_LINE_BYTES != 0 &&
                   bytes >= KB && sf_tile_run(pass, side) == bytes
               ? SF_BUFFERED_ALIGNED
               : SF_BUFFERED;
}

/* Of the kind that decimation in time places differently. */
static bool has_twiddles(const sf_factorization *factorization) {
    return factorization->method == SF_DIRECT && factorization->direct_count > 1;
}

/* It leaves `best->us` as it is, unless it finds a faster tiling. */
static void evaluate(sf_tiling *best, const search *s, const choice *c, bool careful) {
    sf_pass trial;
    if (!sf_apply_tile_batch(&trial, &best->grid, s->untiled, c->tile_batch))
        return;
    int digits = 0;
    for (int a = 0; a < s->untiled->pass.axis_count; a++) {
        const sf_factorization *factorization = &s->factorizations[a].list[c->factorization[a]];
        sf_apply_factorization(&trial.axes[a], factorization);
        digits += trial.axes[a].direct_count;
        trial.in_time |= c->in_time && has_twiddles(factorization);
    }
    trial.cluster = c->cluster;
    trial.lines_first = c->lines_first;
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM && !sf_is_zipped(&trial); side++) {
        trial.sides[side].buffered = c->buffered[side] == SF_BUFFERED
                                         ? buffering_for(&trial, &best->grid, side)
                                         : c->buffered[side];
        if (sf_is_bulk(&trial, side) &&
            !sf_can_copy_in_bulk(s->model->gpu, &trial, side, sf_tile_run(&trial, side)))
            return;
    }
    if (trial.fused.frames.role == SF_FRAMES_ADDED)
        trial.sides[SF_SIGNAL].buffered = SF_BUFFERED;
    trial.direct_table_bytes = c->has_small_tables ? SMALL_TABLE : LARGE_TABLE;
    const int exchanges = c->cluster > 1 ? digits - 1 : 1,
              timings = c->cluster > 1 && trial.reversed ? 2 : 1;
    for (int i = 0; i < exchanges * timings; i++) {
        sf_schedule schedule;
        sf_work work;
        trial.exchange = (uint8_t)(i % exchanges);
        trial.exchanges_late = i >= exchanges;
        if (!sf_schedule_build(&schedule, &trial) ||
            schedule.shared_bytes > s->model->gpu->shared_per_block)
            continue;
        sf_count_work(&work, &schedule, &best->grid);
        sf_choose_threads(
            &(sf_thread_search){s->model, &s->untiled->pass, &schedule, &work, careful}, &trial,
            best);
    }
}

static void shortlist(search *s, position entry) {
    int at = SHORTLIST;
    while (at > 0 && s->shortlist[at - 1].us > entry.us)
        at--;
    if (at == SHORTLIST || (at > 0 && s->shortlist[at - 1].us == entry.us))
        return;
    memmove(&s->shortlist[at + 1], &s->shortlist[at], (SHORTLIST - 1 - (size_t)at) * sizeof entry);
    s->shortlist[at] = entry;
}

static void try_choice(search *s, position *best, choice c) {
    uint64_t hash = sf_hash(&c, sizeof c), *seen = &s->seen[hash % REMEMBERED];
    if (*seen == hash || sf_tile_lines(s->untiled, c.tile_batch) > s->most_lines)
        return;
    *seen = hash;
    sf_tiling tiling;
    tiling.us = INFINITY;
    evaluate(&tiling, s, &c, false);
    shortlist(s, (position){c, tiling.us});
    if (tiling.us < best->us)
        *best = (position){c, tiling.us};
}

/* ---- The descent ---- */

static void vary_tile_batch(search *s, position *best) {
    for (int i = 0; i < s->batch_count; i++) {
        choice c = best->at;
        c.tile_batch = s->batches[i];
        try_choice(s, best, c);
    }
}

static void vary_factorizations(search *s, position *best) {
    for (int a = 0; a < s->untiled->pass.axis_count; a++) {
        for (int i = 0; i < s->factorizations[a].count; i++) {
            choice c = best->at;
            c.factorization[a] = (uint8_t)i;
            try_choice(s, best, c);
        }
    }
}

static void vary_buffering(search *s, position *best) {
    static const uint8_t ways[] = {SF_UNBUFFERED, SF_BUFFERED, SF_BULK};
    const int count = SF_COUNT(ways);
    for (int i = 0; i < count * count && s->untiled->pass.axis_count > 0; i++) {
        choice c = best->at;
        c.buffered[SF_SIGNAL] = ways[i % count];
        c.buffered[SF_SPECTRUM] = ways[i / count];
        try_choice(s, best, c);
    }
}

/* Tile batch and radices interact, so varying one at a time can miss the best pair. */
static void vary_batch_and_radices(search *s, const position *best) {
    int64_t lines = sf_tile_lines(s->untiled, best->at.tile_batch);
    for (int i = 0; i < s->batch_count; i++) {
        position other = {best->at, INFINITY};
        other.at.tile_batch = s->batches[i];
        int64_t other_lines = sf_tile_lines(s->untiled, s->batches[i]);
        if (other_lines <= 2 * lines && 2 * other_lines >= lines && other_lines != lines)
            vary_factorizations(s, &other);
    }
}

static void descend(search *s, choice start, int sweeps) {
    position best = {start, INFINITY};
    try_choice(s, &best, start);
    if (!isfinite(best.us))
        vary_factorizations(s, &best);
    for (int sweep = 0; sweep < sweeps; sweep++) {
        double before = best.us;
        vary_tile_batch(s, &best);
        vary_buffering(s, &best);
        vary_factorizations(s, &best);
        choice c = best.at;
        c.has_small_tables = !c.has_small_tables;
        try_choice(s, &best, c);
        if (!(best.us < before * 0.995) || best.us > 1.3 * s->shortlist[0].us)
            break;
    }
    if (s->untiled->thorough && best.us == s->shortlist[0].us)
        vary_batch_and_radices(s, &best);
}

/* See sf_pass. It takes many lines to pay, so it gets a descent of its own. */
static void descend_with_lines_first(search *s) {
    bool convolves = false;
    for (int a = 0; a < s->untiled->pass.axis_count; a++)
        convolves = convolves || s->factorizations[a].list->method == SF_RADER ||
                    s->factorizations[a].list->method == SF_BLUESTEIN;
    choice start = s->shortlist[0].at;
    start.lines_first = true;
    if (convolves && isfinite(s->shortlist[0].us))
        descend(s, start, 3);
}

/* The blocks of a cluster share out one digit before their exchange, and another after it. */
static bool divides_twice(const sf_pass *pass, int64_t cluster) {
    int64_t points = 1;
    for (int a = 0; a < pass->axis_count; a++)
        points *= pass->axes[a].length;
    return points % (cluster * cluster) == 0;
}

static void descend_with_clusters(search *s, choice start) {
    const sf_gpu *gpu = s->model->gpu;
    int64_t line_bytes = sf_line_bytes(s->untiled), lines = sf_line_count(s->untiled);
    double floor =
        least_cluster_copies * sf_predict_copy(s->model, 2.0 * (double)line_bytes * (double)lines);
    for (start.cluster = 2; start.cluster <= gpu->max_cluster; start.cluster++) {
        /* Slices that are tiny even with the widest useful tile batch only add barriers. */
        int64_t slice = line_bytes * sf_min(lines, 16) / start.cluster;
        if (s->shortlist[0].us < floor || line_bytes < 6 * KB ||
            (slice < 16 * KB && lines > gpu->sms))
            return;
        s->most_lines = sf_max(1, (int64_t)start.cluster * gpu->shared_per_block / 3 / line_bytes);
        if (line_bytes <= (int64_t)start.cluster * gpu->shared_per_block * 2 / 3 &&
            divides_twice(&s->untiled->pass, start.cluster))
            descend(s, start, 2);
    }
}

/* ---- The final choice ---- */

/* Padding shared memory takes a long search, so only the finalists get it. */
void sf_rate_tiling(sf_tiling *tiling, const sf_model *model) {
    sf_schedule schedule;
    sf_work work;
    sf_schedule_build(&schedule, &tiling->pass);
    sf_layouts_pad(&schedule);
    sf_count_work(&work, &schedule, &tiling->grid);
    tiling->us = sf_predict(model, &schedule, &work, INFINITY);
}

static void choose_from_shortlist(const search *s, sf_tiling *winner) {
    sf_tiling tilings[SHORTLIST];
    int count = 0;
    const bool is_exhaustive = s->untiled->thorough && s->model->code_price == 0;
    const double most_us = (is_exhaustive ? wide_margin : margin) * s->shortlist[0].us;
    double bound = INFINITY;
    for (int i = 0; i < SHORTLIST / (is_exhaustive ? 1 : 2) && s->shortlist[i].us < most_us; i++) {
        sf_tiling *tiling = &tilings[count];
        tiling->us = bound;
        evaluate(tiling, s, &s->shortlist[i].at, true);
        count += tiling->us < bound;
        bound = sf_lesser(bound, conflict_margin * tiling->us);
    }
    for (int round = 0; round < (s->untiled->thorough ? SHORTLIST : FINALISTS) && round < count;
         round++) {
        sf_tiling *next = tilings;
        for (int i = 1; i < count; i++)
            next = tilings[i].us < next->us ? &tilings[i] : next;
        if (!(next->us < winner->us))
            return;
        sf_rate_tiling(next, s->model);
        if (next->us < winner->us)
            *winner = *next;
        next->us = INFINITY;
    }
}

/* It favours other radices and clusters, and so doubles the search. That is too long where the
 * compiling has a price. */
static bool may_decimate_in_time(const search *s) {
    const sf_pass *pass = &s->untiled->pass;
    bool matters = false;
    for (int a = 0; a < pass->axis_count; a++)
        for (int i = 0; i < s->factorizations[a].count; i++)
            matters = matters || has_twiddles(&s->factorizations[a].list[i]);
    return matters && s->model->code_price == 0 && !pass->reversed && !pass->fused.convolves &&
           !pass->fused.twisted_length && pass->axes[0].method != SF_CONVOLVE &&
           pass->axes[0].method != SF_BLUESTEIN;
}

static void search_tilings(sf_tiling *tiling, const sf_model *model, const sf_untiled_pass *untiled,
                           double bound) {
    const sf_pass *pass = &untiled->pass;
    search s = {.model = model, .untiled = untiled};
    tiling->us = INFINITY;
    for (int i = 0; i < SHORTLIST; i++)
        s.shortlist[i].us = INFINITY;
    int64_t line_bytes = sf_line_bytes(untiled);
    bool spread = line_bytes * sf_line_count(untiled) < (int64_t)model->gpu->sms * 32 * KB;
    const bool zips = pass->open ? untiled->must_zip : sf_may_zip(untiled);
    for (int a = 0; a < pass->axis_count; a++) {
        sf_list_factorizations(&s.factorizations[a], &pass->axes[a],
                               a > 0 || !pass->halved ? SF_COMPLEX_AXIS
                               : zips                 ? SF_ZIPPABLE_AXIS
                                                      : SF_REAL_AXIS,
                               pass->working, spread);
        if (s.factorizations[a].count == 0)
            return;
    }
    s.batch_count = sf_list_tile_batches(s.batches, untiled,
                                         untiled->most_lines ? untiled->most_lines
                                                             : SF_LARGEST_TILE / line_bytes);
    for (int in_time = 0; in_time <= may_decimate_in_time(&s); in_time++) {
        const choice start = {s.batches[0], .cluster = 1, .in_time = (uint8_t)in_time};
        s.most_lines = model->gpu->shared_per_block / line_bytes;
        descend(&s, start, 3);
        if (!in_time)
            descend_with_lines_first(&s);
        if (!pass->pipelined && pass->fused.frames.role != SF_FRAMES_ADDED)
            descend_with_clusters(&s, start);
    }
    if (s.shortlist[0].us < margin * bound)
        choose_from_shortlist(&s, tiling);
}

static void exchange(int64_t *stride) {
    int64_t signal = stride[SF_SIGNAL];
    stride[SF_SIGNAL] = stride[SF_SPECTRUM];
    stride[SF_SPECTRUM] = signal;
}

bool sf_exchange_sides_if_plain(sf_untiled_pass *untiled) {
    sf_pass *pass = &untiled->pass;
    const sf_side signal = pass->sides[SF_SIGNAL];
    if (!pass->reversed || pass->halved || signal.real || pass->done_length || pass->ahead_length ||
        pass->chirp_length || pass->pipelined || pass->fused.used || pass->fused.twisted_length)
        return false;
    pass->sides[SF_SIGNAL] = pass->sides[SF_SPECTRUM];
    pass->sides[SF_SPECTRUM] = signal;
    pass->reversed = false;
    for (int a = 0; a < pass->axis_count; a++)
        exchange(pass->axes[a].stride);
    for (int i = 0; i < untiled->free_count; i++)
        exchange(untiled->free[i].stride);
    return true;
}

/* A cluster's exchange is quicker in the forward direction. */
void sf_find_tiling(sf_tiling *tiling, const sf_model *model, const sf_untiled_pass *untiled,
                    double bound) {
    sf_untiled_pass forward = *untiled;
    const bool exchanges_sides = sf_exchange_sides_if_plain(&forward);
    search_tilings(tiling, model, &forward, bound);
    tiling->grid.exchanges_sides = exchanges_sides;
}
