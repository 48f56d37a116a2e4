/* Every plan that the planner might choose must be right, not only those that it chooses today. The
 * linker's --wrap gives each plan a disturbed cost model and a tiny GPU, so that small problems
 * take clusters, several passes and pipelined kernels. */
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/api.h"
#include "device.h"
#include "draw.h"
#include "tiny_model.h"
#include "verify.h"

#define FEATURES(X)                                                                                \
    X(cluster, pass->cluster > 1)                                                                  \
    X(real_cluster, pass->cluster > 1 && pass->halved && pass->reversed && !pass->exchanges_late)  \
    X(late_exchange, pass->exchanges_late && pass->halved)                                         \
    X(two_pipelined, pass->pipelined == 2)                                                         \
    X(three_pipelined, pass->pipelined == 3)                                                       \
    X(several_turns, pass->pipelined && planned->passes[i].pipeline.turns > 1)                     \
    X(ring_in_turns, pass->sides[SF_SIGNAL].ring && planned->passes[i].pipeline.turns > 1 &&       \
                         planned->passes[i].pipeline.ring < planned->passes[i].pipeline.items)     \
    X(ring, pass->sides[SF_SIGNAL].ring)                                                           \
    X(whole_lines, pass->sides[SF_SPECTRUM].buffered == SF_BUFFERED_ALIGNED)                       \
    X(bulk_signal, sf_is_bulk(pass, SF_SIGNAL) && pass->ragged)                                    \
    X(bulk_spectrum, sf_is_bulk(pass, SF_SPECTRUM) && pass->ragged)                                \
    X(bulk_real, sf_is_bulk(pass, sf_written_side(pass)) && pass->halved && pass->reversed)        \
    X(bulk_prefetch, sf_is_bulk(pass, sf_read_side(pass)) && pass->prefetch_distance)              \
    X(prefetch, pass->prefetch_distance > 0)                                                       \
    X(early_twiddles, pass->ahead_length > 0)                                                      \
    X(in_time_real, pass->in_time && pass->halved)                                                 \
    X(in_time_cluster, pass->in_time && pass->cluster > 1)                                         \
    X(rader, pass->axes[0].method == SF_RADER)                                                     \
    X(zipped, sf_is_zipped(pass) && !pass->reversed)                                               \
    X(zipped_reversed, sf_is_zipped(pass) && pass->reversed)                                       \
    X(lines_first, pass->lines_first)                                                              \
    X(rolled_cluster, pass->rolled && pass->cluster > 1)                                           \
    X(rolled_pipelined, pass->rolled && pass->pipelined)                                           \
    X(rolled, pass->rolled)                                                                        \
    X(exchanged_sides, !pass->generic && planned->passes[i].tiling.grid.exchanges_sides)           \
    X(generic_real_nyquist_apart,                                                                  \
      pass->generic == SF_GENERIC_REAL && pass->sides[SF_SPECTRUM].nyquist_apart)                  \
    X(generic_wide, pass->generic == SF_GENERIC_WIDE)                                              \
    X(generic_wide_real, pass->generic == SF_GENERIC_WIDE_REAL && !pass->reversed)                 \
    X(generic_wide_real_reversed, pass->generic == SF_GENERIC_WIDE_REAL && pass->reversed)         \
    X(generic_real_axes, pass->generic && pass->halved && pass->axes[1].radix_count)               \
    ON_BOTH(X, chunks, planned->series->chunk < planned->series->batch)                            \
    ON_BOTH(X, nyquist, pass->sides[SF_SIGNAL].nyquist_apart)                                      \
    ON_BOTH(X, buffering, pass->sides[SF_SPECTRUM].buffered)                                       \
    ON_BOTH(X, real_input, pass->sides[SF_SIGNAL].real && !pass->halved && !pass->chirp_bound)     \
    ON_BOTH(X, long_real, pass->real_radix > 0)                                                    \
    ON_BOTH(X, long_bluestein, pass->chirp_bound > 0)                                              \
    ON_BOTH(X, bluestein, pass->axes[0].method == SF_BLUESTEIN)

