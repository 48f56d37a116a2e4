/* Lays the job's axes end to end, and cuts that row into passes, between axes or within them. */
#include <math.h>

#include "base/number.h"
#include "plan/generic/cost.h"
#include "plan/sketch.h"

enum { MOST_SKETCHES = 1500 };

/* For a generic kernel, twiddles between passes cost too much to pay within a shorter axis. To be
 * quick, it tries only a few factors on either side of an even split. */
enum { SHORTEST_GENERIC_SPLIT = 512, GENERIC_FACTORS = 3 };

typedef struct {
    const sf_job *job;
    sf_sketches best;
    int offered;
    int64_t capacity; /* values in a tile */
    double least;     /* values in a tile that ends within an axis */
} search;

static bool is_real_axis(const sf_job *job, int position) {
    return position == 0 && job->halved;
}

/* The real rows must be able to hold their complex values but one. */
static bool may_spill(const sf_job *job) {
    const sf_array *signal = &job->arrays[SF_SIGNAL];
    if (!job->reversed || job->aliased || !job->halved || job->axis_count == 1 ||
        !job->may_write_signal)
        return false;
    int halved = job->axes[0];
    for (int d = 0; d < job->rank; d++)
        if (d == halved ? signal->stride[d] != 1 : signal->stride[d] % 2 != 0)
            return false;
    return job->length[halved] % 2 == 0 && job->length[halved] >= 16;
}

static sf_between place_between(const sf_job *job, const sf_sketch *sketch) {
    bool splits = sketch->part_count > job->axis_count;
    bool splits_real = splits && job->halved && job->axis_count == 1;
    if (sketch->pass_count == 1)
        return SF_BETWEEN_IN_SPECTRUM;
    if (may_spill(job) && !job->may_write_spectrum)
        return SF_BETWEEN_IN_SIGNAL;
    if (splits_real || !job->may_write_spectrum || (job->aliased && (splits || !job->coincide)))
        return SF_BETWEEN_IN_SCRATCH;
    return SF_BETWEEN_IN_SPECTRUM;
}

static void offer(search *s, sf_sketch sketch) {
    /* Rows that change their places within one array go by way of scratch and a copy. */
    if (s->job->aliased && !s->job->coincide && sketch.pass_count == 1)
        sketch.pass_count = 2;
    sketch.turns = s->job->turns;
    sketch.between = place_between(s->job, &sketch);
    s->offered++;
    sf_offer_sketch(&s->best, s->job, sketch);
}

static double values_left(const sf_job *job, int position, int64_t rest) {
    double values = (double)rest;
    for (int i = position + 1; i < job->axis_count; i++)
        values *= (double)job->length[job->axes[i]];
    return values;
}

static void extend(search *s, sf_sketch sketch, int pass, int64_t values, int position,
                   int64_t rest);

/* Ends the pass with a factor of the axis. False if that is none, or does not fit. */
static bool try_factor(search *s, const sf_sketch *start, int pass, int64_t values, int position,
                       int64_t rest, int64_t factor) {
    const sf_job *job = s->job;
    int dim = job->axes[position];
    if (factor == 1 || rest % factor != 0 || job->length[dim] / rest * factor > INT32_MAX / 2)
        return false;
    bool real = is_real_axis(job, position) && rest == job->length[dim];
    int64_t tile = values * sf_footprint(job->model, factor, real, job->working);
    if (tile > s->capacity || (double)tile < s->least)
        return false;
    sf_sketch sketch = *start;
    sketch.parts[sketch.part_count++] = (sf_part){dim, pass, factor};
    extend(s, sketch, pass + 1, 1, position, rest / factor);
    return true;
}

