#include "cpu/small_cost.h"

#include <math.h>

#include "base/number.h"
#include "cpu/cost.h"
#include "math/codelet.h"

/* Above the first size the strides of a length with many factors of two conflict in the caches.
 * Only split pairs bear that, since they fill cache lines. */
enum { LARGEST_WITH_CONFLICTS = 48 << 10, CONFLICTING_BYTES = 8 << 10 };

/* The tables must stay within 4 MiB or twice the data, which may have 16 bits, with some room for
 * the rest of a plan's. */
enum { LARGEST_TABLES = 15 << 18 };

/* Twiddles from beyond the L2 cost more than a product. Beyond the L3, the two passes over memory
 * of the four-step method beat one for each stage. */
enum { LARGEST_UNFACTORED = SF_L2_BYTES / 2, LARGEST_ROW = SF_L3_BYTES };

/* With interleaved numbers, a further stage gains nothing. */
enum { MOST_INTERLEAVED_RADICES = 4 };

/* Narrower vectors win only in short transforms. */
enum { LONGEST_FOR_NARROWER = 512 };

/* Cycles, fitted to the times of forced plans. */
typedef struct {
    int registers;
    double stage, butterfly, operation, shuffle, twiddle;
    double spill[2];    /* for each value that the registers lack: with twiddles, and in a leaf */
    double beyond_l1;   /* for each vector, once the arrays outgrow the L1 */
    double conflict[2]; /* for each vector that finds its set full: of the output, and the input */
} set_costs;

static const set_costs *costs_of(const sf_kernels *k) {
    static const set_costs by_width[] = {
        {16, 15.6, 2.1, 0.62, 0.06, 2.8, {1.0, 1.8}, 0.2, {8, 4.7}}, /* 16 bytes */
        {16, 19, 2.4, 0.5, 0.1, 2.0, {1.6, 2.2}, 0.4, {8, 4.2}},     /* AVX2, on Zens and a Xeon */
        {32, 22, 3, 0.8, 0.5, 3.0, {3, 7}, 1.3, {3, 0.5}}};          /* AVX-512, on a Xeon */
    return &by_width[k->pair_bytes / 64];
}

static double beyond_l1_cycles(const sf_kernels *k, int64_t bytes) {
    return costs_of(k)->beyond_l1 *
           sf_lesser(1, sf_greater(0, 2.0 * (double)bytes / SF_L1_BYTES - 0.5));
}

/* For one butterfly of a stage in a transform of so many bytes. */
static double butterfly_cycles(const sf_kernels *k, int radix, bool leaf, int64_t bytes) {
    const set_costs *c = costs_of(k);
    const int width = sf_width_of(k);
    return c->butterfly + c->operation * sf_codelet_operations(radix) / 2 +
           (leaf ? c->shuffle * (double)sf_round_up(radix, width) * sf_ceil_log2(width)
                 : c->twiddle * (radix - 1)) +
           c->spill[leaf] * (double)sf_max(0, radix + 4 - c->registers) +
           beyond_l1_cycles(k, bytes) * radix;
}

/* The values of a butterfly are bytes / radix apart. Those that are a multiple of 4 KiB apart share
 * a set of the L1, which has 8 ways. This is the share of them that find it full. */
static double conflicts_of(int radix, int64_t bytes) {
    const int64_t stride = bytes / radix;
    const double in_one_set = radix * (double)sf_min(stride & -stride, 4096) / 4096;
    return in_one_set > 7 ? 1 - 7 / in_one_set : 0;
}

static double leaf_cycles(const sf_kernels *k, int64_t radix, int64_t columns) {
    const int64_t width = sf_width_of(k), bytes = radix * columns * 2 * k->scalar_bytes;
    if (radix > SF_LARGEST_SMALL_RADIX || !k->small_codelets->leaf[radix] || columns < width)
        return INFINITY;
    return costs_of(k)->stage +
           (double)sf_ceil_div(columns, width) *
               (butterfly_cycles(k, (int)radix, true, bytes) +
                costs_of(k)->conflict[1] * (double)radix * conflicts_of((int)radix, bytes));
}

/* ---- One axis ---- */

/* The same for split pairs, which AVX-512 lacks. */
typedef struct {
    double splitting; /* for each vector of the leaf */
    double butterfly, operation, spill;
    double conflict[2]; /* for each pair: in the buffer, and in the output */
} split_costs;

static const split_costs *split_costs_of(const sf_kernels *k) {
    static const split_costs by_width[] = {{0.35, 6.7, 0.92, 0, {10, 6}},
                                           {0.45, 5, 0.82, 0.44, {5.5, 4}}};
    return &by_width[k->pair_bytes >= 64];
}

