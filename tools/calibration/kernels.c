/* What the cost model counts in a measured kernel, and predicts for it. */
#include <math.h>
#include <stdlib.h>

#include "fit.h"
#include "gpu/kernel/layout.h"

void *must(void *memory) {
    if (!memory) {
        perror("skipfft_fit");
        exit(EXIT_FAILURE);
    }
    return memory;
}

kernel *count_kernel(const sample *s) {
    const int counted = s->passes->pass.generic ? 0 : s->pass_count;
    kernel *k = must(malloc(sizeof *k + (size_t)counted * sizeof *k->passes));
    k->measured = *s;
    for (int i = 0; i < counted; i++) {
        sf_schedule_build(&k->passes[i].schedule, &k->measured.passes[i].pass);
        sf_layouts_pad(&k->passes[i].schedule);
        sf_count_work(&k->passes[i].work, &k->passes[i].schedule, &s->passes[i].grid);
    }
    return k;
}

void append_kernel(kernels *all, kernel *k) {
    all->at = must(realloc(all->at, (all->count + 1) * sizeof(kernel *)));
    all->at[all->count++] = k;
}

double predict_by_formula(const kernel *k, const double *coefficients) {
    const sample *s = &k->measured;
    if (s->passes->pass.generic)
        return sf_predict_generic((const sf_generic_coefficients *)coefficients, &s->gpu,
                                  &s->passes->pass, &s->passes->grid);
    const sf_model model = {&s->gpu, .coefficients = (const sf_coefficients *)coefficients};
    double us = 0;
    for (int i = 0; i < s->pass_count; i++)
        us += sf_estimate_pass(&model, &k->passes[i].schedule, &k->passes[i].work).us;
    return us;
}

double predict_with_networks(const kernel *k, const fitted_model *fitted) {
    const sf_model model = {&k->measured.gpu, .coefficients = &fitted->coefficients};
    double us = 0;
    for (int i = 0; i < k->measured.pass_count; i++) {
        float features[SF_FEATURES];
        sf_estimate estimate = sf_estimate_pass(&model, &k->passes[i].schedule, &k->passes[i].work);
        sf_list_features(features, model.gpu, &k->passes[i].schedule, &k->passes[i].work,
                         &estimate);
        us += sf_corrected_time(fitted->networks, features, &estimate, INFINITY);
    }
    return us;
}
