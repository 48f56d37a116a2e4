#include "work_area.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "context.h"
#include "report.h"

/* The first stream-ordered allocation takes about 10 ms, ten times as long as a plan whose kernels
 * are ready. So small areas are ordinary memory, and as freeing that waits for the device, they are
 * kept for later plans. All small areas together, in use or spare, stay within a budget, so none
 * has to be freed until memory is short. Each counts for at least LEAST_COST, which bounds their
 * number too. */
enum { BUDGET_BYTES = 64 << 20, LEAST_COST = 256 << 10 };

struct work_area {
    skipfft_device device;
    void *memory;
    size_t bytes;
    atomic_int users; /* the plan, and each captured execution */
    work_area *next_unused;

    /* The rest is for a GPU. Addresses recur after a context's end; the two ids do not. */
    bool on_gpu;
    atomic_size_t *budget; /* what it is charged to if it is small, and else NULL */
    void *context;
    uint64_t context_id, memory_id;
    void *stream; /* only allocates and frees, so that the program's streams are not held up */
    void *last_use;
};

/* A graph drops its share on a thread that must not call the driver, so freeing comes later. */
static work_area *unused;
static work_area *spare; /* the latest first */
static sf_mutex unused_lock = SF_MUTEX_INIT;

static atomic_size_t small_bytes;

static void lock_lists(void) {
    sf_lock(&unused_lock);
}

static void unlock_lists(void) {
    sf_unlock(&unused_lock);
}

/* A child must not call its parent's driver, not even to free. */
static void abandon_lists(void) {
    unused = spare = NULL;
    unlock_lists();
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    sf_on_fork(lock_lists, unlock_lists, abandon_lists);
}

static bool is_small(const work_area *area) {
    return area->budget != NULL;
}

static size_t cost_of(const work_area *area) {
    return area->bytes > LEAST_COST ? area->bytes : LEAST_COST;
}

/* Makes it small if it takes at most half of what the budget has left. The other half is for lesser
 * areas, which a few spare ones would otherwise shut out. */
static void charge(work_area *area) {
    size_t total = small_bytes;
    while (!area->budget && cost_of(area) <= (BUDGET_BYTES - total) / 2)
        if (atomic_compare_exchange_weak(&small_bytes, &total, total + cost_of(area)))
            area->budget = &small_bytes;
}

static void drop(void *shared) {
    work_area *area = shared;
    if (atomic_fetch_sub(&area->users, 1) > 1)
        return;
    lock_lists();
    work_area **list = is_small(area) && area->memory ? &spare : &unused;
    area->next_unused = *list;
    *list = area;
    unlock_lists();
}

static bool enter_context(const work_area *area) {
    return context_enter(area->context, area->context_id);
}

