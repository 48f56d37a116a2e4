/* A random complex signal on the test's device, for tests that link the drop-in. */
#ifndef TEST_CUFFT_SAMPLE_H
#define TEST_CUFFT_SAMPLE_H

#include <cufftXt.h>

#include "device.h"

#define CHECK_CODE(call, expected) check_code(__FILE__, __LINE__, #call, (int)(call), expected)
#define CHECK_DONE(call) CHECK_CODE(call, 0)
#define REQUIRE_DONE(call)                                                                         \
    do {                                                                                           \
        if (!CHECK_DONE(call))                                                                     \
            return;                                                                                \
    } while (0)
bool check_code(const char *file, int line, const char *call, int code, int expected);

typedef struct sample {
    int length;
    cufftComplex *host, *in, *out;
} sample;

sample sample_create(int length);
void sample_destroy(sample *signal);

/* Restores the input and clears the output. */
void sample_reset(const sample *signal);

/* Queues a C2C plan out of place and then in place, and returns the first failure. */
cufftResult sample_transform(const sample *signal, cufftHandle plan);

/* Whether both arrays hold the spectrum. Wait for any stream but the default one first. */
bool sample_is_transformed(const sample *signal);

/* Resets, transforms and checks on the default stream. */
bool sample_passes(const sample *signal, cufftHandle plan);

/* A length whose C2C plan needs a work area; 0, and a failed case, if none is found. */
int length_with_work_area(void);

#endif
