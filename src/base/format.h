/* How numbers are stored in memory. */
#ifndef SF_BASE_FORMAT_H
#define SF_BASE_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

/* The first four equal skipfft_precision. */
typedef enum {
    SF_FORMAT_F32,
    SF_FORMAT_F64,
    SF_FORMAT_F16,
    SF_FORMAT_BF16,
    SF_FORMAT_I32,
    SF_FORMAT_I64,
    /* In the order of skipfft_input. They are loaded as I32. */
    SF_FORMAT_I8,
    SF_FORMAT_U8,
    SF_FORMAT_I16,
    SF_FORMAT_U16
} sf_format;

static inline int sf_format_bytes(sf_format format) {
    static const uint8_t bytes[] = {4, 8, 2, 2, 4, 8, 1, 1, 2, 2};
    return bytes[format];
}

static inline bool sf_is_half(sf_format format) {
    return format == SF_FORMAT_F16 || format == SF_FORMAT_BF16;
}

static inline bool sf_is_integer(sf_format format) {
    return format >= SF_FORMAT_I32;
}

/* The format that arithmetic on stored values has. */
static inline sf_format sf_working_format(sf_format stored) {
    return stored == SF_FORMAT_F64 ? SF_FORMAT_F64 : SF_FORMAT_F32;
}

const char *sf_format_name(sf_format format);

/* For f16 and bf16. Narrowing rounds to the nearest, ties to even. */
float sf_widen_half(uint16_t bits, sf_format format);
uint16_t sf_narrow_to_half(float value, sf_format format);

#endif
