/* Trains a network with Adam and weight decay, on standardised features. */
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "fit.h"

enum { BATCH = 64, WEIGHTS = sizeof(sf_network) / sizeof(float) };

static const double rate = 2e-3, decay = 0.06, outlier = 0.01;

/* Predicting too little weighs more: that kernel gets chosen, while an overrated one is just
 * skipped. */
static const double caution = 1.25;

/* Only the sum of pipelined passes is measured, so a network is free to move time from one to the
 * other, and the search, which takes them one by one, would follow it. This pulls their outputs
 * together. */
static const double tie = 2;

/* Pulls the memory's factor towards 1. Its noise would otherwise choose among the kernels that run
 * at the speed of a copy. */
static const double memory_pull = 0.3;

typedef struct {
    float features[SF_MAX_PIPELINED][SF_FEATURES];
    double parts[SF_MAX_PIPELINED][SF_PARTS]; /* the formula's times, over the measured time */
    int pass_count;
} example;

typedef struct {
    double mean[SF_FEATURES], spread[SF_FEATURES];
} scaling;

static uint64_t next_random(uint64_t *count) {
    ++*count;
    uint64_t once = sf_hash(count, sizeof *count);
    return sf_hash(&once, sizeof once);
}

static example example_of(const kernel *k, const sf_coefficients *coefficients) {
    sf_model model = {&k->measured.gpu, coefficients, .noise = 0};
    example e = {.pass_count = k->measured.pass_count};
    for (int i = 0; i < e.pass_count; i++) {
        sf_estimate estimate = sf_estimate_pass(&model, &k->passes[i].schedule, &k->passes[i].work);
        sf_list_features(e.features[i], model.gpu, &k->passes[i].schedule, &k->passes[i].work,
                         &estimate);
        for (int part = 0; part < SF_PARTS; part++)
            e.parts[i][part] = estimate.part_us[part] / k->measured.us;
    }
    return e;
}

static scaling standardise(example *examples, size_t count) {
    scaling s = {{0}, {0}};
    for (int i = 0; i < SF_FEATURES; i++) {
        for (size_t k = 0; k < count; k++)
            s.mean[i] += examples[k].features[0][i] / (double)count;
        for (size_t k = 0; k < count; k++)
            s.spread[i] += pow(examples[k].features[0][i] - s.mean[i], 2) / (double)count;
        s.spread[i] = sqrt(s.spread[i]) + 0.02;
        for (size_t k = 0; k < count; k++)
            for (int pass = 0; pass < SF_MAX_PIPELINED; pass++)
                examples[k].features[pass][i] =
                    (float)((examples[k].features[pass][i] - s.mean[i]) / s.spread[i]);
    }
    return s;
}

/* `slopes` are the derivatives of the loss by the outputs. */
static void propagate(sf_network *gradient, const sf_network *net, const float *features,
                      const sf_network_state *state, const float *slopes) {
    float inner[SF_NEURONS] = {0};
    for (int part = 0; part < SF_PARTS; part++) {
        gradient->biases[part] += slopes[part];
        for (int n = 0; n < SF_NEURONS; n++) {
            gradient->outputs[part][n] += slopes[part] * state->neurons[n];
            inner[n] += state->neurons[n] > 0 ? slopes[part] * net->outputs[part][n] : 0;
        }
    }
    for (int i = 0; i <= SF_FEATURES; i++)
        for (int n = 0; n < SF_NEURONS; n++)
            gradient->weights[i][n] += inner[n] * (i < SF_FEATURES ? features[i] : 1);
}

/* Adds the example's gradient, and returns its error. */
static double learn(sf_network *gradient, const sf_network *net, const example *e) {
    sf_network_state states[SF_MAX_PIPELINED];
    double ratio = 0, mean_outputs[SF_PARTS] = {0};
    for (int pass = 0; pass < e->pass_count; pass++) {
        sf_run_network(&states[pass], net, e->features[pass], e->parts[pass]);
        ratio += states[pass].us;
        for (int part = 0; part < SF_PARTS; part++)
            mean_outputs[part] += (double)states[pass].outputs[part] / e->pass_count;
    }
    const double error = log(ratio);
    const double by_ratio = (error < 0 ? caution : 1) * error / hypot(error, outlier) / ratio;
    for (const sf_network_state *s = states; s < states + e->pass_count; s++) {
        float slopes[SF_PARTS];
        for (int part = 0; part < SF_PARTS; part++) {
            const double share = s->part_us[part] / s->us;
            slopes[part] =
                (float)(by_ratio * s->us * share * share * share * share / s->roots[part] +
                        tie * (s->outputs[part] - mean_outputs[part]));
        }
        slopes[SF_MEMORY_PART] += (float)memory_pull * s->outputs[SF_MEMORY_PART];
        propagate(gradient, net, e->features[s - states], s, slopes);
    }
    return error;
}

static void train(sf_network *net, const example *examples, size_t count, uint64_t seed,
                  int updates) {
    uint64_t random = seed << 32;
    double momentum[WEIGHTS] = {0}, power[WEIGHTS] = {0};
    float *weights = (float *)net;
    for (int w = 0; w < WEIGHTS; w++)
        weights[w] = (float)(next_random(&random) % 2001) / 10000 - 0.1F;
    for (int update = 0; update < updates; update++) {
        sf_network gradient = {.biases = {0}};
        for (int i = 0; i < BATCH; i++)
            learn(&gradient, net, &examples[next_random(&random) % count]);
        double learning_rate = rate * fmin(update / 1000.0, 1 - (double)update / updates);
        for (int w = 0; w < WEIGHTS; w++) {
            double slope = ((const float *)&gradient)[w];
            momentum[w] += 0.1 * (slope - momentum[w]);
            power[w] += 0.002 * (slope * slope - power[w]);
            weights[w] -= (float)(learning_rate *
                                  (momentum[w] / (sqrt(power[w]) + 1e-6) + decay * weights[w]));
        }
    }
}

double fit_network(sf_network *network, const sf_coefficients *coefficients, kernels all,
                   uint64_t seed, int updates) {
    example *examples = must(calloc(all.count, sizeof *examples));
    for (size_t k = 0; k < all.count; k++)
        examples[k] = example_of(all.at[k], coefficients);
    scaling s = standardise(examples, all.count);
    train(network, examples, all.count, seed, updates);
    double sum = 0;
    sf_network unused = {.biases = {0}};
    for (size_t k = 0; k < all.count; k++)
        sum += fabs(learn(&unused, network, &examples[k]));
    free(examples);
    /* Absorbs the standardisation into the weights, so that the library can use raw features. */
    for (int i = 0; i < SF_FEATURES; i++) {
        for (int n = 0; n < SF_NEURONS; n++) {
            network->weights[i][n] /= (float)s.spread[i];
            network->weights[SF_FEATURES][n] -= network->weights[i][n] * (float)s.mean[i];
        }
    }
    return sum / (double)all.count;
}
