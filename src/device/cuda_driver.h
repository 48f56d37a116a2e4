/* The part of the CUDA driver's interface that the library and its clients use. It is opened at
 * run time, and tests/internal checks these declarations against the toolkit's header. */
#ifndef SF_DEVICE_CUDA_DRIVER_H
#define SF_DEVICE_CUDA_DRIVER_H

#include "base/error.h"

#define SF_CUDA_CONSTANTS(X)                                                                       \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                 \
    X(CUDA_ERROR_DEINITIALIZED, 4)                                                                 \
    X(CUDA_ERROR_INVALID_CONTEXT, 201)                                                             \
    X(CUDA_ERROR_CONTEXT_IS_DESTROYED, 709)                                                        \
    X(CUDA_ERROR_NOT_SUPPORTED, 801)                                                               \
    X(CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13)                                                          \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                                \
    X(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36)                                                   \
    X(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37)                                             \
    X(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                                                       \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)                                      \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                            \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                            \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 81)                                \
    X(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 87)                               \
    X(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 88)                                              \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                                   \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 106)                                      \
    X(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, 120)                                                     \
    X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                                          \
    X(CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING, 2)                                              \
    X(CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE, 15)                                  \
    X(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 14)                                     \
    X(CU_JIT_ERROR_LOG_BUFFER, 5)                                                                  \
    X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                                                       \
    X(CU_JIT_INPUT_PTX, 1)                                                                         \
    X(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6)                                    \
    X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                                                         \
    X(CU_POINTER_ATTRIBUTE_DEVICE_POINTER, 3)                                                      \
    X(CU_POINTER_ATTRIBUTE_BUFFER_ID, 7)                                                           \
    X(CU_MEMORYTYPE_HOST, 1)                                                                       \
    X(CU_MEMORYTYPE_UNIFIED, 4)                                                                    \
    X(CU_MEMHOSTREGISTER_PORTABLE, 1)                                                              \
    X(CU_EVENT_DISABLE_TIMING, 2)                                                                  \
    X(CU_STREAM_NON_BLOCKING, 1)                                                                   \
    X(CU_STREAM_CAPTURE_MODE_RELAXED, 2)                                                           \
    X(CU_STREAM_CAPTURE_STATUS_ACTIVE, 1)                                                          \
    X(CU_USER_OBJECT_NO_DESTRUCTOR_SYNC, 1)                                                        \
    X(CU_GRAPH_USER_OBJECT_MOVE, 1)                                                                \
    X(CU_MEM_ALLOCATION_TYPE_PINNED, 1)                                                            \
    X(CU_MEM_LOCATION_TYPE_DEVICE, 1)                                                              \
    X(CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, 4)

#define SF_CUDA_ENUM(name, value) SF_##name = (value),
enum { SF_CUDA_CONSTANTS(SF_CUDA_ENUM) };

typedef struct {
    int id;
    union {
        int flag;
        uint64_t room[8];
    } value;
} sf_cuda_launch_attribute;

typedef struct {
    unsigned grid[3], block[3], shared_bytes;
    void *stream;
    sf_cuda_launch_attribute *attributes;
    unsigned attribute_count;
} sf_cuda_launch_config;

typedef struct {
    int allocation_type, handle_types, location_type, ordinal;
    uint64_t reserved[9];
} sf_cuda_pool_properties;

/* CUDA_MEMCPY3D, and one side of it. */
typedef struct {
    size_t x, y, z, level;
    int memory_type;
    const void *host, *address, *array, *reserved;
    size_t pitch, height;
} sf_cuda_pitched;

typedef struct {
    sf_cuda_pitched from, to;
    size_t width, height, depth;
} sf_cuda_copy;

typedef struct {
    char bytes[16];
} sf_cuda_uuid;

