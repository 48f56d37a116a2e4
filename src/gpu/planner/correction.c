#include "gpu/planner/correction.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

/* This takes much of a search. It skips the features that are zero, sums as many neurons at once as
 * there are registers for, and is spelt out as vectors, because compilers interchange its loops. */
static void sum_inputs(float *neurons, const sf_network *network, const float *features) {
    typedef float four __attribute__((vector_size(16)));
    enum { VECTORS = 12 };
    _Static_assert(SF_NEURONS % (4 * VECTORS) == 0, "the neurons make whole groups");
    int inputs[SF_FEATURES], count = 0;
    for (int i = 0; i < SF_FEATURES; i++) {
        inputs[count] = i;
        count += features[i] != 0;
    }
    for (int first = 0; first < SF_NEURONS; first += 4 * VECTORS) {
        four sums[VECTORS], weights;
        memcpy(sums, &network->weights[SF_FEATURES][first], sizeof sums);
        for (const int *i = inputs; i < inputs + count; i++) {
#pragma GCC unroll 12
            for (int v = 0; v < VECTORS; v++) {
                memcpy(&weights, &network->weights[*i][first + 4 * v], sizeof weights);
                sums[v] += features[*i] * weights;
            }
        }
        memcpy(neurons + first, sums, sizeof sums);
    }
}

void sf_run_network(sf_network_state *state, const sf_network *network, const float *features,
                    const double *part_us) {
    sum_inputs(state->neurons, network, features);
    for (int n = 0; n < SF_NEURONS; n++)
        state->neurons[n] = state->neurons[n] > 0 ? state->neurons[n] : 0;
    double fourths = 0;
    for (int part = 0; part < SF_PARTS; part++) {
        float output = network->biases[part];
        for (int n = 0; n < SF_NEURONS; n++)
            output += state->neurons[n] * network->outputs[part][n];
        const double root = sf_greater(0.2, 1 + output / 2), us = part_us[part] * root * root;
        state->roots[part] = root;
        state->outputs[part] = output;
        state->part_us[part] = us;
        fourths += us * us * us * us;
    }
    state->us = sqrt(sqrt(fourths));
}

double sf_corrected_time(const sf_network *networks, const float *features,
                         const sf_estimate *estimate, double bound) {
    /* If one network predicts x and the other seven y < x, then mean + doubt = y + 0.46 (x - y).
     * That is at least x / 1.03 unless they differ by more than 5%. */
    const double hopeless_us = 1.03 * bound;
    double mean = 0, mean_square = 0;
    for (int i = 0; i < SF_NETWORKS; i++) {
        sf_network_state state;
        sf_run_network(&state, &networks[i], features, estimate->part_us);
        if (state.us > hopeless_us)
            return INFINITY;
        mean += state.us / SF_NETWORKS;
        mean_square += state.us * state.us / SF_NETWORKS;
    }
    const double doubt = sqrt(sf_greater(0, mean_square - mean * mean));
    return sf_lesser(2.5 * estimate->us,
                     sf_greater(SF_LEAST_CORRECTION * estimate->us, mean + doubt));
}
