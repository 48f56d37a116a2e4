/* Beside the generic kernels, the catalogue has open passes (gpu/kernel/open.h) for the lengths
 * that are not worth compiling for: powers of two, which are few, and short lengths and those with
 * a large prime factor, which come from data and seldom repeat. Each pass is taken from a typical
 * problem; recipe.h says how it is tiled. Where f64 is slow, its arithmetic limits every kernel
 * alike, and so only f32 has such passes. */
#include "catalogue.h"

#include "base/number.h"
#include "gpu/kernel/generic/schedule.h"
#include "gpu/kernel/hermitian.h"
#include "gpu/planner/catalogue.h"
#include "gpu/planner/digits.h"
#include "gpu/planner/split.h"

/* The sizes of the typical problems: too small to fill the GPU, within the L2, just beyond it with
 * its output, and a large batch. */
enum {
    SMALL_BYTES = 3 << 19,
    EVERYDAY_BYTES = 8 << 20,
    BEYOND_L2_BYTES = 32 << 20,
    LARGE_BYTES = 512 << 20
};

enum {
    COLUMNS = 256,     /* in a typical array */
    MOST_COLUMNS = 32, /* in a tile, since real arrays are often narrower */
    OTHER_PART = 512,  /* of an axis that takes several passes */
    LARGEST_TILE = 192 << 10
};

/* The short lengths are limited by the size of the library, to which they add 2 MB for each
 * architecture. */
enum { LONGEST_SIDE = 256, PRIME_IN_SIDE = 23 };

typedef struct {
    catalogue *so_far;
    skipfft_precision precision; /* of the entries that come next */
} wish_list;

static int64_t complex_bytes(const wish_list *w) {
    return 2 * sf_format_bytes((sf_format)w->precision);
}

/* Whether a tile can hold this many lines of complex values. */
static bool fits(const wish_list *w, int64_t lines, int64_t length) {
    return lines * length * complex_bytes(w) <=
           sf_min(LARGEST_TILE, w->so_far->gpu.shared_per_block * 7 / 8);
}

/* Columns are worth a kernel if a tile has a whole sector of each row. */
static bool fits_as_columns(const wish_list *w, int64_t length) {
    return fits(w, SF_SECTOR_BYTES / complex_bytes(w), length);
}

/* ---- Passes of typical problems ---- */

static entry *add(wish_list *w) {
    catalogue *c = w->so_far;
    require(c->count < MOST_KERNELS, "there are too many kernels");
    c->entries[c->count] = (entry){.module = c->module_count};
    return &c->entries[c->count++];
}

static void end_module(wish_list *w) {
    w->so_far->module_count++;
}

static void begin_name(entry *e, const skipfft_desc *desc, const sf_partition *partition,
                       int index) {
    static const char *const kinds[] = {
        [SKIPFFT_C2C] = "c2c", [SKIPFFT_R2C] = "r2c", [SKIPFFT_C2R] = "c2r"};
    char *at = e->name, *end = e->name + sizeof e->name;
    at += snprintf(at, (size_t)(end - at), "%s %s", sf_format_name((sf_format)desc->precision),
                   kinds[desc->kind]);
    for (int d = 0; d < desc->rank; d++)
        at += snprintf(at, (size_t)(end - at), "%c%d", d ? 'x' : ' ', (int)desc->shape[d]);
    if (partition->pass_count > 1)
        snprintf(at, (size_t)(end - at), " pass %d", index + 1);
}

/* With what has been changed since the pass was derived. */
static void finish_name(entry *e, const catalogue *c) {
    const sf_pass *pass = &e->untiled.pass;
    const size_t length = strlen(e->name);
    snprintf(e->name + length, sizeof e->name - length, "%s%s%s",
             pass->axes[0].method == SF_BLUESTEIN || pass->chirp_length ? " Bluestein" : "",
             e->untiled.must_zip ? " zipped" : "", pass->nyquist_column ? " apart" : "");
    for (const entry *other = c->entries; other < e && pass->open; other++)
        require(strcmp(other->name, e->name) != 0, "two entries have the same name");
}

