#include "gpu/kernel/schedule_tables.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

/* Wider tables of twiddles are split into a fine and a coarse one. Decimation in time serves the
 * small blocks of clusters, which leave little of the L1 for tables. */
enum { MOST_COLUMNS = 4096, MOST_COLUMNS_IN_TIME = 1024 };

sf_table_digits sf_convolved_digits(const sf_axis *axis) {
    int first = axis->method == SF_CONVOLVE ? 0 : axis->direct_count, level = first;
    while (axis->method == SF_RADER && level < axis->radix_count &&
           sf_gcd(axis->radices[level], sf_radix_product(axis, level + 1, axis->radix_count)) == 1)
        level++;
    sf_table_digits digits = {(uint8_t)(axis->radix_count - first), (uint8_t)(level - first), {0}};
    memcpy(digits.radices, axis->radices + first, digits.count);
    return digits;
}

int16_t sf_schedule_table(sf_schedule *s, sf_table table) {
    int t = sf_add_table(&s->tables, table);
    s->lacks_tables = s->lacks_tables || t < 0;
    return (int16_t)sf_max(t, 0);
}

static void add_root_tables(sf_schedule *s, sf_table table, int32_t column_split, int16_t ids[2]) {
    ids[0] = ids[1] = SF_NONE;
    if (table.rows <= 1)
        return;
    if (column_split) {
        sf_table coarse = table;
        coarse.multiplier *= column_split;
        coarse.addend *= column_split;
        coarse.row_addend = 0;
        coarse.columns = sf_ceil_div(table.columns, column_split);
        ids[1] = sf_schedule_table(s, coarse);
        table.columns = column_split;
    }
    ids[0] = sf_schedule_table(s, table);
}

static sf_table twisted(sf_table table, sf_twist which, bool is_lowest) {
    if (which == SF_UNTWISTED)
        return table;
    table.addend = which == SF_TWISTED_ROWS && is_lowest;
    table.row_addend = which == SF_TWISTED_COLUMNS ? table.multiplier : 0;
    table.multiplier *= 4;
    table.modulus *= 4;
    return table;
}

static int32_t column_split_of(int64_t columns, int64_t most) {
    return columns > most ? 1 << (sf_ceil_log2(columns) + 1) / 2 : 0;
}

sf_roots sf_schedule_roots(sf_schedule *s, int64_t modulus, int count, int64_t rows,
                           int64_t columns, sf_twist which) {
    const bool is_narrow = s->pass->in_time && rows == 1;
    sf_roots roots = {
        .split = count,
        .column_split = column_split_of(columns, is_narrow ? MOST_COLUMNS_IN_TIME : MOST_COLUMNS)};
    int64_t direct_bytes = count * columns * 2 * sf_format_bytes(s->pass->working);
    if (count > 4 && (rows > 1 || direct_bytes > s->pass->direct_table_bytes))
        roots.split = (int)ceil(sqrt(count));
    sf_table table = {.kind = SF_TABLE_ROOTS,
                      .modulus = modulus,
                      .multiplier = 1,
                      .rows = rows,
                      .columns = columns};
    add_root_tables(s, twisted(table, which, false), roots.column_split, roots.base);
    table.multiplier = rows;
    table.rows = roots.split;
    add_root_tables(s, twisted(table, which, true), roots.column_split, roots.low);
    table.multiplier = rows * roots.split;
    table.rows = sf_ceil_div(count, roots.split);
    add_root_tables(s, twisted(table, which, false), roots.column_split, roots.high);
    return roots;
}

sf_roots sf_schedule_squares(sf_schedule *s, int radix, int64_t columns) {
    sf_roots roots = {.column_split = column_split_of(columns, MOST_COLUMNS_IN_TIME)};
    const sf_table table = {.kind = SF_TABLE_SQUARES,
                            .modulus = radix * columns,
                            .multiplier = 1,
                            .rows = 1 + sf_ceil_log2(radix),
                            .columns = columns};
    add_root_tables(s, table, roots.column_split, roots.low);
    return roots;
}

int16_t sf_schedule_chirp(sf_schedule *s, int64_t length) {
    return sf_schedule_table(
        s, (sf_table){.kind = SF_TABLE_CHIRP, .modulus = length, .rows = 1, .columns = length});
}

void sf_schedule_trig_roots(sf_schedule *s, const sf_trig *trig, int16_t ids[2]) {
    ids[0] = ids[1] = SF_NONE;
    if (!trig->modulus)
        return;
    sf_table table = {.kind = SF_TABLE_RAMP,
                      .modulus = trig->modulus,
                      .multiplier = trig->multiplier,
                      .addend = trig->addend,
                      .rows = 1,
                      .columns = trig->count};
    const int32_t column_split = column_split_of(trig->count, MOST_COLUMNS + 1);
    if (column_split) {
        table.addend = 0;
        table.columns = column_split;
        sf_table coarse = table;
        coarse.multiplier = sf_multiply_mod(trig->multiplier, table.columns, trig->modulus);
        coarse.columns = sf_ceil_div(trig->count, table.columns);
        ids[1] = sf_schedule_table(s, coarse);
    }
    ids[0] = sf_schedule_table(s, table);
}
