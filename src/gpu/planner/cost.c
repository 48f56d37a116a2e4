/* A roofline model of one SM. The busiest of memory, L2, L1 and issue slots limits the rate at
 * which it finishes blocks. So does the latency of one block, divided by the resident blocks. */
#include "gpu/planner/cost.h"

#include <math.h>

#include "base/number.h"
#include "gpu/kernel/registers.h"
#include "gpu/planner/turns.h"

/* An SM's shared memory is carved out of its L1, which always keeps this much. */
enum { LEAST_L1_BYTES = 28 * 1024, CARVEOUT_UNIT = 32 * 1024 };

double sf_noise(const sf_model *model, const void *key, size_t bytes) {
    if (model->noise == 0)
        return 1;
    uint64_t both[2] = {sf_hash(key, bytes), model->seed};
    return 1 + model->noise * (double)(sf_hash(both, sizeof both) >> 40) / (1 << 24);
}

void sf_disturb_model(sf_model *model, sf_coefficients *coefficients) {
    double *values = (double *)coefficients;
    model->coefficients = coefficients;
    model->noise = 1;
    double spread = 2 * (sf_noise(model, "!", 1) - 1);
    for (size_t i = 0; i < sizeof *coefficients / sizeof *values; i++)
        values[i] *= exp(spread * (sf_noise(model, &i, sizeof i) - 1.5));
    model->noise = 0.03 + 0.3 * pow(sf_noise(model, "?", 1) - 1, 2);
}

/* The cycles that one block takes of each part of an SM. */
typedef struct {
    double issue, doubles, l1, l2, memory;
    double serial;       /* in which one warp could do its share */
    double engine;       /* for which the block waits on bulk copies */
    double instructions; /* that a warp runs */
    double text;         /* the instructions in the kernel */
    double late_loads;   /* from tables, for which no register was free beforehand */
    int load_groups, rounds;
} demand;

static void add_stages(demand *d, const sf_model *model, const sf_schedule *s,
                       const sf_work *work) {
    const sf_coefficients *c = model->coefficients;
    const sf_pass *pass = s->pass;
    d->issue = c->thread_start * (1 + 0.3 * pass->loop_count) * pass->threads / SF_WARP;
    for (int i = 0; i < s->stage_count; i++) {
        const sf_stage *stage = &s->stages[i];
        const sf_stage_work *w = &work->stages[i];
        double warps = (double)sf_ceil_div(stage->items, SF_WARP);
        int rounds = sf_stage_rounds(s, stage), together = sf_rounds_together(s, stage);
        d->issue +=
            warps * (c->arithmetic * w->arithmetic + c->other_instruction * w->other_instructions);
        if (pass->working == SF_FORMAT_F64)
            d->doubles += warps * c->double_arithmetic * model->gpu->fp64_ratio * w->arithmetic;
        d->l1 += (double)stage->items / SF_WARP *
                 (c->shared_wavefront * w->shared_wavefronts + c->line * w->lines +
                  c->table_wavefront * w->table_wavefronts +
                  c->conflict_wavefront * w->conflict_wavefronts +
                  c->remote_sector * w->remote_sectors *
                      (sf_stage_fetches(s, stage) ? c->remote_read : 1));
        const double instructions = w->arithmetic + w->other_instructions;
        d->instructions += rounds * instructions;
        d->text += (sf_stage_is_rolled(s, stage) ? 1 : rounds) * instructions;
        int entry_registers = sf_format_bytes(pass->working) / 2;
        int64_t early = sf_max(0, sf_registers_for_tables(s, stage) / entry_registers);
        d->late_loads += sf_greater(0, rounds * w->table_loads - (double)early);
        d->rounds += (int)sf_ceil_div(rounds, together);
        if (stage->ports[sf_read_side(pass)].layout == SF_NONE && !stage->beside)
            d->load_groups = (int)sf_ceil_div(rounds, together);
    }
    d->serial =
        c->serial_instruction * d->instructions * (pass->working == SF_FORMAT_F64 ? 1.5 : 1);
}

static void add_bulk_copies(demand *d, const sf_coefficients *c, const sf_pass *pass,
                            const sf_work *work) {
    for (int written = 0; written < 2; written++) {
        if (!sf_is_bulk(pass, written ? sf_written_side(pass) : sf_read_side(pass)))
            continue;
        const double lines = work->sides[written].bytes / SF_CACHE_LINE_BYTES;
        d->l1 += c->bulk_line * lines;
        d->engine += written ? c->bulk_store_line * lines : c->bulk_load_line * lines;
        d->load_groups += !written;
    }
}

