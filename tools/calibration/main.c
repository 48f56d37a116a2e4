/* Fits the cost models to the measurements of skipfft_sample. fit.sh runs it on those that are
 * kept.
 *
 *     skipfft_fit fit FILE ...      prints fitted.c, for compiled or for generic kernels as sampled
 *     skipfft_fit judge FILE ...    fits to each file's GPU and to all, and judges each fit on each
 *     skipfft_fit list FILE ...     every kernel, as measured and as predicted now
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "fit.h"

enum { MOST_FILES = 8, UPDATES = 200000 };

#define COUNT_IN(coefficients) ((int)(sizeof(coefficients) / sizeof(double)))

static void count_in_place(void *all, int index) {
    kernel **k = (kernel **)all + index, *counted = count_kernel(&(*k)->measured);
    free(*k);
    *k = counted;
}

static kernels read_kernels(const char *path) {
    FILE *file = must(fopen(path, "r"));
    kernels all = {0};
    skipfft_status status;
    for (kernel k = {0}; read_sample(file, &k.measured, &status);)
        append_kernel(&all, memcpy(must(malloc(sizeof k)), &k, sizeof k));
    fclose(file);
    if (status != SKIPFFT_OK || all.count == 0) {
        fprintf(stderr, "skipfft_fit: %s: %s\n", path, status ? sf_message() : "it has no samples");
        exit(EXIT_FAILURE);
    }
    sf_run_together((int)all.count, count_in_place, all.at);
    return all;
}

static kernels join(const kernels *files, int count, bool with_held_out) {
    kernels all = {0};
    for (const kernels *file = files; file < files + count; file++)
        for (size_t i = 0; i < file->count; i++)
            if (with_held_out || !is_held_out(file->at[i]))
                append_kernel(&all, file->at[i]);
    return all;
}

typedef struct {
    kernels all;
    fitted_model model;
    double formula_error, network_errors[SF_NETWORKS];
} fitting;

static void train_network(void *shared, int n) {
    fitting *f = shared;
    f->network_errors[n] =
        fit_network(&f->model.networks[n], &f->model.coefficients, f->all, (uint64_t)n, UPDATES);
}

static void fit(fitting *f) {
    f->formula_error = fit_formula((double *)&f->model.coefficients, (const double *)&prior,
                                   COUNT_IN(prior), f->all);
    sf_run_together(SF_NETWORKS, train_network, f);
}

/* ---- fit ---- */

#define PRINT(name) printf("    .%s = %.4g,\n", #name, coefficients.name);

static void print_generic_fit(kernels all) {
    sf_generic_coefficients coefficients;
    double error = fit_formula((double *)&coefficients, (const double *)&generic_prior,
                               COUNT_IN(coefficients), all);
    printf("/* Written by tools/calibration/fit.sh from %zu kernels, on which it is off by %.1f%%. "
           "*/\n"
           "#include \"gpu/planner/generic/cost.h\"\n\nconst sf_generic_coefficients "
           "sf_generic_fitted = {\n",
           all.count, 100 * error);
    SF_GENERIC_COEFFICIENTS(PRINT)
    printf("};\n");
}

static void print_neurons(const float *values) {
    for (int n = 0; n < SF_NEURONS; n++)
        printf("%s%.4g", n == 0 ? "    {" : n % 8 ? ", " : ",\n     ", values[n]);
    printf("},\n");
}

