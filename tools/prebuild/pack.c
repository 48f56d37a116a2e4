#include "pack.h"

#include <stdlib.h>

#include "catalogue.h"
#include "gpu/kernel/prebuilt.h"

enum { MASKS = 1 << SF_INSTRUCTION_BYTES };

/* By mask. */
typedef struct {
    uint32_t uses[MASKS];
    uint8_t number[MASKS]; /* in the module's list, or SF_LISTED_MASKS */
} mask_list;

typedef struct {
    size_t distance;
    unsigned mask;
    int bytes;
} match;

static const uint8_t zeros[SF_INSTRUCTION_BYTES];

/* Most of the packing's time goes here, so it takes eight bytes at once. */
static int differing_bytes(const uint8_t *a, const uint8_t *b) {
    const uint64_t ones = 0x0101010101010101, low_bits = 0x7f * ones;
    uint64_t x[2], y[2], flags = 0;
    memcpy(x, a, sizeof x);
    memcpy(y, b, sizeof y);
    for (int i = 0; i < 2; i++) {
        const uint64_t difference = x[i] ^ y[i];
        flags += (((difference & low_bits) + low_bits) | difference) >> 7 & ones;
    }
    return (int)(flags * ones >> 56);
}

static match best_match(const mask_list *list, const uint8_t *own, size_t farthest, size_t last) {
    match best = {.bytes = INT32_MAX};
    for (size_t distance = 0; distance <= farthest; distance++) {
        const uint8_t *model = distance ? own - distance * SF_INSTRUCTION_BYTES : zeros;
        match m = {distance, 0, differing_bytes(own, model)};
        m.bytes += distance == last ? 0 : distance < SF_NEAR_MODELS ? 1 : 2;
        if (m.bytes >= best.bytes)
            continue;
        for (int i = 0; i < SF_INSTRUCTION_BYTES; i++)
            m.mask |= (unsigned)(own[i] != model[i]) << i;
        m.bytes += list->number[m.mask] == SF_LISTED_MASKS ? 2 : 0;
        best = m.bytes < best.bytes ? m : best;
    }
    return best;
}

static uint8_t *write_pair(uint8_t *next, size_t low, size_t high) {
    *next++ = (uint8_t)low;
    *next++ = (uint8_t)high;
    return next;
}

/* It also counts the masks' uses. Returns the end of what it wrote. */
static uint8_t *write_instructions(uint8_t *next, mask_list *list, const uint8_t *code,
                                   size_t bytes, size_t farthest) {
    size_t last = 0;
    for (size_t at = 0; at < bytes / SF_INSTRUCTION_BYTES; at++) {
        const uint8_t *own = code + at * SF_INSTRUCTION_BYTES;
        const match m = best_match(list, own, at < farthest ? at : farthest, last);
        const size_t beyond = m.distance - SF_NEAR_MODELS;
        list->uses[m.mask]++;
        *next++ = (uint8_t)(list->number[m.mask] << 1 | (m.distance != last));
        if (list->number[m.mask] == SF_LISTED_MASKS)
            next = write_pair(next, m.mask, m.mask >> 8);
        if (m.distance != last && m.distance < SF_NEAR_MODELS)
            *next++ = (uint8_t)m.distance;
        else if (m.distance != last)
            next = write_pair(next, SF_NEAR_MODELS + (beyond >> 8), beyond);
        for (int i = 0; i < SF_INSTRUCTION_BYTES; i++)
            if (m.mask >> i & 1)
                *next++ = own[i];
        last = m.distance;
    }
    return next;
}

/* Lists the masks with the most uses. Returns the end of what it wrote. */
static uint8_t *write_list(uint8_t *next, mask_list *list) {
    memset(list->number, SF_LISTED_MASKS, sizeof list->number);
    for (int number = 0; number < SF_LISTED_MASKS; number++) {
        size_t most = 0;
        for (size_t mask = 1; mask < MASKS; mask++)
            most = list->uses[mask] > list->uses[most] ? mask : most;
        list->uses[most] = 0;
        list->number[most] = (uint8_t)number;
        next = write_pair(next, most, most >> 8);
    }
    return next;
}

/* A quick trial, in which every mask counts as listed, finds the common ones. */
size_t pack_code(uint8_t *packed, const uint8_t *code, size_t bytes) {
    mask_list *list = calloc(1, sizeof *list);
    require(list, "out of memory");
    write_instructions(packed, list, code, bytes, SF_NEAR_MODELS - 1);
    uint8_t *end =
        write_instructions(write_list(packed, list), list, code, bytes, SF_FARTHEST_MODEL);
    free(list);
    return (size_t)(write_pair(end, 0, 0) - packed);
}