/* In the stricter modes, allocating or freeing would break a capture in progress. */
static int exchange_capture_mode(int mode) {
    sf_cu.cuThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

static uint64_t memory_id(const work_area *area) {
    uint64_t id = 0;
    sf_cu.cuPointerGetAttribute(&id, SF_CU_POINTER_ATTRIBUTE_BUFFER_ID, area->memory);
    return id;
}

static void free_in_context(const work_area *area) {
    if (area->memory) {
        bool queued = area->stream &&
                      sf_cu.cuStreamWaitEvent(area->stream, area->last_use, 0) == 0 &&
                      sf_cu.cuMemFreeAsync(area->memory, area->stream) == 0;
        if (!queued)
            sf_cu.cuMemFree_v2(area->memory);
    }
    if (area->last_use)
        sf_cu.cuEventDestroy_v2(area->last_use);
    if (area->stream)
        sf_cu.cuStreamDestroy_v2(area->stream);
}

static void free_on_gpu(const work_area *area) {
    int mode = exchange_capture_mode(SF_CU_STREAM_CAPTURE_MODE_RELAXED);
    if (enter_context(area)) {
        free_in_context(area);
        context_leave();
    } else if (area->memory_id && memory_id(area) == area->memory_id) {
        /* Stream-ordered memory belongs to the device and survives its context. */
        sf_cu.cuMemFree_v2(area->memory);
    }
    exchange_capture_mode(mode);
}

static void free_all(work_area *area) {
    while (area) {
        work_area *next = area->next_unused;
        if (area->on_gpu)
            free_on_gpu(area);
        else if (area->memory)
            skipfft_free(area->device, area->memory);
        if (is_small(area))
            *area->budget -= cost_of(area);
        free(area);
        area = next;
    }
}

static void free_list(work_area **list) {
    lock_lists();
    work_area *first = *list;
    *list = NULL;
    unlock_lists();
    free_all(first);
}

void skipfft_dropin_release_caches(void) {
    free_list(&unused);
    free_list(&spare);
    skipfft_release_caches();
}

bool made_room_after(const char *call, cufftResult result) {
    if (result != CUFFT_ALLOC_FAILED)
        return false;
    report_event(call, "emptying the caches, to try once more");
    skipfft_dropin_release_caches();
    return true;
}

void work_area_release(work_area *area) {
    if (!area)
        return;
    drop(area);
    free_list(&unused);
}

/* A graph would not wait for an earlier plan's work, so that must be over. */
static bool can_replace(const work_area *old, const work_area *area, size_t most_bytes) {
    return old->context_id == area->context_id && old->bytes >= area->bytes &&
           old->bytes <= most_bytes && sf_cu.cuEventQuery(old->last_use) == 0;
}

static bool take_spare(work_area *area, size_t most_bytes) {
    lock_lists();
    work_area **link = &spare;
    while (*link && !can_replace(*link, area, most_bytes))
        link = &(*link)->next_unused;
    work_area *old = *link;
    if (old)
        *link = old->next_unused;
    unlock_lists();
    if (!old)
        return false;
    area->memory = old->memory;
    area->bytes = old->bytes;
    area->budget = old->budget;
    area->last_use = old->last_use;
    free(old);
    return true;
}

/* In the order of preference: a spare area of about the right size, a new small one, any spare one
 * that is large enough, and stream-ordered memory, which can be freed without waiting. */
static int allocate_in_context(work_area *area) {
    if (take_spare(area, 2 * cost_of(area)))
        return 0;
    charge(area);
    if (!is_small(area) && take_spare(area, BUDGET_BYTES))
        return 0;
    int error = sf_cu.cuEventCreate(&area->last_use, SF_CU_EVENT_DISABLE_TIMING);
    if (!error && !is_small(area))
        error = sf_cu.cuStreamCreate(&area->stream, SF_CU_STREAM_NON_BLOCKING);
    if (error)
        return error;

    void *memory = NULL;
    error = area->stream ? sf_cu.cuMemAllocAsync(&memory, area->bytes, area->stream)
                         : SF_CUDA_ERROR_NOT_SUPPORTED;
    if (error == SF_CUDA_ERROR_NOT_SUPPORTED)
        error = sf_cu.cuMemAlloc_v2(&memory, area->bytes);
    if (error)
        return error;
    area->memory = memory;
    if (!area->stream)
        return 0;
    area->memory_id = memory_id(area);
    return sf_cu.cuStreamSynchronize(area->stream);
}

static cufftResult allocate_on_gpu(const char *call, work_area *area) {
    area->on_gpu = sf_cuda_is_present();
    if (!area->on_gpu)
        return refuse(call, CUFFT_INTERNAL_ERROR, "the CUDA driver is older than 12.0");
    if (context_find(area->device, &area->context, &area->context_id) != 0 || !enter_context(area))
        return refuse(call, CUFFT_INTERNAL_ERROR, "no CUDA context is usable");

    int mode = exchange_capture_mode(SF_CU_STREAM_CAPTURE_MODE_RELAXED);
    int error = allocate_in_context(area);
    exchange_capture_mode(mode);
    context_leave();
    if (!error)
        return CUFFT_SUCCESS;
    return refuse(call,
                  error == SF_CUDA_ERROR_OUT_OF_MEMORY ? CUFFT_ALLOC_FAILED : CUFFT_INTERNAL_ERROR,
                  "cannot allocate a work area of %zu bytes (CUDA error %d)", area->bytes, error);
}

cufftResult work_area_create(const char *call, skipfft_device device, size_t bytes,
                             work_area **area) {
    free_list(&unused);
    work_area *made = calloc(1, sizeof *made);
    if (!made)
        return refuse(call, CUFFT_ALLOC_FAILED, "no host memory for a work area");
    made->device = device;
    made->bytes = bytes;
    atomic_init(&made->users, 1);

    cufftResult result = device == SKIPFFT_DEVICE_CUDA
                             ? allocate_on_gpu(call, made)
                             : translate_status(call, skipfft_alloc(device, bytes, &made->memory),
                                                CUFFT_INTERNAL_ERROR);
    if (result == CUFFT_SUCCESS)
        *area = made;
    else
        work_area_release(made);
    return result;
}

static int share_with_graph(work_area *area, void *graph) {
    void *share;
    int error =
        sf_cu.cuUserObjectCreate(&share, area, drop, 1, SF_CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    if (error)
        return error;
    atomic_fetch_add(&area->users, 1);
    error = sf_cu.cuGraphRetainUserObject(graph, share, 1, SF_CU_GRAPH_USER_OBJECT_MOVE);
    if (error)
        sf_cu.cuUserObjectRelease(share, 1);
    return error;
}

/* Chaining the uses makes one event cover them all. It also protects programs that run a plan on
 * several streams at once because cuFFT needed no work area for it. */
static cufftResult use_in_context(const char *call, work_area *area, void *stream,
                                  work_area_user user, void *argument) {
    int capture = 0;
    void *graph = NULL;
    int error = sf_cu.cuStreamGetCaptureInfo_v2(stream, &capture, NULL, &graph, NULL, NULL);
    bool captured = capture == SF_CU_STREAM_CAPTURE_STATUS_ACTIVE;
    if (!error)
        error = captured ? share_with_graph(area, graph)
                         : sf_cu.cuStreamWaitEvent(stream, area->last_use, 0);
    if (!error) {
        /* Even a failed execution may have queued some of its passes. */
        cufftResult result = user(area->memory, argument);
        error = captured ? 0 : sf_cu.cuEventRecord(area->last_use, stream);
        if (!error)
            return result;
    }
    return refuse(call, CUFFT_EXEC_FAILED, "cannot use the stream (CUDA error %d)", error);
}

cufftResult work_area_use(const char *call, work_area *area, void *stream, work_area_user user,
                          void *argument) {
    if (!area->on_gpu)
        return user(area->memory, argument);
    if (!enter_context(area))
        return refuse(call, CUFFT_EXEC_FAILED, "the plan's CUDA context is destroyed or reset");
    cufftResult result = use_in_context(call, area, stream, user, argument);
    context_leave();
    return result;
}
