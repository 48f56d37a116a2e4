#include "sketch.h"

#include <stdlib.h>

#include "os.h"
#include "parallel.h"
#include "random.h"
#include "reference_fft.h"
#include "scalar.h"

enum {
    EXACT_ELEMENTS = 1 << 16, /* up to here an array is its own sketch */
    /* An estimate from n complex values deviates by about 1 / sqrt(2n). */
    WANTED_VALUES = 4096,
    FEWEST_VALUES = 512,
    PARTIAL_SUM_VALUES = 1 << 22, /* bounds the threads' private sums, taken together */
    GRAIN = 1 << 16,
    COLUMN_GRAIN = 1 << 13,
    CHUNK = 256
};

/* An axis that is kept has no weights. On any other, index i adds to index i mod shape[axis]. */
typedef wide_complex *axis_weights[SKIPFFT_MAX_RANK];

struct sketch {
    problem problem;
    int64_t shape[SKIPFFT_MAX_RANK]; /* the halved axis has its full length */
    int64_t strides[SKIPFFT_MAX_RANK];
    int64_t count;
    axis_weights input_weights, output_weights;
    wide_complex *values;
};

static int exponent_sign(const problem *p) {
    return p->kind == SKIPFFT_C2R ? 1 : -1;
}

/* ---- Choosing the sketch ---- */

static void choose_shape(sketch *s) {
    const problem *p = &s->problem;
    bool exact = problem_elements(p) <= EXACT_ELEMENTS;
    int64_t values = 1;
    /* The last axis stays so that sums run along rows, and the halved one since only half of it is
     * stored. */
    for (int axis = 0; axis < p->rank; axis++) {
        bool kept = exact || axis == p->rank - 1 || axis == problem_halved_axis(p);
        s->shape[axis] = kept ? p->shape[axis] : 1;
        values *= s->shape[axis];
    }
    if (p->kind != SKIPFFT_C2C)
        values = divide_up(values, 2);
    /* A batch axis can give just as many values as are wanted; a transformed one, all or one. */
    for (int axis = p->rank - 1; axis >= 0; axis--)
        if (s->shape[axis] == 1 && !problem_transforms_axis(p, axis)) {
            s->shape[axis] = smaller(p->shape[axis], divide_up(WANTED_VALUES, values));
            values *= s->shape[axis];
        }
    for (int axis = p->rank - 1; axis >= 0 && values < FEWEST_VALUES; axis--)
        if (s->shape[axis] == 1) {
            s->shape[axis] = p->shape[axis];
            values *= s->shape[axis];
        }
    s->count = 1;
    for (int axis = p->rank - 1; axis >= 0; axis--) {
        s->strides[axis] = s->count;
        s->count *= s->shape[axis];
    }
}

static bool draw_weights(sketch *s, int axis) {
    const problem *p = &s->problem;
    int64_t length = p->shape[axis];
    wide_complex *in = s->input_weights[axis] = calloc((size_t)length, sizeof *in);
    wide_complex *out = s->output_weights[axis] = calloc((size_t)length, sizeof *out);
    if (!in || !out)
        return false;
    /* Real, so that they commute with taking C2R's real part. Their sizes differ, or else two
     * slices that changed places could go unseen. */
    random_stream stream = {.seed = 1 + (uint64_t)axis};
    for (int64_t i = 0; i < length; i++) {
        double draw = random_signed(&stream);
        in[i].re = out[i].re = 0.5 * draw + copysign(0.75, draw);
    }
    return !problem_transforms_axis(p, axis) || reference_fft(in, 1, length, 1, exponent_sign(p));
}

/* ---- Summing an array ---- */

/* Tasks split the columns, and where those are too few the rows, into groups with private sums. */
typedef struct sum_job {
    const sketch *sketch;
    const layout *side;
    wide_complex *const *weights;
    const char *data;
    int64_t rows, row_groups, column_groups;
    wide_complex *sums;
} sum_job;

static void add_run(const sum_job *job, const char *from, int64_t count, wide_complex weight,
                    wide_complex *restrict sums) {
    double loaded[2 * CHUNK];
    bool is_complex = job->side->is_complex;
    scalars_load(job->sketch->problem.precision, from, is_complex ? 2 * count : count, loaded);
    if (is_complex)
        for (int64_t i = 0; i < count; i++) {
            sums[i].re += weight.re * loaded[2 * i] - weight.im * loaded[2 * i + 1];
            sums[i].im += weight.re * loaded[2 * i + 1] + weight.im * loaded[2 * i];
        }
    else
        for (int64_t i = 0; i < count; i++) {
            sums[i].re += weight.re * loaded[i];
            sums[i].im += weight.im * loaded[i];
        }
}

static void add_row(const sum_job *job, int64_t row, int64_t begin, int64_t end,
                    wide_complex *sums) {
    const layout *side = job->side;
    wide_complex weight = {1, 0};
    int64_t offset = 0;
    for (int axis = side->rank - 2; axis >= 0; axis--) {
        int64_t index = row % side->shape[axis];
        row /= side->shape[axis];
        offset += index * side->strides[axis];
        sums += index % job->sketch->shape[axis] * job->sketch->strides[axis];
        if (job->weights[axis])
            weight = wide_product(weight, job->weights[axis][index]);
    }
    for (int64_t column = begin; column < end; column += CHUNK)
        add_run(job, job->data + (size_t)(offset + column) * side->element_bytes,
                smaller(CHUNK, end - column), weight, sums + column);
}

