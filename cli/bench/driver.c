#include "driver.h"

#include "os.h"

enum { PINNED_FOR_ALL_CONTEXTS = 1, STREAM_NON_BLOCKING = 1 };

static os_function find(skipfft_device device, const char *name) {
    const char *why;
    void *driver = device == SKIPFFT_DEVICE_CUDA ? os_library_open("libcuda.so.1", &why) : NULL;
    return driver ? os_library_function(driver, name) : NULL;
}

void keep_context_current(skipfft_device device) {
    int (*retain)(void **, int) = (int (*)(void **, int))find(device, "cuDevicePrimaryCtxRetain");
    int (*make_current)(void *) = (int (*)(void *))find(device, "cuCtxSetCurrent");
    void *context;
    if (retain && make_current && retain(&context, 0) == 0)
        make_current(context);
}

bool create_side_stream(skipfft_device device, void **stream) {
    int (*create)(void **, unsigned) = (int (*)(void **, unsigned))find(device, "cuStreamCreate");
    *stream = NULL;
    return device != SKIPFFT_DEVICE_CUDA || (create && create(stream, STREAM_NON_BLOCKING) == 0);
}

void pin_memory(skipfft_device device, void *memory, size_t bytes) {
    int (*pin)(void *, size_t, unsigned) =
        (int (*)(void *, size_t, unsigned))find(device, "cuMemHostRegister_v2");
    if (pin && memory)
        pin(memory, bytes, PINNED_FOR_ALL_CONTEXTS);
}

void unpin_memory(skipfft_device device, void *memory) {
    int (*unpin)(void *) = (int (*)(void *))find(device, "cuMemHostUnregister");
    if (unpin && memory)
        unpin(memory);
}
