/* Measures the kernels of many plans on the GPU, for skipfft_fit.
 *
 *     skipfft_sample SUITE.tsv FIRST_VARIANT VARIANTS SECONDS SAMPLES_FILE
 *
 * Variant 0 is the planner's own choice. The odd ones come from the cost model with noise, so they
 * lie near the best plans, where it must be right. The even ones also have disturbed coefficients,
 * and find what it overrates. With SKIPFFT_EFFORT=instant they are plans for the generic kernels.
 * All problems get one variant before any gets the next. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/api.h"
#include "base/number.h"
#include "base/os.h"
#include "base/words.h"
#include "gpu/effort.h"
#include "samples.h"
#include "stopwatch.h"

/* Last, since the headers above use its type names for variables. */
#include "cli/suite.h"

enum { BATCH = 256 };

typedef struct {
    const suite_case *of;
    int variant;
    char name[96];
    skipfft_plan *plan;
} candidate;

static candidate candidates[BATCH];
static bool generic;

/* ---- Planning ---- */

static void plan_candidate(void *all, int index) {
    candidate *c = (candidate *)all + index;
    const problem *p = &c->of->problem;
    snprintf(c->name, sizeof c->name, "%.12s %.60s %" PRId64,
             c->of->is_fused ? c->of->class_name : problem_type_name(p),
             problem_shape_text(p).chars, p->batch);
    sf_coefficients coefficients = sf_fitted_coefficients;
    sf_model model = {.coefficients = &coefficients,
                      .seed = sf_hash(c->name, sizeof c->name) + (uint64_t)c->variant,
                      .generic = generic};
    if (c->variant > 0)
        sf_disturb_model(&model, &coefficients);
    if (c->variant % 2)
        model = (sf_model){.coefficients = &sf_fitted_coefficients,
                           .noise = 0.04 + model.noise / 2,
                           .seed = model.seed,
                           .generic = generic};
    /* The default effort may put a price on code, and so gets other plans. */
    model.code_price =
        c->variant % 4 < 2 ? sf_code_price_of_kept_shape((double)problem_input(p).bytes) : 0;
    /* The generic model is less accurate, so plans further from its best are worth measuring. */
    model.noise *= generic ? 4 : 1;
    case_descriptor d;
    if (!suite_case_describe(c->of, SKIPFFT_DEVICE_AUTO, &d) ||
        (p->is_convolution ? sf_convolution_create(&c->plan, &d.convolution, &model)
                           : sf_plan_create(&c->plan, &d.transform, &model)) != SKIPFFT_OK) {
        fprintf(stderr, "%s, variant %d: %s\n", c->name, c->variant, sf_message());
        c->plan = NULL;
    }
}

/* ---- Timing ---- */

static void measure(const candidate *c, FILE *file) {
    const sf_executable *e = c->plan->state;
    const sf_gpu_plan *plan = &e->plan;
    if (e->problem.extent[SF_SPECTRUM].bytes > ARRAY_BYTES || plan->scratch_bytes > ARRAY_BYTES)
        return;
    sample s = {.variant = c->variant, .plan_us = time_plan(e)};
    memcpy(s.problem, c->name, sizeof s.problem);
    for (const sf_series *series = plan->series; series < plan->series + plan->series_count;
         series++) {
        for (s.first_pass = series->first; s.first_pass < series->first + series->count;
             s.first_pass += s.pass_count) {
            s.pass_count = (int)sf_max(1, plan->passes[s.first_pass].tiling.pass.pipelined);
            s.launches = (double)series->batch / (double)series->chunk;
            if (generic && !plan->passes[s.first_pass].tiling.pass.generic)
                continue;
            s.us = s.pass_count == plan->pass_count && s.launches == 1
                       ? s.plan_us
                       : time_kernel(e, series, s.first_pass);
            for (int i = 0; i < s.pass_count; i++)
                s.passes[i] = plan->passes[s.first_pass + i].tiling;
            write_sample(file, &s);
        }
    }
}

int main(int argc, char **argv) {
    static suite all;
    int count = argc == 6 && suite_read(&all, argv[1]) ? all.count : 0;
    FILE *file = count ? fopen(argv[5], "ab") : NULL;
    sf_device device;
    if (!file || !start_stopwatch(&device)) {
        fprintf(stderr,
                "usage: skipfft_sample SUITE.tsv FIRST_VARIANT VARIANTS SECONDS SAMPLES_FILE\n%s\n",
                sf_message());
        return EXIT_FAILURE;
    }
    const sf_gpu gpu = sf_exact_gpu(&device);
    write_gpu(file, &gpu);
    generic = sf_is_word(sf_environment("SKIPFFT_EFFORT"), "instant");
    int first_variant = atoi(argv[2]), total = count * atoi(argv[3]), done = 0;
    for (double end = sf_seconds() + atof(argv[4]); done < total && sf_seconds() < end;) {
        int batch = (int)sf_min(BATCH, total - done);
        for (int i = 0; i < batch; i++, done++)
            candidates[i] =
                (candidate){&all.cases[done % count], .variant = first_variant + done / count};
        sf_run_together(batch, plan_candidate, candidates);
        for (int i = 0; i < batch; i++) {
            if (candidates[i].plan)
                measure(&candidates[i], file);
            skipfft_plan_destroy(candidates[i].plan);
        }
        fflush(file);
    }
    printf("%d plans measured\n", done);
    return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
