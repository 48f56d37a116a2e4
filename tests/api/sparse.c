#include "sparse.h"

#include <math.h>
#include <stdlib.h>

#include "accuracy.h"
#include "driver.h"
#include "random.h"
#include "real.h"
#include "reference.h"
#include "scenario.h"

enum { IMPULSES = 48, WINDOW = 128, SCAN_THREADS = 8, SCAN_REALS = 1 << 22 };

typedef struct impulse {
    int64_t offset;
    double value; /* real, and exact in every precision */
} impulse;

typedef struct sparse {
    const problem *problem;
    layout in_layout, out_layout;
    skipfft_plan *forward, *inverse;
    skipfft_plan_info info, inverse_info;
    void *in, *out;
    impulse impulses[IMPULSES];
    double squared_errors[SCAN_THREADS];
} sparse;

static void fill(void *memory, uint16_t value, size_t bytes) {
    const size_t count = bytes / sizeof value, step = (size_t)1 << 30;
    uint16_t *words = memory;
    if (test_on_gpu())
        for (size_t i = 0; i < count; i += step)
            CHECK_DRIVER(cuMemsetD16_v2(words + i, value, count - i < step ? count - i : step));
    else
        for (size_t i = 0; i < count; i++)
            words[i] = value;
}

static cursor cursor_at(const layout *side, int64_t offset) {
    cursor at = {.offset = offset};
    for (int32_t axis = 0; axis < side->rank; axis++)
        at.index[axis] = offset / side->strides[axis] % side->shape[axis];
    return at;
}

/* One impulse lies in each equal share of the array, and the last at its very end. */
static void write_input(sparse *s) {
    const int64_t count = layout_count(&s->in_layout), share = count / IMPULSES;
    rng random = {(uint64_t)count};
    fill(s->in, 0, s->info.input_bytes);
    for (int i = 0; i < IMPULSES; i++) {
        impulse *added = &s->impulses[i];
        added->offset =
            i + 1 < IMPULSES ? i * share + rng_between(&random, 0, share - 1) : count - 1;
        added->value = (double)rng_between(&random, 8, 16) / (i % 2 ? 8 : -8);
        double stored;
        real_store(s->problem->precision, &stored, 0, added->value);
        CHECK_OK(skipfft_copy(test_device(),
                              (char *)s->in + added->offset * s->in_layout.element_bytes, &stored,
                              real_size(s->problem->precision)));
    }
}

static ref_complex expected_bin(const sparse *s, int64_t offset) {
    const problem *p = s->problem;
    ref_complex sum = {0, 0};
    for (int i = 0; i < IMPULSES; i++) {
        cursor from = cursor_at(&s->in_layout, s->impulses[i].offset);
        const cursor to = cursor_at(&s->out_layout, offset);
        ref_complex term = {s->impulses[i].value * problem_factor(p), 0};
        for (int32_t j = 0; j < problem_axis_count(p); j++) {
            const int32_t axis = problem_axis(p, j);
            term = ref_multiply(term, ref_root(-from.index[axis] * to.index[axis], p->shape[axis]));
            from.index[axis] = to.index[axis];
        }
        bool same_item = true;
        for (int32_t axis = 0; axis < p->rank; axis++)
            same_item &= from.index[axis] == to.index[axis];
        if (same_item)
            sum = (ref_complex){sum.re + term.re, sum.im + term.im};
    }
    return sum;
}

/* Each window ends at an impulse's own place, so that it meets that impulse's batch item. */
static double spectrum_error(const sparse *s) {
    const layout *side = &s->out_layout;
    long double error = 0, norm = 0;
    for (int i = 0; i < IMPULSES; i++) {
        const cursor at = cursor_at(&s->in_layout, s->impulses[i].offset);
        int64_t last = 0;
        for (int32_t axis = 0; axis < side->rank; axis++)
            last += at.index[axis] % side->shape[axis] * side->strides[axis];
        const int64_t first = last < WINDOW ? 0 : last - WINDOW + 1;
        double window[2 * WINDOW];
        if (!CHECK_OK(skipfft_copy(test_device(), window,
                                   (char *)s->out + first * side->element_bytes,
                                   (size_t)(WINDOW * side->element_bytes))))
            return NAN;
        for (int64_t k = 0; k < WINDOW; k++) {
            const ref_complex want = expected_bin(s, first + k);
            const long double re = real_load(s->problem->precision, window, 2 * k) - want.re;
            const long double im = real_load(s->problem->precision, window, 2 * k + 1) - want.im;
            error += re * re + im * im;
            norm += want.re * want.re + want.im * want.im;
        }
    }
    return (double)sqrtl(error / norm);
}

