/* The part of the CUDA driver's interface that the library uses. It is opened at run time, and
 * tests/internal checks these declarations against the toolkit's header. */
#ifndef SF_DEVICE_CUDA_DRIVER_H
#define SF_DEVICE_CUDA_DRIVER_H

#include "base/error.h"

#define SF_CUDA_CONSTANTS(X)                                                                       \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                 \
    X(CUDA_ERROR_DEINITIALIZED, 4)                                                                 \
    X(CUDA_ERROR_INVALID_CONTEXT, 201)                                                             \
    X(CUDA_ERROR_CONTEXT_IS_DESTROYED, 709)                                                        \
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
    X(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 14)                                     \
    X(CU_JIT_ERROR_LOG_BUFFER, 5)                                                                  \
    X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                                                       \
    X(CU_JIT_INPUT_PTX, 1)                                                                         \
    X(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, 6)                                    \
    X(CU_POINTER_ATTRIBUTE_DEVICE_POINTER, 3)                                                      \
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

/* Handles and device addresses are pointers here; every function returns 0 for success. */
#define SF_CUDA_FUNCTIONS(X)                                                                       \
    X(cuInit, unsigned)                                                                            \
    X(cuDriverGetVersion, int *)                                                                   \
    X(cuGetErrorString, int, const char **)                                                        \
    X(cuDeviceGetCount, int *)                                                                     \
    X(cuDeviceGetName, char *, int, int)                                                           \
    X(cuDeviceTotalMem_v2, size_t *, int)                                                          \
    X(cuDeviceGetAttribute, int *, int, int)                                                       \
    X(cuDevicePrimaryCtxRetain, void **, int)                                                      \
    X(cuCtxGetCurrent, void **)                                                                    \
    X(cuCtxPushCurrent_v2, void *)                                                                 \
    X(cuCtxPopCurrent_v2, void **)                                                                 \
    X(cuCtxGetDevice, int *)                                                                       \
    X(cuCtxGetId, void *, uint64_t *)                                                              \
    X(cuMemAlloc_v2, void **, size_t)                                                              \
    X(cuMemFree_v2, void *)                                                                        \
    X(cuMemcpyAsync, void *, const void *, size_t, void *)                                         \
    X(cuMemsetD32Async, void *, unsigned, size_t, void *)                                          \
    X(cuPointerGetAttribute, void *, int, const void *)                                            \
    X(cuMemPoolCreate, void **, const sf_cuda_pool_properties *)                                   \
    X(cuMemPoolSetAttribute, void *, int, void *)                                                  \
    X(cuMemPoolTrimTo, void *, size_t)                                                             \
    X(cuMemAllocFromPoolAsync, void **, size_t, void *, void *)                                    \
    X(cuMemFreeAsync, void *, void *)                                                              \
    X(cuStreamCreate, void **, unsigned)                                                           \
    X(cuStreamDestroy_v2, void *)                                                                  \
    X(cuStreamSynchronize, void *)                                                                 \
    X(cuStreamGetCaptureInfo_v2, void *, int *, uint64_t *, void **, const void **, size_t *)      \
    X(cuThreadExchangeStreamCaptureMode, int *)                                                    \
    X(cuUserObjectCreate, void **, void *, void (*)(void *), unsigned, unsigned)                   \
    X(cuGraphRetainUserObject, void *, void *, unsigned, unsigned)                                 \
    X(cuEventCreate, void **, unsigned)                                                            \
    X(cuEventDestroy_v2, void *)                                                                   \
    X(cuEventRecord, void *, void *)                                                               \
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
    X(cuLaunchKernelEx, const sf_cuda_launch_config *, void *, void **, void **)

#define SF_CUDA_POINTER(name, ...) int (*(name))(__VA_ARGS__);
typedef struct {
    SF_CUDA_FUNCTIONS(SF_CUDA_POINTER)
    int version, device_count;
} sf_cuda_driver;

/* Valid once sf_cuda_driver_problem has returned NULL. */
extern sf_cuda_driver sf_cu;

/* Opens the driver on the first call. NULL if it is usable, and else why not. */
const char *sf_cuda_driver_problem(void);

/* Turns the driver's result into a status, with a message about `doing`. */
skipfft_status sf_cuda_status(int result, const char *doing);

#define SF_CUDA_TRY(call, doing) SF_TRY(sf_cuda_status(sf_cu.call, doing))

#endif