/* The factor on memory traffic for short runs, which waste DRAM bursts, and misaligned ones. */
static double inflation(const sf_side_work *side, double run, double run_squared, double misaligned,
                        double off_line) {
    double shortness = sf_lesser(4, SF_CACHE_LINE_BYTES / side->run_bytes);
    return 1 + shortness * (run + run_squared * shortness +
                            (misaligned * side->misalignment + off_line * side->line_misalignment) /
                                SF_CACHE_LINE_BYTES);
}

/* The share of an array of this size that does not stay in the L2 from pass to pass. */
static double miss_rate(const sf_model *model, double bytes) {
    double load = bytes / (model->coefficients->cache_reach * model->gpu->l2_bytes);
    load *= load * load * load;
    return load / (1 + load);
}

/* The bytes that pipelined passes have written and not yet read, or not yet overwritten in a ring.
 * The other passes are taken to have as many tiles as this one. */
static double bytes_under_way(const sf_model *model, const sf_pass *pass, const sf_work *work) {
    if (!pass->pipelined)
        return 0;
    const double blocks = work->blocks / work->items;
    const double item_bytes = blocks * (work->sides[0].bytes + work->sides[1].bytes) / 2;
    const sf_pipeline order = sf_plan_turns(model->gpu, pass, (int64_t)work->items,
                                            (int64_t)blocks * pass->pipelined, item_bytes);
    const double bytes =
        (double)(order.lag * (pass->pipelined - 1) + 1) / (double)order.turns * item_bytes;
    bool ring = pass->sides[SF_SIGNAL].ring || pass->sides[SF_SPECTRUM].ring;
    return ring ? bytes * model->coefficients->ring_reach : bytes;
}

/* Pipelined passes share one trip to memory, as far as the data between them stays in the L2. */
static double pass_miss_rate(const sf_model *model, const sf_pass *pass, const sf_work *work,
                             double under_way) {
    double misses = miss_rate(model, work->blocks * (work->sides[0].bytes + work->sides[1].bytes));
    if (!pass->pipelined)
        return misses;
    double evicted = miss_rate(model, under_way / model->coefficients->pipeline_reach);
    return misses * (1 + evicted * (pass->pipelined - 1)) / pass->pipelined;
}

static double cycles_per_byte(const sf_gpu *gpu) {
    return gpu->sms * (gpu->megahertz * 1e-3) / gpu->gigabytes_per_second;
}

static void add_memory(demand *d, const sf_model *model, const sf_work *work, double misses,
                       double l1_bytes) {
    const sf_coefficients *c = model->coefficients;
    const sf_side_work *read = &work->sides[0], *written = &work->sides[1];
    double inflated = read->bytes * inflation(read, c->read_run, c->read_run_squared,
                                              c->read_misaligned, c->read_off_line) +
                      written->bytes * inflation(written, c->write_run, c->write_run_squared,
                                                 c->write_misaligned, c->write_off_line);
    d->memory =
        cycles_per_byte(model->gpu) *
        (misses * c->dram * inflated + (1 - misses) * c->cached * (read->bytes + written->bytes));

    double needed = sf_lesser(
        read->sectors, read->bytes / sf_lesser(SF_SECTOR_BYTES, read->run_bytes) *
                           (1 + read->misalignment / sf_greater(SF_SECTOR_BYTES, read->run_bytes)));
    double crowding = c->table_room * work->table_bytes / l1_bytes;
    d->l2 = c->read_sector * needed + c->reread_sector * (read->sectors - needed) +
            c->write_sector * written->bytes / SF_SECTOR_BYTES +
            c->rewrite_sector * sf_greater(0, written->sectors - written->bytes / SF_SECTOR_BYTES) +
            c->table_miss * work->table_bytes * crowding / (1 + crowding);
}

static double fourth(double x) {
    return x * x * x * x;
}

/* A soft maximum, between the 4-norm and the sum, since the limits overlap only in part. */
static double blend(const double *limits, int count, double share_of_sum) {
    double sum = 0, fourths = 0;
    for (int i = 0; i < count; i++) {
        sum += limits[i];
        fourths += fourth(limits[i]);
    }
    return (sqrt(sqrt(fourths)) + share_of_sum * sum) / (1 + share_of_sum);
}

