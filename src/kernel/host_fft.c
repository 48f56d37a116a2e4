#include "kernel/host_fft.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "kernel/pass.h"

skipfft_status sf_circle_create(sf_circle *circle, int64_t modulus) {
    int shift = (sf_ceil_log2(modulus) + 1) / 2;
    int64_t fine = (int64_t)1 << shift, coarse = sf_ceil_div(modulus, fine);
    sf_root *entries = malloc((size_t)(fine + coarse) * sizeof *entries);
    *circle = (sf_circle){entries, modulus, shift};
    if (!entries)
        return sf_out_of_memory("roots of unity");
    for (int64_t i = 0; i < fine + coarse; i++)
        entries[i] = sf_root_of_unity(i < fine ? i : (i - fine) * fine, modulus);
    return SKIPFFT_OK;
}

void sf_circle_free(sf_circle *circle) {
    free(circle->entries);
    circle->entries = NULL;
}

sf_pair sf_circle_at(const sf_circle *circle, int64_t k) {
    static const sf_pair on_axes[] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}};
    for (int quarter = 0; quarter < 4; quarter++)
        if (4 * k == quarter * circle->modulus)
            return on_axes[quarter];
    const sf_root *entries = circle->entries;
    int64_t fine = (int64_t)1 << circle->shift;
    sf_root a = entries[k & (fine - 1)], b = entries[fine + (k >> circle->shift)];
    return (sf_pair){(double)(a.re * b.re - a.im * b.im), (double)(a.re * b.im + a.im * b.re)};
}

static sf_pair times(sf_pair a, sf_pair b) {
    return (sf_pair){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* One of Stockham's stages: `width` interleaved transforms become `width * radix` shorter ones. */
static void stage(const sf_circle *circle, const sf_pair *from, sf_pair *to, int radix,
                  int64_t width) {
    int64_t span = circle->modulus / radix;
    sf_pair roots[SF_MAX_RADIX], twiddles[SF_MAX_RADIX];
    for (int j = 0; j < radix; j++)
        roots[j] = sf_circle_at(circle, j * span);
    for (int64_t start = 0; start < span; start += width) {
        for (int k = 0; k < radix; k++)
            twiddles[k] = sf_circle_at(circle, k * start);
        for (int64_t i = 0; i < width; i++) {
            for (int k = 0; k < radix; k++) {
                sf_pair sum = from[start + i];
                for (int j = 1, power = k; j < radix; j++) {
                    sf_pair term = times(from[start + i + j * span], roots[power]);
                    sum = (sf_pair){sum.re + term.re, sum.im + term.im};
                    power += power + k < radix ? k : k - radix;
                }
                to[start * radix + k * width + i] = times(sum, twiddles[k]);
            }
        }
    }
}

skipfft_status sf_host_fft(sf_pair *data, int64_t length) {
    sf_circle circle;
    SF_TRY(sf_circle_create(&circle, length));
    sf_pair *spare = malloc((size_t)length * sizeof *spare), *from = data, *to = spare;
    for (int64_t width = 1; spare && width < length;) {
        int radix = length / width % 4 == 0 ? 4 : (int)sf_smallest_factor(length / width);
        stage(&circle, from, to, radix, width);
        width *= radix;
        sf_pair *written = to;
        to = from;
        from = written;
    }
    if (from != data)
        memcpy(data, from, (size_t)length * sizeof *data);
    sf_circle_free(&circle);
    free(spare);
    return spare ? SKIPFFT_OK : sf_out_of_memory("a convolution's filter");
}