/* For each block of a stage with twiddles: in the middle, or as the last. */
static double block_cycles(const sf_small_choice *c, int radix, bool last, int64_t bytes) {
    const sf_kernels *k = c->kernels[0];
    const double conflicts = last ? conflicts_of(radix, bytes) : 0;
    if (!c->split)
        return butterfly_cycles(k, radix, false, bytes) / radix +
               costs_of(k)->conflict[0] * conflicts;
    const split_costs *s = split_costs_of(k);
    return (s->butterfly + s->operation * sf_codelet_operations(radix) +
            s->spill * (double)sf_max(0, radix - 8)) /
               radix +
           2 * beyond_l1_cycles(k, bytes) + s->conflict[1] * conflicts;
}

/* They have, for each direction, every stage's twiddles, and an entry for each butterfly. */
static bool tables_fit(const sf_small_choice *c) {
    int64_t columns = 1;
    for (int i = 1; i < c->count; i++)
        columns *= c->radices[i];
    const int64_t entry = sizeof(sf_butterfly_offsets);
    const int64_t blocks = sf_ceil_div(c->radices[0], sf_block_of(c));
    int64_t bytes = sf_ceil_div(columns, sf_width_of(c->kernels[0])) * entry;
    for (int64_t i = 1, done = 1; i < c->count; done *= c->radices[i++]) {
        const int64_t bins = c->factored && i == c->count - 1 ? 1 : blocks * sf_block_of(c);
        bytes += done * (c->radices[i] - 1) * bins * 2 * c->kernels[0]->scalar_bytes +
                 blocks * columns / c->radices[i] * entry;
    }
    const int64_t data = c->radices[0] * columns * 2 * c->kernels[0]->scalar_bytes;
    return 2 * bytes <= sf_max(LARGEST_TABLES, data / 4 * 3);
}

/* The radices with twiddles that divide a length, from the smallest, and their block_cycles. */
typedef struct {
    int count, radices[SF_LARGEST_SMALL_RADIX];
    double cycles[SF_LARGEST_SMALL_RADIX][2];
} candidates;

/* Completes `path` in every way, and keeps the best. The order of the middle stages matters little,
 * so their radices never shrink. */
static void add_twiddled(const candidates *c, int least, sf_small_choice path, int rest,
                         double blocks, sf_small_choice *best) {
    const sf_kernels *k = path.kernels[0];
    const int at = path.count++,
              most = path.split ? SF_MOST_SMALL_RADICES : MOST_INTERLEAVED_RADICES;
    const double before = path.cycles + costs_of(k)->stage;
    for (int i = 0; i < c->count && c->radices[i] <= rest; i++) {
        const int radix = path.radices[at] = c->radices[i];
        path.cycles = before + blocks * c->cycles[i][radix == rest];
        if (path.cycles >= best->cycles)
            continue;
        if (radix == rest) {
            *best = tables_fit(&path) ? path : *best;
        } else if (i >= least && path.count < most && rest % radix == 0) {
            if (path.split)
                path.cycles += blocks * split_costs_of(k)->conflict[0] *
                               conflicts_of(radix, (int64_t)rest * k->pair_bytes);
            add_twiddled(c, i, path, rest / radix, blocks, best);
        }
    }
}

static void try_one_axis(const sf_kernels *k, bool split, int length, sf_small_choice *best) {
    const int64_t bytes = (int64_t)length * 2 * k->scalar_bytes;
    sf_small_choice path = {.count = 1,
                            .kernels = {k},
                            .split = split,
                            .factored = split && bytes > LARGEST_UNFACTORED};
    candidates c = {0};
    for (int radix = 2; radix <= SF_LARGEST_SMALL_RADIX; radix++)
        if (sf_twiddled_of(&path, false)[radix] && length % radix == 0) {
            for (int last = 0; last < 2; last++)
                c.cycles[c.count][last] = sf_twiddled_of(&path, last)[radix]
                                              ? block_cycles(&path, radix, last, bytes)
                                              : INFINITY;
            c.radices[c.count++] = radix;
        }
    for (int radix = SF_LARGEST_SMALL_RADIX; radix > 1; radix--) {
        if (!sf_leaves_of(&path, 0)[radix] || length % radix != 0)
            continue;
        const int rest = length / radix;
        const double blocks = (double)sf_ceil_div(radix, sf_block_of(&path)) * rest;
        path.radices[0] = radix;
        path.cycles =
            leaf_cycles(k, radix, rest) + (split ? 2 * blocks * split_costs_of(k)->splitting : 0);
        add_twiddled(&c, 0, path, rest, blocks, best);
    }
}

