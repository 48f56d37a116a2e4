#include "math/tables.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/os.h"
#include "math/filter.h"
#include "math/host_fft.h"

/* ---- Listing ---- */

enum { TABLE_ALIGNMENT = 128 };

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
    tables->bytes += sf_round_up(table.rows * table.columns * entry_bytes, TABLE_ALIGNMENT);
    tables->list[tables->count] = table;
    return tables->count++;
}

/* ---- Roots ---- */

typedef struct {
    sf_format working;
    const sf_table *table;
    void *memory;
    sf_circle circle;
} target;

typedef void (*range_filler)(const void *t, int64_t begin, int64_t end);

static void put(const target *t, int64_t at, sf_pair value) {
    sf_put_pair(t->memory, t->working, at, value);
}

static skipfft_status fill_on_circle(target *t, int64_t modulus, int64_t count, range_filler fill) {
    SF_TRY(sf_circle_create(&t->circle, modulus, t->working));
    sf_share_out(count, SF_VALUES_PER_THREAD, fill, t);
    sf_circle_free(&t->circle);
    return SKIPFFT_OK;
}

static void put_roots(const void *shared, int64_t begin, int64_t end) {
    const target *t = shared;
    int64_t columns = t->table->columns, modulus = t->table->modulus;
    for (int64_t at = begin; at < end;) {
        int64_t row = at / columns, first = sf_multiply_mod(row, t->table->row_addend, modulus);
        row = t->table->kind == SF_TABLE_SQUARES ? ((int64_t)1 << row) / 2 : row;
        int64_t stride =
            (sf_multiply_mod(row, t->table->multiplier, modulus) + t->table->addend) % modulus;
        int64_t power = (sf_multiply_mod(at % columns, stride, modulus) + first) % modulus;
        for (int64_t stop = sf_min(end, (at / columns + 1) * columns); at < stop; at++) {
            put(t, at, sf_circle_at(&t->circle, power));
            power += power + stride < modulus ? stride : stride - modulus;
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

static void put_chirp(const void *shared, int64_t begin, int64_t end) {
    const target *t = shared;
    for (int64_t n = begin; n < end; n++)
        put(t, n, sf_chirp_at(&t->circle, n));
}

static skipfft_status fill_chirp(target *t) {
    return fill_on_circle(t, 2 * t->table->modulus, t->table->columns, put_chirp);
}

/* ---- Rader's order ---- */

/* The element of the cyclic convolution at a position: Good-Thomas's input map in coprime
 * stages. */
static int64_t element_at(const sf_table_digits *digits, int level, int64_t position) {
    if (level >= digits->coprime)
        return position;
    int64_t radix = digits->radices[level], rest = sf_product_after(digits, level);
    return (position / rest * rest + radix * element_at(digits, level + 1, position % rest)) %
           (radix * rest);
}

/* Rader's permutation g^m mod p, with four consecutive values of the first digit in each load. */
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

static skipfft_status fill_filter(target *t) {
    return sf_fill_filter(t->table, t->working, t->memory);
}

skipfft_status sf_tables_fill(const sf_tables *tables, void *memory) {
    static skipfft_status (*const fill[])(target *) = {
        [SF_TABLE_ROOTS] = fill_roots,        [SF_TABLE_RAMP] = fill_ramp,
        [SF_TABLE_CHIRP] = fill_chirp,        [SF_TABLE_FILTER] = fill_filter,
        [SF_TABLE_CORRELATION] = fill_filter, [SF_TABLE_RADER_FILTER] = fill_filter,
        [SF_TABLE_ORDER] = fill_order,        [SF_TABLE_SQUARES] = fill_roots};
    for (const sf_table *table = tables->list; table < tables->list + tables->count; table++)
        SF_TRY(fill[table->kind](
            &(target){tables->working, table, .memory = (char *)memory + table->offset}));
    return SKIPFFT_OK;
}
