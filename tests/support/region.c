#include "region.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"

bool region_open(region *r, skipfft_device device, int64_t begin, int64_t end, int64_t lead,
                 int64_t trail, uint16_t poison) {
    *r = (region){
        .device = device, .bytes = (size_t)(lead + end - begin + trail), .origin = lead - begin};
    const size_t words = (r->bytes + 1) / 2;
    uint16_t *poisoned = test_calloc(words, sizeof *poisoned);
    for (size_t i = 0; i < words; i++)
        poisoned[i] = poison;
    r->before = (unsigned char *)poisoned;
    r->after = test_calloc(r->bytes, 1);
    void *memory = NULL;
    const bool allocated = CHECK_OK(skipfft_alloc(device, r->bytes, &memory));
    r->memory = memory;
    return allocated;
}

bool region_upload(const region *r) {
    return CHECK_OK(skipfft_copy(r->device, r->memory, r->before, r->bytes));
}

bool region_download(const region *r) {
    return CHECK_OK(skipfft_copy(r->device, r->after, r->memory, r->bytes));
}

bool region_check_untouched(const char *name, const region *r, const layout *writable, int count) {
    if (!r->memory)
        return true;
    unsigned char *expected = memcpy(test_calloc(r->bytes, 1), r->before, r->bytes);
    for (const layout *side = writable; side < writable + count; side++)
        for (cursor at = {0}; !at.done; layout_advance(side, &at)) {
            const int64_t byte = r->origin + at.offset * side->element_bytes;
            memcpy(expected + byte, r->after + byte, (size_t)side->element_bytes);
        }
    const bool untouched = memcmp(expected, r->after, r->bytes) == 0;
    int64_t first = 0;
    while (!untouched && expected[first] == r->after[first])
        first++;
    free(expected);
    return CHECKF(untouched, "a stray write at byte %" PRId64 " of the %s", first - r->origin,
                  name);
}

void region_close(region *r) {
    if (r->memory)
        CHECK_OK(skipfft_free(r->device, r->memory));
    free(r->before);
    free(r->after);
    *r = (region){0};
}
