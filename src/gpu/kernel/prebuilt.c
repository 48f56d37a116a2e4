#include "gpu/kernel/prebuilt.h"

#include "base/format.h"
#include "base/number.h"

#include <string.h>

/* Machine code also runs on the later GPUs of its major version. */
const sf_prebuilt *sf_prebuilt_for(int arch) {
    static const sf_prebuilt none;
    const sf_prebuilt *best = &none;
    for (const sf_prebuilt *const *one = sf_prebuilts; *one; one++)
        if ((*one)->arch / 10 == arch / 10 && (*one)->arch <= arch)
            best = *one;
    return best;
}

void sf_prebuilt_pass(sf_pass *pass, const sf_prebuilt *all, int index) {
    memset(pass, 0, sizeof *pass);
    for (const sf_prebuilt_word *word = (const void *)(all->data + all->kernels[index].pass);
         word->value; word++)
        memcpy((char *)pass + word->index * sizeof word->value, &word->value, sizeof word->value);
}

uint32_t sf_family_of(const sf_pass *pass) {
    const sf_side *signal = &pass->sides[SF_SIGNAL], *spectrum = &pass->sides[SF_SPECTRUM];
    const bool traits[] = {pass->axes[0].method == SF_BLUESTEIN,
                           pass->axes[0].method == SF_CONVOLVE,
                           pass->working == SF_FORMAT_F64,
                           pass->halved,
                           pass->reversed,
                           pass->swaps,
                           pass->done_length,
                           pass->real_radix,
                           pass->chirp_bound,
                           signal->real,
                           signal->real_bins,
                           spectrum->real,
                           spectrum->real_bins,
                           signal->format != pass->working || spectrum->format != pass->working};
    uint32_t family = 0;
    for (int i = 0; i < SF_COUNT(traits); i++)
        family |= (uint32_t)traits[i] << i;
    return family;
}

void sf_unpack_code(uint8_t *code, const uint8_t *packed, size_t bytes) {
    static const uint8_t zeros[SF_INSTRUCTION_BYTES];
    const uint8_t *masks = packed;
    size_t distance = 0;
    packed += 2 * SF_LISTED_MASKS;
    for (const uint8_t *end = code + bytes; code < end; code += SF_INSTRUCTION_BYTES) {
        const size_t number = *packed >> 1, moves = *packed & 1;
        const uint8_t *mask = number == SF_LISTED_MASKS ? packed + 1 : masks + 2 * number;
        packed += number == SF_LISTED_MASKS ? 3 : 1;
        /* Branches on these would be mispredicted. The padding lets it read ahead. */
        const size_t is_far = moves & (*packed >= SF_NEAR_MODELS);
        const size_t given =
            *packed + is_far * ((size_t)(*packed - SF_NEAR_MODELS) * 255 + packed[1]);
        distance += moves * (given - distance);
        packed += moves + is_far;
        memcpy(code, distance ? code - distance * SF_INSTRUCTION_BYTES : zeros,
               SF_INSTRUCTION_BYTES);
        for (unsigned differing = mask[0] | (unsigned)mask[1] << 8; differing;
             differing &= differing - 1)
            code[__builtin_ctz(differing)] = *packed++;
    }
}

int sf_find_prebuilt(const sf_prebuilt *all, const sf_pass *pass) {
    const uint32_t family = sf_family_of(pass);
    for (int i = 0; i < all->count && (pass->open || pass->generic); i++) {
        sf_pass prebuilt;
        if (all->kernels[i].family != family || all->kernels[i].length != pass->axes[0].length)
            continue;
        sf_prebuilt_pass(&prebuilt, all, i);
        if (sf_is_same_pass(&prebuilt, pass))
            return i;
    }
    return -1;
}
