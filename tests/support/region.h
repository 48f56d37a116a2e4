/* Poisoned device memory between guard zones, with a copy on the host. */
#ifndef TEST_REGION_H
#define TEST_REGION_H

#include <skipfft.h>
#include <stdbool.h>

#include "layout.h"

enum { GUARD_BYTES = 4096 };

/* Repeated, each is a NaN in every precision. They differ so that copying one shows. */
enum { POISON_INPUT = 0xfff1, POISON_OUTPUT = 0xfff3, POISON_SCRATCH = 0xfff5 };

typedef struct region {
    skipfft_device device;
    size_t bytes;
    int64_t origin;        /* where element zero lies in each of the three */
    unsigned char *memory; /* on the device */
    unsigned char *before; /* what region_upload writes */
    unsigned char *after;  /* what region_download read */
} region;

/* Holds the bytes from `begin` to `end` around element zero, `lead` bytes into an allocation that
 * goes on for `trail` more. Like the next two, it fails the running case and returns false if the
 * device refuses. */
bool region_open(region *r, skipfft_device device, int64_t begin, int64_t end, int64_t lead,
                 int64_t trail, uint16_t poison);
bool region_upload(const region *r);
bool region_download(const region *r);

/* Checks that a downloaded region changed only in the elements of the given layouts. One that was
 * never opened passes. */
bool region_check_untouched(const char *name, const region *r, const layout *writable, int count);

/* Also accepts a region that is zeroed or failed to open. */
void region_close(region *r);

#endif
