/* A plain FFT on the host, for the filters of Rader's and Bluestein's convolutions. */
#ifndef SF_KERNEL_HOST_FFT_H
#define SF_KERNEL_HOST_FFT_H

#include <stdint.h>

#include "base/error.h"
#include "base/format.h"

/* This many values of a table are worth a thread. */
enum { SF_TABLE_GRAIN = 1 << 15 };

typedef struct {
    double re, im;
} sf_pair;

/* All the roots of unity of one modulus, each the product of two table entries. */
typedef struct {
    void *entries;
    sf_pair *rounded; /* the same, where a product in double will do */
    int64_t modulus;
    int shift;
} sf_circle;

/* Its roots are good to the last bit of the `working` format. */
skipfft_status sf_circle_create(sf_circle *circle, int64_t modulus, sf_format working);
void sf_circle_free(sf_circle *circle);
/* exp(-2 pi i k / modulus), for k from 0 to modulus - 1. */
sf_pair sf_circle_at(const sf_circle *circle, int64_t k);

/* In place and forward, for a length with no prime factor above SF_MAX_RADIX. */
skipfft_status sf_host_fft(sf_pair *data, int64_t length, sf_format working);

#endif
