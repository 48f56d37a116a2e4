#include "gpu/planner/generic/radices.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "math/codelet.h"

enum { MOST_CONVOLVED_RADICES = SF_GENERIC_STAGES / 2 };

int64_t sf_generic_padding(int64_t length, bool real) {
    return length + (real ? length / 2 : length - 1);
}

int64_t sf_generic_footprint(int64_t length, bool real) {
    if (sf_rough_part(length, SF_GENERIC_PRIME) > 1)
        return sf_generic_padding(length, real);
    return real ? length / 2 + length / SF_GENERIC_RADIX + 1 : length;
}

double sf_generic_instructions(int radix) {
    return 50 + 11 * radix + sf_codelet_operations(radix);
}

static int64_t power(int64_t base, int exponent) {
    return exponent > 0 ? base * power(base, exponent - 1) : 1;
}

/* Factors `length` into `count` descending radices, the largest as small as possible. */
static bool factor(uint8_t *radices, int count, int64_t length, int largest) {
    if (count == 0)
        return length == 1;
    for (int radix = 2; radix <= largest; radix++) {
        *radices = (uint8_t)radix;
        if (length % radix == 0 && power(radix, count) >= length &&
            factor(radices + 1, count - 1, length / radix, radix))
            return true;
    }
    return false;
}

typedef struct {
    int64_t least, most;
    double per_value[SF_GENERIC_RADIX + 1], price;
    uint8_t trial[MOST_CONVOLVED_RADICES];
    sf_axis *best;
} padding;

static void extend(padding *p, int count, int64_t product, double per_value) {
    if (product >= p->least) {
        if (product <= p->most && per_value * (double)product < p->price) {
            p->price = per_value * (double)product;
            p->best->radix_count = (uint8_t)count;
            memcpy(p->best->radices, p->trial, sizeof p->trial);
        }
        return;
    }
    for (int radix = count ? p->trial[count - 1] : SF_GENERIC_RADIX;
         radix >= 2 && product * power(radix, MOST_CONVOLVED_RADICES - count) >= p->least;
         radix--) {
        p->trial[count] = (uint8_t)radix;
        extend(p, count + 1, product * radix, per_value + p->per_value[radix]);
        p->trial[count] = 0;
    }
}

bool sf_choose_generic_radices(sf_axis *axis, sf_generic kernel, bool real, int64_t capacity) {
    if (!sf_is_wide_kernel(kernel) && sf_rough_part(axis->length, SF_GENERIC_PRIME) > 1) {
        padding p = {sf_generic_padding(axis->length, real), capacity, .price = INFINITY,
                     .best = axis};
        for (int radix = 2; radix <= SF_GENERIC_RADIX; radix++)
            p.per_value[radix] = sf_generic_instructions(radix) / radix;
        axis->method = SF_BLUESTEIN;
        extend(&p, 0, 1, 0);
        return isfinite(p.price);
    }
    axis->method = axis->method == SF_CONVOLVE ? SF_CONVOLVE : SF_DIRECT;
    int most = axis->method == SF_CONVOLVE ? MOST_CONVOLVED_RADICES : SF_GENERIC_DIMS;
    for (int count = 1; count <= most; count++) {
        axis->direct_count = axis->radix_count = (uint8_t)count;
        if (factor(axis->radices, count, axis->length, sf_largest_radix(kernel)))
            return true;
    }
    return false;
}
