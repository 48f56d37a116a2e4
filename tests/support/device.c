#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static skipfft_device chosen;

const char *test_device_name(skipfft_device device) {
    static const char *const names[] = {"auto", "cpu", "sim"};
    return device < SKIPFFT_DEVICE_CUDA ? names[device] : "cuda";
}

void test_begin_on_device(int argc, char **argv) {
    for (skipfft_device device = SKIPFFT_DEVICE_CPU; device <= SKIPFFT_DEVICE_CUDA; device++)
        if (argc > 1 && strcmp(argv[1], test_device_name(device)) == 0)
            chosen = device;
    if (!chosen) {
        fprintf(stderr, "usage: %s cpu|sim|cuda [FILTER] [--threads=N] [--list] [--verbose]\n",
                argv[0]);
        exit(EXIT_FAILURE);
    }
    test_begin(argc - 1, argv + 1);
    skipfft_device_info info;
    if (test_on_gpu() && skipfft_device_query(chosen, &info) == SKIPFFT_NO_DEVICE) {
        printf("SKIP: %s\n", skipfft_error_message());
        exit(TEST_EXIT_SKIPPED);
    }
}

skipfft_device test_device(void) {
    return chosen;
}

bool test_on_gpu(void) {
    return chosen == SKIPFFT_DEVICE_CUDA;
}

int64_t test_by_device(int64_t on_cpu, int64_t on_sim, int64_t on_gpu) {
    if (test_on_gpu())
        return on_gpu;
    return chosen == SKIPFFT_DEVICE_SIM ? on_sim : on_cpu;
}

bool test_check_status(const char *file, int line, const char *call, skipfft_status status,
                       skipfft_status expected) {
    const char *message = status == SKIPFFT_OK ? "no failure" : skipfft_error_message();
    if (status == expected && message[0])
        return true;
    test_fail(file, line, "%s\n  gave %s (%s), expected %s", call, skipfft_status_name(status),
              message[0] ? message : "without a message", skipfft_status_name(expected));
    return false;
}
