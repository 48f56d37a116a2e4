#include "input.h"

#include "parallel.h"
#include "random.h"
#include "scalar.h"

enum { CHUNK = 512, FILL_GRAIN = 1 << 18, MIRROR_GRAIN = 1 << 14 };

typedef struct fill_job {
    skipfft_precision precision;
    char *data;
} fill_job;

static void fill_range(void *user, int64_t begin, int64_t end) {
    const fill_job *job = user;
    random_stream stream = {.position = (uint64_t)begin};
    for (int64_t start = begin; start < end; start += CHUNK) {
        double values[CHUNK];
        int64_t count = smaller(CHUNK, end - start);
        for (int64_t i = 0; i < count; i++)
            values[i] = random_signed(&stream);
        scalars_store(job->precision, values, count,
                      job->data + (size_t)start * scalar_bytes(job->precision));
    }
}

void input_fill(skipfft_precision precision, void *data, size_t bytes) {
    fill_job job = {precision, data};
    parallel_for((int64_t)(bytes / scalar_bytes(precision)), FILL_GRAIN, fill_range, &job);
}

/* A plane is all the elements with one index on the halved axis. */
typedef struct plane_job {
    const problem *problem;
    layout side;
    char *plane;
} plane_job;

static void mirror_range(void *user, int64_t begin, int64_t end) {
    const plane_job *job = user;
    const problem *p = job->problem;
    for (int64_t element = begin; element < end; element++) {
        int64_t rest = element, offset = 0, mirror = 0;
        for (int axis = p->rank - 1; axis >= 0; axis--) {
            if (axis == problem_halved_axis(p))
                continue;
            int64_t length = p->shape[axis], index = rest % length;
            bool reflected = index > 0 && problem_transforms_axis(p, axis);
            rest /= length;
            offset += index * job->side.strides[axis];
            mirror += (reflected ? length - index : index) * job->side.strides[axis];
        }
        if (offset < mirror)
            continue;
        double value[2];
        scalars_load(p->precision, job->plane + (size_t)mirror * job->side.element_bytes, 2, value);
        value[1] = offset == mirror ? 0 : -value[1];
        scalars_store(p->precision, value, 2,
                      job->plane + (size_t)offset * job->side.element_bytes);
    }
}

void input_make_hermitian(const problem *p, void *data) {
    int axis = problem_halved_axis(p);
    int64_t length = p->shape[axis], plane_elements = problem_elements(p) / length;
    plane_job job = {p, problem_input(p), data};
    /* Only the planes of bin 0 and bin n/2 hold their own mirror images. */
    parallel_for(plane_elements, MIRROR_GRAIN, mirror_range, &job);
    if (length % 2 != 0)
        return;
    job.plane += (size_t)(length / 2 * job.side.strides[axis]) * job.side.element_bytes;
    parallel_for(plane_elements, MIRROR_GRAIN, mirror_range, &job);
}
