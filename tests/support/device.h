/* For test programs that take a device as their first argument, and for checking statuses. */
#ifndef TEST_DEVICE_H
#define TEST_DEVICE_H

#include <skipfft.h>

#include "harness.h"

/* test_begin for `PROGRAM cpu|sim|cuda [FILTER] ...`. Without a usable GPU, `cuda` ends the
 * program as skipped. */
void test_begin_on_device(int argc, char **argv);

skipfft_device test_device(void);
bool test_on_gpu(void);

/* Sizes a test to what its device gets through in a few seconds. */
int64_t test_by_device(int64_t on_cpu, int64_t on_sim, int64_t on_gpu);

/* "cpu", "sim", "cuda" or "auto" */
const char *test_device_name(skipfft_device device);

#define CHECK_OK(call) CHECK_STATUS(call, SKIPFFT_OK)
#define REQUIRE_OK(call)                                                                           \
    do {                                                                                           \
        if (!CHECK_OK(call))                                                                       \
            return;                                                                                \
    } while (0)

/* A failure must also come with a message. */
#define CHECK_STATUS(call, expected) test_check_status(__FILE__, __LINE__, #call, call, expected)
bool test_check_status(const char *file, int line, const char *call, skipfft_status status,
                       skipfft_status expected);

#endif