/* Handles and device addresses are pointers here; every function returns 0 for success. */
#define SF_CUDA_FUNCTIONS(X)                                                                       \
    X(cuInit, unsigned)                                                                            \
    X(cuDriverGetVersion, int *)                                                                   \
    X(cuGetErrorString, int, const char **)                                                        \
    X(cuDeviceGetCount, int *)                                                                     \
    X(cuDeviceGetName, char *, int, int)                                                           \
    X(cuDeviceGetUuid_v2, sf_cuda_uuid *, int)                                                     \
    X(cuDeviceTotalMem_v2, size_t *, int)                                                          \
    X(cuDeviceGetAttribute, int *, int, int)                                                       \
    X(cuDevicePrimaryCtxRetain, void **, int)                                                      \
    X(cuDevicePrimaryCtxRelease_v2, int)                                                           \
    X(cuCtxGetCurrent, void **)                                                                    \
    X(cuCtxSetCurrent, void *)                                                                     \
    X(cuCtxPushCurrent_v2, void *)                                                                 \
    X(cuCtxPopCurrent_v2, void **)                                                                 \
    X(cuCtxGetDevice, int *)                                                                       \
    X(cuCtxGetId, void *, uint64_t *)                                                              \
    X(cuCtxEnablePeerAccess, void *, unsigned)                                                     \
    X(cuMemAlloc_v2, void **, size_t)                                                              \
    X(cuMemFree_v2, void *)                                                                        \
    X(cuMemAllocHost_v2, void **, size_t)                                                          \
    X(cuMemFreeHost, void *)                                                                       \
    X(cuMemHostRegister_v2, void *, size_t, unsigned)                                              \
    X(cuMemHostUnregister, void *)                                                                 \
    X(cuMemcpyAsync, void *, const void *, size_t, void *)                                         \
    X(cuMemcpy3DAsync_v2, const sf_cuda_copy *, void *)                                            \
    X(cuMemsetD32Async, void *, unsigned, size_t, void *)                                          \
    X(cuPointerGetAttribute, void *, int, const void *)                                            \
    X(cuMemPoolCreate, void **, const sf_cuda_pool_properties *)                                   \
    X(cuMemPoolSetAttribute, void *, int, void *)                                                  \
    X(cuMemPoolTrimTo, void *, size_t)                                                             \
    X(cuMemAllocFromPoolAsync, void **, size_t, void *, void *)                                    \
    X(cuMemAllocAsync, void **, size_t, void *)                                                    \
    X(cuMemFreeAsync, void *, void *)                                                              \
    X(cuStreamCreate, void **, unsigned)                                                           \
    X(cuStreamDestroy_v2, void *)                                                                  \
    X(cuStreamGetCtx, void *, void **)                                                             \
    X(cuStreamSynchronize, void *)                                                                 \
    X(cuStreamWaitEvent, void *, void *, unsigned)                                                 \
    X(cuStreamGetCaptureInfo_v2, void *, int *, uint64_t *, void **, const void **, size_t *)      \
    X(cuThreadExchangeStreamCaptureMode, int *)                                                    \
    X(cuUserObjectCreate, void **, void *, void (*)(void *), unsigned, unsigned)                   \
    X(cuUserObjectRelease, void *, unsigned)                                                       \
    X(cuGraphRetainUserObject, void *, void *, unsigned, unsigned)                                 \
    X(cuEventCreate, void **, unsigned)                                                            \
    X(cuEventDestroy_v2, void *)                                                                   \
    X(cuEventRecord, void *, void *)                                                               \
    X(cuEventQuery, void *)                                                                        \
    X(cuEventSynchronize, void *)                                                                  \
    X(cuEventElapsedTime, float *, void *, void *)                                                 \
    X(cuLinkCreate_v2, unsigned, int *, void **, void **)                                          \
    X(cuLinkAddData_v2, void *, int, void *, size_t, const char *, unsigned, int *, void **)       \
    X(cuLinkComplete, void *, void **, size_t *)                                                   \
    X(cuLinkDestroy, void *)                                                                       \
    X(cuModuleLoadData, void **, const void *)                                                     \
    X(cuModuleUnload, void *)                                                                      \
    X(cuModuleGetFunction, void **, void *, const char *)                                          \
    X(cuFuncSetAttribute, void *, int, int)                                                        \
    X(cuOccupancyMaxActiveClusters, int *, void *, const sf_cuda_launch_config *)                  \
    X(cuLaunchKernelEx, const sf_cuda_launch_config *, void *, void **, void **)

typedef struct {
    SF_CUDA_FUNCTIONS(SF_FUNCTION_POINTER)
    int version, device_count;
    bool
        is_forked; /* the parent of this process had started the driver, so it must not be called */
    void *library; /* for clients that need further functions */
} sf_cuda_driver;

/* Its functions are valid once sf_cuda_is_present has returned true. Each library has its own copy.
 */
extern sf_cuda_driver sf_cu;

/* Opens the driver on the first call, but does not start it. False if it is missing or too old. */
bool sf_cuda_is_present(void);

/* Opens and starts the driver on the first call. NULL if it is usable, and else why not. */
const char *sf_cuda_driver_problem(void);

/* Converts the driver's result to a status, with a message about `doing`. */
skipfft_status sf_cuda_status(int result, const char *doing);

#define SF_CUDA_TRY(call, doing) SF_TRY(sf_cuda_status(sf_cu.call, doing))

#endif
