/* What the cost model's formula misses, learnt from measurements by a network with one hidden
 * layer. It sees only how a kernel uses the machine, never a length or a shape. */
#ifndef SF_PLAN_CORRECTION_H
#define SF_PLAN_CORRECTION_H

#include "base/card.h"
#include "plan/work.h"

/* The formula's result, and the quantities on the way to it. */
typedef struct {
    double us;
    double issue, doubles, l1, l2, memory, latency; /* each limit, over the time of a block */
    double waves, resident, misses, under_way;
    double l1_bytes, pressure, instructions;
    int load_groups;
} sf_estimate;

enum { SF_FEATURES = 56, SF_NEURONS = 32 };

typedef struct {
    float weights[SF_FEATURES + 1][SF_NEURONS]; /* the last feature is always 1 */
    float outputs[SF_NEURONS];
} sf_correction;

/* Fitted to measurements by tools/fit.c. */
extern const sf_correction sf_fitted_correction;

void sf_list_features(float *features, const sf_card *card, const sf_schedule *schedule,
                      const sf_work *work, const sf_estimate *estimate);

/* The network's output. It also gives the neurons' values. */
float sf_correction_output(const sf_correction *correction, const float *features, float *neurons);

/* The factor on the formula's time. It is bounded, so that no search can run away with it. */
double sf_correction_factor(float output);
#define SF_LEAST_CORRECTION 0.75

#endif
