/* What test_variants.c does, for steps, cosine transforms and convolutions. SKIPFFT_TEST_VARIANTS
 * is the count of each. SKIPFFT_TEST_PROBLEM, a problem's text, takes the place of the random ones,
 * so that a failure can be made smaller under the same model. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "device.h"
#include "draw_steps.h"
#include "tiny_model.h"
#include "verify.h"

typedef struct variant {
    char name[40];
    problem_drawer draw;
    uint64_t seed;
} variant;

#define FEATURES(X)                                                                                \
    X(pipelined_r2r, pass->pipelined && pass->fused.trigs[SF_SIGNAL].end)                          \
    X(cluster_with_steps, pass->cluster > 1 && pass->fused.used)                                   \
    X(long_real_with_steps, pass->real_radix > 0 && pass->fused.used)                              \
    X(long_bluestein_with_steps, pass->chirp_bound > 0 && pass->fused.used)                        \
    X(chunks_with_steps, planned->series->chunk < planned->series->batch && pass->fused.used)      \
    X(long_cosine, pass->real_radix > 0 && pass->fused.trigs[SF_SPECTRUM].end)                     \
    X(filter_in_rader, pass->fused.convolves && pass->axes[0].method == SF_RADER)                  \
    X(filter_in_bluestein, pass->fused.convolves && pass->axes[0].method == SF_BLUESTEIN)          \
    X(filter_in_long_real, pass->fused.convolves && pass->real_radix > 0)                          \
    X(twisted_in_a_cluster, pass->fused.twisted_length && pass->cluster > 1)                       \
    X(twisted_in_several_passes, pass->fused.twisted_length && pass->done_length)                  \
    X(pipelined_convolution,                                                                       \
      pass->pipelined && pass->sides[SF_SIGNAL].ring && pass->fused.convolves)                     \
    X(bulk_with_steps, sf_is_bulk(pass, sf_written_side(pass)) && pass->fused.used)                \
    X(bulk_with_output, sf_is_bulk(pass, SF_SPECTRUM) && pass->sides[SF_SPECTRUM].output)          \
    X(paired_tiles, pass->fused.paired_tiles > 0)                                                  \
    X(overlap_save, executable->problem.hop > 0)

#define DECLARE(name, condition) static atomic_int seen_##name;
FEATURES(DECLARE)

static _Thread_local uint64_t seed;

static skipfft_status count_features(const sf_executable *executable) {
    const sf_gpu_plan *planned = &executable->plan;
    for (int i = 0; i < planned->pass_count; i++) {
        const sf_pass *pass = &planned->passes[i].tiling.pass;
#define COUNT(name, condition) seen_##name += (condition);
        FEATURES(COUNT)
    }
    return SKIPFFT_OK;
}

skipfft_status __wrap_skipfft_plan_create_sized(skipfft_plan **plan, const skipfft_desc *desc,
                                                size_t size) {
    (void)size;
    tiny_model tiny;
    SF_TRY(tiny_model_init(&tiny, desc->device, seed, false));
    SF_TRY(sf_plan_create(plan, desc, &tiny.model));
    return count_features((*plan)->state);
}

skipfft_status __wrap_skipfft_convolution_create_sized(skipfft_plan **plan,
                                                       const skipfft_convolution *desc,
                                                       size_t size) {
    (void)size;
    tiny_model tiny;
    SF_TRY(tiny_model_init(&tiny, desc->device, seed, false));
    SF_TRY(sf_convolution_create(plan, desc, &tiny.model));
    return count_features((*plan)->state);
}

static void a_variant_is_right(const void *data) {
    const variant *chosen = data;
    const char *text = getenv("SKIPFFT_TEST_PROBLEM");
    seed = chosen->seed;
    rng random = rng_from_text(chosen->name);
    const problem p = text ? problem_parse(test_device(), text)
                           : chosen->draw(&random, rng_log_between(&random, 1500, 30000));
    if (!verify_problem(&p))
        printf("  with this model: test_step_variants %s '%s'\n", test_device_name(p.device),
               chosen->name);
}

/* So long that their roots are split between two tables. The ragged tiles of their last pass have
 * lines whose mirrored bins lie outside those. */
static problem draw_long_r2r(rng *random, int64_t size) {
    (void)size;
    char text[64];
    snprintf(text, sizeof text, "r2r f32 %d types=d%ct%d", 3 * (int)draw_smooth(random, 3000, 6000),
             rng_one_in(random, 2) ? 'c' : 's', (int)rng_between(random, 2, 3));
    return problem_parse(test_device(), text);
}

/* Planes in a batch or in a volume, which overflow the tiny L2. */
static problem draw_r2r_planes(rng *random, int64_t size) {
    (void)size;
    const bool is_volume = rng_one_in(random, 3);
    char text[120];
    int at = snprintf(text, sizeof text,
                      "r2r %s %dx%dx%d %s axes=%s1,2 types=", rng_one_in(random, 3) ? "f64" : "f32",
                      (int)rng_between(random, 20, 40), (int)rng_between(random, 12, 48),
                      (int)rng_between(random, 12, 48), rng_one_in(random, 3) ? "in_place" : "",
                      is_volume ? "0," : "");
    for (int i = 0; i < 2 + is_volume; i++)
        at += snprintf(text + at, sizeof text - (size_t)at, "%sd%ct%d", i ? "," : "",
                       rng_one_in(random, 2) ? 'c' : 's', (int)rng_between(random, 1, 4));
    return problem_parse(test_device(), text);
}

/* Packed rows, whose powers or magnitudes can leave in bulk. */
static problem draw_spectra(rng *random, int64_t size) {
    (void)size;
    char text[80];
    snprintf(text, sizeof text, "%s %s %dx%d axes=1 output=%s",
             rng_one_in(random, 2) ? "r2c" : "c2c", rng_one_in(random, 3) ? "f64" : "f32",
             (int)rng_between(random, 20, 60), (int)rng_between(random, 40, 300),
             rng_one_in(random, 2) ? "power" : "magnitude");
    return problem_parse(test_device(), text);
}

static void add_variants(const char *family, problem_drawer draw, uint64_t count) {
    const char *more = getenv("SKIPFFT_TEST_VARIANTS");
    count = more ? strtoull(more, NULL, 10) : count;
    for (variant next = {.draw = draw}; next.seed < count; next.seed++) {
        snprintf(next.name, sizeof next.name, "%s variant %d.", family, (int)next.seed);
        test_add_with(next.name, a_variant_is_right, &next, sizeof next, TEST_SAMPLED);
    }
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    add_variants("steps", draw_steps, 300);
    add_variants("spectra", draw_spectra, 60);
    add_variants("r2r", draw_r2r, 150);
    add_variants("long r2r", draw_long_r2r, 60);
    add_variants("r2r planes", draw_r2r_planes, 60);
    add_variants("convolution", draw_convolution, 200);
    add_variants("batch", draw_batched_convolution, 30);
    add_variants("filtering", draw_filtering, 15);
    int code = test_run();
    const bool whole = code == 0 && argc == 2 && !getenv("SKIPFFT_TEST_SAMPLE");
#define REPORT(name, condition)                                                                    \
    if (whole && !seen_##name && printf("no variant had: " #name "\n"))                            \
        code = EXIT_FAILURE;
    FEATURES(REPORT)
    return code;
}
