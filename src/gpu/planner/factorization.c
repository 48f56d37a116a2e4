#include "gpu/planner/factorization.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "math/codelet.h"

/* A list keeps this many sets of radices for each number of stages. */
enum { KEPT_PER_COUNT = 4, MOST_SETS = 16 };

/* How many factorizations of one method are listed, of even sets and of valleys. */
enum { MOST_DIRECT = 48, MOST_BLUESTEIN = 24, MOST_RADER = 16, MOST_VALLEYS = 12 };

/* Instructions for each value that a stage adds to its butterflies: memory, twiddles, barriers. */
static const double stage_price = 12;

typedef struct {
    uint8_t radices[SF_MAX_RADICES]; /* descending */
    int count;
    double price;
} radix_set;

typedef struct {
    radix_set list[MOST_SETS]; /* ascending in price */
    int count;
    int easy_radix, largest_radix, least_count, most_count;
    bool spread, real;
    /* A valley has its two largest radices first and last, as in 32x4x32. The outer stages then
     * have about one round each, with all their loads and stores in flight, and the inner few
     * twiddles. */
    bool valleys;
} radix_sets;

static int largest_prime(sf_format working) {
    return working == SF_FORMAT_F64 ? 31 : 47;
}

int64_t sf_convolved_part(int64_t length, sf_format working) {
    return sf_rough_part(length, largest_prime(working));
}

static bool suits_rader(int64_t length, sf_format working) {
    return length < INT32_MAX && sf_convolved_part(length - 1, working) == 1 &&
           sf_smallest_factor(length) == length;
}

/* The chirp is even, so with all outputs wanted the lags N - 1 and 1 - N can share an entry. */
int64_t sf_least_padding(int64_t length, int64_t outputs) {
    return length + outputs - (outputs == length ? 2 : 1);
}

int64_t sf_line_footprint(int64_t length, bool real, sf_format working) {
    int64_t convolved = sf_convolved_part(length, working), lines = length / convolved;
    if (convolved == 1)
        return real ? length / 2 + length / 16 + 1 : length;
    int64_t outputs = real && lines == 1 ? convolved / 2 + 1 : convolved;
    int64_t padded = suits_rader(convolved, working)
                         ? convolved
                         : sf_next_smooth(sf_least_padding(convolved, outputs));
    return padded * (real ? lines / 2 + 1 : lines);
}

/* ---- Sets of radices ---- */

static radix_sets no_sets(sf_format working, bool real, int least_count, bool spread) {
    int easy = working == SF_FORMAT_F64 ? 16 : 32;
    int largest = working == SF_FORMAT_F64 ? (real ? 48 : 32) : 64;
    return (radix_sets){.easy_radix = easy,
                        .largest_radix = largest,
                        .least_count = least_count,
                        .spread = spread,
                        .real = real};
}

static void offer(radix_sets *sets, radix_set set) {
    int same_count = 0, at = 0;
    for (; at < sets->count && sets->list[at].price <= set.price; at++)
        same_count += sets->list[at].count == set.count;
    if (same_count >= KEPT_PER_COUNT || at == MOST_SETS)
        return;
    int dropped = at;
    for (; dropped < sets->count; dropped++)
        if (sets->list[dropped].count == set.count && ++same_count == KEPT_PER_COUNT)
            break;
    if (dropped == sets->count)
        dropped = sets->count < MOST_SETS ? sets->count++ : MOST_SETS - 1;
    memmove(&sets->list[at + 1], &sets->list[at], (size_t)(dropped - at) * sizeof set);
    sets->list[at] = set;
}

/* Unequal radices leave threads idle, and large ones take many registers. `rank` is 0 for the
 * largest of a set, which in a real valley holds only half as many scalars. */
static double radix_price(const radix_sets *sets, int radix, int rank) {
    const double size = (double)radix / sets->easy_radix;
    const double price = stage_price + (double)sf_codelet_operations(radix) / radix;
    if (!sets->valleys)
        return price + 6 * size * size;
    const double best_size = rank > 1 ? 0 : sets->real && rank == 0 ? 1.5 : 1;
    return price + 4 * fabs(size * size - best_size * best_size);
}

