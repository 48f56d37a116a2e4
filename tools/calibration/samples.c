#include "samples.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Writes or reads the integer members of a struct, in one fixed order. */
typedef struct {
    FILE *file;       /* when writing */
    const char *next; /* when reading */
    char prefix[16];
} codec;

static int64_t code(codec *c, const char *name, int index, int64_t value) {
    if (c->file ? value == 0
                : *c->next != ' ' || strncmp(c->next + 1, c->prefix, strlen(c->prefix)) != 0)
        return 0;
    char label[64];
    const int length = index < 0
                           ? snprintf(label, sizeof label, " %s%s=", c->prefix, name)
                           : snprintf(label, sizeof label, " %s%s%d=", c->prefix, name, index);
    if (c->file) {
        fprintf(c->file, "%s%" PRId64, label, value);
        return value;
    }
    if (strncmp(c->next, label, (size_t)length) != 0)
        return 0;
    char *end;
    value = strtoll(c->next + length, &end, 10);
    c->next = end;
    return value;
}

#define FIELD(owner, name) (owner)->name = code(c, #name, -1, (owner)->name);
#define FIELDS(owner, name, count)                                                                 \
    for (int n = 0; n < (count); n++)                                                              \
        (owner)->name[n] = code(c, #name, n, (owner)->name[n]);

/* NOLINTBEGIN(bugprone-narrowing-conversions): each value came from a member of that type. */
static void code_gpu(codec *c, sf_gpu *g) {
    /* clang-format off */
    FIELD(g, arch) FIELD(g, sms) FIELD(g, shared_per_block) FIELD(g, shared_per_sm)
    FIELD(g, threads_per_sm) FIELD(g, blocks_per_sm) FIELD(g, max_cluster) FIELD(g, fp64_ratio)
    FIELD(g, l2_bytes) FIELD(g, megahertz) FIELD(g, gigabytes_per_second)
    /* clang-format on */
}

/* Only what the cost model reads of them. */
static void code_fused_steps(codec *c, sf_fused_steps *f) {
    /* clang-format off */
    FIELD(f, convolves) FIELD(f, twisted_length) FIELD(f, limit_count)
    FIELD(f, frames.role) FIELD(f, frames.axis) FIELD(f, frames.hop) FIELD(f, frames.length)
    FIELD(f, frames.halo)
    for (sf_trig *t = f->trigs; t < f->trigs + 2; t++) {
        snprintf(c->prefix, sizeof c->prefix, "t%d.", (int)(t - f->trigs));
        FIELD(t, end) FIELD(t, modulus) FIELD(t, multiplier) FIELD(t, count)
    }
    /* clang-format on */
}

/* False if its counts are impossible. */
static bool code_tiling(codec *c, sf_tiling *tiling) {
    sf_pass *p = &tiling->pass;
    sf_grid *g = &tiling->grid;
    /* clang-format off */
    c->prefix[0] = '\0';
    FIELD(p, axis_count) FIELD(p, loop_count) FIELD(p, working) FIELD(p, reversed) FIELD(p, halved)
    FIELD(p, done_length) FIELD(p, done_count) FIELD(p, ahead_length) FIELD(p, ahead_count)
    FIELD(p, real_radix) FIELD(p, chirp_length) FIELD(p, chirp_outputs) FIELD(p, chirp_bound)
    FIELD(p, place_count) FIELD(p, nyquist_column) FIELD(p, swaps) FIELD(p, ragged)
    FIELD(p, threads) FIELD(p, resident_blocks) FIELD(p, shared_limit) FIELD(p, cluster)
    FIELD(p, exchange) FIELD(p, prefetch_distance) FIELD(p, direct_table_bytes) FIELD(p, pipelined)
    FIELD(p, generic) FIELDS(p, padding, SF_COUNT(p->padding)) FIELD(g, line_count) FIELD(g, outer)
    FIELD(p, lines_first) FIELD(p, rolled) FIELD(p, in_time) FIELD(p, exchanges_late)
    code_fused_steps(c, &p->fused);
    if ((unsigned)p->axis_count > SF_MAX_AXES || (unsigned)p->loop_count > SF_MAX_LOOPS)
        return false;
    for (int i = SF_SIGNAL; i <= SF_SPECTRUM; i++) {
        sf_side *s = &p->sides[i];
        snprintf(c->prefix, sizeof c->prefix, "s%d.", i);
        FIELD(s, format) FIELD(s, real) FIELD(s, reuse) FIELD(s, buffered) FIELD(s, nyquist_apart)
        FIELD(s, real_bins) FIELD(s, signs) FIELD(s, ring) FIELD(s, narrow) FIELD(s, factor_scalars)
    }
    for (int i = 0; i < p->axis_count; i++) {
        sf_axis *a = &p->axes[i];
        snprintf(c->prefix, sizeof c->prefix, "a%d.", i);
        FIELD(a, length) FIELD(a, method) FIELD(a, direct_count) FIELD(a, radix_count)
        FIELDS(a, radices, SF_MAX_RADICES) FIELDS(a, stride, SF_CHANNELS)
    }
    for (int i = 0; i < p->loop_count; i++) {
        snprintf(c->prefix, sizeof c->prefix, "l%d.", i);
        FIELD(&g->loops[i], count) FIELDS(&g->loops[i], stride, SF_FACTOR)
    }
    /* clang-format on */
    return true;
}
/* NOLINTEND(bugprone-narrowing-conversions) */

void write_gpu(FILE *file, const sf_gpu *gpu) {
    sf_gpu copy = *gpu;
    fputs("gpu\t", file);
    code_gpu(&(codec){.file = file}, &copy);
    fputc('\n', file);
}

void write_sample(FILE *file, const sample *s) {
    fprintf(file, "%s\t%d %d %.6g %.4g %.4g", s->problem, s->variant, s->first_pass, s->launches,
            s->us, s->plan_us);
    for (int i = 0; i < s->pass_count; i++) {
        sf_tiling copy = s->passes[i];
        fputc('\t', file);
        code_tiling(&(codec){.file = file}, &copy);
    }
    fputc('\n', file);
}

static bool parse_sample(const char *line, sample *s) {
    int length = 0;
    *s = (sample){.gpu = s->gpu};
    if (sscanf(line, "%95[^\t]\t%d %d %lf %lf %lf%n", s->problem, &s->variant, &s->first_pass,
               &s->launches, &s->us, &s->plan_us, &length) != 6)
        return false;
    codec c = {.next = line + length};
    while (*c.next == '\t' && s->pass_count < SF_MAX_PIPELINED) {
        c.next++;
        if (!code_tiling(&c, &s->passes[s->pass_count++]))
            return false;
    }
    return *c.next == '\n' && s->pass_count > 0 && s->gpu.arch > 0;
}

bool read_sample(FILE *file, sample *s, skipfft_status *status) {
    char line[8192];
    *status = SKIPFFT_OK;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, "gpu\t", 4) == 0) {
            code_gpu(&(codec){.next = line + 4}, &s->gpu);
            continue;
        }
        if (!parse_sample(line, s))
            *status = sf_fail(SKIPFFT_FILE_ERROR,
                              "this is no sample, or has an unknown field: %.200s", line);
        return *status == SKIPFFT_OK;
    }
    return false;
}
