#include "scalar.h"

#include <math.h>
#include <string.h>

size_t scalar_bytes(skipfft_precision precision) {
    return precision == SKIPFFT_F64 ? 8 : precision == SKIPFFT_F32 ? 4 : 2;
}

double half_to_double(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? fraction * 0x1p-24
                                       : (1024 + fraction) * 0x1p-25 * (1 << exponent);
    return bits >> 15 ? -magnitude : magnitude;
}

static uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint16_t half_from_double(double value) {
    double magnitude = fabs(value);
    uint32_t bits = magnitude < 0x1p-14 ? (uint32_t)(magnitude * 0x1p24)
                                        : (float_bits((float)magnitude) >> 13) - ((127 - 15) << 10);
    return (uint16_t)(value < 0 ? bits | 0x8000 : bits);
}

static double bfloat_to_double(uint16_t bits) {
    uint32_t widened = (uint32_t)bits << 16;
    float value;
    memcpy(&value, &widened, sizeof value);
    return value;
}

void scalars_load(skipfft_precision precision, const void *from, int64_t count, double *to) {
    const float *floats = from;
    const uint16_t *halves = from;
    if (precision == SKIPFFT_F64)
        memcpy(to, from, (size_t)count * sizeof *to);
    else if (precision == SKIPFFT_F32)
        for (int64_t i = 0; i < count; i++)
            to[i] = floats[i];
    else
        for (int64_t i = 0; i < count; i++)
            to[i] =
                precision == SKIPFFT_F16 ? half_to_double(halves[i]) : bfloat_to_double(halves[i]);
}

void scalars_store(skipfft_precision precision, const double *from, int64_t count, void *to) {
    float *floats = to;
    uint16_t *halves = to;
    if (precision == SKIPFFT_F64)
        memcpy(to, from, (size_t)count * sizeof *from);
    else if (precision == SKIPFFT_F32)
        for (int64_t i = 0; i < count; i++)
            floats[i] = (float)from[i];
    else
        for (int64_t i = 0; i < count; i++)
            halves[i] = precision == SKIPFFT_F16 ? half_from_double(from[i])
                                                 : (uint16_t)(float_bits((float)from[i]) >> 16);
}
