/* Cooley-Tukey by decimation in time, for n = r m with a leaf of radix r:
 *
 * 1. The leaf takes the input as r rows of m, and transforms neighbouring columns together. It
 *    transposes its results, so that a vector then holds neighbouring bins of one column. The
 * buffer has a run of m such vectors for each block of bins.
 * 2. Each later stage combines the columns of a run, in place, without any shuffle between lanes.
 * 3. The last of them writes its results to the output, where they are in order.
 *
 * The buffer may instead hold split pairs, in blocks of twice as many bins.
 *
 * Two axes take a leaf each, and the second transposition undoes the first. */
#include "cpu/small.h"

#include <stdlib.h>

#include "base/number.h"
#include "cpu/cost.h"
#include "cpu/threads.h"

/* It leaves most of a stack of 128 KiB to the caller. */
enum { LARGEST_STACK_ARRAY = 36 << 10 };

/* One of the arrays, and the stride of its rows. */
typedef struct {
    int array;
    ptrdiff_t stride;
} operand;

typedef struct {
    sf_arena *arena;
    const sf_small_problem *problem;
    const sf_small_choice *choice;
    sf_small_stages *list;
    bool inverse;
    int64_t points;        /* in a row of the complex transform */
    ptrdiff_t value_bytes; /* of a complex number */
    /* The roots of order `points`: all of them, or for factored twiddles, which need few, their
     * circle. Both are NULL if no tables are to be filled. */
    const sf_pair *roots;
    const sf_circle *circle;
} builder;

static sf_small_stage *add_stage(const builder *b, sf_small_function run, operand from,
                                 operand to) {
    sf_small_stage *s = &b->list->stages[b->list->count++];
    *s = (sf_small_stage){.run = run,
                          .from_stride = from.stride,
                          .to_stride = to.stride,
                          .rows = b->problem->rows,
                          .length = b->problem->length,
                          .scale = b->problem->scale[b->inverse],
                          .from_array = from.array,
                          .to_array = to.array};
    return s;
}

/* Returns its list of `count` butterflies, to be filled, or NULL. */
static sf_butterfly_offsets *set_butterflies(const builder *b, sf_small_stage *s, int radix,
                                             int64_t count) {
    sf_butterfly_offsets *list = sf_new_table(b->arena, count, sizeof *list);
    s->from_wrap = b->inverse ? radix * s->from_stride : 0;
    s->from_stride *= b->inverse ? -1 : 1;
    s->butterflies = list;
    s->end = list ? list + count : NULL;
    return list;
}

/* The last vector of `count` values ends with the last of them. */
static int64_t start_of(int64_t vector, int width, int64_t count) {
    return sf_min(vector * width, count - width);
}

static sf_small_stage *add_leaf(const builder *b, int index, int64_t columns, operand from,
                                operand to) {
    const sf_kernels *k = b->choice->kernels[index];
    const int radix = b->choice->radices[index], width = sf_width_of(k);
    const int64_t count = sf_ceil_div(columns, width);
    sf_small_stage *s = add_stage(b, sf_leaves_of(b->choice, index)[radix], from, to);
    sf_butterfly_offsets *list = set_butterflies(b, s, radix, count);
    for (int64_t i = 0; list && i < count; i++) {
        const int64_t column = start_of(i, width, columns);
        list[i] = (sf_butterfly_offsets){(int32_t)(column * b->value_bytes),
                                         (int32_t)(column * to.stride), 0};
    }
    s->block_stride = width * b->value_bytes;
    s->last_block = (radix - width) * b->value_bytes;
    return s;
}

/* ---- Twiddles ---- */

/* `count` vectors, and one more for times_twiddle to read into. */
static char *new_twiddles(const builder *b, const sf_kernels *k, int64_t count) {
    return sf_new_table(b->arena, count + 1, (size_t)k->pair_bytes / 2);
}

/* The twiddles of butterfly `index` in a table. Its lane l has input j multiplied by root
 * j (power + l step). */
static void set_twiddles(const builder *b, sf_numbers table, int64_t index, int radix, int width,
                         int64_t power, int64_t step) {
    for (int j = 1; j < radix; j++)
        for (int lane = 0; lane < width; lane++) {
            const int64_t exponent = (b->inverse ? radix - j : j) * (power + lane * step);
            sf_pair w = b->roots ? b->roots[exponent] : sf_circle_at(b->circle, exponent);
            w.im = b->inverse ? -w.im : w.im;
            sf_set_number(table, (index * (radix - 1) + j - 1) * width + lane, w);
        }
}

/* ---- One axis ---- */