/* Pass `index` of a problem whose transformed axis is axis 1. */
static sf_untiled_pass *derive(wish_list *w, skipfft_desc desc, sf_partition partition, int index) {
    desc.precision = w->precision;
    desc.axes = (int32_t[]){1};
    desc.axis_count = 1;
    sf_problem problem;
    require(sf_problem_from(&problem, &desc) == SKIPFFT_OK, "a typical problem is invalid");
    const sf_model model = {&w->so_far->gpu, &sf_fitted_coefficients, .generic = true};
    sf_subproblem subproblems[SF_MAX_SUBPROBLEMS];
    sf_list_subproblems(subproblems,
                        &(sf_split_request){&problem, &model, (sf_format)w->precision,
                                            partition.padded << 1, .scratch_limit = INT64_MAX});
    sf_digits digits;
    sf_planned_pass planned;
    entry *e = add(w);
    sf_untiled_pass *untiled = &e->untiled;
    sf_lay_out_digits(&digits, subproblems, &partition);
    sf_derive_pass(untiled, &planned, &digits, index);
    begin_name(e, &desc, &partition, index);
    e->bytes = problem.extent[problem.reversed ? SF_SPECTRUM : SF_SIGNAL].bytes;
    e->reversed = problem.reversed;
    memcpy(e->pointers, planned.pointers, sizeof e->pointers);
    untiled->pass.open = untiled->thorough = true;
    if (untiled->free_count > 1)
        untiled->most_lines = (int32_t)sf_min(2 * MOST_COLUMNS, untiled->free[0].count / 2);
    return untiled;
}

static sf_partition one_pass(int64_t length) {
    return (sf_partition){{{1, 0, length}}, .part_count = 1, .pass_count = 1};
}

static sf_partition two_passes(int64_t first, int64_t second, sf_between between) {
    return (sf_partition){
        {{1, 0, first}, {1, 1, second}}, .part_count = 2, .pass_count = 2, .between = between};
}

static sf_untiled_pass *derive_from_rows(wish_list *w, skipfft_kind kind, int64_t length,
                                         int64_t bytes, sf_partition partition, int index) {
    int64_t row_bytes = length * complex_bytes(w) / (kind == SKIPFFT_C2C ? 1 : 2);
    skipfft_desc desc = {kind, .rank = 2,
                         .shape = (int64_t[]){sf_max(2, bytes / row_bytes), length}};
    return derive(w, desc, partition, index);
}

static sf_untiled_pass *add_rows(wish_list *w, skipfft_kind kind, int64_t length, int64_t bytes) {
    return derive_from_rows(w, kind, length, bytes, one_pass(length), 0);
}

/* An odd pitch is that of a half spectrum. */
static sf_untiled_pass *add_columns(wish_list *w, int64_t length, int64_t bytes, bool odd_pitch) {
    const int64_t lines = bytes / (length * complex_bytes(w)), planes = sf_max(2, lines / COLUMNS);
    const int64_t columns = sf_min(COLUMNS, sf_round_up(lines / 2, 2 * MOST_COLUMNS)),
                  pitch = columns + odd_pitch;
    const int64_t strides[] = {length * pitch, pitch, 1};
    skipfft_desc desc = {.rank = 3,
                         .shape = (int64_t[]){planes, length, columns},
                         .in_strides = strides,
                         .out_strides = strides};
    sf_untiled_pass *untiled = derive(w, desc, one_pass(length), 0);
    untiled->most_lines = MOST_COLUMNS;
    /* Columns mostly work in place. Their misaligned stores then complete sectors that the L2 holds
     * already, which takes far less time. */
    sf_pointer *pointers = w->so_far->entries[w->so_far->count - 1].pointers;
    pointers[SF_SIGNAL] = pointers[SF_SPECTRUM];
    return untiled;
}

/* For the passes of a multi-dimensional C2R that works in its output: the columns write the Nyquist
 * column apart, and the rows read it from there. */
static void keep_nyquist_apart(sf_untiled_pass *untiled) {
    sf_pass *pass = &untiled->pass;
    int64_t *along_row = pass->halved ? pass->axes[0].stride : untiled->free[0].stride;
    int64_t *down_column = pass->halved ? untiled->free[0].stride : pass->axes[0].stride;
    along_row[SF_PLACE] = 1;
    down_column[SF_NYQUIST] = 2;
    pass->sides[SF_SPECTRUM].nyquist_apart = true;
    pass->nyquist_column = pass->axes[0].length / 2;
}

