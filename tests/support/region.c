#include "region.h"

#include <stdlib.h>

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

void region_close(region *r) {
    if (r->memory)
        CHECK_OK(skipfft_free(r->device, r->memory));
    free(r->before);
    free(r->after);
    *r = (region){0};
}
