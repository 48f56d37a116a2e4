#include "pinning.h"

#include "os.h"

enum { PINNED_FOR_ALL_CONTEXTS = 1 };

static os_function driver_function(const char *name) {
    const char *why;
    void *driver = os_library_open("libcuda.so.1", &why);
    return driver ? os_library_function(driver, name) : NULL;
}

/* Pins with `bytes`, and unpins without. The driver wants a current context for either. */
static void change_pinning(skipfft_device device, void *memory, size_t bytes) {
    if (device != SKIPFFT_DEVICE_CUDA || !memory)
        return;
    int (*retain)(void **, int) =
        (int (*)(void **, int))driver_function("cuDevicePrimaryCtxRetain");
    int (*push)(void *) = (int (*)(void *))driver_function("cuCtxPushCurrent_v2");
    int (*pop)(void **) = (int (*)(void **))driver_function("cuCtxPopCurrent_v2");
    int (*pin)(void *, size_t, unsigned) =
        (int (*)(void *, size_t, unsigned))driver_function("cuMemHostRegister_v2");
    int (*unpin)(void *) = (int (*)(void *))driver_function("cuMemHostUnregister");
    void *context;
    if (!retain || !push || !pop || !pin || !unpin || retain(&context, 0) != 0 ||
        push(context) != 0)
        return;
    if (bytes)
        pin(memory, bytes, PINNED_FOR_ALL_CONTEXTS);
    else
        unpin(memory);
    pop(&context);
}

void pin_memory(skipfft_device device, void *memory, size_t bytes) {
    change_pinning(device, memory, bytes);
}

void unpin_memory(skipfft_device device, void *memory) {
    change_pinning(device, memory, 0);
}