static void extend(radix_sets *sets, radix_set set, int64_t rest, double weight) {
    if (rest == 1) {
        set.price *= weight;
        if (set.count >= sets->least_count)
            offer(sets, set);
        return;
    }
    int64_t largest = set.count ? set.radices[set.count - 1] : sets->largest_radix;
    for (int radix = (int)sf_min(largest, rest); radix >= 2; radix--) {
        if (rest % radix != 0)
            continue;
        int64_t reach = 1;
        for (int i = set.count; i < sets->most_count && reach < rest; i++)
            reach *= radix;
        if (reach < rest)
            return;
        radix_set longer = set;
        longer.radices[longer.count++] = (uint8_t)radix;
        longer.price += radix_price(sets, radix, set.count);
        extend(sets, longer, rest / radix, weight);
    }
}

static bool has_easy_set(const radix_sets *sets) {
    for (int i = 0; i < sets->count; i++)
        if (sets->list[i].radices[0] <= sets->easy_radix)
            return true;
    return false;
}

/* Allows as many stages as radices of 16 would take, or of about 7 with `spread`. Where those all
 * need a radix that takes many registers, it allows one more. */
static void add_sets(radix_sets *sets, int64_t length, double weight) {
    int before = sets->count;
    int bits = sf_ceil_log2(length);
    int64_t stages = sets->spread ? sf_ceil_div(bits + 1, 3) : sf_ceil_div(bits, 4);
    sets->most_count = (int)sf_max(sets->least_count, stages);
    do
        extend(sets, (radix_set){.count = 0}, length, weight);
    while (sets->count == before && before == 0 && ++sets->most_count <= SF_MAX_RADICES);
    if (before > 0 || has_easy_set(sets) || sets->most_count >= SF_MAX_RADICES)
        return;
    const int least_count = sets->least_count;
    sets->least_count = ++sets->most_count;
    extend(sets, (radix_set){.count = 0}, length, weight);
    sets->least_count = least_count;
}

/* The sets for `length`, or for Bluestein's method those for its paddings. */
static void add_sets_for(radix_sets *sets, sf_method method, int64_t length) {
    if (method != SF_BLUESTEIN) {
        add_sets(sets, length, 1);
        return;
    }
    int64_t most = sf_min(length + length / 4, (int64_t)1 << sf_ceil_log2(length));
    for (int64_t padded = sf_next_smooth(length); padded <= most;
         padded = sf_next_smooth(padded + 1))
        add_sets(sets, padded, (double)padded);
}

/* ---- Factorizations ---- */

static void append(sf_factorizations *factorizations, sf_factorization factorization) {
    for (int i = 0; i < factorizations->count; i++)
        if (memcmp(&factorizations->list[i], &factorization, sizeof factorization) == 0)
            return;
    if (factorizations->count < SF_MAX_FACTORIZATIONS)
        factorizations->list[factorizations->count++] = factorization;
}

/* Order 0 descends and order 1 ascends; each further pair starts one radix later. */
static void append_ordered(sf_factorizations *factorizations, sf_factorization factorization,
                           const radix_set *set, int order) {
    if (factorization.radix_count + set->count > SF_MAX_RADICES)
        return;
    for (int i = 0; i < set->count; i++) {
        int at = (i + order / 2) % set->count;
        factorization.radices[factorization.radix_count++] =
            set->radices[order % 2 ? set->count - 1 - at : at];
    }
    if (factorization.method == SF_DIRECT || factorization.method == SF_CONVOLVE)
        factorization.direct_count = factorization.radix_count;
    append(factorizations, factorization);
}

static void append_sets(sf_factorizations *factorizations, sf_factorization start,
                        const radix_sets *sets, int most) {
    for (int order = 0; order < 6; order++)
        for (int i = 0; i < sets->count && factorizations->count < most; i++)
            append_ordered(factorizations, start, &sets->list[i], order);
}

/* Empties the list, to be filled again with valleys. False if the problem is too small for them. */
static bool begin_valleys(radix_sets *sets) {
    sets->count = 0;
    sets->least_count = 3;
    sets->valleys = true;
    return !sets->spread;
}

