/* The inverse of sf_unpack_code. */
#ifndef TOOLS_PREBUILD_PACK_H
#define TOOLS_PREBUILD_PACK_H

#include <stddef.h>
#include <stdint.h>

/* Raise it when the format changes, since the work folder keeps packed modules. */
enum { PACKING_VERSION = 2 };

/* `packed` has room for twice the bytes, which are at least 1024. Returns how many it takes. */
size_t pack_code(uint8_t *packed, const uint8_t *code, size_t bytes);

#endif
