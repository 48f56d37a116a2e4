/* The entry points that are refused. They exist because clients bind every symbol at start-up. */
#include "handle.h"
#include "report.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

static cufftResult refuse_on(const char *call, cufftHandle handle, cufftResult code,
                             const char *cause) {
    plan *state = handle_lock(call, handle);
    if (!state)
        return CUFFT_INVALID_PLAN;
    handle_unlock(state);
    return refuse(call, code, "%s", cause);
}

/* ---- Callbacks ---- */

static cufftResult no_legacy_callbacks(const char *call, cufftHandle handle) {
    return refuse_on(call, handle, CUFFT_NOT_IMPLEMENTED,
                     "legacy callbacks exist only in NVIDIA's static library");
}

cufftResult cufftXtSetCallback(cufftHandle handle, void **functions, cufftXtCallbackType type,
                               void **user) {
    return no_legacy_callbacks(__func__, handle);
}

cufftResult cufftXtClearCallback(cufftHandle handle, cufftXtCallbackType type) {
    return no_legacy_callbacks(__func__, handle);
}

cufftResult cufftXtSetCallbackSharedSize(cufftHandle handle, cufftXtCallbackType type,
                                         size_t bytes) {
    return refuse_on(__func__, handle, CUFFT_NOT_SUPPORTED, "callbacks get no shared memory");
}

/* ---- Several GPUs ---- */

static const char one_gpu_only[] = "plans on several GPUs are not supported";

static cufftResult no_multi_gpu(const char *call, cufftHandle handle) {
    return refuse_on(call, handle, CUFFT_NOT_SUPPORTED, one_gpu_only);
}

cufftResult cufftXtSetGPUs(cufftHandle handle, int count, int *gpus) {
    return no_multi_gpu(__func__, handle);
}

cufftResult cufftXtSetWorkArea(cufftHandle handle, void **work_areas) {
    return no_multi_gpu(__func__, handle);
}

cufftResult cufftXtQueryPlan(cufftHandle handle, void *answer, cufftXtQueryType query) {
    return no_multi_gpu(__func__, handle);
}

cufftResult cufftXtMalloc(cufftHandle handle, cudaLibXtDesc **array, cufftXtSubFormat format) {
    return no_multi_gpu(__func__, handle);
}

cufftResult cufftXtFree(cudaLibXtDesc *array) {
    return array ? refuse(__func__, CUFFT_NOT_SUPPORTED, "%s", one_gpu_only) : CUFFT_SUCCESS;
}

cufftResult cufftXtMemcpy(cufftHandle handle, void *to, void *from, cufftXtCopyType type) {
    return no_multi_gpu(__func__, handle);
}

cufftResult cufftXtExecDescriptor(cufftHandle handle, cudaLibXtDesc *in, cudaLibXtDesc *out,
                                  int direction) {
    return no_multi_gpu(__func__, handle);
}

cufftResult cufftXtExecDescriptorC2C(cufftHandle handle, cudaLibXtDesc *in, cudaLibXtDesc *out,
                                     int direction) {
    return no_multi_gpu(__func__, handle);
}

cufftResult cufftXtExecDescriptorZ2Z(cufftHandle handle, cudaLibXtDesc *in, cudaLibXtDesc *out,
                                     int direction) {
    return no_multi_gpu(__func__, handle);
}

cufftResult cufftXtExecDescriptorR2C(cufftHandle handle, cudaLibXtDesc *in, cudaLibXtDesc *out) {
    return no_multi_gpu(__func__, handle);
}

cufftResult cufftXtExecDescriptorC2R(cufftHandle handle, cudaLibXtDesc *in, cudaLibXtDesc *out) {
    return no_multi_gpu(__func__, handle);
}

cufftResult cufftXtExecDescriptorD2Z(cufftHandle handle, cudaLibXtDesc *in, cudaLibXtDesc *out) {
    return no_multi_gpu(__func__, handle);
}

cufftResult cufftXtExecDescriptorZ2D(cufftHandle handle, cudaLibXtDesc *in, cudaLibXtDesc *out) {
    return no_multi_gpu(__func__, handle);
}

/* ---- Exported by cuFFT but in no header, so their arguments are unknown ---- */

static const char undocumented[] = "this call is private to NVIDIA's libraries";

CUFFTAPI cufftResult cufftDebug(void) {
    return refuse(__func__, CUFFT_NOT_SUPPORTED, "%s", undocumented);
}

CUFFTAPI cufftResult cufftXtMakePlanGuru64(void) {
    return refuse(__func__, CUFFT_NOT_SUPPORTED, "%s", undocumented);
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
