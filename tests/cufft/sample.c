#include "sample.h"

#include <stdlib.h>

#include "accuracy.h"
#include "random.h"

bool check_code(const char *file, int line, const char *call, int code, int expected) {
    if (code != expected)
        test_fail(file, line, "%s\n  returned %d, not %d", call, code, expected);
    return code == expected;
}

static size_t bytes_of(const sample *signal) {
    return signal->length * sizeof(cufftComplex);
}

sample sample_create(int length) {
    sample signal = {.length = length, .host = test_calloc(length, sizeof(cufftComplex))};
    rng random = {(uint64_t)length};
    for (int i = 0; i < length; i++) {
        signal.host[i].x = (float)rng_signed_unit(&random);
        signal.host[i].y = (float)rng_signed_unit(&random);
    }
    void *memory = NULL;
    if (!CHECK_OK(skipfft_alloc(test_device(), 2 * bytes_of(&signal), &memory)))
        exit(EXIT_FAILURE);
    signal.in = memory;
    signal.out = signal.in + length;
    sample_reset(&signal);
    return signal;
}

void sample_destroy(sample *signal) {
    CHECK_OK(skipfft_free(test_device(), signal->in));
    free(signal->host);
}

void sample_reset(const sample *signal) {
    void *zeros = test_calloc(bytes_of(signal), 1);
    CHECK_OK(skipfft_copy(test_device(), signal->in, signal->host, bytes_of(signal)));
    CHECK_OK(skipfft_copy(test_device(), signal->out, zeros, bytes_of(signal)));
    free(zeros);
}

cufftResult sample_transform(const sample *signal, cufftHandle plan) {
    cufftResult result = cufftExecC2C(plan, signal->in, signal->out, CUFFT_FORWARD);
    return result ? result : cufftExecC2C(plan, signal->in, signal->in, CUFFT_FORWARD);
}

bool sample_is_transformed(const sample *signal) {
    const problem p = {.norm = SKIPFFT_NORM_NONE,
                       .direction = SKIPFFT_FORWARD,
                       .rank = 1,
                       .shape = {signal->length}};
    cufftComplex *both = test_calloc(2, bytes_of(signal));
    bool right = CHECK_OK(skipfft_copy(test_device(), both, signal->in, 2 * bytes_of(signal)));
    for (int i = 0; right && i < 2; i++)
        right = relative_error(&p, signal->host, both + i * signal->length) <= error_bound(&p, 1);
    free(both);
    return right;
}

bool sample_passes(const sample *signal, cufftHandle plan) {
    sample_reset(signal);
    return CHECK_DONE(sample_transform(signal, plan)) && sample_is_transformed(signal);
}

int length_with_work_area(void) {
    for (int length = 1 << 10; length <= 1 << 24; length *= 2) {
        size_t size = 0;
        if (CHECK_DONE(cufftEstimate1d(length, CUFFT_C2C, 1, &size)) && size > 0)
            return length;
    }
    FAIL("no power of two needs a work area, so this test needs another kind of plan");
    return 0;
}
