#include "reference_fft.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "parallel.h"

/* Elements that are worth a thread, and that fit its cache. */
enum { GRAIN = 1 << 14 };

static const wide pi = (wide)3.14159265358979323846264338327950288L;

typedef struct tables {
    int sign;
    int64_t length;
    int64_t size;         /* a power of two: the length, or else that of Bluestein's convolution */
    wide_complex *roots;  /* [half + k] is the k-th root of the stage that joins runs of `half` */
    wide_complex *chirp;  /* Bluestein only */
    wide_complex *filter; /* Bluestein only: the transform of the conjugate chirp */
} tables;

static wide_complex half_turns(int sign, int64_t numerator, int64_t denominator) {
    wide angle = sign * pi * (wide)numerator / (wide)denominator;
    return (wide_complex){WIDE_MATH(cos)(angle), WIDE_MATH(sin)(angle)};
}

static wide_complex conjugate(wide_complex a) {
    return (wide_complex){a.re, -a.im};
}

/* ---- Powers of two ---- */

typedef struct radix2_job {
    const tables *tables;
    wide_complex *data;
    int64_t half;
} radix2_job;

static void fill_roots(void *user, int64_t begin, int64_t end) {
    const tables *t = user;
    int64_t half = 1;
    for (int64_t i = larger(begin, 1); i < end; i++) {
        while (2 * half <= i)
            half *= 2;
        t->roots[i] = half_turns(t->sign, i - half, half);
    }
}

static void reverse_bits(void *user, int64_t begin, int64_t end) {
    const radix2_job *job = user;
    int64_t top = job->tables->size / 2, reversed = 0;
    for (int64_t rest = begin, bit = top; rest; rest /= 2, bit /= 2)
        reversed |= rest % 2 * bit;
    for (int64_t i = begin; i < end; i++) {
        if (i < reversed) {
            wide_complex held = job->data[i];
            job->data[i] = job->data[reversed];
            job->data[reversed] = held;
        }
        int64_t bit = top;
        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed |= bit;
    }
}

static void butterflies(void *user, int64_t begin, int64_t end) {
    const radix2_job *job = user;
    int64_t half = job->half;
    const wide_complex *roots = job->tables->roots + half;
    for (int64_t i = begin; i < end; i++) {
        int64_t k = i & (half - 1);
        wide_complex *low = job->data + 2 * i - k, *high = low + half;
        wide_complex a = *low, b = wide_product(*high, roots[k]);
        *low = (wide_complex){a.re + b.re, a.im + b.im};
        *high = (wide_complex){a.re - b.re, a.im - b.im};
    }
}

static void stages_within_block(void *user, int64_t begin, int64_t end) {
    radix2_job job = *(const radix2_job *)user;
    for (job.half = 1; job.half < end - begin; job.half *= 2)
        butterflies(&job, begin / 2, end / 2);
}

static void radix2(const tables *t, wide_complex *data) {
    radix2_job job = {t, data, GRAIN};
    parallel_for(t->size, GRAIN, reverse_bits, &job);
    parallel_for(t->size, GRAIN, stages_within_block, &job);
    for (; job.half < t->size; job.half *= 2)
        parallel_for(t->size / 2, 4 * GRAIN, butterflies, &job);
}

/* ---- Any length ---- */

/* k^2 mod m without overflow, by doubling. */
static int64_t square_modulo(int64_t k, int64_t modulus) {
    int64_t square = 0;
    for (int64_t rest = k, term = k; rest; rest /= 2, term = 2 * term % modulus)
        square = (square + rest % 2 * term) % modulus;
    return square;
}

static void fill_chirp(void *user, int64_t begin, int64_t end) {
    const tables *t = user;
    int64_t square = square_modulo(begin, 2 * t->length);
    for (int64_t k = begin; k < end; k++) {
        t->chirp[k] = half_turns(t->sign, square, t->length);
        t->filter[k] = t->filter[(t->size - k) % t->size] = conjugate(t->chirp[k]);
        square = (square + 2 * k + 1) % (2 * t->length);
    }
}

static bool make_tables(tables *t) {
    bool bluestein = t->length & (t->length - 1);
    for (t->size = 1; t->size < (bluestein ? 2 * t->length - 1 : t->length);)
        t->size *= 2;
    t->roots = calloc((size_t)t->size, sizeof *t->roots);
    if (!t->roots)
        return false;
    parallel_for(t->size, GRAIN, fill_roots, t);
    if (!bluestein)
        return true;
    t->chirp = calloc((size_t)t->length, sizeof *t->chirp);
    t->filter = calloc((size_t)t->size, sizeof *t->filter);
    if (!t->chirp || !t->filter)
        return false;
    parallel_for(t->length, GRAIN, fill_chirp, t);
    radix2(t, t->filter);
    return true;
}

static void bluestein_line(const tables *t, wide_complex *line, int64_t stride,
                           wide_complex *work) {
    for (int64_t k = 0; k < t->size; k++)
        work[k] = k < t->length ? wide_product(line[k * stride], t->chirp[k]) : (wide_complex){0};
    radix2(t, work);
    /* Conjugating before and after turns the same transform into its inverse. */
    for (int64_t k = 0; k < t->size; k++)
        work[k] = conjugate(wide_product(work[k], t->filter[k]));
    radix2(t, work);
    for (int64_t k = 0; k < t->length; k++) {
        wide_complex value = wide_product(conjugate(work[k]), t->chirp[k]);
        line[k * stride] = (wide_complex){value.re / (wide)t->size, value.im / (wide)t->size};
    }
}

static void strided_radix2_line(const tables *t, wide_complex *line, int64_t stride,
                                wide_complex *work) {
    for (int64_t k = 0; k < t->length; k++)
        work[k] = line[k * stride];
    radix2(t, work);
    for (int64_t k = 0; k < t->length; k++)
        line[k * stride] = work[k];
}

typedef struct lines_job {
    tables tables;
    wide_complex *data;
    int64_t inner;
    atomic_bool out_of_memory;
} lines_job;

static void transform_lines(void *user, int64_t begin, int64_t end) {
    lines_job *job = user;
    const tables *t = &job->tables;
    int64_t inner = job->inner;
    wide_complex *work = calloc((size_t)t->size, sizeof *work);
    if (!work) {
        job->out_of_memory = true;
        return;
    }
    for (int64_t i = begin; i < end; i++) {
        wide_complex *line = job->data + i / inner * t->length * inner + i % inner;
        if (t->chirp)
            bluestein_line(t, line, inner, work);
        else if (inner > 1)
            strided_radix2_line(t, line, inner, work);
        else
            radix2(t, line);
    }
    free(work);
}

bool reference_fft(wide_complex *data, int64_t outer, int64_t length, int64_t inner, int sign) {
    lines_job job = {.tables = {.sign = sign, .length = length}, .data = data, .inner = inner};
    bool ready = make_tables(&job.tables);
    if (ready)
        parallel_for(outer * inner, divide_up(GRAIN, job.tables.size), transform_lines, &job);
    free(job.tables.roots);
    free(job.tables.chirp);
    free(job.tables.filter);
    return ready && !job.out_of_memory;
}
