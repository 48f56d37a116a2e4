/* `skipfft info`: the devices of this machine. */
#include <stdio.h>
#include <stdlib.h>

#include "commands.h"
#include "message.h"

static void print_gpus(void) {
    skipfft_device_info gpu;
    int count = 0;
    for (; skipfft_device_query(SKIPFFT_DEVICE_GPU(count), &gpu) == SKIPFFT_OK; count++)
        printf("cuda  GPU %d: %s, %s, %d multiprocessors, %.1f GiB%s\n", count, gpu.name, gpu.arch,
               (int)gpu.processors, (double)gpu.memory_bytes * 0x1p-30,
               gpu.prebuilt_kernels ? "" : "; this build has no prebuilt kernels for it");
    if (count == 0)
        printf("cuda  not usable: %s\n", skipfft_error_message());
}

static void print_device(const char *label, skipfft_device device) {
    skipfft_device_info info;
    if (skipfft_device_query(device, &info) == SKIPFFT_OK)
        printf("%-5s %s\n", label, info.name);
    else
        printf("%-5s not usable: %s\n", label, skipfft_error_message());
}

int info_command(int argc, char **argv) {
    if (argc > 1) {
        say("info: unexpected argument '%s'", argv[1]);
        return EXIT_USAGE;
    }
    printf("skipfft %s\n", skipfft_version());
    print_gpus();
    print_device("cpu", SKIPFFT_DEVICE_CPU);
    print_device("sim", SKIPFFT_DEVICE_SIM);
    print_device("auto", SKIPFFT_DEVICE_AUTO);
    return EXIT_SUCCESS;
}
