/* Loading a module waits for all work in the context, and so does the first use of each kernel in
 * it, as the driver loads those lazily. Loading everything takes up to 0.2 s and about 40 MB of the
 * GPU's memory, so a program that plans while its GPU is idle gets only what it needs. But one that
 * has had to wait twice evidently plans while it works. It then gets all the rest, at that moment
 * when the GPU has just run dry, and waits no more. */
#include "gpu/runtime/modules.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/kernel/prebuilt.h"

/* On an idle GPU a load takes 0.1 to 0.8 ms, so one that takes longer than this has waited. */
static const double waited_seconds = 2e-3;

/* The object stays NULL on the simulator, and where the driver refuses the code. */
static skipfft_status make_module(sf_cached *entry, const void *unused) {
    (void)unused;
    const sf_device *device = &entry->device;
    const sf_prebuilt *all = sf_prebuilt_for(device->gpu.arch);
    const sf_prebuilt_module *module = &all->modules[entry->key[0]];
    entry->object = NULL;
    if (!device->ops->load_module)
        return SKIPFFT_OK;
    uint8_t *code = malloc(module->bytes);
    if (!code)
        return sf_out_of_memory("a module of kernels");
    sf_unpack_code(code, (const uint8_t *)all->data + module->packed, module->bytes);
    skipfft_status status = device->ops->load_module(code, &entry->object);
    entry->bytes = entry->object ? module->bytes : 0;
    free(code);
    return status;
}

static void destroy_module(const sf_cached *entry, bool alive) {
    if (alive && entry->object)
        entry->device.ops->unload_module(entry->object);
}

/* Sets the entry's parent and, if that has the kernel or the source can be compiled, its object. */
static skipfft_status load(sf_cached *entry, sf_source source, int index, bool *waited) {
    static const sf_cached_kind kind = {make_module, destroy_module};
    const sf_device *device = &entry->device;
    const sf_prebuilt_kernel *kernel = &sf_prebuilt_for(device->gpu.arch)->kernels[index];
    const int64_t module = kernel->module;
    const double start = sf_seconds();
    SF_TRY(sf_cache_acquire(&entry->parent, &kind, device, &module, sizeof module, NULL));
    char name[32];
    snprintf(name, sizeof name, SF_PREBUILT_NAME, index);
    source.module = entry->parent->object;
    source.name = name;
    source.shared_bytes = kernel->shared_bytes;
    if (source.module || source.generate)
        SF_TRY(device->ops->load(device, &source, &entry->object, &entry->bytes));
    *waited = source.module && sf_seconds() - start > waited_seconds;
    return SKIPFFT_OK;
}

/* Loads each kernel and drops its handle: the driver keeps the code as long as the module, which
 * the cache keeps while it has room. If other threads keep the GPU busy, every load would wait, so
 * this gives up when two in a row do. */
static void load_all(const sf_device *device) {
    char message[SF_MESSAGE_BYTES];
    memcpy(message, sf_message(), sizeof message);
    const int count = sf_prebuilt_for(device->gpu.arch)->count;
    for (int index = 0, waits = 0; index < count && waits < 2; index++) {
        sf_cached entry = {.device = *device};
        bool waited = false;
        skipfft_status status = load(&entry, (sf_source){.cluster = 1}, index, &waited);
        if (entry.object)
            device->ops->unload(entry.object, true);
        sf_cache_release(entry.parent);
        if (status == SKIPFFT_OUT_OF_MEMORY)
            break;
        waits = waited ? waits + 1 : 0;
    }
    skipfft_set_error_message("%s", message);
}

skipfft_status sf_load_prebuilt(sf_cached *entry, sf_source source, int index) {
    static atomic_int waits; /* in the whole process */
    bool waited;
    SF_TRY(load(entry, source, index, &waited));
    if (waited && ++waits % 2 == 0)
        load_all(&entry->device);
    return SKIPFFT_OK;
}