/* Only the first factor may need a convolution. */
static void split_axis(search *s, const sf_sketch *sketch, int pass, int64_t values, int position,
                       int64_t rest) {
    const sf_job *job = s->job;
    int64_t unit = sf_rough_length(job->model, rest, job->working), even = 0;
    int64_t most = sf_min(rest / 2, 2 * s->capacity / values), wanted = most;
    if (is_real_axis(job, position) && job->axis_count > 1)
        return;
    if (job->model->generic) {
        if (values > 1 || rest < sf_min(SHORTEST_GENERIC_SPLIT, s->capacity / 8))
            return;
        int64_t parts = sf_max(2, sketch->pass_count - pass - (job->axis_count - 1 - position));
        even = sf_min(most, (int64_t)pow((double)rest, 1.0 / (double)parts)) / unit * unit;
        most = sf_min(most, 16 * sf_max(even, unit));
        wanted = GENERIC_FACTORS;
    }
    for (int64_t factor = even, found = 0; factor > 0 && found < wanted; factor -= unit)
        found += try_factor(s, sketch, pass, values, position, rest, factor);
    for (int64_t factor = even + unit, found = 0; factor <= most && found < wanted; factor += unit)
        found += try_factor(s, sketch, pass, values, position, rest, factor);
}

/* The pass has `values` so far, and `rest` is left of the axis at `position`. */
static void extend(search *s, sf_sketch sketch, int pass, int64_t values, int position,
                   int64_t rest) {
    const sf_job *job = s->job;
    bool last = pass == sketch.pass_count - 1;
    double room = pow((double)s->capacity, sketch.pass_count - pass) / (double)values;
    if (s->offered > MOST_SKETCHES || values_left(job, position, rest) > 2 * room)
        return;
    int dim = job->axes[position];
    bool real = is_real_axis(job, position) && rest == job->length[dim];
    int64_t footprint = sf_footprint(job->model, rest, real, job->working);
    if (footprint <= s->capacity / values) {
        sf_sketch longer = sketch;
        longer.parts[longer.part_count++] = (sf_part){dim, pass, rest};
        if (position + 1 < job->axis_count) {
            int64_t next = job->length[job->axes[position + 1]];
            if (!last)
                extend(s, longer, pass + 1, 1, position + 1, next);
            extend(s, longer, pass, values * footprint, position + 1, next);
        } else if (last) {
            offer(s, longer);
        }
    }
    if (!last)
        split_axis(s, &sketch, pass, values, position, rest);
}

static double least_cost(const sf_job *job, int passes) {
    double bytes = sf_job_bytes(job);
    if (job->model->generic)
        return passes * sf_least_generic(job->model->card, bytes);
    bool may_fuse = passes > 1 && bytes > job->model->card->l2_bytes;
    return (job->turns ? 2 * passes - 1 : passes) * sf_predict_copy(job->model, bytes) *
           (may_fuse ? 0.75 : 1);
}

/* Generic passes are cheapest with about a thousand points along each strided axis. */
static int most_passes_worth_trying(const sf_job *job) {
    int passes = 0;
    for (int i = 0; i < job->axis_count; i++) {
        int bits = sf_ceil_log2(job->length[job->axes[i]]);
        passes += bits <= (i == 0 ? 12 : 10) ? 1 : bits <= 21 ? 2 : 3;
    }
    return job->model->generic ? passes : SF_MAX_JOB_PASSES;
}

void sf_plan_chain(sf_planned_job *planned, const sf_job *job) {
    const sf_card *card = job->model->card;
    planned->us = INFINITY;
    planned->scratch_bytes = 0;
    for (int passes = 1; passes <= (job->turns ? SF_MAX_JOB_PASSES / 2 + 1 : SF_MAX_JOB_PASSES) &&
                         least_cost(job, passes) < planned->us;
         passes++) {
        search s = {job, .capacity = sf_block_capacity(job->model, job->working)};
        sf_sketch sketch = {.pass_count = passes};
        if (job->axis_count == 0) {
            offer(&s, sketch);
        } else {
            int64_t first = job->length[job->axes[0]];
            if (!job->model->generic) {
                s.capacity *= passes <= 2 ? sf_max(1, card->max_cluster / 3) : 1;
                s.least = pow(values_left(job, 0, first), 1.0 / passes) / (passes <= 2 ? 16 : 5);
            }
            extend(&s, sketch, 0, 1, 0, first);
        }
        sf_realise_best(planned, job, &s.best);
        if (job->axis_count == 0 ||
            (isfinite(planned->us) && passes >= most_passes_worth_trying(job)))
            break;
    }
}