static void append_valleys(sf_factorizations *factorizations, sf_factorization start,
                           const radix_sets *sets) {
    for (int i = 0; i < sets->count && i < MOST_VALLEYS / 2; i++) {
        radix_set valley = sets->list[i];
        memmove(valley.radices + 1, valley.radices + 2, (size_t)valley.count - 2);
        valley.radices[valley.count - 1] = sets->list[i].radices[1];
        for (int order = 0; order < 2; order++)
            append_ordered(factorizations, start, &valley, order);
    }
}

static void add_method(sf_factorizations *factorizations, sf_factorization start, radix_sets sets,
                       int64_t length, int most) {
    add_sets_for(&sets, start.method, length);
    append_sets(factorizations, start, &sets, factorizations->count + most);
    /* Up to the square of an easy radix, two stages do. */
    if (length <= (int64_t)sets.easy_radix * sets.easy_radix || !begin_valleys(&sets))
        return;
    add_sets_for(&sets, start.method, length);
    append_valleys(factorizations, start, &sets);
}

static void add_convolutions(sf_factorizations *factorizations, sf_factorization direct,
                             int64_t length, int64_t outputs, sf_format working, bool spread) {
    const radix_sets sets = no_sets(working, false, 2, spread);
    bool rader = suits_rader(length, working);
    if (rader) {
        direct.method = SF_RADER;
        add_method(factorizations, direct, sets, length - 1, MOST_RADER);
    }
    /* Rader's convolution is half as long as Bluestein's, and loses only with a large prime
     * radix. */
    if (rader && sf_rough_part(length - 1, 13) == 1)
        return;
    direct.method = SF_BLUESTEIN;
    add_method(factorizations, direct, sets, sf_least_padding(length, outputs), MOST_BLUESTEIN);
}

void sf_list_factorizations(sf_factorizations *factorizations, const sf_axis *axis,
                            sf_axis_kind kind, sf_format working, bool spread) {
    const bool real = kind != SF_COMPLEX_AXIS;
    const int64_t whole_padding =
        kind == SF_ZIPPABLE_AXIS
            ? sf_least_padding(axis->length / 2, axis->length / 2)
            : sf_least_padding(axis->length, real ? axis->length / 2 + 1 : axis->length);
    int64_t convolved = sf_convolved_part(axis->length, working), smooth = axis->length / convolved;
    radix_sets sets = no_sets(working, real, 0, spread);
    factorizations->count = 0;
    if (axis->method == SF_BLUESTEIN) {
        sets = no_sets(working, false, 2, spread);
        add_sets(&sets, sf_next_smooth(whole_padding), 1);
        append_sets(factorizations, (sf_factorization){.method = SF_BLUESTEIN}, &sets, MOST_DIRECT);
        return;
    }
    if (convolved == 1) {
        sf_factorization start = {.method = axis->method == SF_CONVOLVE ? SF_CONVOLVE : SF_DIRECT};
        add_method(factorizations, start, sets, smooth, MOST_DIRECT);
        return;
    }
    /* A real first stage of radix r keeps r/2 + 1 lines, which wastes much if r is small. */
    const bool tries_whole = smooth > 1 && smooth < 8;
    if (tries_whole && kind == SF_ZIPPABLE_AXIS)
        add_method(factorizations, (sf_factorization){.method = SF_BLUESTEIN},
                   no_sets(working, false, 2, spread), whole_padding, MOST_RADER);
    add_sets(&sets, smooth, 1);
    for (int i = 0; i < sets.count && i < 2; i++) {
        sf_factorization direct = {.direct_count = (uint8_t)sets.list[i].count};
        direct.radix_count = direct.direct_count;
        memcpy(direct.radices, sets.list[i].radices, direct.direct_count);
        add_convolutions(factorizations, direct, convolved,
                         real && smooth == 1 ? convolved / 2 + 1 : convolved, working, spread);
    }
    if (tries_whole && kind != SF_ZIPPABLE_AXIS)
        add_convolutions(factorizations, (sf_factorization){0}, axis->length,
                         real ? axis->length / 2 + 1 : axis->length, working, spread);
}

void sf_apply_factorization(sf_axis *axis, const sf_factorization *factorization) {
    axis->method = factorization->method;
    axis->direct_count = factorization->direct_count;
    axis->radix_count = factorization->radix_count;
    memcpy(axis->radices, factorization->radices, sizeof axis->radices);
}
