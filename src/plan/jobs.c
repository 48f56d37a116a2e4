#include "plan/jobs.h"

#include <string.h>

#include "plan/trig.h"

/* From here on, a convolution that fits one block may still be faster in several passes. */
enum { LONG_CONVOLUTION = 3000 };

static bool fits_block(const sf_request *r, int64_t length, bool real) {
    return sf_footprint(r->model, length, real, r->working) <=
           sf_block_capacity(r->model, r->working);
}

/* A generic kernel's further passes are too slow to pay for more than spreading a few lines. */
static bool may_gain_by_padding(const sf_request *r, int d) {
    double lines = sf_problem_elements(r->problem) / (double)r->problem->length[d];
    return !r->model->generic || lines < r->model->card->processors / 2.0;
}

uint32_t sf_axes_to_pad(const sf_request *r, bool eagerly) {
    const sf_problem *p = r->problem;
    uint32_t axes = 0;
    for (int d = 0; d < p->rank; d++) {
        sf_trig_method trig = {.length = p->length[d], .real = d == p->halved};
        if (p->r2r[d])
            trig = sf_trig_method_of(p->r2r[d], p->length[d], p->orthogonal);
        int64_t convolved = sf_rough_length(r->model, trig.length, r->working);
        if (p->transformed >> d & 1 && convolved > 1 &&
            (!fits_block(r, convolved, trig.real) ||
             (eagerly && convolved > LONG_CONVOLUTION && may_gain_by_padding(r, d))))
            axes |= 1U << d;
    }
    return axes;
}

/* Each job as a set of axes. The real axis comes first. */
static int group_axes(const sf_request *r, uint32_t *groups) {
    const sf_problem *p = r->problem;
    uint32_t real = p->halved == SF_NONE ? 0 : 1U << p->halved;
    uint32_t chained = p->transformed & ~r->padded;
    int count = 0;
    if (real && (r->padded & real || !fits_block(r, 2 * p->length[p->halved], true))) {
        groups[count++] = real;
        chained &= ~real;
    }
    if (chained || !p->transformed)
        groups[count++] = chained;
    for (int d = 0; d < p->rank; d++)
        if ((r->padded & ~real) >> d & 1)
            groups[count++] = 1U << d;
    /* A long Bluestein cannot turn, so then a pass of its own does. */
    if (p->convolves && count > 0 && groups[count - 1] & r->padded)
        groups[count++] = 0;
    return count;
}

static sf_array own_array(const sf_problem *p, int side) {
    bool real_input = side == p->reversed && p->ends[side].scalars == 1;
    sf_array array = {side, p->ends[side].format,
                      .real = p->is_r2r || real_input || (side != SF_SPECTRUM && p->real),
                      .end = sf_is_bare(p) ? NULL : &p->ends[side]};
    memcpy(array.stride, p->stride[side], sizeof array.stride);
    return array;
}

static sf_array scratch_array(const sf_request *r, const int64_t *counts, int64_t scalars,
                              int64_t *bytes) {
    sf_array array = {.buffer = SF_BUFFER_SCRATCH, .format = r->working};
    for (int d = r->problem->rank - 1; d >= 0; d--) {
        array.stride[d] = scalars;
        scalars *= counts[d];
    }
    /* A job's own scratch follows, and is complex. */
    *bytes = sf_round_up(scalars, 2) * sf_format_bytes(r->working);
    return array;
}

/* Between jobs the data lies in the spectrum, unless that is an input to be kept. */
static sf_array array_between(const sf_request *r, int64_t *scratch_bytes) {
    const sf_problem *p = r->problem;
    if (sf_is_plain(p, SF_SPECTRUM) && (p->in_place ? p->rows_coincide : !p->reversed))
        return own_array(p, SF_SPECTRUM);
    int64_t counts[SKIPFFT_MAX_RANK] = {0};
    for (int d = 0; d < p->rank; d++)
        counts[d] = sf_side_length(p, SF_SPECTRUM, d);
    return scratch_array(r, counts, 2, scratch_bytes);
}

static void order_axes(sf_job *job, const sf_problem *p, uint32_t axes) {
    const int64_t *stride = job->arrays[SF_SPECTRUM].stride;
    for (int d = 0; d < p->rank; d++) {
        bool included = axes >> d & 1;
        job->length[d] = included ? p->length[d] : sf_side_length(p, SF_SPECTRUM, d);
        if (!included)
            continue;
        job->halved = job->halved || d == p->halved;
        int at = job->axis_count++;
        for (; at > 0 && job->axes[at - 1] != p->halved &&
               (d == p->halved || sf_abs(stride[job->axes[at - 1]]) > sf_abs(stride[d]));
             at--)
            job->axes[at] = job->axes[at - 1];
        job->axes[at] = d;
    }
}

static void relate_arrays(sf_job *job, const sf_request *r) {
    const sf_problem *p = r->problem;
    sf_buffer from = job->arrays[SF_SIGNAL].buffer,
              to = job->arrays[job->turns ? SF_RETURN : SF_SPECTRUM].buffer;
    job->aliased =
        from == to || (p->in_place && from != SF_BUFFER_SCRATCH && to != SF_BUFFER_SCRATCH);
    job->coincide = from == to || p->rows_coincide;
    job->may_write_spectrum = !p->is_r2r && !job->turns &&
                              (to == SF_BUFFER_SCRATCH ||
                               (sf_is_plain(p, SF_SPECTRUM) && (!p->reversed || p->rows_coincide)));
    job->may_write_signal = sf_is_plain(p, SF_SIGNAL);
    job->scratch_limit = r->scratch_limit - job->scratch_offset;
    job->bare = sf_is_bare(p);
}