#define ON_BOTH(X, name, condition)                                                                \
    X(name, !pass->generic && (condition)) X(generic_##name, pass->generic && (condition))

/* Variants from this number on take the generic kernels. */
static const uint64_t first_generic = 1000000;

#define DECLARE(name, condition) static atomic_int seen_##name;
FEATURES(DECLARE)

static _Thread_local uint64_t seed;

void __real_sf_find_tiling(sf_tiling *tiling, const sf_model *model, const sf_untiled_pass *untiled,
                           double bound);

/* A pipelined pass of the tiny GPU hardly ever gains by loops, so every second one gets them. */
void __wrap_sf_find_tiling(sf_tiling *tiling, const sf_model *model, const sf_untiled_pass *untiled,
                           double bound) {
    __real_sf_find_tiling(tiling, model, untiled, bound);
    sf_schedule schedule;
    if (!isfinite(tiling->us) || !tiling->pass.pipelined || seed % 2 ||
        !sf_schedule_build(&schedule, &tiling->pass))
        return;
    for (int i = 0; i < schedule.stage_count; i++)
        tiling->pass.rolled |= sf_stage_may_roll(&schedule, &schedule.stages[i]);
}

skipfft_status __wrap_skipfft_plan_create_sized(skipfft_plan **plan, const skipfft_desc *desc,
                                                size_t size) {
    (void)size;
    tiny_model tiny;
    SF_TRY(tiny_model_init(&tiny, desc->device, seed, seed >= first_generic));
    SF_TRY(sf_plan_create(plan, desc, &tiny.model));
    const sf_executable *executable = (*plan)->state;
    const sf_gpu_plan *planned = &executable->plan;
    for (int i = 0; i < planned->pass_count; i++) {
        const sf_pass *pass = &planned->passes[i].tiling.pass;
#define COUNT(name, condition) seen_##name += (condition);
        FEATURES(COUNT)
    }
    return SKIPFFT_OK;
}

static int64_t draw_length(rng *random, int64_t longest) {
    switch (rng_between(random, 0, 5)) {
    case 0: return draw_prime(random, 2, longest);
    case 1: return rng_between(random, 2, longest);
    case 2: return draw_smooth(random, 2, longest);
    default: return 4 * draw_smooth(random, 2, longest / 4);
    }
}

static void draw_batch(rng *random, problem *p) {
    static const int64_t longest[] = {12000, 160, 40};
    p->axis_count = (int32_t)rng_between(random, 1, 3);
    p->rank = p->axis_count + 1;
    int64_t points = 1;
    for (int i = 0; i < p->axis_count; i++) {
        p->axes[i] = i + 1;
        points *= p->shape[i + 1] = draw_length(random, longest[p->axis_count - 1]);
    }
    p->shape[0] = 1 + rng_between(random, 0, 50000) / points;
    if (p->shape[0] < 4 || !rng_one_in(random, 3))
        return;
    /* A second batch axis, before the others or after them. */
    p->shape[p->rank++] = 2;
    p->shape[0] /= 2;
    for (int i = p->rank - 1; i > 0 && seed % 2; i--)
        p->shape[i] = i > 1 ? p->shape[i - 1] : 2;
    for (int i = 0; i < p->axis_count && seed % 2; i++)
        p->axes[i]++;
}

/* Passes that share a kernel must agree on which of two like batch axes is the slower. */
static void draw_crossed_batches(rng *random, problem *p) {
    int rows = (int)draw_smooth(random, 20, 60), columns = (int)draw_smooth(random, 20, 60);
    int side = (int)rng_between(random, 3, 5), item = rows * columns;
    char text[200];
    snprintf(text, sizeof text, "c2c f64 %dx%dx%dx%d axes=2,3 in=%d,%d,%d,1 out=%d,%d,%d,1", side,
             side, rows, columns, rng_one_in(random, 2) ? item : 0, side * item, columns,
             side * item + 2, item, columns);
    *p = problem_parse(test_device(), text);
}

static void a_variant_is_right(const void *number) {
    rng random = {seed = *(const uint64_t *)number};
    problem p = draw_options(&random);
    if (seed % 4 == 0)
        draw_shape(&random, &p, 20000);
    else
        draw_batch(&random, &p);
    if (seed % 7 < 2)
        draw_strides(&random, &p);
    if (seed % 11 == 0)
        p.scratch_limit = (size_t)rng_log_between(&random, 2000, 400000);
    if (seed % 25 == 24)
        draw_crossed_batches(&random, &p);
    verify_problem(&p);
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    const char *more = getenv("SKIPFFT_TEST_VARIANTS");
    uint64_t count = more ? strtoull(more, NULL, 10) : 1000;
    for (uint64_t i = 0; i < 2 * count; i++) {
        char name[32];
        uint64_t number = i < count ? i : first_generic + i - count;
        snprintf(name, sizeof name, "%svariant %d.", i < count ? "" : "generic ", (int)number);
        test_add_with(name, a_variant_is_right, &number, sizeof number, TEST_SAMPLED);
    }
    int code = test_run();
    bool whole = code == 0 && argc == 2 && !getenv("SKIPFFT_TEST_SAMPLE");
#define REPORT(name, condition)                                                                    \
    if (whole && !seen_##name && printf("no variant had: " #name "\n"))                            \
        code = EXIT_FAILURE;
    FEATURES(REPORT)
    return code;
}