/* Where the stages before `index` leave their bin `bin` in a run: at its digits, reversed. */
static int64_t position_of(const sf_small_choice *c, int index, int64_t bin, int64_t columns) {
    int position = 0, rest = (int)bin, weight = (int)columns;
    for (int i = 1; i < index; i++) {
        weight /= c->radices[i];
        position += rest % c->radices[i] * weight;
        rest /= c->radices[i];
    }
    return position;
}

/* The twiddle of bin row * leaf + k is that of bin row * leaf times that of bin k. */
static void set_factors(const builder *b, sf_small_stage *s, int radix) {
    const sf_kernels *k = b->choice->kernels[0];
    const int leaf = b->choice->radices[0];
    const int64_t blocks = sf_ceil_div(leaf, k->lanes), pairs = blocks * (radix - 1);
    const sf_numbers table = {new_twiddles(b, k, 2 * pairs), k, true};
    if (!table.values || !b->circle)
        return;
    for (int64_t block = 0; block < blocks; block++)
        set_twiddles(b, table, block, radix, k->lanes, start_of(block, k->lanes, leaf), 1);
    s->factors = table.values;
    s->factors_end = s->factors + pairs * k->pair_bytes;
}

/* The stages before it have made transforms of `done` times the leaf's radix. It combines `radix`
 * of those at a time, which lie `spacing` blocks apart. */
static void add_twiddled(const builder *b, int index, int64_t done, ptrdiff_t pitch, int to_array) {
    const sf_small_choice *c = b->choice;
    const int leaf = c->radices[0], radix = c->radices[index], width = sf_block_of(c);
    const ptrdiff_t block_bytes = width * b->value_bytes;
    const int64_t columns = b->points / leaf, spacing = columns / done / radix;
    const int64_t blocks = sf_ceil_div(leaf, width);
    const bool last = spacing == 1, factored = last && c->factored;
    const operand from = {SF_SMALL_BUFFER, spacing * block_bytes};
    const operand to = last ? (operand){to_array, leaf * done * b->value_bytes} : from;
    sf_small_stage *s = add_stage(b, sf_twiddled_of(c, last)[radix], from, to);
    sf_butterfly_offsets *list = set_butterflies(b, s, radix, blocks * done * spacing);
    const int lanes = factored ? 1 : width;
    const int64_t values = (factored ? 1 : blocks) * done * (radix - 1) * lanes;
    const sf_numbers table = {
        new_twiddles(b, c->kernels[0], sf_ceil_div(values, sf_width_of(c->kernels[0]))),
        c->kernels[0], c->split && !factored};
    s->twiddles = table.values;
    if (factored)
        set_factors(b, s, radix);
    for (int64_t row = 0; list && table.values && (b->roots || b->circle) && row < done; row++) {
        const int64_t position = position_of(c, index, row, columns);
        for (int64_t block = 0; block < blocks; block++) {
            /* The last stage follows the output, and the others finish one run before the next. */
            const int64_t order = last ? row * blocks + block : block * done + row;
            const int64_t bin = row * leaf + start_of(block, width, leaf),
                          entry = factored ? row : order;
            if (!factored || block == 0)
                set_twiddles(b, table, entry, radix, lanes, bin * spacing, spacing);
            for (int64_t i = 0; i < spacing; i++) {
                const int64_t at = block * pitch + (position + i) * block_bytes;
                list[order * spacing + i] =
                    (sf_butterfly_offsets){(int32_t)at, (int32_t)(last ? bin * b->value_bytes : at),
                                           (int32_t)(entry * (radix - 1) * lanes * b->value_bytes)};
            }
        }
    }
}

static size_t add_one_axis(const builder *b, int from_array, int to_array) {
    const sf_small_choice *c = b->choice;
    const int vector = sf_block_of(c) * (int)b->value_bytes;
    const int64_t columns = b->points / c->radices[0];
    const int64_t blocks = sf_ceil_div(c->radices[0], sf_block_of(c));
    /* An odd number of cache lines keeps the runs out of each other's sets in the cache. */
    const ptrdiff_t pitch = (sf_ceil_div(columns * vector, SF_CACHE_LINE) | 1) * SF_CACHE_LINE;
    sf_small_stage *leaf = add_leaf(b, 0, columns, (operand){from_array, columns * b->value_bytes},
                                    (operand){SF_SMALL_BUFFER, vector});
    leaf->block_stride = pitch;
    leaf->last_block = (blocks - 1) * pitch;
    for (int i = 1, done = 1; i < c->count; done *= c->radices[i++])
        add_twiddled(b, i, done, pitch, to_array);
    return (size_t)(blocks * pitch);
}

/* ---- Whole problems ---- */

static ptrdiff_t padded_bytes(const builder *b, int64_t values) {
    return sf_round_up(values * b->value_bytes,
                       sf_min(SF_CACHE_LINE, b->value_bytes << sf_ceil_log2(values)));
}

