#include "real.h"

#include <math.h>

enum { SIGN_BIT = 0x8000, F16_FRACTION_BITS = 10, BF16_FRACTION_BITS = 7 };

static int infinity_bits(int fraction_bits) {
    return SIGN_BIT - (1 << fraction_bits);
}

static int lowest_normal_exponent(int fraction_bits) {
    return 2 - (1 << (14 - fraction_bits));
}

static uint16_t narrow(double value, int fraction_bits) {
    const int sign = signbit(value) ? SIGN_BIT : 0, infinity = infinity_bits(fraction_bits);
    const int lowest = lowest_normal_exponent(fraction_bits);
    if (!isfinite(value))
        return (uint16_t)(sign | (isnan(value) ? SIGN_BIT - 1 : infinity));
    const int exponent = fabs(value) < ldexp(1, lowest) ? lowest : ilogb(value);
    /* The leading one, and any carry from rounding, add themselves to the exponent field. */
    const int significand = (int)nearbyint(ldexp(fabs(value), fraction_bits - exponent));
    const int magnitude = ((exponent - lowest) << fraction_bits) + significand;
    return (uint16_t)(sign | (magnitude < infinity ? magnitude : infinity));
}

static double widen(uint16_t bits, int fraction_bits) {
    const int magnitude = bits & (SIGN_BIT - 1), infinity = infinity_bits(fraction_bits);
    const double sign = (bits & SIGN_BIT) ? -1 : 1;
    if (magnitude >= infinity)
        return magnitude == infinity ? sign * INFINITY : NAN;
    const int field = magnitude >> fraction_bits, octave = field ? field - 1 : 0;
    return sign * ldexp(magnitude - (octave << fraction_bits),
                        octave + lowest_normal_exponent(fraction_bits) - fraction_bits);
}

uint16_t f16_from_double(double value) {
    return narrow(value, F16_FRACTION_BITS);
}

uint16_t bf16_from_double(double value) {
    return narrow(value, BF16_FRACTION_BITS);
}

double f16_to_double(uint16_t bits) {
    return widen(bits, F16_FRACTION_BITS);
}

double bf16_to_double(uint16_t bits) {
    return widen(bits, BF16_FRACTION_BITS);
}

size_t real_size(skipfft_precision precision) {
    static const size_t sizes[] = {
        [SKIPFFT_F32] = 4, [SKIPFFT_F64] = 8, [SKIPFFT_F16] = 2, [SKIPFFT_BF16] = 2};
    return sizes[precision];
}

double real_roundoff(skipfft_precision precision) {
    static const double roundoffs[] = {[SKIPFFT_F32] = 0x1p-24,
                                       [SKIPFFT_F64] = 0x1p-53,
                                       [SKIPFFT_F16] = 0x1p-11,
                                       [SKIPFFT_BF16] = 0x1p-8};
    return roundoffs[precision];
}

double real_load(skipfft_precision precision, const void *array, int64_t index) {
    switch (precision) {
    case SKIPFFT_F32: return ((const float *)array)[index];
    case SKIPFFT_F64: return ((const double *)array)[index];
    case SKIPFFT_F16: return f16_to_double(((const uint16_t *)array)[index]);
    default: return bf16_to_double(((const uint16_t *)array)[index]);
    }
}

void real_store(skipfft_precision precision, void *array, int64_t index, double value) {
    switch (precision) {
    case SKIPFFT_F32: ((float *)array)[index] = (float)value; break;
    case SKIPFFT_F64: ((double *)array)[index] = value; break;
    case SKIPFFT_F16: ((uint16_t *)array)[index] = f16_from_double(value); break;
    default: ((uint16_t *)array)[index] = bf16_from_double(value); break;
    }
}