static double latency_of(const sf_model *model, const sf_schedule *s, const sf_work *work,
                         const demand *d, double misses) {
    const sf_coefficients *c = model->coefficients;
    double load = misses * (s->pass->prefetch_distance ? c->prefetched_latency : c->load_latency) +
                  (1 - misses) * c->cached_latency;
    double computing[] = {d->serial, c->serial_issue * sf_greater(d->issue, d->doubles)};
    return c->block_latency + d->load_groups * load + c->stage_latency * s->stage_count +
           c->round_latency * d->rounds + c->late_table_latency * d->late_loads +
           (s->pass->cluster > 1 ? c->cluster_latency : 0) +
           (s->pass->pipelined ? c->pipeline_latency : 0) + blend(computing, 2, 0) + d->engine +
           c->serial_l1 * d->l1 + c->serial_sector * d->l2 +
           c->serial_byte * (work->sides[0].bytes + work->sides[1].bytes);
}

/* The other passes of a pipelined kernel are taken to be as long as this one. */
static double kernel_text(const sf_pass *pass, const demand *d) {
    return d->text * (double)sf_max(1, pass->pipelined);
}

/* What compiling so many instructions counts for, over their running time. If they have a price at
 * all, it rises with their number from about a tenth of a second's compiling on: a few long kernels
 * would otherwise make up most of the wait of a program that plans many shapes. */
static double compiling_share(const sf_model *model, double text) {
    return model->code_price > 0 ? text * sf_greater(model->code_price, text / 1e7) : 0;
}

/* An SM caches about 2000 instructions. It fetches those of a longer kernel anew for each block,
 * whose warps keep together, at less than one in a cycle. That limits blocks of few warps. The next
 * cache holds 8192, and a kernel that overflows it too takes up to three times as long. */
static double fetch_cycles(const sf_coefficients *c, const sf_pass *pass, const demand *d) {
    const double text = kernel_text(pass, d);
    const double first = fourth(text / c->code_reach), second = fourth(fourth(text / 8192));
    return d->text *
           (c->code_miss * first / (1 + first) + c->far_code_miss * second / (1 + second));
}

/* A cluster lies within one GPC. Those differ in size, so that some of their SMs stay idle. */
static int sms_for(const sf_gpu *gpu, int cluster) {
    return cluster > 2 ? gpu->sms - gpu->sms / 16 : gpu->sms;
}

static double l1_bytes_left(const sf_gpu *gpu, double resident, int shared_bytes) {
    double spare = gpu->shared_per_sm - resident * (shared_bytes + SF_RESERVED_SHARED);
    return LEAST_L1_BYTES + CARVEOUT_UNIT * floor(sf_greater(0, spare) / CARVEOUT_UNIT);
}

static demand demand_of(const sf_model *model, const sf_schedule *s, const sf_work *work,
                        const sf_estimate *e) {
    const sf_coefficients *c = model->coefficients;
    const sf_pass *pass = s->pass;
    demand d = {0};
    add_stages(&d, model, s, work);
    add_bulk_copies(&d, c, pass, work);
    add_memory(&d, model, work, e->misses, e->l1_bytes);
    if (pass->prefetch_distance) {
        double waiting = (double)pass->prefetch_distance * pass->cluster * work->sides[0].bytes;
        d.memory *= 1 + c->prefetch_crowding * waiting / model->gpu->l2_bytes;
        d.l2 += c->prefetch_line * work->sides[0].bytes /
                sf_lesser(SF_CACHE_LINE_BYTES, work->sides[0].run_bytes);
    }
    if (pass->pipelined)
        d.memory *= 1 + c->pipeline_byte;
    return d;
}

/* From the cycles for which one block keeps its SM busy, and for which it makes it wait. */
static double kernel_cycles(const sf_model *model, const sf_pass *pass, const sf_estimate *e,
                            double busy, double latency) {
    const sf_coefficients *c = model->coefficients;
    double cycles = e->blocks * blend((double[]){busy, latency}, 2, c->sum_with_latency);
    cycles *= 1 + c->small_l1 * LEAST_L1_BYTES / e->l1_bytes;
    if (pass->cluster > 1)
        cycles *= 1 + c->cluster_size * sf_ceil_log2(pass->cluster) +
                  c->idle_sms * pass->cluster / (4 * e->resident);
    return cycles + c->code_fetch * e->text +
           (pass->pipelined ? (c->launch + c->pipeline_launch) / pass->pipelined : c->launch);
}

