/* Minimises the errors of the logarithms by damped Gauss-Newton steps. Large errors count only
 * linearly, and a weak pull towards the present values holds those that the samples leave open. */
#include <math.h>
#include <string.h>

#include "kernels.h"

enum { COUNT = sizeof(sf_coefficients) / sizeof(double), ROUNDS = 60 };

static const double outlier = 0.05, pull = 0.02;

static double predict(const kernel *k, const double *values) {
    sf_model model = {&k->measured.card, (const sf_coefficients *)values, 0, 0};
    double us = 0;
    for (int i = 0; i < k->measured.pass_count; i++)
        us += sf_estimate_pass(&model, &k->schedules[i], &k->works[i]).us;
    return us;
}

static double error_of(const kernel *k, const double *values) {
    return log(predict(k, values) / k->measured.us);
}

static double drift(const double *values, int i) {
    return log(values[i] / ((const double *)&sf_fitted_coefficients)[i]);
}

static double loss(kernels all, const double *values) {
    double sum = 0;
    for (size_t k = 0; k < all.count; k++)
        sum += 2 * outlier * hypot(error_of(all.at[k], values), outlier);
    for (int i = 0; i < COUNT; i++)
        sum += pull * drift(values, i) * drift(values, i);
    return sum;
}

/* The normal equations, with the right side as the last column. */
typedef struct {
    double at[COUNT][COUNT + 1];
} equations;

static void linearise(equations *e, kernels all, double *values) {
    const double nudge = 1e-4;
    memset(e, 0, sizeof *e);
    for (size_t k = 0; k < all.count; k++) {
        double row[COUNT + 1], error = error_of(all.at[k], values);
        for (int i = 0; i < COUNT; i++) {
            double value = values[i];
            values[i] *= 1 + nudge;
            row[i] = (error_of(all.at[k], values) - error) / nudge;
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

double fit_formula(sf_coefficients *coefficients, kernels all) {
    double *values = (double *)coefficients;
    static equations e;
    double best = loss(all, values), damping = 1;
    for (int round = 0; round < ROUNDS && damping < 1e4; round++) {
        linearise(&e, all, values);
        while (damping < 1e4) {
            double next[COUNT];
            take_step(e, damping, values, next);
            double next_loss = loss(all, next);
            if (next_loss < best) {
                round = next_loss > best * 0.9999 ? ROUNDS : round;
                best = next_loss;
                memcpy(values, next, sizeof next);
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