/* ---- The modules ---- */

static void add_powers_of_two(wish_list *w) {
    static const int64_t sizes[] = {SMALL_BYTES, EVERYDAY_BYTES, BEYOND_L2_BYTES, LARGE_BYTES};
    for (int64_t length = 16; fits(w, 1, length / 2) && length <= 32768; length *= 2) {
        for (int i = 0; i < SF_COUNT(sizes); i++, end_module(w))
            for (skipfft_kind kind = fits(w, 1, length) ? SKIPFFT_C2C : SKIPFFT_R2C;
                 kind <= SKIPFFT_C2R; kind++)
                add_rows(w, kind, length, sizes[i]);
        if (fits_as_columns(w, length)) {
            add_columns(w, length, EVERYDAY_BYTES, false);
            keep_nyquist_apart(add_columns(w, length, EVERYDAY_BYTES, true));
            keep_nyquist_apart(add_rows(w, SKIPFFT_C2R, length, EVERYDAY_BYTES));
            end_module(w);
        }
    }
}

/* The sides of real images and volumes, whose transforms take half as long again with generic
 * kernels. A half spectrum has few columns, which narrow tiles share out with less waste. */
static void add_short_lengths(wish_list *w) {
    for (int64_t length = SF_WIDE_RADIX + 1; length < LONGEST_SIDE; length++) {
        if (sf_is_power_of_two(length) || sf_rough_part(length, PRIME_IN_SIDE) > 1)
            continue;
        sf_untiled_pass *columns = add_columns(w, length, EVERYDAY_BYTES, true);
        columns->most_lines = MOST_COLUMNS / 2;
        keep_nyquist_apart(columns);
        add_rows(w, SKIPFFT_R2C, length, EVERYDAY_BYTES);
        sf_untiled_pass *to_real = add_rows(w, SKIPFFT_C2R, length, EVERYDAY_BYTES);
        if (length % 2 == 0)
            keep_nyquist_apart(to_real);
        end_module(w);
    }
}

/* Both passes of the four-step algorithm, for rows that are too long for a block. */
static void add_four_step(wish_list *w) {
    for (int64_t part = 64; part <= 2048 && fits_as_columns(w, part); part *= 2) {
        for (skipfft_kind kind = SKIPFFT_C2C; kind <= SKIPFFT_C2R; kind++, end_module(w)) {
            sf_between between =
                kind == SKIPFFT_C2C ? SF_BETWEEN_IN_SPECTRUM : SF_BETWEEN_IN_SCRATCH;
            derive_from_rows(w, kind, part * OTHER_PART, EVERYDAY_BYTES,
                             two_passes(part, OTHER_PART, between), 0);
            derive_from_rows(w, kind, part * OTHER_PART, EVERYDAY_BYTES,
                             two_passes(OTHER_PART, part, between), 1);
        }
    }
}

/* Padded lengths are 4, 5, 6 or 7 times a power of two, and so waste 9% on average. */
static int64_t next_padded(int64_t padded) {
    return padded + ((int64_t)1 << sf_ceil_log2(padded + 1)) / 8;
}

/* The nominal length n is the longest that the padded length M serves: 2n - 2 <= M, or for real
 * data, which needs half the outputs, n + n/2 <= M. */
static void add_bluestein_module(wish_list *w, int64_t padded, int64_t bytes) {
    const int first = w->so_far->count;
    add_rows(w, SKIPFFT_C2C, padded / 2 + 1, bytes);
    add_rows(w, SKIPFFT_R2C, (2 * padded + 1) / 3, bytes);
    keep_nyquist_apart(add_rows(w, SKIPFFT_C2R, (2 * padded + 1) / 3, bytes));
    if (fits_as_columns(w, padded))
        keep_nyquist_apart(add_columns(w, padded / 2 + 1, bytes, true));
    for (int i = first; i < w->so_far->count; i++)
        w->so_far->entries[i].untiled.pass.axes[0].method = SF_BLUESTEIN;
    end_module(w);
}

