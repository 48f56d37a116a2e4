/* The constant data of a pass: roots of unity, chirps, filters and Rader's order. */
#ifndef SF_MATH_TABLES_H
#define SF_MATH_TABLES_H

#include <stddef.h>

#include "base/error.h"
#include "base/format.h"
#include "math/terms.h"

enum { SF_MAX_TABLES = 32 };

typedef enum {
    SF_TABLE_ROOTS,       /* w_modulus^((row * multiplier + addend) * column + row * row_addend) */
    SF_TABLE_SQUARES,     /* w_modulus^(2^(row - 1) * multiplier * column), and 1 in row 0 */
    SF_TABLE_RAMP,        /* w_modulus^(column * multiplier + addend) */
    SF_TABLE_CHIRP,       /* exp(-pi i column^2 / modulus) */
    SF_TABLE_FILTER,      /* Bluestein's, for the length `modulus` and `multiplier` outputs */
    SF_TABLE_CORRELATION, /* the same for the conjugate chirp and two forward transforms */
    SF_TABLE_RADER_FILTER,
    SF_TABLE_ORDER
} sf_table_kind;

/* The radices of a convolution. The first `coprime` of them need no twiddles. */
typedef struct {
    uint8_t count, coprime;
    uint8_t radices[SF_MAX_RADICES + 1];
} sf_table_digits;

typedef struct {
    int64_t offset; /* bytes */
    int64_t modulus, multiplier, addend, row_addend, rows, columns;
    int64_t done_length; /* of a filter: the product of the passes before its own */
    int32_t kind;
    sf_table_digits digits;
} sf_table;

/* One block of memory. The struct has no padding bytes, and up to its last table it is the cache
 * key. */
typedef struct {
    int64_t bytes;
    int32_t working, count;
    sf_table list[SF_MAX_TABLES];
} sf_tables;

static inline void sf_begin_tables(sf_tables *tables, sf_format working) {
    tables->bytes = tables->count = 0;
    tables->working = working;
}

static inline size_t sf_tables_key_bytes(const sf_tables *tables) {
    return offsetof(sf_tables, list) + (size_t)tables->count * sizeof *tables->list;
}

static inline int64_t sf_product_after(const sf_table_digits *digits, int level) {
    int64_t product = 1;
    while (++level < digits->count)
        product *= digits->radices[level];
    return product;
}

/* The index of this table or of an equal one; negative if there is no room. */
int sf_add_table(sf_tables *tables, sf_table table);

/* `memory` is tables->bytes of zeros. */
skipfft_status sf_tables_fill(const sf_tables *tables, void *memory);

#endif
