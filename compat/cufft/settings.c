/* The entry points that adjust a handle. Frameworks call some before every execution. */
#include "handle.h"
#include "report.h"

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
    plan *state = handle_lock(__func__, handle);
    if (!state)
        return CUFFT_INVALID_PLAN;
    state->stream = stream;
    handle_unlock(state);
    return CUFFT_SUCCESS;
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int enabled) {
    plan *state = handle_lock(__func__, handle);
    if (!state)
        return CUFFT_INVALID_PLAN;
    state->allocates_work_area = enabled != 0;
    handle_unlock(state);
    return CUFFT_SUCCESS;
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *memory) {
    plan *state = handle_lock(__func__, handle);
    if (!state)
        return CUFFT_INVALID_PLAN;
    state->user_work_area = memory;
    /* Programs pass NULL for sizes at which cuFFT needs no work area, and we may need one. */
    if (memory) {
        work_area_release(state->own_work_area);
        state->own_work_area = NULL;
    }
    handle_unlock(state);
    return CUFFT_SUCCESS;
}

/* PATIENT_JIT is only a hint: it is kept, and changes no plan. */
static cufftResult check_property(const char *call, cufftProperty property) {
    if (property == NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT)
        return CUFFT_SUCCESS;
    if (property == NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS)
        return refuse(call, CUFFT_NOT_SUPPORTED, "host threads apply only to several GPUs");
    return refuse(call, CUFFT_INVALID_VALUE, "there is no plan property %d", (int)property);
}

static cufftResult set_patient_jit(const char *call, plan *state, long long value) {
    if (is_planned(state))
        return refuse(call, CUFFT_NOT_SUPPORTED, "properties must be set before planning");
    state->patient_jit = value;
    return CUFFT_SUCCESS;
}

static cufftResult set_property(const char *call, cufftHandle handle, cufftProperty property,
                                long long value) {
    plan *state = handle_lock(call, handle);
    if (!state)
        return CUFFT_INVALID_PLAN;
    cufftResult result = check_property(call, property);
    if (result == CUFFT_SUCCESS)
        result = set_patient_jit(call, state, value);
    handle_unlock(state);
    return result;
}

cufftResult cufftSetPlanPropertyInt64(cufftHandle handle, cufftProperty property, long long value) {
    return set_property(__func__, handle, property, value);
}

cufftResult cufftResetPlanProperty(cufftHandle handle, cufftProperty property) {
    return set_property(__func__, handle, property, 0);
}

cufftResult cufftGetPlanPropertyInt64(cufftHandle handle, cufftProperty property,
                                      long long *value) {
    plan *state = handle_lock(__func__, handle);
    if (!state)
        return CUFFT_INVALID_PLAN;
    long long patient_jit = state->patient_jit;
    handle_unlock(state);
    if (!value)
        return refuse(__func__, CUFFT_INVALID_VALUE, "the result pointer is NULL");
    cufftResult result = check_property(__func__, property);
    if (result == CUFFT_SUCCESS)
        *value = patient_jit;
    return result;
}