static sf_small_choice choose_for_one_axis(const sf_kernels *widest, int length) {
    const int64_t bytes = (int64_t)length * 2 * widest->scalar_bytes;
    const bool conflicts = bytes > LARGEST_WITH_CONFLICTS && bytes % CONFLICTING_BYTES == 0;
    sf_small_choice best = {.cycles = INFINITY};
    for (const sf_kernels *k = widest; k && (k == widest || length <= LONGEST_FOR_NARROWER);
         k = k->narrower) {
        if (!conflicts && 2 * bytes <= LARGEST_TABLES)
            try_one_axis(k, false, length, &best);
        if (k == widest)
            try_one_axis(k, true, length, &best);
    }
    return best;
}

/* ---- Whole problems ---- */

static sf_small_choice choose_for_two_axes(const sf_kernels *widest, int64_t rows, int64_t length) {
    sf_small_choice choice = {0, 2, .radices = {(int)rows, (int)length}};
    for (int axis = 0; axis < 2; axis++) {
        double least = INFINITY;
        for (const sf_kernels *k = widest; k; k = k->narrower) {
            const double cycles = leaf_cycles(k, choice.radices[axis], choice.radices[!axis]);
            choice.kernels[axis] = cycles < least ? k : choice.kernels[axis];
            least = sf_lesser(least, cycles);
        }
        choice.cycles += least;
    }
    return choice;
}

static sf_small_choice choose_whole(const sf_kernels *k, sf_line_kind kind, int64_t length) {
    for (; k && length <= SF_LARGEST_SMALL_RADIX; k = k->narrower)
        if (k->whole_codelets->whole[kind][length])
            return (sf_small_choice){
                4 + (kind == SF_FROM_REALS ? 0.28 : 0.32) * sf_codelet_operations((int)length) +
                    (double)sf_max(0, length - 14),
                1,
                {(int)length},
                .whole = k->whole_codelets->whole[kind][length]};
    return (sf_small_choice){.cycles = INFINITY};
}

static sf_small_choice choose_whole_rows(const sf_kernels *widest, sf_line_kind kind, int rows,
                                         int64_t length) {
    enum { CALL_CYCLES = 5 };
    sf_small_choice choice = choose_whole(kind == SF_COMPLEX_LINES ? NULL : widest, kind, length);
    const int64_t bins = length / 2 + 1;
    double least = INFINITY;
    for (const sf_kernels *k = widest; k; k = k->narrower) {
        if (!k->small_codelets->twiddled[rows] || bins < sf_width_of(k))
            continue;
        const double cycles = 2 * costs_of(k)->stage + (double)sf_ceil_div(bins, sf_width_of(k)) *
                                                           butterfly_cycles(k, rows, false, 0);
        choice.kernels[0] = cycles < least ? k : choice.kernels[0];
        least = sf_lesser(least, cycles);
    }
    return (sf_small_choice){rows * (choice.cycles + CALL_CYCLES) + least,
                             2,
                             {rows, (int)length},
                             {choice.kernels[0]},
                             .whole = choice.whole};
}

sf_small_choice sf_choose_small(const sf_kernels *kernels, sf_line_kind kind, int64_t rows,
                                int64_t length) {
    const bool untangles = kind != SF_COMPLEX_LINES && length % 2 == 0;
    const int64_t points = untangles ? length / 2 : length;
    const int64_t bytes = points * 2 * kernels->scalar_bytes;
    if (rows > SF_LARGEST_SMALL_RADIX || bytes > LARGEST_ROW || sf_rough_part(points, 13) > 1)
        return (sf_small_choice){.cycles = INFINITY};
    sf_small_choice choice = rows > 1 ? choose_for_two_axes(kernels, rows, points)
                                      : choose_for_one_axis(kernels, (int)points);
    if (untangles) {
        const sf_kernels *k = kernels;
        while (k && sf_width_of(k) > points / 2)
            k = k->narrower;
        choice.untangler = k;
        choice.cycles += k ? 40 + (double)rows * (8 + (double)points / sf_width_of(k) * 5 *
                                                          costs_of(k)->operation)
                           : INFINITY;
    } else if (kind != SF_COMPLEX_LINES) {
        choice.cycles += 60 + (double)rows * (30 + 4.0 * (double)points / sf_width_of(kernels));
    }
    const sf_small_choice whole = rows > 1 ? choose_whole_rows(kernels, kind, (int)rows, length)
                                           : choose_whole(kernels, kind, length);
    return whole.cycles < choice.cycles ? whole : choice;
}
