#include "kernel/tables.h"

#include <stdlib.h>

#include "base/number.h"
#include "kernel/host_fft.h"

typedef struct {
    const sf_pass *pass;
    const sf_table *table;
    void *memory;
} target;

static void put(const target *t, int64_t at, sf_pair value) {
    if (t->pass->working == SF_FORMAT_F64) {
        ((sf_pair *)t->memory)[at] = value;
    } else {
        ((float *)t->memory)[2 * at] = (float)value.re;
        ((float *)t->memory)[2 * at + 1] = (float)value.im;
    }
}

static skipfft_status fill_roots(const target *t) {
    const sf_table *table = t->table;
    sf_circle circle;
    SF_TRY(sf_circle_create(&circle, table->modulus));
    for (int64_t row = 0; row < table->rows; row++) {
        int64_t step = sf_multiply_mod(row, table->multiplier, table->modulus), power = 0;
        for (int64_t column = 0; column < table->columns; column++) {
            put(t, row * table->columns + column, sf_circle_at(&circle, power));
            power += power + step < table->modulus ? step : step - table->modulus;
        }
    }
    sf_circle_free(&circle);
    return SKIPFFT_OK;
}

/* ---- Bluestein ---- */

/* exp(-pi i n^2 / length), from the circle of twice the length. */
static sf_pair chirp_at(const sf_circle *circle, int64_t n) {
    return sf_circle_at(circle, n * n % circle->modulus);
}

static skipfft_status fill_chirp(const target *t) {
    sf_circle circle;
    SF_TRY(sf_circle_create(&circle, 2 * t->table->modulus));
    for (int64_t n = 0; n < t->table->columns; n++)
        put(t, n, chirp_at(&circle, n));
    sf_circle_free(&circle);
    return SKIPFFT_OK;
}

/* The conjugate chirp at every distance from an input to a wanted output. */
static skipfft_status bluestein_response(sf_pair *response, int64_t padded, int64_t length,
                                         int64_t outputs) {
    sf_circle circle;
    SF_TRY(sf_circle_create(&circle, 2 * length));
    for (int64_t n = 0; n < length; n++) {
        sf_pair value = chirp_at(&circle, n);
        value.im = -value.im;
        response[n ? padded - n : 0] = value;
        if (n < outputs)
            response[n] = value;
    }
    sf_circle_free(&circle);
    return SKIPFFT_OK;
}

/* ---- Rader ---- */

static skipfft_status rader_response(sf_pair *response, int64_t prime) {
    sf_circle circle;
    SF_TRY(sf_circle_create(&circle, prime));
    int64_t generator = sf_primitive_root(prime), power = 1;
    for (int64_t exponent = 0; exponent < prime - 1; exponent++) {
        response[exponent ? prime - 1 - exponent : 0] = sf_circle_at(&circle, power);
        power = power * generator % prime;
    }
    sf_circle_free(&circle);
    return SKIPFFT_OK;
}

static int first_level(const sf_axis *axis) {
    return axis->method == SF_CONVOLVE ? 0 : axis->direct_count;
}

/* Which element of the cyclic convolution lies at a position, given the digits from `level` on. */
static int64_t element_at(const sf_axis *axis, int level, int64_t position) {
    if (level >= first_level(axis) + sf_coprime_levels(axis))
        return position;
    int64_t radix = axis->radices[level],
            rest = sf_radix_product(axis, level + 1, axis->radix_count);
    return (position / rest * rest + radix * element_at(axis, level + 1, position % rest)) %
           (radix * rest);
}

/* Which bin the forward steps leave at a position. The levels below `coprime_end` do without
 * twiddles, and so their bins are known by their remainders. */
static int64_t bin_at(const sf_axis *axis, int level, int coprime_end, int64_t position) {
    if (level == axis->radix_count - 1)
        return position;
    int64_t radix = axis->radices[level],
            rest = sf_radix_product(axis, level + 1, axis->radix_count);
    int64_t digit = position / rest, bin = bin_at(axis, level + 1, coprime_end, position % rest);
    if (level >= coprime_end)
        return digit + radix * bin;
    while (bin % radix != digit)
        bin += rest;
    return bin;
}

/* Four digits' indices lie together, so that one load fetches them. */
static skipfft_status fill_order(const target *t) {
    const sf_axis *axis = &t->pass->axes[t->table->axis];
    int64_t prime = t->table->modulus, rest = t->table->columns;
    int32_t *powers = malloc((size_t)prime * sizeof *powers), *order = t->memory;
    if (!powers)
        return sf_out_of_memory("Rader's order");
    int64_t generator = sf_primitive_root(prime);
    for (int64_t i = 0, power = 1; i < prime; i++, power = power * generator % prime)
        powers[i] = (int32_t)power;
    for (int64_t position = 0; position < prime - 1; position++) {
        int64_t digit = position / rest;
        order[(digit / 4 * rest + position % rest) * 4 + digit % 4] =
            powers[element_at(axis, axis->direct_count, position)];
    }
    free(powers);
    return SKIPFFT_OK;
}

/* ---- Filters ---- */

/* The last digit goes first, since neighbouring threads hold the same one. */
static void arrange_filter(const target *t, const sf_pair *spectrum, int64_t done_length) {
    const sf_axis *axis = &t->pass->axes[t->table->axis];
    int64_t columns = t->table->columns, radix = axis->radices[axis->radix_count - 1];
    int first = first_level(axis), coprime_end = first + sf_coprime_levels(axis);
    double length = (double)(done_length * columns);
    for (int64_t position = 0; position < columns; position++) {
        int64_t bin = bin_at(axis, first, coprime_end, position);
        int64_t column = position % radix * (columns / radix) + position / radix;
        for (int64_t row = 0; row < sf_min(t->table->rows, done_length); row++) {
            sf_pair value = spectrum[row + done_length * bin];
            put(t, row * columns + column, (sf_pair){value.re / length, value.im / length});
        }
    }
}

static skipfft_status fill_filter(const target *t) {
    const sf_table *table = t->table;
    sf_method method = t->pass->axes[table->axis].method;
    int64_t done_length = method == SF_CONVOLVE ? t->pass->done_length : 1;
    int64_t length = done_length * table->columns;
    sf_pair *response = calloc((size_t)length, sizeof *response);
    if (!response)
        return sf_out_of_memory("a convolution's filter");
    skipfft_status status =
        method == SF_RADER
            ? rader_response(response, table->modulus)
            : bluestein_response(response, length, table->modulus, table->multiplier);
    if (status == SKIPFFT_OK)
        status = sf_host_fft(response, length);
    if (status == SKIPFFT_OK)
        arrange_filter(t, response, done_length);
    free(response);
    return status;
}

skipfft_status sf_tables_fill(const sf_schedule *schedule, void *memory) {
    static skipfft_status (*const fill[])(const target *) = {[SF_TABLE_ROOTS] = fill_roots,
                                                             [SF_TABLE_CHIRP] = fill_chirp,
                                                             [SF_TABLE_FILTER] = fill_filter,
                                                             [SF_TABLE_ORDER] = fill_order};
    for (int i = 0; i < schedule->table_count; i++) {
        const sf_table *table = &schedule->tables[i];
        SF_TRY(fill[table->kind](&(target){schedule->pass, table, (char *)memory + table->offset}));
    }
    return SKIPFFT_OK;
}