static void scan_input(int index, void *data) {
    sparse *s = data;
    const skipfft_precision precision = s->problem->precision;
    const int64_t size = (int64_t)real_size(precision), reals = (int64_t)s->info.input_bytes / size;
    void *chunk = test_calloc(SCAN_REALS, (size_t)size);
    double squared_error = 0;
    for (int64_t first = index * SCAN_REALS; first < reals; first += SCAN_THREADS * SCAN_REALS) {
        const int64_t count = reals - first < SCAN_REALS ? reals - first : SCAN_REALS;
        if (!CHECK_OK(skipfft_copy(test_device(), chunk, (char *)s->in + first * size,
                                   (size_t)(count * size))))
            break;
        for (int i = 0; i < IMPULSES; i++) {
            const int64_t at = s->impulses[i].offset * s->in_layout.parts - first;
            if (at >= 0 && at < count)
                real_store(precision, chunk, at,
                           real_load(precision, chunk, at) - s->impulses[i].value);
        }
        for (int64_t i = 0; i < count; i++) {
            const double difference = real_load(precision, chunk, i);
            squared_error += difference * difference;
        }
    }
    s->squared_errors[index] = squared_error;
    free(chunk);
}

static double round_trip_error(sparse *s) {
    test_in_threads(SCAN_THREADS, scan_input, s);
    double error = 0, norm = 0;
    for (int i = 0; i < SCAN_THREADS; i++)
        error += s->squared_errors[i];
    for (int i = 0; i < IMPULSES; i++)
        norm += s->impulses[i].value * s->impulses[i].value;
    return sqrt(error / norm);
}

static void check_both_directions(sparse *s) {
    const double bound = error_bound(s->problem, s->info.passes);
    fill(s->out, POISON_OUTPUT, s->info.output_bytes);
    write_input(s);
    REQUIRE_OK(skipfft_execute(s->forward, SKIPFFT_FORWARD, s->in, s->out, NULL));
    const double forward = spectrum_error(s);
    CHECKF(forward <= bound, "the spectrum's error is %.3g, above %.3g", forward, bound);
    if (s->in != s->out)
        fill(s->in, POISON_INPUT, s->info.input_bytes);
    REQUIRE_OK(skipfft_execute(s->inverse, SKIPFFT_INVERSE, s->out, s->in, NULL));
    const double back = round_trip_error(s);
    CHECKF(back <= 2 * bound, "the round trip's error is %.3g, above %.3g", back, 2 * bound);
}

static void allocate_and_check(sparse *s) {
    const bool in_place = s->problem->flags & SKIPFFT_IN_PLACE;
    REQUIRE_OK(skipfft_plan_query(s->forward, &s->info));
    REQUIRE_OK(skipfft_plan_query(s->inverse, &s->inverse_info));
    const double needed =
        (double)(s->info.input_bytes + (in_place ? 0 : s->info.output_bytes)) +
        fmax((double)s->info.scratch_bytes, (double)s->inverse_info.scratch_bytes);
    if (test_on_gpu() && 1.02 * needed > (double)driver_free_bytes()) {
        test_skip("the GPU has too little memory");
        return;
    }
    REQUIRE_OK(skipfft_alloc(test_device(), s->info.input_bytes, &s->in));
    s->out = s->in;
    if (in_place || CHECK_OK(skipfft_alloc(test_device(), s->info.output_bytes, &s->out))) {
        check_both_directions(s);
        if (!in_place)
            CHECK_OK(skipfft_free(test_device(), s->out));
    }
    CHECK_OK(skipfft_free(test_device(), s->in));
}

void verify_sparse(const problem *p) {
    const problem inverse = problem_inverse(p);
    sparse s = {.problem = p, .in_layout = layout_of_input(p), .out_layout = layout_of_output(p)};
    s.forward = plan_problem(p);
    s.inverse = plan_problem(&inverse);
    if (s.forward && s.inverse)
        allocate_and_check(&s);
    skipfft_plan_destroy(s.forward);
    skipfft_plan_destroy(s.inverse);
    skipfft_release_caches();
}