/* `signal` is the side of the problem at which the group with index 0 begins. */
static void set_job(sf_job *job, const sf_request *r, const uint32_t *groups, int index, int count,
                    int signal) {
    const sf_problem *p = r->problem;
    bool first = index == 0, last = index == count - 1;
    *job = (sf_job){r->model,
                    r->working,
                    p->reversed || signal == SF_RETURN,
                    p->rank,
                    .turns = p->convolves && last,
                    .conjugates_filter = p->correlates,
                    .hop = p->hop,
                    .factor_format = p->format,
                    .signs = {first, last && !p->convolves}};
    sf_array between = count == 1 ? (sf_array){0} : array_between(r, &job->scratch_offset);
    job->arrays[SF_SIGNAL] = first ? own_array(p, signal) : between;
    job->arrays[SF_SPECTRUM] = last ? own_array(p, SF_SPECTRUM) : between;
    if (job->turns)
        job->arrays[SF_RETURN] = first ? own_array(p, SF_RETURN) : between;
    relate_arrays(job, r);
    for (int side = SF_SIGNAL; side <= SF_RETURN && !job->bare; side++)
        job->ends[side] = &p->ends[side == SF_SIGNAL ? signal : side];
    for (int i = 0; i < index; i++)
        job->finished |= groups[i];
    order_axes(job, p, groups[index]);
}

static int list_fourier_jobs(sf_job *jobs, const sf_request *r) {
    const sf_problem *p = r->problem;
    uint32_t groups[SKIPFFT_MAX_RANK + 1];
    int count = group_axes(r, groups), listed = 0;
    for (int i = 0; i < count; i++)
        set_job(&jobs[listed++], r, groups, p->reversed ? count - 1 - i : i, count, SF_SIGNAL);
    for (int i = count - 2; i >= 0 && p->convolves; i--)
        set_job(&jobs[listed++], r, groups, i, count, SF_RETURN);
    return listed;
}

/* ---- Cosine and sine transforms: a job for each axis ---- */

/* Along an axis it holds the input's part before that axis's job, and the output's part after. */
static sf_array real_array_between(const sf_request *r, int64_t *scratch_bytes) {
    const sf_problem *p = r->problem;
    int64_t counts[SKIPFFT_MAX_RANK] = {0};
    bool fits = !p->in_place || p->rows_coincide;
    for (int d = 0; d < p->rank; d++) {
        counts[d] = sf_max(p->ends[SF_SIGNAL].count[d], p->ends[SF_SPECTRUM].count[d]);
        fits = fits && counts[d] == p->ends[SF_SPECTRUM].count[d];
    }
    return fits ? own_array(p, SF_SPECTRUM) : scratch_array(r, counts, 1, scratch_bytes);
}

static void set_trig_array(sf_job *job, const sf_trig_method *method, const sf_end *end,
                           bool writing, sf_array array) {
    int side = writing != method->reversed, d = job->axes[0];
    array.end = NULL;
    array.real = side == SF_SIGNAL && method->real;
    array.trig = method->sides[side];
    array.trig.axis = d;
    array.trig.step = array.stride[d];
    array.trig.first = end->first[d];
    array.trig.end = end->first[d] + end->count[d];
    job->arrays[side] = array;
}

static void set_trig_job(sf_job *job, const sf_request *r, int d, uint32_t finished) {
    const sf_problem *p = r->problem;
    bool first = !finished, last = (finished | 1U << d) == p->transformed;
    sf_trig_method method = sf_trig_method_of(p->r2r[d], p->length[d], p->orthogonal);
    *job = (sf_job){r->model,    r->working,      method.reversed,      p->rank,
                    .axes = {d}, .axis_count = 1, .halved = method.real};
    for (int i = 0; i < p->rank; i++)
        job->length[i] = i == d ? method.length : p->ends[finished >> i & 1].count[i];
    sf_array between = first && last ? (sf_array){0} : real_array_between(r, &job->scratch_offset);
    set_trig_array(job, &method, &p->ends[SF_SIGNAL], false,
                   first ? own_array(p, SF_SIGNAL) : between);
    set_trig_array(job, &method, &p->ends[SF_SPECTRUM], true,
                   last ? own_array(p, SF_SPECTRUM) : between);
    job->signs[!method.reversed] = last;
    relate_arrays(job, r);
}

static int list_trig_jobs(sf_job *jobs, const sf_request *r) {
    const sf_problem *p = r->problem;
    uint32_t finished = 0;
    int count = 0;
    for (int d = SKIPFFT_MAX_RANK - 1; d >= 0; d--) {
        if (!p->r2r[d])
            continue;
        set_trig_job(&jobs[count++], r, d, finished);
        finished |= 1U << d;
    }
    return count;
}

int sf_list_jobs(sf_job *jobs, const sf_request *r) {
    return (r->problem->is_r2r && r->problem->transformed ? list_trig_jobs
                                                          : list_fourier_jobs)(jobs, r);
}
