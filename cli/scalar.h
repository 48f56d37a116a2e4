/* Real numbers as they are stored in each precision. */
#ifndef CLI_SCALAR_H
#define CLI_SCALAR_H

#include <skipfft.h>

size_t scalar_bytes(skipfft_precision precision);

double half_to_double(uint16_t bits);

void scalars_load(skipfft_precision precision, const void *from, int64_t count, double *to);

/* F16 and BF16 round towards zero, and take only finite values within their range. */
void scalars_store(skipfft_precision precision, const double *from, int64_t count, void *to);

#endif
