/* Compiled twice: with and without REFERENCE_IN_LONG_DOUBLE. */
#include "reference_lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

#ifdef REFERENCE_IN_LONG_DOUBLE
typedef long double real;
#define ref_lines_transform ref_lines_in_long_double
#else
typedef double real;
#define ref_lines_transform ref_lines_in_double
#endif

typedef struct number {
    real re, im;
} number;

static number multiply(number a, number b) {
    return (number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static number conjugate(number a) {
    return (number){a.re, -a.im};
}

static number *new_numbers(int64_t count) {
    return test_calloc((size_t)count, sizeof(number));
}

/* The powers of one root of unity as products from two short tables, because sines are slow. */
typedef struct root_table {
    int shift;
    number *coarse, *fine;
} root_table;

static root_table root_table_new(int64_t order, int sign) {
    const int shift = ilogb((double)order) / 2 + 1;
    const int64_t count = (int64_t)1 << shift;
    root_table table = {shift, new_numbers(count), new_numbers(count)};
    for (int64_t i = 0; i < count; i++) {
        const ref_complex coarse = ref_root(sign * i * count, order);
        const ref_complex fine = ref_root(sign * i, order);
        table.coarse[i] = (number){(real)coarse.re, (real)coarse.im};
        table.fine[i] = (number){(real)fine.re, (real)fine.im};
    }
    return table;
}

static number root_power(const root_table *table, int64_t power) {
    const int64_t high = power >> table->shift;
    return multiply(table->coarse[high], table->fine[power - (high << table->shift)]);
}

static void root_table_free(root_table *table) {
    free(table->coarse);
    free(table->fine);
}

/* Entry half + k is the k-th power of the root of order 2 half, for each power of two `half`. */
static number *new_twiddles(int64_t size, int sign) {
    number *twiddles = new_numbers(size);
    root_table roots = root_table_new(size, sign);
    for (int64_t half = size / 2, step = 1; half >= 1; half /= 2, step *= 2)
        for (int64_t k = 0; k < half; k++)
            twiddles[half + k] = root_power(&roots, k * step);
    root_table_free(&roots);
    return twiddles;
}

/* Leaves the spectrum in bit-reversed order. */
static void transform_scrambling(number *x, int64_t size, const number *twiddles) {
    const int64_t half = size / 2;
    for (int64_t k = 0; k < half; k++) {
        const number a = x[k], b = x[half + k];
        x[k] = (number){a.re + b.re, a.im + b.im};
        x[half + k] = multiply((number){a.re - b.re, a.im - b.im}, twiddles[half + k]);
    }
    if (half > 1) {
        transform_scrambling(x, half, twiddles);
        transform_scrambling(x + half, half, twiddles);
    }
}

/* Undoes transform_scrambling, but for a factor of `size`. */
static void transform_back(number *x, int64_t size, const number *twiddles) {
    const int64_t half = size / 2;
    if (half > 1) {
        transform_back(x, half, twiddles);
        transform_back(x + half, half, twiddles);
    }
    for (int64_t k = 0; k < half; k++) {
        const number a = x[k], b = multiply(x[half + k], conjugate(twiddles[half + k]));
        x[k] = (number){a.re + b.re, a.im + b.im};
        x[half + k] = (number){a.re - b.re, a.im - b.im};
    }
}

static void unscramble(number *x, int64_t size) {
    for (int64_t i = 0, mirrored = 0; i < size; i++) {
        if (i < mirrored) {
            const number kept = x[i];
            x[i] = x[mirrored];
            x[mirrored] = kept;
        }
        int64_t bit = size / 2;
        for (; mirrored & bit; bit /= 2)
            mirrored ^= bit;
        mirrored |= bit;
    }
}

/* As 2jk = j^2 + k^2 - (k-j)^2, a DFT is a convolution between two products with a chirp. */
typedef struct line_plan {
    int64_t length, size;
    number *twiddles;
    number *chirp, *filter; /* NULL if the length is a power of two */
} line_plan;

static line_plan line_plan_new(int64_t length, int sign) {
    const bool power_of_two = (length & (length - 1)) == 0;
    line_plan plan = {.length = length, .size = 1};
    while (plan.size < (power_of_two ? length : 2 * length))
        plan.size *= 2;
    plan.twiddles = new_twiddles(plan.size, sign);
    if (power_of_two)
        return plan;
    plan.chirp = new_numbers(length);
    plan.filter = new_numbers(plan.size);
    root_table roots = root_table_new(2 * length, sign);
    for (int64_t j = 0; j < length; j++) {
        plan.chirp[j] = root_power(&roots, j * j % (2 * length));
        plan.filter[j] = multiply(conjugate(plan.chirp[j]), (number){1 / (real)plan.size, 0});
        plan.filter[(plan.size - j) % plan.size] = plan.filter[j];
    }
    root_table_free(&roots);
    transform_scrambling(plan.filter, plan.size, plan.twiddles);
    return plan;
}

static void multiply_each(number *x, const number *factors, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        x[i] = multiply(x[i], factors[i]);
}

static void transform_line(const line_plan *plan, number *x) {
    if (!plan->chirp) {
        transform_scrambling(x, plan->size, plan->twiddles);
        unscramble(x, plan->size);
        return;
    }
    multiply_each(x, plan->chirp, plan->length);
    memset(x + plan->length, 0, (size_t)(plan->size - plan->length) * sizeof *x);
    transform_scrambling(x, plan->size, plan->twiddles);
    multiply_each(x, plan->filter, plan->size);
    transform_back(x, plan->size, plan->twiddles);
    multiply_each(x, plan->chirp, plan->length);
}

void ref_lines_transform(const ref_lines *lines) {
    const int64_t length = lines->length, inner = lines->inner;
    line_plan plan = line_plan_new(length, lines->sign);
    number *x = new_numbers(plan.size);
    for (int64_t line = 0; line < lines->outer * inner; line++) {
        ref_complex *first = lines->data + line / inner * length * inner + line % inner;
        for (int64_t j = 0; j < length; j++)
            x[j] = (number){(real)first[j * inner].re, (real)first[j * inner].im};
        transform_line(&plan, x);
        for (int64_t j = 0; j < length; j++)
            first[j * inner] = (ref_complex){x[j].re, x[j].im};
    }
    free(x);
    free(plan.twiddles);
    free(plan.chirp);
    free(plan.filter);
}
