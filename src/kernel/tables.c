#include "kernel/tables.h"

#include <stdlib.h>
#include <string.h>

#include "base/card.h"
#include "base/number.h"
#include "base/os.h"
#include "kernel/host_fft.h"

/* ---- Listing ---- */

sf_table_digits sf_convolved_digits(const sf_axis *axis) {
    int first = axis->method == SF_CONVOLVE ? 0 : axis->direct_count, level = first;
    while (axis->method == SF_RADER && level < axis->radix_count &&
           sf_gcd(axis->radices[level], sf_radix_product(axis, level + 1, axis->radix_count)) == 1)
        level++;
    sf_table_digits digits = {(uint8_t)(axis->radix_count - first), (uint8_t)(level - first), {0}};
    memcpy(digits.radices, axis->radices + first, digits.count);
    return digits;
}

int sf_add_table(sf_tables *tables, sf_table table) {
    for (int t = 0; t < tables->count; t++) {
        table.offset = tables->list[t].offset;
        if (table.modulus == tables->list[t].modulus &&
            memcmp(&table, &tables->list[t], sizeof table) == 0)
            return t;
    }
    if (tables->count == SF_MAX_TABLES)
        return -1;
    int entry_bytes = table.kind == SF_TABLE_ORDER ? 16 : 2 * sf_format_bytes(tables->working);
    table.offset = tables->bytes;
    tables->bytes += sf_round_up(table.rows * table.columns * entry_bytes, SF_LINE_BYTES);
    tables->list[tables->count] = table;
    return tables->count++;
}

/* ---- Roots ---- */

typedef struct {
    sf_format working;
    const sf_table *table;
    void *memory;
    sf_circle circle;
    sf_pair *response; /* of a filter, and then its spectrum */
} target;

typedef void (*range_filler)(const void *t, int64_t begin, int64_t end);

static void put(const target *t, int64_t at, sf_pair value) {
    if (t->working == SF_FORMAT_F64) {
        ((sf_pair *)t->memory)[at] = value;
    } else {
        ((float *)t->memory)[2 * at] = (float)value.re;
        ((float *)t->memory)[2 * at + 1] = (float)value.im;
    }
}

static skipfft_status fill_on_circle(target *t, int64_t modulus, int64_t count, range_filler fill) {
    SF_TRY(sf_circle_create(&t->circle, modulus, t->working));
    sf_share_out(count, SF_TABLE_GRAIN, fill, t);
    sf_circle_free(&t->circle);
    return SKIPFFT_OK;
}

static void put_roots(const void *shared, int64_t begin, int64_t end) {
    const target *t = shared;
    int64_t columns = t->table->columns, modulus = t->table->modulus;
    for (int64_t at = begin; at < end;) {
        int64_t step = sf_multiply_mod(at / columns, t->table->multiplier, modulus);
        int64_t power = sf_multiply_mod(at % columns, step, modulus);
        for (int64_t stop = sf_min(end, (at / columns + 1) * columns); at < stop; at++) {
            put(t, at, sf_circle_at(&t->circle, power));
            power += power + step < modulus ? step : step - modulus;
        }
    }
}

static skipfft_status fill_roots(target *t) {
    return fill_on_circle(t, t->table->modulus, t->table->rows * t->table->columns, put_roots);
}

static void put_ramp(const void *shared, int64_t begin, int64_t end) {
    const target *t = shared;
    for (int64_t at = begin; at < end; at++) {
        int64_t power = sf_multiply_mod(at, t->table->multiplier, t->table->modulus);
        put(t, at, sf_circle_at(&t->circle, (power + t->table->addend) % t->table->modulus));
    }
}

static skipfft_status fill_ramp(target *t) {
    return fill_on_circle(t, t->table->modulus, t->table->columns, put_ramp);
}

/* ---- Bluestein ---- */

/* exp(-pi i n^2 / length), from the circle of twice the length. */
static sf_pair chirp_at(const sf_circle *circle, int64_t n) {
    return sf_circle_at(circle, n * n % circle->modulus);
}

static void put_chirp(const void *shared, int64_t begin, int64_t end) {
    const target *t = shared;
    for (int64_t n = begin; n < end; n++)
        put(t, n, chirp_at(&t->circle, n));
}

static skipfft_status fill_chirp(target *t) {
    return fill_on_circle(t, 2 * t->table->modulus, t->table->columns, put_chirp);
}

/* The conjugate chirp at every distance from an input to a wanted output. */
static void bluestein_response(const void *shared, int64_t begin, int64_t end) {
    const target *t = shared;
    int64_t padded = t->table->done_length * t->table->columns;
    for (int64_t n = begin; n < end; n++) {
        sf_pair value = chirp_at(&t->circle, n);
        value.im = -value.im;
        t->response[n ? padded - n : 0] = value;
        if (n < t->table->multiplier)
            t->response[n] = value;
    }
}

