/* What the networks of correction.h see of a kernel. */
#include "gpu/planner/correction.h"

#include <math.h>

#include "base/number.h"
#include "gpu/kernel/registers.h"
#include "ir/ir.h"

/* A piecewise linear log2. Unlike libm's it is the same on every host, as plans must be. */
static float octaves(double x) {
    int exponent;
    double fraction = frexp(x, &exponent);
    return (float)(exponent + 2 * fraction - 2);
}

static float *list_limits(float *f, const sf_gpu *gpu, const sf_estimate *e) {
    const double shares[] = {e->issue, e->doubles, e->l1,      e->l2,
                             e->fetch, e->memory,  e->latency, e->misses};
    for (int i = 0; i < SF_COUNT(shares); i++)
        *f++ = (float)shares[i];
    *f++ = octaves(sf_lesser(e->blocks / e->resident, 16));
    *f++ = (float)(e->waves / e->blocks);
    *f++ = (float)sf_lesser(e->under_way / gpu->l2_bytes, 1.5);
    *f++ = octaves(e->l1_bytes);
    *f++ = (float)sf_lesser(e->pressure, 1.6);
    *f++ = (float)sf_lesser(sf_greater(0, e->pressure - 1), 0.6);
    *f++ = (float)sf_lesser(e->instructions / 1024, 10);
    *f++ = octaves(e->text + 1);
    *f++ = octaves(e->part_us[SF_OTHER_PART] / e->part_us[SF_MEMORY_PART]);
    *f++ = octaves(sf_lesser(e->waves, 256));
    *f++ = octaves(e->load_groups);
    *f++ = octaves(4 + e->late_loads);
    return f;
}

static float *list_block(float *f, const sf_gpu *gpu, const sf_schedule *s, const sf_work *work,
                         const sf_estimate *e) {
    const sf_pass *pass = s->pass;
    double warps = e->resident * pass->threads / SF_WARP;
    *f++ = octaves(pass->threads);
    *f++ = octaves(e->resident);
    *f++ = (float)(1 / e->resident);
    *f++ = (float)(8 / sf_greater(warps, 4));
    *f++ = (float)(warps / (4 * ceil(warps / 4)));
    *f++ = octaves(sf_greater(1, e->resident * work->sides[0].bytes));
    *f++ = (float)sf_lesser(1.5, work->table_bytes / e->l1_bytes);
    *f++ = octaves(work->table_bytes + 256);
    *f++ = (float)(e->resident * (s->shared_bytes + SF_RESERVED_SHARED) / gpu->shared_per_sm);
    *f++ = pass->threads % (4 * SF_WARP) == 0;
    *f++ = pass->working == SF_FORMAT_F64;
    *f++ = octaves(pass->cluster);
    *f++ = pass->cluster > 1;
    *f++ =
        (float)(pass->cluster > 1 ? fmod(16 * e->resident, pass->cluster) / (16 * e->resident) : 0);
    *f++ = pass->cluster == 2;
    *f++ = !sf_is_power_of_two(pass->cluster);
    *f++ = pass->prefetch_distance > 0;
    *f++ = pass->prefetch_distance > 0 && work->sides[0].span_bytes > 2 * work->sides[0].bytes;
    *f++ = pass->pipelined > 0;
    *f++ = pass->pipelined > 2;
    *f++ = pass->pipelined ? octaves(work->blocks / work->items * work->sides[0].bytes / 65536) : 0;
    *f++ = pass->sides[SF_SIGNAL].ring || pass->sides[SF_SPECTRUM].ring;
    *f++ = pass->done_length > 0;
    *f++ = pass->ahead_length > 0;
    *f++ = pass->real_radix > 0;
    *f++ = pass->chirp_length > 0;
    *f++ = pass->reversed;
    *f++ = pass->ragged;
    *f++ = pass->lines_first;
    *f++ = pass->rolled;
    *f++ = pass->sides[sf_read_side(pass)].reuse == SF_REUSE_SOON;
    return f;
}

static float *list_fused_steps(float *f, const sf_fused_steps *fused) {
    *f++ = fused->convolves;
    *f++ = fused->twisted_length > 0;
    *f++ = fused->limit_count > 0;
    *f++ = fused->frames.role == SF_FRAMES_CUT;
    *f++ = fused->frames.role == SF_FRAMES_ADDED;
    return f;
}

