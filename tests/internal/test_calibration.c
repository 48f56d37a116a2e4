/* The fitter must find a cost model that was planted in synthetic samples. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fit.h"
#include "harness.h"

enum { PROBLEMS = 60, VARIANTS = 4, COEFFICIENTS = sizeof(sf_coefficients) / sizeof(double) };

static kernels all;
static fitted_model planted;

static void add_plan(int number, int variant) {
    const int64_t lengths[] = {360, 1024, 1019, 4200, 30000, 257, 131072};
    const int64_t length = lengths[number % 7] + number / 7 * 2 * (number % 2);
    const int64_t shape[] = {((int64_t)1 << (20 + number % 6)) / length, length};
    const skipfft_desc desc = {
        (skipfft_kind)(number % 3), number % 5 == 0, .rank = 2, .shape = shape,
        .axes = (int32_t[]){1},     .axis_count = 1};
    sf_coefficients coefficients = sf_fitted_coefficients;
    sf_model model = {sf_typical_gpu("sm_90"), .seed = (uint64_t)(number * VARIANTS + variant)};
    sf_disturb_model(&model, &coefficients);
    sf_problem problem;
    sf_gpu_plan plan;
    REQUIRE(sf_problem_from(&problem, &desc) == SKIPFFT_OK &&
            sf_gpu_plan_create(&plan, &problem, &model) == SKIPFFT_OK);
    sample s = {.variant = variant, .launches = 1, .gpu = *model.gpu};
    snprintf(s.problem, sizeof s.problem, "problem %d", number);
    const size_t first = all.count;
    for (; s.first_pass < plan.pass_count; s.first_pass += s.pass_count) {
        s.pass_count = (int)sf_max(1, plan.passes[s.first_pass].tiling.pass.pipelined);
        for (int i = 0; i < s.pass_count; i++)
            s.passes[i] = plan.passes[s.first_pass + i].tiling;
        kernel *k = count_kernel(&s);
        s.plan_us += k->measured.us = predict_by_formula(k, (const double *)&planted.coefficients);
        append_kernel(&all, k);
    }
    for (size_t k = first; k < all.count; k++)
        all.at[k]->measured.plan_us = s.plan_us;
    sf_gpu_plan_free(&plan);
}

static void samples_are_made(void) {
    planted.coefficients = prior;
    planted.coefficients.dram *= 1.5;
    planted.coefficients.arithmetic *= 3;
    planted.coefficients.launch *= 0.4;
    for (int i = 0; i < PROBLEMS * VARIANTS; i++)
        add_plan(i / VARIANTS, i % VARIANTS);
    CHECK(all.count >= PROBLEMS * VARIANTS);
}

static void a_sample_reads_back_as_it_was_written(void) {
    FILE *file = tmpfile();
    REQUIRE(file);
    write_gpu(file, &all.at[0]->measured.gpu);
    for (size_t k = 0; k < all.count; k++)
        write_sample(file, &all.at[k]->measured);
    fputs("problem\t0 0 1 1 1\t axis_count=1 novelty=3\n", file);
    rewind(file);
    kernel read = {0};
    skipfft_status status;
    for (size_t k = 0; k < all.count && CHECK(read_sample(file, &read.measured, &status)); k++) {
        const sample *own = &all.at[k]->measured;
        kernel *counted = count_kernel(&read.measured);
        for (int i = 0; i < own->pass_count; i++)
            CHECK(sf_is_same_pass(&read.measured.passes[i].pass, &own->passes[i].pass));
        CHECK(predict_by_formula(counted, (const double *)&planted.coefficients) == own->us);
        CHECK(fabs(read.measured.us / own->us - 1) < 1e-3);
        free(counted);
    }
    CHECK(!read_sample(file, &read.measured, &status) && status == SKIPFFT_FILE_ERROR);
    fclose(file);
}

static void the_formula_finds_the_planted_coefficients(void) {
    fitted_model fitted = {.coefficients = prior};
    CHECK(judge(all, &fitted, false).error > 0.1);
    CHECK(fit_formula((double *)&fitted.coefficients, (const double *)&prior, COEFFICIENTS, all) <
          0.01);
    CHECK(fabs(fitted.coefficients.dram / planted.coefficients.dram - 1) < 0.05);
    CHECK(judge(all, &fitted, false).mean_regret < 1.01);
}

/* The formula knows nothing of a penalty on C2R. */
static void a_network_learns_what_the_formula_misses(void) {
    for (size_t k = 0; k < all.count; k++)
        all.at[k]->measured.us *=
            all.at[k]->measured.passes->pass.halved && all.at[k]->measured.passes->pass.reversed
                ? 1.5
                : 1;
    fitted_model again = planted;
    fit_network(&planted.networks[0], &planted.coefficients, all, 0, 50);
    fit_network(&again.networks[0], &planted.coefficients, all, 0, 50);
    CHECK(memcmp((const char *)again.networks, (const char *)planted.networks,
                 sizeof(sf_network)) == 0);
    CHECK(fit_network(&planted.networks[0], &planted.coefficients, all, 0, 2000) < 0.02);
    for (int n = 1; n < SF_NETWORKS; n++)
        planted.networks[n] = planted.networks[0];
    CHECK(judge(all, &planted, true).error < judge(all, &planted, false).error / 2);
}

static void the_regret_is_that_of_the_plan_with_the_least_prediction(void) {
    const judgement exact = judge(all, &planted, false);
    CHECK(exact.problems > 3 && exact.mean_regret == 1 && exact.high_regret == 1);
    for (size_t k = 0; k < all.count; k++)
        all.at[k]->measured.plan_us = 1 / all.at[k]->measured.plan_us;
    CHECK(judge(all, &planted, false).mean_regret > 1.02);
}

int main(int argc, char **argv) {
    test_begin(argc, argv);
    TEST_ADD(samples_are_made, TEST_ALONE);
    TEST_ADD(a_sample_reads_back_as_it_was_written, TEST_ALONE);
    TEST_ADD(the_formula_finds_the_planted_coefficients, TEST_ALONE);
    TEST_ADD(a_network_learns_what_the_formula_misses, TEST_ALONE);
    TEST_ADD(the_regret_is_that_of_the_plan_with_the_least_prediction, TEST_ALONE);
    return test_run();
}
