#include "driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

driver_functions driver;

static void find(void *library, const char *name, void *member) {
    void *function = library ? dlsym(library, name) : NULL;
    if (!function) {
        fprintf(stderr, "the test cannot find %s in the CUDA driver\n", name);
        exit(EXIT_FAILURE);
    }
    memcpy(member, &function, sizeof function);
}

void driver_open(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW), *context = NULL;
#define DRIVER_FIND(name, ...) find(library, #name, &driver.name);
    DRIVER_FUNCTIONS(DRIVER_FIND)
    if (!CHECK_DRIVER(cuInit(0)) || !CHECK_DRIVER(cuDevicePrimaryCtxRetain(&context, 0)) ||
        !CHECK_DRIVER(cuCtxSetCurrent(context)))
        exit(EXIT_FAILURE);
}

bool driver_check(const char *file, int line, const char *call, int result) {
    if (result != 0)
        test_fail(file, line, "%s gave the driver's error %d", call, result);
    return result == 0;
}

void *driver_new_stream(void) {
    void *stream = NULL;
    CHECK_DRIVER(cuStreamCreate(&stream, DRIVER_STREAM_NON_BLOCKING));
    return stream;
}

int64_t driver_free_bytes(void) {
    size_t free_bytes = 0, total_bytes = 0;
    CHECK_DRIVER(cuMemGetInfo_v2(&free_bytes, &total_bytes));
    return (int64_t)free_bytes;
}
