/* Bluestein's convolution over several passes. The last forward pass, the filter and the first
 * backward pass are one kernel, so a padded length of two parts takes three passes. */
#include <math.h>

#include "base/number.h"
#include "plan/sketch.h"

/* Beyond this, indices into the chirp outgrow 32 bits. */
static const int64_t longest = (int64_t)1 << 29;

enum {
    MOST_PADDINGS = 6,
    MOST_GENERIC_PADDINGS = 2,
    LONGEST_STRIDED_PART = 2048,
    LONGEST_CORE = 8192
};

static void cut(sf_sketches *best, const sf_job *job, sf_sketch sketch, int64_t rest) {
    int left = sketch.pass_count - sketch.part_count;
    sf_part *part = &sketch.parts[sketch.part_count];
    *part = (sf_part){job->axes[0], sketch.part_count++, rest};
    if (left == 1) {
        sf_offer_sketch(best, job, sketch);
        return;
    }
    /* The core reads whole rows, and so takes the largest part. */
    double even = pow((double)rest, 1.0 / left);
    for (int64_t factor = sf_max(2, (int64_t)(even / (left == 2 ? 6 : 3)));
         factor <= LONGEST_STRIDED_PART && (double)factor <= 1.5 * even; factor++) {
        part->length = factor;
        if (rest % factor == 0 && (left > 2 || rest / factor <= LONGEST_CORE))
            cut(best, job, sketch, rest / factor);
    }
}

void sf_plan_long_bluestein(sf_planned_job *planned, const sf_job *job) {
    int64_t length = job->length[job->axes[0]];
    int64_t least = job->model->generic
                        ? sf_generic_padding(length, job->halved)
                        : sf_least_padding(length, job->halved ? length / 2 + 1 : length);
    planned->us = INFINITY;
    planned->scratch_bytes = 0;
    for (int parts = 2; parts <= 4 && length <= longest && !isfinite(planned->us); parts++) {
        sf_sketches best = {.count = 0};
        sf_sketch sketch = {.pass_count = parts, .between = SF_BETWEEN_IN_SCRATCH, .padded = true};
        /* Multiples of a power of two give aligned rows and cheap radices. */
        int64_t grain = (int64_t)1 << sf_max(2, sf_ceil_log2(least) - 7), padded = least - 1;
        for (int i = 0; i < (job->model->generic ? MOST_GENERIC_PADDINGS : MOST_PADDINGS); i++) {
            padded = grain * sf_next_smooth(padded / grain + 1);
            cut(&best, job, sketch, padded);
        }
        sf_realise_best(planned, job, &best);
    }
}
