#include "gpu/planner/correction.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "gpu/kernel/registers.h"
#include "ir/ir.h"

/* A piecewise linear log2. Unlike libm's it is the same on every host, as plans must be. */
static float octaves(double x) {
    int exponent;
    double fraction = frexp(x, &exponent);
    return (float)(exponent + 2 * fraction - 2);
}

/* ---- Features ---- */

static float *list_limits(float *f, const sf_gpu *gpu, const sf_estimate *e) {
    const double shares[] = {e->issue, e->doubles, e->l1, e->l2, e->memory, e->latency, e->misses};
    for (int i = 0; i < SF_COUNT(shares); i++)
        *f++ = (float)shares[i];
    *f++ = octaves(sf_lesser(ceil(e->waves) / e->resident, 16));
    *f++ = (float)(e->waves / ceil(e->waves));
    *f++ = (float)sf_lesser(e->under_way / gpu->l2_bytes, 1.5);
    *f++ = octaves(e->l1_bytes);
    *f++ = (float)sf_lesser(e->pressure, 1.6);
    *f++ = (float)sf_lesser(sf_greater(0, e->pressure - 1), 0.6);
    *f++ = (float)sf_lesser(e->instructions / 1024, 10);
    *f++ = octaves(e->load_groups);
    *f++ = octaves(4 + e->late_loads);
    return f;
}

static float *list_block(float *f, const sf_schedule *s, const sf_work *work,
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
    *f++ = pass->working == SF_FORMAT_F64;
    *f++ = octaves(pass->cluster);
    *f++ = pass->cluster > 1;
    *f++ =
        (float)(pass->cluster > 1 ? fmod(16 * e->resident, pass->cluster) / (16 * e->resident) : 0);
    *f++ = pass->prefetch_distance > 0;
    *f++ = pass->pipelined > 0;
    *f++ = pass->sides[SF_SIGNAL].ring || pass->sides[SF_SPECTRUM].ring;
    *f++ = pass->done_length > 0;
    *f++ = pass->ahead_length > 0;
    *f++ = pass->ragged;
    *f++ = pass->lines_first;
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
        least_use = sf_lesser(least_use, (double)stage->items /
                                             (sf_stage_rounds(s, stage) * s->pass->threads));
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
    const sf_stage *first = s->pass->reversed ? &s->stages[s->stage_count - 1] : s->stages;
    first -= first->beside;
    *f++ = octaves(sf_stage_radix(s, first) * sf_stage_rounds(s, first));
    *f++ = (float)first->items / (float)(sf_stage_rounds(s, first) * s->pass->threads);
    *f++ = octaves(sf_greater(1, s->tile_bytes / 4096.0));
    *f++ = (float)least_use;
    *f++ = (float)sf_lesser(2, conflicts / wavefronts);
    *f++ = (float)sf_lesser(2, tables / wavefronts);
    *f++ = (float)sf_lesser(3, longest / 1024);
    *f++ = (float)sf_lesser(4, remote_sectors);
    *f++ = sf_port_is_remote(s, s->stages, SF_SPECTRUM);
    *f++ = s->pass->cluster > 1 && s->pass->reversed;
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
    *f++ = own->buffered != SF_UNBUFFERED;
    *f++ = own->nyquist_apart;
    *f++ = s->pass->fused.trigs[side].end > 0;
    return f;
}

void sf_list_features(float *features, const sf_gpu *gpu, const sf_schedule *schedule,
                      const sf_work *work, const sf_estimate *estimate) {
    float *f = list_limits(features, gpu, estimate);
    f = list_stages(list_block(f, schedule, work, estimate), schedule, work);
    f = list_fused_steps(f, &schedule->pass->fused);
    f = list_side(f, schedule, &work->sides[0], sf_read_side(schedule->pass));
    list_side(f, schedule, &work->sides[1], sf_written_side(schedule->pass));
}

/* ---- The network ---- */

void sf_run_network(sf_network_state *state, const sf_network *network, const float *features,
                    const double *part_us) {
    /* Spelt out as vectors, because compilers interchange these loops and lose the speed. */
    typedef float four __attribute__((vector_size(16)));
    four vectors[SF_NEURONS / 4], weights;
    memcpy(vectors, network->weights[SF_FEATURES], sizeof vectors);
    for (int i = 0; i < SF_FEATURES; i++) {
        for (int v = 0; v < SF_NEURONS / 4; v++) {
            memcpy(&weights, &network->weights[i][4 * v], sizeof weights);
            vectors[v] += features[i] * weights;
        }
    }
    memcpy(state->neurons, vectors, sizeof state->neurons);
    for (int n = 0; n < SF_NEURONS; n++)
        state->neurons[n] = state->neurons[n] > 0 ? state->neurons[n] : 0;
    double fourths = 0;
    for (int part = 0; part < SF_PARTS; part++) {
        float output = network->biases[part];
        for (int n = 0; n < SF_NEURONS; n++)
            output += state->neurons[n] * network->outputs[part][n];
        const double root = sf_greater(0.2, 1 + output / 2), us = part_us[part] * root * root;
        state->outputs[part] = output;
        state->part_us[part] = us;
        fourths += us * us * us * us;
    }
    state->us = sqrt(sqrt(fourths));
}

double sf_corrected_time(const sf_network *networks, const float *features,
                         const sf_estimate *estimate) {
    double mean = 0, mean_square = 0;
    for (int i = 0; i < SF_NETWORKS; i++) {
        sf_network_state state;
        sf_run_network(&state, &networks[i], features, estimate->part_us);
        mean += state.us / SF_NETWORKS;
        mean_square += state.us * state.us / SF_NETWORKS;
    }
    const double doubt = sqrt(sf_greater(0, mean_square - mean * mean));
    return sf_lesser(2.5 * estimate->us,
                     sf_greater(SF_LEAST_CORRECTION * estimate->us, mean + doubt));
}
