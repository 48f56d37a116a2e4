#include "device/cuda_driver.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "base/os.h"

enum { OLDEST_VERSION = 12000 };

sf_cuda_driver sf_cu;

static char problem[SF_MESSAGE_BYTES / 2];

static const char *result_text(int result) {
    const char *text = NULL;
    sf_cu.cuGetErrorString(result, &text);
    return text ? text : "an unknown error";
}

/* Returns the name of a function that the driver lacks, if any. */
static const char *find_functions(void *library) {
    const char *missing = NULL;
#define SF_CUDA_FIND(name, ...)                                                                    \
    {                                                                                              \
        void *symbol = sf_find_symbol(library, #name);                                             \
        memcpy(&sf_cu.name, &symbol, sizeof symbol);                                               \
        missing = symbol ? missing : #name;                                                        \
    }
    SF_CUDA_FUNCTIONS(SF_CUDA_FIND)
    return missing;
}

static void open_driver(void) {
    const char *reason;
    void *library = sf_open_cuda_driver(&reason);
    if (!library) {
        snprintf(problem, sizeof problem, "there is no NVIDIA driver: %s", reason);
        return;
    }
    if (find_functions(library) || sf_cu.cuDriverGetVersion(&sf_cu.version) != 0 ||
        sf_cu.version < OLDEST_VERSION) {
        snprintf(problem, sizeof problem,
                 "the NVIDIA driver is too old: it must support CUDA 12.0");
        return;
    }
    int result = sf_cu.cuInit(0);
    if (result == 0)
        result = sf_cu.cuDeviceGetCount(&sf_cu.device_count);
    if (result != 0)
        snprintf(problem, sizeof problem, "the NVIDIA driver does not start: %s",
                 result_text(result));
}

const char *sf_cuda_driver_problem(void) {
    static sf_mutex mutex = SF_MUTEX_INIT;
    static atomic_bool opened;
    if (!opened) {
        sf_lock(&mutex);
        if (!opened)
            open_driver();
        opened = true;
        sf_unlock(&mutex);
    }
    return problem[0] ? problem : NULL;
}

skipfft_status sf_cuda_status(int result, const char *doing) {
    if (result == 0)
        return SKIPFFT_OK;
    bool gone = result == SF_CUDA_ERROR_DEINITIALIZED || result == SF_CUDA_ERROR_INVALID_CONTEXT ||
                result == SF_CUDA_ERROR_CONTEXT_IS_DESTROYED;
    return sf_fail(result == SF_CUDA_ERROR_OUT_OF_MEMORY ? SKIPFFT_OUT_OF_MEMORY
                   : gone                                ? SKIPFFT_NO_DEVICE
                                                         : SKIPFFT_DEVICE_ERROR,
                   "the GPU failed while %s: %s", doing, result_text(result));
}
