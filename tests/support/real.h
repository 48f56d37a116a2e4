/* Real numbers in each of the API's storage types. */
#ifndef TEST_REAL_H
#define TEST_REAL_H

#include <skipfft.h>

/* These round to the nearest value, and ties to even. */
uint16_t f16_from_double(double value);
uint16_t bf16_from_double(double value);

double f16_to_double(uint16_t bits);
double bf16_to_double(uint16_t bits);

size_t real_size(skipfft_precision precision);

/* The largest relative error of one rounding. */
double real_roundoff(skipfft_precision precision);

/* `index` counts reals from `array` and may be negative. */
double real_load(skipfft_precision precision, const void *array, int64_t index);
void real_store(skipfft_precision precision, void *array, int64_t index, double value);

#endif