/* Zipped, n reals are n/2 complex values, and so n - 2 <= M. */
static void add_zipped_module(wish_list *w, int64_t padded, int64_t bytes) {
    for (skipfft_kind kind = SKIPFFT_R2C; kind <= SKIPFFT_C2R; kind++) {
        sf_untiled_pass *rows = add_rows(w, kind, padded + 2, bytes);
        rows->pass.axes[0].method = SF_BLUESTEIN;
        rows->must_zip = true;
        if (kind == SKIPFFT_C2R)
            keep_nyquist_apart(rows);
    }
    end_module(w);
}

static void add_bluestein(wish_list *w) {
    for (int64_t padded = 32; fits(w, 1, padded);
         padded = padded < 96 ? padded + 16 : next_padded(padded)) {
        add_bluestein_module(w, padded, 2 * EVERYDAY_BYTES);
        /* Shorter rows need buffering, which zipped ones cannot have, and are quick at any size. */
        if (padded < 128)
            continue;
        add_zipped_module(w, padded, 2 * EVERYDAY_BYTES);
        if (fits(w, 3, padded)) {
            add_bluestein_module(w, padded, SMALL_BYTES);
            add_zipped_module(w, padded, SMALL_BYTES);
        }
    }
}

static void add_long_bluestein_pass(wish_list *w, skipfft_kind kind, int64_t outer, int64_t core,
                                    int index) {
    sf_partition partition = two_passes(outer, core, SF_BETWEEN_IN_SCRATCH);
    partition.padded = true;
    int64_t length = kind == SKIPFFT_C2C ? outer * core / 2 : outer * core * 2 / 3;
    derive_from_rows(w, kind, length, EVERYDAY_BYTES / 2, partition, index);
}

/* The core alone gives the fine choice of padded lengths, since C2C and R2C share it. */
static void add_long_bluestein(wish_list *w) {
    for (int64_t outer = SF_SHORTEST_OUTER_PASS; outer <= SF_LONGEST_OUTER_PASS; outer *= 2) {
        for (skipfft_kind kind = SKIPFFT_C2C; kind <= SKIPFFT_C2R; kind++, end_module(w)) {
            add_long_bluestein_pass(w, kind, outer, OTHER_PART, 0);
            add_long_bluestein_pass(w, kind, outer, OTHER_PART, 2);
        }
    }
    static const int cores[] = {256, 288, 320,  384,  448,  512,  576,  640,
                                768, 896, 1024, 1280, 1536, 2048, 3072, 4096};
    for (int i = 0; i < SF_COUNT(cores); i++, end_module(w)) {
        add_long_bluestein_pass(w, SKIPFFT_C2C, 128, cores[i], 1);
        add_long_bluestein_pass(w, SKIPFFT_C2R, 128, cores[i], 1);
    }
}

static void add_generic(wish_list *w, sf_generic kernel, bool reversed) {
    add(w)->untiled.pass = sf_generic_key(
        &(sf_pass){.working = (uint8_t)w->precision, .reversed = reversed, .generic = kernel});
    end_module(w);
}

void list_catalogue(catalogue *c, int arch) {
    c->gpu = *sf_nearest_gpu(arch);
    /* A cluster may not fit the SMs that a stream is given. */
    c->gpu.max_cluster = 1;
    c->count = c->module_count = 0;
    wish_list w = {.so_far = c};
    for (int format = SF_FORMAT_F32; format <= SF_FORMAT_BF16; format++)
        add(&w)->untiled.pass = sf_hermitian_key(format);
    end_module(&w);
    add_generic(&w, SF_GENERIC_WIDE, false);
    add_generic(&w, SF_GENERIC_WIDE_REAL, false);
    add_generic(&w, SF_GENERIC_WIDE_REAL, true);
    for (w.precision = SKIPFFT_F32; w.precision <= SKIPFFT_F64; w.precision++) {
        add_generic(&w, SF_GENERIC_COMPLEX, false);
        add_generic(&w, SF_GENERIC_REAL, false);
        add_generic(&w, SF_GENERIC_REAL, true);
        if (w.precision == SKIPFFT_F64 && c->gpu.fp64_ratio > 2)
            break;
        add_powers_of_two(&w);
        if (w.precision == SKIPFFT_F32)
            add_short_lengths(&w);
        add_four_step(&w);
        add_bluestein(&w);
        add_long_bluestein(&w);
    }
    for (entry *e = c->entries; e < c->entries + c->count; e++)
        finish_name(e, c);
}
