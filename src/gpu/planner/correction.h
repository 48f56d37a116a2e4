/* What the cost model's formula misses, learnt from measurements by a few networks with one
 * hidden layer each. They see only how a kernel uses the machine, never a length or a shape.
 *
 * A network scales two of the formula's times, that of the memory and that of all the rest, and
 * its prediction is their 4-norm. Among the many kernels that run at the speed of a copy, it thus
 * still prefers those with the most to spare. */
#ifndef SF_GPU_PLANNER_CORRECTION_H
#define SF_GPU_PLANNER_CORRECTION_H

#include "device/gpu.h"
#include "gpu/planner/work.h"

enum { SF_MEMORY_PART, SF_OTHER_PART, SF_PARTS };

/* The formula's result, and the quantities on the way to it. */
typedef struct {
    double us;
    double part_us[SF_PARTS]; /* if only the memory limited the kernel, and if it did not */
    double issue, doubles, l1, l2, fetch, memory,
        latency;                    /* each limit, over the time of a block */
    double waves, blocks, resident; /* blocks per SM: in the mean, in the fullest, and at once */
    double misses, under_way;       /* the L2's miss rate; bytes between pipelined passes */
    double l1_bytes, pressure, late_loads; /* pressure: registers needed / allowed */
    double instructions, text;             /* that a warp runs, and that the kernel has */
    int load_groups;
} sf_estimate;

enum { SF_FEATURES = 121, SF_NEURONS = 96, SF_NETWORKS = 8 };

typedef struct {
    float weights[SF_FEATURES + 1][SF_NEURONS]; /* the last feature is always 1 */
    float outputs[SF_PARTS][SF_NEURONS], biases[SF_PARTS];
} sf_network;

/* Fitted to measurements by tools/calibration/fit.sh. */
extern const sf_network sf_fitted_networks[SF_NETWORKS];

/* features.c */
void sf_list_features(float *features, const sf_gpu *gpu, const sf_schedule *schedule,
                      const sf_work *work, const sf_estimate *estimate);

typedef struct {
    float neurons[SF_NEURONS];
    float outputs[SF_PARTS];
    double roots[SF_PARTS]; /* 1 + output / 2; its square, about exp(output), scales the part */
    double part_us[SF_PARTS], us;
} sf_network_state;

void sf_run_network(sf_network_state *state, const sf_network *network, const float *features,
                    const double *part_us);

/* Microseconds. A search would seek out the networks' mistakes, so this is the higher the more they
 * disagree, and stays within bounds of the formula's time. It may give up, with infinity, at
 * `bound`. */
double sf_corrected_time(const sf_network *networks, const float *features,
                         const sf_estimate *estimate, double bound);
#define SF_LEAST_CORRECTION 0.8

#endif