sf_estimate sf_estimate_pass(const sf_model *model, const sf_schedule *schedule,
                             const sf_work *work) {
    const sf_coefficients *c = model->coefficients;
    const sf_gpu *gpu = model->gpu;
    const sf_pass *pass = schedule->pass;
    sf_estimate e = {.waves = work->blocks / gpu->sms,
                     .under_way = bytes_under_way(model, pass, work)};
    const double blocks = e.blocks = ceil(work->blocks / sms_for(gpu, pass->cluster));
    e.resident = sf_lesser(blocks, pass->resident_blocks);
    e.l1_bytes = l1_bytes_left(gpu, e.resident, schedule->shared_bytes);
    e.misses = pass_miss_rate(model, pass, work, e.under_way);
    e.pressure = (double)sf_registers_needed(schedule) /
                 sf_registers_allowed(pass->threads, pass->resident_blocks);
    demand d = demand_of(model, schedule, work, &e);
    e.instructions = d.instructions;
    e.text = d.text;
    e.load_groups = d.load_groups;
    e.late_loads = d.late_loads;
    /* An SM has four schedulers, and the one with the most warps sets the pace. */
    double warps = e.resident * pass->threads / SF_WARP;
    d.issue *= 1 + c->warp_imbalance * (4 * ceil(warps / 4) / warps - 1);

    double slowdown = 1 + c->spill * sf_greater(0, e.pressure - 1) +
                      c->squeeze * fourth(e.pressure) +
                      c->code_size * fourth(d.text / 4096) / (1 + fourth(d.text / 8192));
    double limits[] = {d.issue * slowdown,
                       d.doubles * slowdown,
                       d.l1 * slowdown,
                       d.l2,
                       fetch_cycles(c, pass, &d),
                       c->block_launch,
                       d.memory * e.waves / blocks};
    const int memory = SF_COUNT(limits) - 1;
    const double latency = latency_of(model, schedule, work, &d, e.misses) * slowdown / e.resident;
    const double cycles =
        kernel_cycles(model, pass, &e, blend(limits, memory + 1, c->sum_of_limits), latency);
    const double other_cycles =
        kernel_cycles(model, pass, &e, blend(limits, memory, c->sum_of_limits), latency);

    double *shares[] = {&e.issue, &e.doubles, &e.l1, &e.l2, &e.fetch};
    for (int i = 0; i < SF_COUNT(shares); i++)
        *shares[i] = limits[i] * blocks / cycles;
    e.memory = limits[memory] * blocks / cycles;
    e.latency = latency * blocks / cycles;
    e.us = cycles / gpu->megahertz * (1 + compiling_share(model, kernel_text(pass, &d)));
    e.part_us[SF_MEMORY_PART] = e.us * e.memory;
    e.part_us[SF_OTHER_PART] = e.us * other_cycles / cycles;
    return e;
}

double sf_predict(const sf_model *model, const sf_schedule *schedule, const sf_work *work,
                  double bound) {
    sf_estimate estimate = sf_estimate_pass(model, schedule, work);
    if (estimate.us * SF_LEAST_CORRECTION > bound)
        return INFINITY;
    float features[SF_FEATURES];
    sf_list_features(features, model->gpu, schedule, work, &estimate);
    double us = sf_corrected_time(sf_fitted_networks, features, &estimate, bound);
    return blend((double[]){us, model->host_us}, 2, 0) *
           sf_noise(model, schedule->pass, sizeof *schedule->pass);
}

double sf_predict_copy(const sf_model *model, double bytes) {
    const sf_coefficients *c = model->coefficients;
    double misses = miss_rate(model, bytes);
    const double memory =
        cycles_per_byte(model->gpu) * (misses * c->dram + (1 - misses) * c->cached);
    const double l2 = (c->read_sector + c->write_sector) / 2 / SF_SECTOR_BYTES;
    return (c->launch + bytes / model->gpu->sms * sf_greater(memory, l2)) / model->gpu->megahertz;
}