static void print_fit(kernels all) {
    static fitting f;
    f.all = all;
    fit(&f);
    const sf_coefficients coefficients = f.model.coefficients;
    printf("/* Written by tools/calibration/fit.sh from %zu kernels. On them the formula is off by "
           "%.1f%% in\n"
           " * the mean, and with one network by %.1f%%. */\n#include \"gpu/planner/cost.h\"\n\n"
           "/* clang-format off */\nconst sf_coefficients sf_fitted_coefficients = {\n",
           all.count, 100 * f.formula_error, 100 * f.network_errors[0]);
    SF_COEFFICIENTS(PRINT)
    printf("};\n\nconst sf_network sf_fitted_networks[SF_NETWORKS] = {\n");
    for (int n = 0; n < SF_NETWORKS; n++) {
        printf("  {{\n");
        for (int i = 0; i <= SF_FEATURES; i++)
            print_neurons(f.model.networks[n].weights[i]);
        printf("   }, {\n");
        for (int part = 0; part < SF_PARTS; part++)
            print_neurons(f.model.networks[n].outputs[part]);
        printf("   }, {%.4g, %.4g}},\n", f.model.networks[n].biases[0],
               f.model.networks[n].biases[1]);
    }
    printf("};\n");
}

/* ---- judge and list ---- */

static void print_judgements(const char *fitted_to, const fitted_model *model, const kernels *files,
                             char **paths, int count) {
    for (int i = 0; i < 2 * count; i++) {
        const judgement v = judge(files[i / 2], model, i % 2);
        printf("%s\t%s\t%s\t%d\t%.1f%%\t%.3f\t%.3f\n", fitted_to, paths[i / 2],
               i % 2 ? "networks" : "formula", v.problems, 100 * v.error, v.mean_regret,
               v.high_regret);
    }
    fflush(stdout);
}

static void judge_all(const kernels *files, char **paths, int count) {
    static fitting f;
    printf("fitted to\tjudged on\tmodel\tproblems\terror\tmean regret\t90%% below\n");
    f.model.coefficients = sf_fitted_coefficients;
    memcpy(f.model.networks, sf_fitted_networks, sizeof f.model.networks);
    print_judgements("(built in)", &f.model, files, paths, count);
    for (int i = 0; i < count + (count > 1); i++) {
        f.all = i < count ? join(&files[i], 1, false) : join(files, count, false);
        fit(&f);
        print_judgements(i < count ? paths[i] : "all", &f.model, files, paths, count);
        free(f.all.at);
    }
}

static void list(const kernel *k) {
    const sample *s = &k->measured;
    sf_text text = {0};
    double predicted =
        s->passes->pass.generic ? predict_by_formula(k, (const double *)&sf_generic_fitted) : 0;
    for (int i = 0; i < s->pass_count; i++) {
        sf_print(&text, "%s", i ? " + " : "");
        sf_describe_pass(&s->passes[i].pass, &s->passes[i].grid, &text);
        if (!s->passes->pass.generic)
            predicted += sf_predict(&(sf_model){&s->gpu, .coefficients = &sf_fitted_coefficients},
                                    &k->passes[i].schedule, &k->passes[i].work, INFINITY);
    }
    printf("%s\t%d\t%d\t%.3g\t%.2f\t%.2f\t%.2f\t%s\n", s->problem, s->variant, s->first_pass,
           s->launches, s->plan_us, s->us, predicted, (char *)must(text.chars));
    free(text.chars);
}

int main(int argc, char **argv) {
    static kernels files[MOST_FILES], all;
    const int count = argc - 2;
    const char *verb = count > 0 && count <= MOST_FILES ? argv[1] : "";
    if (strcmp(verb, "fit") != 0 && strcmp(verb, "judge") != 0 && strcmp(verb, "list") != 0) {
        fprintf(stderr, "usage: skipfft_fit fit|judge|list SAMPLES_FILE ...\n");
        return EXIT_FAILURE;
    }
    for (int i = 0; i < count; i++)
        files[i] = read_kernels(argv[2 + i]);
    all = join(files, count, true);
    if (strcmp(verb, "fit") == 0)
        (files->at[0]->measured.passes->pass.generic ? print_generic_fit : print_fit)(all);
    if (strcmp(verb, "judge") == 0)
        judge_all(files, argv + 2, count);
    for (size_t k = 0; k < all.count && strcmp(verb, "list") == 0; k++)
        list(all.at[k]);
    return EXIT_SUCCESS;
}