/* The share of the threads' rounds that have an item. */
static float use_of(const sf_schedule *s, const sf_stage *stage) {
    return (float)stage->items / (float)(sf_stage_rounds(s, stage) * s->pass->threads);
}

static float *list_stage(float *f, const sf_schedule *s, const sf_stage *stage) {
    *f++ = stage ? octaves(sf_stage_radix(s, stage)) : 0;
    *f++ = stage ? octaves(sf_stage_radix(s, stage) * sf_stage_rounds(s, stage)) : 0;
    *f++ = stage ? use_of(s, stage) : 0;
    return f;
}

/* Those that read and write global memory, and a cluster's exchange. */
static float *list_outer_stages(float *f, const sf_schedule *s) {
    const sf_stage *ends[2] = {s->stages, &s->stages[s->stage_count - 1]}, *exchange = NULL;
    ends[SF_SPECTRUM] -= ends[SF_SPECTRUM]->beside;
    for (const sf_stage *stage = s->stages; stage <= ends[SF_SPECTRUM]; stage++)
        exchange = sf_stage_exchanges(s, stage) ? stage : exchange;
    const sf_stage *reading = ends[sf_read_side(s->pass)];
    const int registers = sf_registers_allowed(s->pass->threads, s->pass->resident_blocks);
    *f++ = octaves(registers);
    *f++ = (float)sf_max(-30, sf_min(60, registers - sf_registers_needed(s))) / 30;
    *f++ = (float)sf_min(64, sf_registers_for_tables(s, reading)) / 30;
    *f++ = exchange ? (float)(exchange - s->stages + 1) / (float)s->stage_count : 0;
    f = list_stage(f, s, reading);
    f = list_stage(f, s, ends[sf_written_side(s->pass)]);
    return list_stage(f, s, exchange);
}

/* How evenly the instructions are spread over threads, warps, schedulers and stages. */
static float *list_balance(float *f, const sf_schedule *s, const sf_work *work) {
    double needed = 1, in_warps = 1, in_schedulers = 1, in_rounds = 1; /* over all threads */
    double longest = 0, table_loads = 0, worst_conflicts = 1;
    int partial = 0;
    for (int i = 0; i < s->stage_count; i++) {
        const sf_stage *stage = &s->stages[i];
        const double each = work->stages[i].arithmetic + work->stages[i].other_instructions;
        const double slots = sf_stage_rounds(s, stage) * s->pass->threads;
        if (stage->beside)
            continue;
        needed += each * stage->items;
        in_warps += each * (double)sf_round_up(stage->items, SF_WARP);
        in_schedulers += each * (double)sf_round_up(stage->items, 4 * SF_WARP);
        in_rounds += each * slots;
        longest = sf_greater(longest, each * slots);
        table_loads += work->stages[i].table_loads * slots;
        worst_conflicts =
            sf_greater(worst_conflicts, sf_greater(stage->conflicts[0], stage->conflicts[1]));
        partial += stage->items < slots;
    }
    *f++ = (float)(needed / in_rounds);
    *f++ = (float)(needed / in_warps);
    *f++ = (float)(in_warps / in_schedulers);
    *f++ = (float)(longest / in_rounds);
    *f++ = (float)(table_loads / in_rounds);
    *f++ = (float)sf_lesser(worst_conflicts, 4);
    *f++ = (float)partial / (float)s->stage_count;
    *f++ = (float)s->stage_count;
    return f;
}