/* The chirp at every sum of an input's and an output's index, backwards: a second forward transform
 * in place of an inverse one turns the order round again. */
static void correlation_response(const void *shared, int64_t begin, int64_t end) {
    const target *t = shared;
    int64_t padded = t->table->done_length * t->table->columns;
    for (int64_t sum = begin; sum < end; sum++)
        t->response[sum ? padded - sum : 0] = chirp_at(&t->circle, sum);
}

/* ---- Rader ---- */

/* It has too few values to be shared out. */
static void rader_response(const void *shared, int64_t begin, int64_t end) {
    (void)begin, (void)end;
    const target *t = shared;
    int64_t prime = t->table->modulus, generator = sf_primitive_root(prime), power = 1;
    for (int64_t exponent = 0; exponent < prime - 1; exponent++) {
        t->response[exponent ? prime - 1 - exponent : 0] = sf_circle_at(&t->circle, power);
        power = power * generator % prime;
    }
}

static int64_t product_after(const sf_table_digits *digits, int level) {
    int64_t product = 1;
    while (++level < digits->count)
        product *= digits->radices[level];
    return product;
}

/* Which element of the cyclic convolution lies at a position, given the digits from `level` on. */
static int64_t element_at(const sf_table_digits *digits, int level, int64_t position) {
    if (level >= digits->coprime)
        return position;
    int64_t radix = digits->radices[level], rest = product_after(digits, level);
    return (position / rest * rest + radix * element_at(digits, level + 1, position % rest)) %
           (radix * rest);
}

/* Which bin the forward steps leave at a position. The bins of the levels that do without twiddles
 * are known by their remainders. */
static int64_t bin_at(const sf_table_digits *digits, int level, int64_t position) {
    if (level == digits->count - 1)
        return position;
    int64_t radix = digits->radices[level], rest = product_after(digits, level);
    int64_t digit = position / rest, bin = bin_at(digits, level + 1, position % rest);
    if (level >= digits->coprime)
        return digit + radix * bin;
    while (bin % radix != digit)
        bin += rest;
    return bin;
}

/* Four digits' indices lie together, so that one load fetches them. */
static skipfft_status fill_order(target *t) {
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
            powers[element_at(&t->table->digits, 0, position)];
    }
    free(powers);
    return SKIPFFT_OK;
}

/* ---- Filters ---- */

/* The last digit goes first, since neighbouring threads hold the same one. */
static void arrange_filter(const void *shared, int64_t begin, int64_t end) {
    const target *t = shared;
    const sf_table_digits *digits = &t->table->digits;
    int64_t columns = t->table->columns, radix = digits->radices[digits->count - 1];
    int64_t done_length = t->table->done_length;
    double length = (double)(done_length * columns);
    for (int64_t position = begin; position < end; position++) {
        int64_t bin = bin_at(digits, 0, position);
        int64_t column = position % radix * (columns / radix) + position / radix;
        for (int64_t row = 0; row < sf_min(t->table->rows, done_length); row++) {
            sf_pair value = t->response[row + done_length * bin];
            put(t, row * columns + column, (sf_pair){value.re / length, value.im / length});
        }
    }
}

static skipfft_status fill_response(target *t) {
    int64_t length = t->table->modulus;
    if (t->table->kind == SF_TABLE_RADER_FILTER)
        return fill_on_circle(t, length, 1, rader_response);
    if (t->table->kind == SF_TABLE_FILTER)
        return fill_on_circle(t, 2 * length, length, bluestein_response);
    return fill_on_circle(t, 2 * length, length + t->table->multiplier - 1, correlation_response);
}

static skipfft_status fill_filter(target *t) {
    const sf_table *table = t->table;
    int64_t length = table->done_length * table->columns;
    t->response = calloc((size_t)length, sizeof *t->response);
    skipfft_status status =
        t->response ? fill_response(t) : sf_out_of_memory("a convolution's filter");
    if (status == SKIPFFT_OK)
        status = sf_host_fft(t->response, length, t->working);
    if (status == SKIPFFT_OK)
        sf_share_out(table->columns, sf_ceil_div(SF_TABLE_GRAIN, table->done_length),
                     arrange_filter, t);
    free(t->response);
    return status;
}

skipfft_status sf_tables_fill(const sf_tables *tables, void *memory) {
    static skipfft_status (*const fill[])(target *) = {
        [SF_TABLE_ROOTS] = fill_roots,        [SF_TABLE_RAMP] = fill_ramp,
        [SF_TABLE_CHIRP] = fill_chirp,        [SF_TABLE_FILTER] = fill_filter,
        [SF_TABLE_CORRELATION] = fill_filter, [SF_TABLE_RADER_FILTER] = fill_filter,
        [SF_TABLE_ORDER] = fill_order};
    for (const sf_table *table = tables->list; table < tables->list + tables->count; table++)
        SF_TRY(fill[table->kind](
            &(target){tables->working, table, .memory = (char *)memory + table->offset}));
    return SKIPFFT_OK;
}
