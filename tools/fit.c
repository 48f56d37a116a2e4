/* Fits the cost model's coefficients to the measurements of skipfft_sample.
 *
 *     skipfft_fit SAMPLES_FILE ... > src/plan/coefficients.c
 *     skipfft_fit --list SAMPLES_FILE ...      every kernel, as measured and as predicted now
 *
 * It minimises the errors of the logarithms by damped Gauss-Newton steps. Large errors count only
 * linearly, and a weak pull towards the present values holds those that the samples leave open. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/layout.h"
#include "samples.h"

enum { COUNT = sizeof(sf_coefficients) / sizeof(double), ROUNDS = 60 };

static const double outlier = 0.05, pull = 0.004;

typedef struct {
    sample measured;
    sf_schedule schedules[SF_MAX_FUSED];
    sf_work works[SF_MAX_FUSED];
} kernel;

static kernel **kernels;
static size_t kernel_count;

static void *must(void *memory) {
    if (!memory) {
        perror("skipfft_fit");
        exit(EXIT_FAILURE);
    }
    return memory;
}

static void read_kernels(const char *path) {
    FILE *file = must(fopen(path, "rb"));
    for (sample s; read_sample(file, &s);) {
        kernel *k = must(malloc(sizeof *k));
        k->measured = s;
        for (int i = 0; i < s.pass_count; i++) {
            sf_schedule_build(&k->schedules[i], &k->measured.passes[i].pass);
            sf_layouts_pad(&k->schedules[i]);
            sf_count_work(&k->works[i], &k->schedules[i], &s.passes[i].grid);
        }
        kernels = must(realloc(kernels, (kernel_count + 1) * sizeof(kernel *)));
        kernels[kernel_count++] = k;
    }
    fclose(file);
}

static double predict(const kernel *k, const double *values) {
    sf_model model = {&k->measured.card, (const sf_coefficients *)values, 0, 0};
    double us = 0;
    for (int i = 0; i < k->measured.pass_count; i++)
        us += sf_predict(&model, &k->schedules[i], &k->works[i]);
    return us;
}

static double error_of(const kernel *k, const double *values) {
    return log(predict(k, values) / k->measured.us);
}

static double drift(const double *values, int i) {
    return log(values[i] / ((const double *)&sf_fitted_coefficients)[i]);
}

static double loss(const double *values) {
    double sum = 0;
    for (size_t k = 0; k < kernel_count; k++)
        sum += 2 * outlier * hypot(error_of(kernels[k], values), outlier);
    for (int i = 0; i < COUNT; i++)
        sum += pull * drift(values, i) * drift(values, i);
    return sum;
}

/* The normal equations, with the right side as the last column. */
typedef struct {
    double at[COUNT][COUNT + 1];
} equations;

static void linearise(equations *e, double *values) {
    const double nudge = 1e-4;
    memset(e, 0, sizeof *e);
    for (size_t k = 0; k < kernel_count; k++) {
        double row[COUNT + 1], error = error_of(kernels[k], values);
        for (int i = 0; i < COUNT; i++) {
            double value = values[i];
            values[i] *= 1 + nudge;
            row[i] = (error_of(kernels[k], values) - error) / nudge;
            values[i] = value;
        }
        row[COUNT] = -error;
        double weight = outlier / hypot(error, outlier);
        for (int i = 0; i < COUNT; i++)
            for (int j = 0; j <= COUNT; j++)
                e->at[i][j] += weight * row[i] * row[j];
    }
    for (int i = 0; i < COUNT; i++) {
        e->at[i][i] += pull;
        e->at[i][COUNT] -= pull * drift(values, i);
    }
}

static void take_step(equations e, double damping, const double *from, double *to) {
    for (int i = 0; i < COUNT; i++)
        e.at[i][i] += damping;
    for (int pivot = 0; pivot < COUNT; pivot++) {
        for (int i = 0; i < COUNT; i++) {
            double factor = i == pivot ? 0 : e.at[i][pivot] / e.at[pivot][pivot];
            for (int j = pivot; j <= COUNT; j++)
                e.at[i][j] -= factor * e.at[pivot][j];
        }
    }
    for (int i = 0; i < COUNT; i++)
        to[i] = from[i] * exp(e.at[i][COUNT] / e.at[i][i]);
}

static void fit(double *values) {
    static equations e;
    double best = loss(values), damping = 1;
    for (int round = 0; round < ROUNDS && damping < 1e4; round++) {
        linearise(&e, values);
        for (; damping < 1e4; damping *= 4) {
            double next[COUNT];
            take_step(e, damping, values, next);
            double next_loss = loss(next);
            if (next_loss < best) {
                round = next_loss > best * 0.9999 ? ROUNDS : round;
                best = next_loss;
                memcpy(values, next, sizeof next);
                break;
            }
        }
        damping /= 5;
    }
}

static double mean_error(const double *values) {
    double sum = 0;
    for (size_t k = 0; k < kernel_count; k++)
        sum += fabs(error_of(kernels[k], values));
    return sum / (double)kernel_count;
}

static void print_source(const double *values) {
#define NAME(name) #name,
    static const char *const names[] = {SF_COEFFICIENTS(NAME)};
    printf("/* Written by tools/fit.c from %zu kernels, which it predicts with a mean error of %.1f%%. */\n"
           "#include \"plan/cost.h\"\n\nconst sf_coefficients sf_fitted_coefficients = {\n",
           kernel_count, 100 * mean_error(values));
    for (int i = 0; i < COUNT; i++)
        printf("    .%s = %.4g,\n", names[i], values[i]);
    printf("};\n");
}

static void list(const double *values) {
    for (size_t k = 0; k < kernel_count; k++) {
        const sample *s = &kernels[k]->measured;
        sf_text text = {0};
        for (int i = 0; i < s->pass_count; i++) {
            sf_print(&text, "%s", i ? " + " : "");
            sf_describe_pass(&s->passes[i].pass, &s->passes[i].grid, &text);
        }
        printf("%s\t%d\t%d\t%.3g\t%.2f\t%.2f\t%.2f\t%s\n", s->problem, s->variant, s->first_pass,
               s->launches, s->plan_us, s->us, predict(kernels[k], values), (char *)must(text.chars));
        free(text.chars);
    }
}

int main(int argc, char **argv) {
    bool lists = argc > 1 && strcmp(argv[1], "--list") == 0;
    for (int i = 1 + lists; i < argc; i++)
        read_kernels(argv[i]);
    if (kernel_count == 0) {
        fprintf(stderr, "usage: skipfft_fit [--list] SAMPLES_FILE ...\n");
        return EXIT_FAILURE;
    }
    double values[COUNT];
    memcpy(values, &sf_fitted_coefficients, sizeof values);
    if (lists) {
        list(values);
        return EXIT_SUCCESS;
    }
    fit(values);
    print_source(values);
    return EXIT_SUCCESS;
}