static void prefetch_in(sf_small_stage *s, int array, ptrdiff_t distance, size_t buffer_bytes) {
    s->prefetches = true;
    s->ahead_array = array;
    s->ahead = distance;
    s->ahead_fits_l1 = buffer_bytes < SF_L1_BYTES / 4;
}

/* A stage prefetches one array. The first takes this item's output and the second the next item's
 * input, which spares the last, where the caches are busiest. With AVX-512, which is tuned on
 * another processor, the first takes the next item's input and the last its output. */
static void set_prefetching(const builder *b, sf_small_stage *first, size_t buffer_bytes) {
    const sf_small_problem *p = b->problem;
    const bool early = b->arena->kernels->pair_bytes <= SF_CACHE_LINE;
    sf_small_stage *last = b->list->stages + b->list->count - 1;
    if (p->from_ahead)
        prefetch_in(first + early, SF_SMALL_IN, p->from_ahead, buffer_bytes);
    if (p->to_ahead)
        prefetch_in(early ? first : last, SF_SMALL_OUT, early ? 0 : p->to_ahead, buffer_bytes);
}

static void add_complex(const builder *b, operand from, operand to) {
    const int64_t rows = b->problem->rows;
    const operand buffer = {SF_SMALL_BUFFER, padded_bytes(b, rows)};
    size_t bytes = (size_t)sf_round_up(b->points * buffer.stride, SF_CACHE_LINE);
    sf_small_stage *first = b->list->stages + b->list->count;
    if (rows == 1) {
        bytes = add_one_axis(b, from.array, to.array);
    } else {
        add_leaf(b, 0, b->points, from, buffer);
        add_leaf(b, 1, rows, buffer, to);
    }
    set_prefetching(b, first, bytes);
    b->list->bytes = b->list->copy_offset = bytes;
    if (from.array == SF_SMALL_COPY || to.array == SF_SMALL_COPY)
        b->list->bytes += (size_t)(rows * padded_bytes(b, b->points));
}

/* The formulas are in simd/small_pointwise.c. */
static void add_untangling(const builder *b, operand from, operand to) {
    const sf_kernels *k = b->choice->untangler;
    const sf_small_pointwise *stages = k->small_pointwise;
    sf_small_stage *s = add_stage(b, b->inverse ? stages->tangle : stages->untangle, from, to);
    const int width = sf_width_of(k);
    const int64_t half = s->length = b->points;
    const int64_t count = 2 + (b->problem->rows > 1 ? half : half / 2) / width;
    char *twiddles = new_twiddles(b, k, count);
    s->twiddles = twiddles;
    s->scale *= b->inverse ? 2 : 1;
    s->nyquist = b->problem->packs_nyquist ? 1 : 2 * half;
    sf_circle circle;
    if (!sf_open_circle(b->arena, &circle, 2 * half))
        return;
    for (int64_t i = 0; i < count; i++) {
        const int64_t first = i == 0   ? half - width
                              : i == 1 ? half / 2 + 1 - width
                                       : 1 + (i - 2) * width;
        for (int lane = 0; lane < width; lane++) {
            const sf_pair root = sf_circle_at(&circle, first + lane);
            const sf_pair w = {s->scale * (1 + root.im) / 2,
                               s->scale * (b->inverse ? root.re : -root.re) / 2};
            sf_put_pair(twiddles, k->format, i * width + lane, w);
        }
    }
    sf_circle_free(&circle);
}

static void add_scale(const builder *b, operand out) {
    const sf_small_problem *p = b->problem;
    if (p->scale[b->inverse] != 1)
        add_stage(b, b->arena->kernels->small_pointwise->scale, out, out)->length =
            p->kind == SF_TO_REALS ? p->length
                                   : 2 * (p->kind == SF_FROM_REALS ? p->length / 2 + 1 : p->length);
}

static void run_whole(const sf_small_stage *s, const void *from, void *to, const char *ahead) {
    for (int64_t row = 0; row < s->rows; row++)
        s->whole(s, (const char *)from + row * s->from_stride, (char *)to + row * s->to_stride);
    (void)ahead;
}

static sf_small_stage *add_whole(const builder *b, operand from, operand to) {
    sf_small_stage *s = add_stage(b, run_whole, from, to);
    s->whole = b->choice->whole;
    return s;
}

/* The columns of a half spectrum need no transposition, so they take the codelet with twiddles, and
 * those are all 1. */
