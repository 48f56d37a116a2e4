/* Minimises the errors of the logarithms by damped Gauss-Newton iterations. Large errors count only
 * linearly, and a weak pull towards the starting values holds those that the samples leave open. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "fit.h"

enum { MOST = sizeof(sf_coefficients) / sizeof(double), ROUNDS = 60 };

static const double outlier = 0.05, pull = 0.02;

typedef struct {
    const double *start;
    int count;
} formula;

static double error_of(const kernel *k, const double *values) {
    return log(predict_by_formula(k, values) / k->measured.us);
}

static double drift(const formula *f, const double *values, int i) {
    return log(values[i] / f->start[i]);
}

static double loss(const formula *f, kernels all, const double *values) {
    double sum = 0;
    for (size_t k = 0; k < all.count; k++)
        sum += 2 * outlier * hypot(error_of(all.at[k], values), outlier);
    for (int i = 0; i < f->count; i++)
        sum += pull * drift(f, values, i) * drift(f, values, i);
    return sum;
}

/* The normal equations, with the right side as the last column. */
typedef struct {
    double at[MOST][MOST + 1];
} equations;

/* The sums are split in the same way for any number of threads, and so round alike. */
enum { SLICES = 16 };

typedef struct {
    const formula *f;
    kernels all;
    const double *values;
    equations sums[SLICES];
} linearisation;

static void linearise_slice(void *shared, int slice) {
    linearisation *l = shared;
    const int count = l->f->count;
    const double nudge = 1e-4;
    double values[MOST];
    memcpy(values, l->values, (size_t)count * sizeof *values);
    for (size_t k = (size_t)slice; k < l->all.count; k += SLICES) {
        double row[MOST + 1], error = error_of(l->all.at[k], values);
        for (int i = 0; i < count; i++) {
            values[i] *= 1 + nudge;
            row[i] = (error_of(l->all.at[k], values) - error) / nudge;
            values[i] = l->values[i];
        }
        row[count] = -error;
        double weight = outlier / hypot(error, outlier);
        for (int i = 0; i < count; i++)
            for (int j = 0; j <= count; j++)
                l->sums[slice].at[i][j] += weight * row[i] * row[j];
    }
}

static void linearise(const formula *f, equations *e, kernels all, const double *values) {
    linearisation *l = must(calloc(1, sizeof *l));
    l->f = f;
    l->all = all;
    l->values = values;
    sf_run_together(SLICES, linearise_slice, l);
    memset(e, 0, sizeof *e);
    for (int slice = 0; slice < SLICES; slice++)
        for (int i = 0; i < f->count; i++)
            for (int j = 0; j <= f->count; j++)
                e->at[i][j] += l->sums[slice].at[i][j];
    free(l);
    for (int i = 0; i < f->count; i++) {
        e->at[i][i] += pull;
        e->at[i][f->count] -= pull * drift(f, values, i);
    }
}

static void solve_update(const formula *f, equations e, double damping, const double *from,
                         double *to) {
    for (int i = 0; i < f->count; i++)
        e.at[i][i] += damping;
    for (int pivot = 0; pivot < f->count; pivot++) {
        for (int i = 0; i < f->count; i++) {
            double factor = i == pivot ? 0 : e.at[i][pivot] / e.at[pivot][pivot];
            for (int j = pivot; j <= f->count; j++)
                e.at[i][j] -= factor * e.at[pivot][j];
        }
    }
    for (int i = 0; i < f->count; i++)
        to[i] = from[i] * exp(e.at[i][f->count] / e.at[i][i]);
}

double fit_formula(double *values, const double *start, int count, kernels all) {
    const formula *f = &(formula){start, count};
    equations e;
    memcpy(values, start, (size_t)count * sizeof *values);
    double best = loss(f, all, values), damping = 1;
    /* One step that gains little may just have overshot. */
    for (int round = 0, idle = 0; round < ROUNDS && idle < 3 && damping < 1e4; round++) {
        linearise(f, &e, all, values);
        while (damping < 1e4) {
            double next[MOST];
            solve_update(f, e, damping, values, next);
            double next_loss = loss(f, all, next);
            if (next_loss < best) {
                idle = next_loss > best * 0.9999 ? idle + 1 : 0;
                best = next_loss;
                memcpy(values, next, (size_t)f->count * sizeof *next);
                break;
            }
            damping *= 4;
        }
        damping /= 5;
    }
    double sum = 0;
    for (size_t k = 0; k < all.count; k++)
        sum += fabs(error_of(all.at[k], values));
    return sum / (double)all.count;
}
