/* Memory, streams and graphs. */
#include "device/cuda.h"

#include "base/os.h"
#include "device/cuda_driver.h"

/* A pool keeps this much scratch for the next call. */
static const uint64_t pooled_bytes = (uint64_t)512 << 20;

/* Our own, so that the settings of the program's pool stay the program's. They outlive resets. */
static void *pools[SF_MAX_GPUS];
static sf_mutex pool_mutex = SF_MUTEX_INIT;

static skipfft_status alloc(size_t bytes, void **memory) {
    *memory = NULL;
    if (bytes >> 56)
        return sf_fail(SKIPFFT_OUT_OF_MEMORY, "no GPU has %zu bytes of memory", bytes);
    SF_CUDA_TRY(cuMemAlloc_v2(memory, bytes ? bytes : 1), "allocating memory");
    return SKIPFFT_OK;
}

static skipfft_status release(void *memory) {
    return sf_cuda_status(sf_cu.cuMemFree_v2(memory), "freeing memory");
}

static skipfft_status copy(void *to, const void *from, size_t bytes, void *stream) {
    return sf_cuda_status(sf_cu.cuMemcpyAsync(to, from, bytes, stream), "copying");
}

static skipfft_status clear(void *memory, size_t bytes, void *stream) {
    return sf_cuda_status(sf_cu.cuMemsetD32Async(memory, 0, bytes / 4, stream),
                          "clearing counters");
}

static skipfft_status wait(void *stream) {
    return sf_cuda_status(sf_cu.cuStreamSynchronize(stream), "running queued work");
}

static skipfft_status upload(void *to, const void *from, size_t bytes) {
    void *stream;
    SF_CUDA_TRY(cuStreamCreate(&stream, SF_CU_STREAM_NON_BLOCKING), "making a stream");
    skipfft_status status = copy(to, from, bytes, stream);
    if (status == SKIPFFT_OK)
        status = wait(stream);
    sf_cu.cuStreamDestroy_v2(stream);
    return status;
}

static bool reaches(const sf_device *device, const void *memory) {
    void *address;
    return sf_cu.cuPointerGetAttribute(&address, SF_CU_POINTER_ATTRIBUTE_DEVICE_POINTER, memory) ==
               0 ||
           sf_cuda_attribute(device->ordinal, SF_CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS);
}

/* ---- Scratch ---- */

static int create_pool(int ordinal) {
    sf_cuda_pool_properties properties = {
        SF_CU_MEM_ALLOCATION_TYPE_PINNED, 0, SF_CU_MEM_LOCATION_TYPE_DEVICE, ordinal, {0}};
    int mode = SF_CU_STREAM_CAPTURE_MODE_RELAXED;
    uint64_t threshold = pooled_bytes;
    sf_cu.cuThreadExchangeStreamCaptureMode(&mode);
    int result = sf_cu.cuMemPoolCreate(&pools[ordinal], &properties);
    if (result == 0)
        sf_cu.cuMemPoolSetAttribute(pools[ordinal], SF_CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,
                                    &threshold);
    sf_cu.cuThreadExchangeStreamCaptureMode(&mode);
    return result;
}

static skipfft_status take_scratch(const sf_device *device, size_t bytes, void *stream,
                                   void **memory) {
    sf_lock(&pool_mutex);
    int result = pools[device->ordinal] ? 0 : create_pool(device->ordinal);
    void *pool = pools[device->ordinal];
    sf_unlock(&pool_mutex);
    if (result == 0)
        result = sf_cu.cuMemAllocFromPoolAsync(memory, bytes, pool, stream);
    return sf_cuda_status(result, "taking scratch memory");
}

static void give_scratch(void *memory, void *stream) {
    sf_cu.cuMemFreeAsync(memory, stream);
}

void sf_cuda_trim_pools(void) {
    sf_lock(&pool_mutex);
    for (int i = 0; i < SF_MAX_GPUS; i++) {
        int mode = SF_CU_STREAM_CAPTURE_MODE_RELAXED;
        if (!pools[i])
            continue;
        sf_cu.cuThreadExchangeStreamCaptureMode(&mode);
        sf_cu.cuMemPoolTrimTo(pools[i], 0);
        sf_cu.cuThreadExchangeStreamCaptureMode(&mode);
    }
    sf_unlock(&pool_mutex);
}

/* ---- Graphs and timing ---- */

static skipfft_status attach_to_capture(void *stream, void (*on_release)(void *), void *object,
                                        bool *capturing) {
    const char *doing = "joining a stream capture";
    int state = 0;
    void *graph = NULL, *holder;
    *capturing = false;
    SF_CUDA_TRY(cuStreamGetCaptureInfo_v2(stream, &state, NULL, &graph, NULL, NULL),
                "asking about a stream");
    if (state != SF_CU_STREAM_CAPTURE_STATUS_ACTIVE)
        return SKIPFFT_OK;
    SF_CUDA_TRY(
        cuUserObjectCreate(&holder, object, on_release, 1, SF_CU_USER_OBJECT_NO_DESTRUCTOR_SYNC),
        doing);
    *capturing = true;
    SF_CUDA_TRY(cuGraphRetainUserObject(graph, holder, 1, SF_CU_GRAPH_USER_OBJECT_MOVE), doing);
    return SKIPFFT_OK;
}

static skipfft_status time_between(void *const events[2], void *stream, skipfft_work queue,
                                   void *user, int calls, double *us) {
    const char *doing = "timing";
    float milliseconds;
    SF_CUDA_TRY(cuEventRecord(events[0], stream), doing);
    for (int i = 0; i < calls; i++)
        SF_TRY(queue(user));
    SF_CUDA_TRY(cuEventRecord(events[1], stream), doing);
    SF_CUDA_TRY(cuEventSynchronize(events[1]), doing);
    SF_CUDA_TRY(cuEventElapsedTime(&milliseconds, events[0], events[1]), doing);
    *us = 1000.0 * milliseconds;
    return SKIPFFT_OK;
}

static skipfft_status time_calls(void *stream, skipfft_work queue, void *user, int calls,
                                 double *us) {
    void *events[2] = {NULL, NULL};
    int result = sf_cu.cuEventCreate(&events[0], 0);
    if (result == 0)
        result = sf_cu.cuEventCreate(&events[1], 0);
    skipfft_status status = sf_cuda_status(result, "making events");
    if (status == SKIPFFT_OK)
        status = time_between(events, stream, queue, user, calls, us);
    for (int i = 0; i < 2 && events[i]; i++)
        sf_cu.cuEventDestroy_v2(events[i]);
    return status;
}

const sf_device_ops sf_cuda_ops = {
    .enter = sf_cuda_enter,
    .leave = sf_cuda_leave,
    .describe = sf_cuda_describe,
    .alloc = alloc,
    .free = release,
    .copy = copy,
    .clear = clear,
    .wait = wait,
    .upload = upload,
    .reaches = reaches,
    .take_scratch = take_scratch,
    .give_scratch = give_scratch,
    .load = sf_cuda_load,
    .unload = sf_cuda_unload,
    .launch = sf_cuda_launch,
    .attach_to_capture = attach_to_capture,
    .time = time_calls,
};