static void run_sum_tasks(void *user, int64_t first_task, int64_t end_task) {
    const sum_job *job = user;
    int64_t columns = job->side->shape[job->side->rank - 1];
    int64_t width = divide_up(columns, job->column_groups);
    int64_t height = divide_up(job->rows, job->row_groups);
    for (int64_t task = first_task; task < end_task; task++) {
        int64_t group = task / job->column_groups, column = task % job->column_groups * width;
        for (int64_t row = group * height; row < smaller((group + 1) * height, job->rows); row++)
            add_row(job, row, column, smaller(column + width, columns),
                    job->sums + group * job->sketch->count);
    }
}

static void merge_row_groups(void *user, int64_t begin, int64_t end) {
    const sum_job *job = user;
    for (int64_t group = 1; group < job->row_groups; group++) {
        const wide_complex *partial = job->sums + group * job->sketch->count;
        for (int64_t i = begin; i < end; i++) {
            job->sums[i].re += partial[i].re;
            job->sums[i].im += partial[i].im;
        }
    }
}

static wide_complex *weighted_sums(const sketch *s, const layout *side, const axis_weights weights,
                                   const void *data) {
    sum_job job = {.sketch = s, .side = side, .weights = weights, .data = data, .rows = 1};
    for (int axis = 0; axis < side->rank - 1; axis++)
        job.rows *= side->shape[axis];
    int64_t columns = side->shape[side->rank - 1];
    int64_t tasks = smaller(os_processors(), divide_up(job.rows * columns, GRAIN));
    job.column_groups = divide_up(columns, COLUMN_GRAIN);
    job.row_groups = smaller(smaller(job.rows, divide_up(tasks, job.column_groups)),
                             divide_up(PARTIAL_SUM_VALUES, s->count));
    job.sums = calloc((size_t)(job.row_groups * s->count), sizeof *job.sums);
    if (!job.sums)
        return NULL;
    parallel_for(job.row_groups * job.column_groups, 1, run_sum_tasks, &job);
    parallel_for(s->count, GRAIN, merge_row_groups, &job);
    return job.sums;
}

/* ---- The sketch of the exact result ---- */

/* Multiplies the bins from `first` up to `end` of the halved axis. */
static void scale_bins(sketch *s, int64_t first, int64_t end, wide factor) {
    int axis = problem_halved_axis(&s->problem);
    int64_t stride = s->strides[axis];
    for (int64_t start = 0; start < s->count; start += s->shape[axis] * stride)
        for (int64_t i = start + first * stride; i < start + end * stride; i++)
            s->values[i] = (wide_complex){factor * s->values[i].re, factor * s->values[i].im};
}

static bool transform_kept_axes(sketch *s) {
    const problem *p = &s->problem;
    int64_t last_length = p->shape[p->axes[p->axis_count - 1]];
    /* C2R is the real part of a complex transform in which each bin also counts for its mirror. */
    if (p->kind == SKIPFFT_C2R)
        scale_bins(s, 1, (last_length + 1) / 2, 2);
    for (int i = 0; i < p->axis_count; i++) {
        int64_t length = s->shape[p->axes[i]], inner = s->strides[p->axes[i]];
        if (length > 1 &&
            !reference_fft(s->values, s->count / (length * inner), length, inner, exponent_sign(p)))
            return false;
    }
    if (p->kind == SKIPFFT_R2C)
        scale_bins(s, last_length / 2 + 1, last_length, 0);
    if (p->kind == SKIPFFT_C2R)
        for (int64_t i = 0; i < s->count; i++)
            s->values[i].im = 0;
    return true;
}

static void destroy(sketch *expected) {
    if (!expected)
        return;
    for (int axis = 0; axis < SKIPFFT_MAX_RANK; axis++) {
        free(expected->input_weights[axis]);
        free(expected->output_weights[axis]);
    }
    free(expected->values);
    free(expected);
}

static bool compute(sketch *s, const void *input) {
    const problem *p = &s->problem;
    choose_shape(s);
    for (int axis = 0; axis < p->rank; axis++)
        if (s->shape[axis] < p->shape[axis] && !draw_weights(s, axis))
            return false;
    layout side = problem_input(p);
    s->values = weighted_sums(s, &side, s->input_weights, input);
    return s->values && transform_kept_axes(s);
}

static sketch *create(const problem *p, const void *input) {
    sketch *s = calloc(1, sizeof *s);
    if (!s)
        return NULL;
    s->problem = *p;
    if (compute(s, input))
        return s;
    destroy(s);
    return NULL;
}

static bool relative_error(const sketch *expected, const void *output, double *error) {
    layout side = problem_output(&expected->problem);
    wide_complex *found = weighted_sums(expected, &side, expected->output_weights, output);
    if (!found)
        return false;
    wide distance = 0, norm = 0;
    for (int64_t i = 0; i < expected->count; i++) {
        wide_complex exact = expected->values[i];
        wide re = found[i].re - exact.re, im = found[i].im - exact.im;
        distance += re * re + im * im;
        norm += exact.re * exact.re + exact.im * exact.im;
    }
    free(found);
    *error = sqrt((double)(distance / norm));
    return true;
}

const sketch_methods WIDE_NAME(sketch) = {create, relative_error, destroy};
