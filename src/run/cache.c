#include "run/cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/os.h"

/* Beyond either bound, the unused kernels are cut back to three quarters of it. */
enum { MOST_UNUSED = 512, MOST_UNUSED_BYTES = 128 << 20 };

static sf_loaded *entries;
static uint64_t uses;
static sf_mutex mutex = SF_MUTEX_INIT;

static void destroy(sf_loaded *loaded) {
    const sf_device_ops *ops = loaded->device.ops;
    char message[SF_MESSAGE_BYTES];
    memcpy(message, sf_message(), sizeof message);
    sf_visit visit;
    bool alive = ops->enter(&loaded->device, true, &visit) == SKIPFFT_OK;
    /* Freeing the tables waits for the queued work, after which the code may go too. */
    if (alive && loaded->tables)
        ops->free(loaded->tables);
    if (loaded->program)
        ops->unload(loaded->program, alive);
    if (alive)
        ops->leave(&visit);
    free(loaded);
    if (strcmp(message, sf_message()) != 0)
        sf_set_message("%s", message);
}

static skipfft_status load(sf_loaded *loaded) {
    const sf_device_ops *ops = loaded->device.ops;
    const sf_kernel *kernel = &loaded->kernel;
    sf_ir ir;
    SF_TRY(sf_kernel_generate(kernel, &ir));
    SF_TRY(ops->load(&loaded->device, &ir, &loaded->program));
    loaded->table_bytes = (size_t)sf_table_offset(kernel, sf_kernel_passes(kernel));
    SF_TRY(ops->alloc(loaded->table_bytes, (void **)&loaded->tables));
    if (loaded->table_bytes == 0)
        return SKIPFFT_OK;
    void *tables;
    SF_TRY(sf_kernel_tables(kernel, &tables));
    skipfft_status status = ops->upload(loaded->tables, tables, loaded->table_bytes);
    free(tables);
    return status;
}

static sf_loaded *find(const sf_device *device, const sf_kernel *kernel, uint64_t hash) {
    sf_lock(&mutex);
    sf_loaded *entry = entries;
    while (entry && (entry->hash != hash || entry->device.ops != device->ops ||
                     entry->device.context_id != device->context_id ||
                     memcmp(&entry->kernel, kernel, sizeof *kernel) != 0))
        entry = entry->next;
    if (entry)
        entry->users++;
    sf_unlock(&mutex);
    return entry;
}

/* Two threads may load the same kernel at once. The copy that falls out of use ages away. */
skipfft_status sf_cache_acquire(sf_loaded **loaded, const sf_device *device,
                                const sf_kernel *kernel) {
    uint64_t hash = sf_hash(kernel, sizeof *kernel);
    *loaded = find(device, kernel, hash);
    if (*loaded)
        return SKIPFFT_OK;
    sf_visit visit;
    SF_TRY(device->ops->enter(device, true, &visit));
    sf_loaded *entry = malloc(sizeof *entry);
    if (entry)
        *entry = (sf_loaded){*kernel, *device, .hash = hash, .users = 1};
    skipfft_status status = entry ? load(entry) : sf_out_of_memory("a kernel");
    device->ops->leave(&visit);
    if (status != SKIPFFT_OK || !entry) {
        if (entry)
            destroy(entry);
        return status;
    }
    sf_lock(&mutex);
    entry->next = entries;
    *loaded = entries = entry;
    sf_unlock(&mutex);
    return SKIPFFT_OK;
}

void sf_cache_release(sf_loaded *loaded) {
    sf_lock(&mutex);
    loaded->users--;
    loaded->last_use = ++uses;
    sf_unlock(&mutex);
}

/* The link to the oldest unused entry, if the unused ones exceed `quarters` of a bound. */
static sf_loaded **oldest_beyond(int quarters) {
    sf_loaded **oldest = NULL;
    size_t count = 0, bytes = 0;
    for (sf_loaded **link = &entries; *link; link = &(*link)->next) {
        if ((*link)->users > 0)
            continue;
        count++;
        bytes += (*link)->table_bytes;
        if (!oldest || (*link)->last_use < (*oldest)->last_use)
            oldest = link;
    }
    bool beyond = 4 * count > (size_t)quarters * MOST_UNUSED ||
                  4 * bytes > (size_t)quarters * MOST_UNUSED_BYTES;
    return beyond ? oldest : NULL;
}

void sf_cache_trim(bool all) {
    sf_loaded *doomed = NULL;
    sf_lock(&mutex);
    for (sf_loaded **link = oldest_beyond(all ? 0 : 4); link; link = oldest_beyond(all ? 0 : 3)) {
        sf_loaded *entry = *link;
        *link = entry->next;
        entry->next = doomed;
        doomed = entry;
    }
    sf_unlock(&mutex);
    while (doomed) {
        sf_loaded *entry = doomed;
        doomed = entry->next;
        destroy(entry);
    }
}