static float *list_stages(float *f, const sf_schedule *s, const sf_work *work) {
    double least_use = 1, wavefronts = 1, conflicts = 0, tables = 0, longest = 0;
    double remote_sectors = 0; /* for each sector of data */
    int64_t largest_radix = 1, largest_prime = 1, barriers = 0;
    bool rader = false, convolves = false;
    for (int i = 0; i < s->stage_count; i++) {
        const sf_stage *stage = &s->stages[i];
        if (stage->beside)
            continue;
        int radix = sf_stage_radix(s, stage);
        least_use = sf_lesser(least_use, use_of(s, stage));
        wavefronts += work->stages[i].shared_wavefronts * (double)stage->items;
        conflicts += work->stages[i].conflict_wavefronts * (double)stage->items;
        tables += work->stages[i].table_wavefronts * (double)stage->items;
        longest = sf_greater(longest, work->stages[i].arithmetic);
        remote_sectors +=
            work->stages[i].remote_sectors / (2.0 * radix * sf_format_bytes(s->pass->working));
        largest_radix = sf_max(largest_radix, radix);
        largest_prime = sf_max(largest_prime, sf_rough_part(radix, 5));
        barriers += 1 + sf_stage_rearranges(s, stage);
        rader = rader || stage->ports[SF_SIGNAL].map == SF_MAP_PERMUTED;
        convolves = convolves || stage->returning;
    }
    *f++ = octaves(sf_greater(1, s->tile_bytes / 4096.0));
    *f++ = (float)least_use;
    *f++ = (float)sf_lesser(2, conflicts / wavefronts);
    *f++ = (float)sf_lesser(2, tables / wavefronts);
    *f++ = (float)sf_lesser(3, longest / 1024);
    *f++ = (float)sf_lesser(4, remote_sectors);
    *f++ = sf_stage_exchanges(s, &s->stages[s->pass->exchanges_late ? s->stage_count - 1 : 0]);
    *f++ = s->pass->cluster > 1 && s->pass->reversed && !s->pass->exchanges_late;
    *f++ = (float)largest_radix;
    const float registers = (float)sf_registers_allowed(s->pass->threads, s->pass->resident_blocks);
    *f++ = (float)(largest_radix * sf_format_bytes(s->pass->working)) / registers;
    *f++ = (float)sf_greater(0.8, (float)sf_registers_for_primes(s) / registers);
    *f++ = (float)largest_prime;
    *f++ = (float)barriers;
    *f++ = s->stage_count == 1;
    *f++ = rader;
    *f++ = convolves && !rader;
    *f++ = (float)s->pass->halved * (s->pass->reversed ? -1.0F : 1.0F);
    return f;
}

static float *list_ways(float *f, const sf_schedule *s) {
    int layered = 0;
    for (int i = 0; i < s->stage_count; i++)
        layered += s->stages[i].actions[0] == SF_ACT_LAYERED_BUTTERFLY;
    *f++ = sf_is_bulk(s->pass, sf_read_side(s->pass));
    *f++ = sf_is_bulk(s->pass, sf_written_side(s->pass));
    *f++ = s->pass->in_time;
    *f++ = (float)layered;
    return f;
}

static float *list_side(float *f, const sf_schedule *s, const sf_side_work *work, int side) {
    const sf_side *own = &s->pass->sides[side];
    double shortness = sf_lesser(4, SF_CACHE_LINE_BYTES / work->run_bytes);
    *f++ = (float)shortness;
    *f++ = (float)(shortness * work->misalignment / SF_SECTOR_BYTES);
    *f++ = (float)(shortness * work->line_misalignment / SF_CACHE_LINE_BYTES);
    *f++ = octaves(sf_lesser(4, work->sectors * SF_SECTOR_BYTES / work->bytes));
    *f++ = octaves(sf_greater(1, work->span_bytes / (1 << 20)));
    *f++ = octaves(work->stride_alignment);
    *f++ = octaves(work->warp_run_bytes);
    *f++ = octaves(sf_lesser(4096, work->run_bytes));
    *f++ = sf_is_bulk(s->pass, side) ? 0 : own->buffered;
    *f++ = own->nyquist_apart;
    *f++ = s->pass->fused.trigs[side].end > 0;
    return f;
}

void sf_list_features(float *features, const sf_gpu *gpu, const sf_schedule *schedule,
                      const sf_work *work, const sf_estimate *estimate) {
    float *f = list_limits(features, gpu, estimate);
    f = list_stages(list_block(f, gpu, schedule, work, estimate), schedule, work);
    f = list_balance(list_outer_stages(f, schedule), schedule, work);
    f = list_fused_steps(f, &schedule->pass->fused);
    f = list_side(f, schedule, &work->sides[0], sf_read_side(schedule->pass));
    f = list_side(f, schedule, &work->sides[1], sf_written_side(schedule->pass));
    *f++ = octaves(work->sides[1].bytes / work->sides[0].bytes);
    list_ways(f, schedule);
}