static void add_columns(const builder *b, operand from, operand to) {
    const sf_kernels *k = b->choice->kernels[0];
    const int radix = b->choice->radices[0], width = sf_width_of(k);
    const int64_t bins = b->problem->length / 2 + 1, count = sf_ceil_div(bins, width);
    sf_small_stage *s = add_stage(b, k->small_codelets->twiddled[radix], from, to);
    sf_butterfly_offsets *list = set_butterflies(b, s, radix, count);
    char *ones = new_twiddles(b, k, radix);
    s->twiddles = ones;
    for (int i = 0; ones && i < radix * width; i++)
        sf_put_pair(ones, k->format, i, (sf_pair){1, 0});
    for (int64_t i = 0; list && i < count; i++)
        list[i].from = list[i].to = (int32_t)(start_of(i, width, bins) * b->value_bytes);
}

static void add_whole_rows(const builder *b, operand in, operand out) {
    const operand copy = {SF_SMALL_COPY, padded_bytes(b, b->problem->length / 2 + 1)};
    b->list->bytes = (size_t)(b->problem->rows * copy.stride);
    if (b->inverse) {
        add_columns(b, in, copy);
        add_whole(b, copy, out);
    } else {
        add_whole(b, in, copy);
        add_columns(b, copy, out);
    }
}

static void add_stages(const builder *b) {
    const sf_small_problem *p = b->problem;
    const sf_small_pointwise *pointwise = b->arena->kernels->small_pointwise;
    const operand in = {SF_SMALL_IN, p->from_stride}, out = {SF_SMALL_OUT, p->to_stride};
    const operand copy = {SF_SMALL_COPY, padded_bytes(b, b->points)};
    /* A copy is aligned, unlike a half spectrum's rows, but is one more array for the L1. */
    const operand between = p->rows * copy.stride <= SF_L1_BYTES / 8 ? copy : out;
    if (b->choice->whole && p->rows > 1) {
        add_whole_rows(b, in, out);
        add_scale(b, out);
    } else if (b->choice->whole) {
        sf_small_stage *s = add_whole(b, in, out);
        s->from_stride = b->inverse ? -b->value_bytes : b->value_bytes;
        s->from_wrap = b->inverse ? p->length * b->value_bytes : 0;
        add_scale(b, out);
    } else if (p->kind == SF_COMPLEX_LINES) {
        add_complex(b, in, out);
        add_scale(b, out);
    } else if (!b->choice->untangler) {
        add_stage(b, b->inverse ? pointwise->pad_half : pointwise->widen, in, copy);
        add_complex(b, copy, copy);
        add_stage(b, b->inverse ? pointwise->keep_reals : pointwise->keep_half, copy, out);
    } else if (p->kind == SF_FROM_REALS) {
        add_complex(b, in, between);
        add_untangling(b, between, out);
    } else {
        add_untangling(b, in, between);
        add_complex(b, between, out);
    }
}

const sf_small *sf_small_create(sf_arena *arena, const sf_small_problem *problem,
                                const sf_small_choice *choice) {
    sf_small *small = sf_new_part(arena, sizeof *small);
    if (!small)
        return NULL;
    small->choice = *choice;
    builder b = {arena, problem, choice, .points = problem->length / (choice->untangler ? 2 : 1),
                 .value_bytes = 2 * arena->kernels->scalar_bytes};
    sf_circle circle;
    b.circle = choice->factored && sf_open_circle(arena, &circle, b.points) ? &circle : NULL;
    sf_pair *roots = problem->rows == 1 && !choice->whole && !choice->factored
                         ? sf_all_roots(arena, b.points)
                         : NULL;
    b.roots = roots;
    for (int inverse = 0; inverse < 2; inverse++) {
        b.inverse = inverse;
        b.list = &small->directions[inverse];
        if (problem->kind != (inverse ? SF_FROM_REALS : SF_TO_REALS))
            add_stages(&b);
    }
    free(roots);
    if (b.circle)
        sf_circle_free(&circle);
    return arena->failed ? NULL : small;
}

void sf_small_describe(const sf_small *small, sf_text *text) {
    const sf_small_choice *c = &small->choice;
    const bool two_axes =
        small->directions[0].stages[0].rows > 1 || small->directions[1].stages[0].rows > 1;
    for (int i = 0; i < c->count; i++)
        sf_print(text, "%s%d", i == 0 ? "" : two_axes ? " and " : "x", c->radices[i]);
    sf_print(text, "; %d at a time within it", c->whole ? 1 : sf_block_of(c));
}

static void run_on_stack(const void *data, const void *from, void *to) {
    const sf_small_stages *list = data;
    char work[list->bytes + SF_CACHE_LINE];
    sf_small_run(list, from, to, work + -(uintptr_t)work % SF_CACHE_LINE);
}

skipfft_function sf_small_function_of(const sf_small *small, bool inverse) {
    const sf_small_stages *list = &small->directions[inverse];
    if (list->count == 0 || list->bytes > LARGEST_STACK_ARRAY)
        return (skipfft_function){0};
    return list->count == 1 ? (skipfft_function){list->stages[0].whole, list->stages}
                            : (skipfft_function){run_on_stack, list};
}
