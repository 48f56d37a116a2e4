/* Stands between skipfft_execute and the command or the drop-in, on the host devices, and spoils an
 * f32 transform in the way that PLANTED_FAULT names. */
#include <signal.h>
#include <skipfft.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef skipfft_status execute_function(const skipfft_plan *plan, skipfft_direction direction,
                                        const void *in, void *out, const skipfft_call *call,
                                        size_t call_size);
execute_function __real_skipfft_execute_sized, __wrap_skipfft_execute_sized;

static bool planted(const char *fault) {
    const char *wanted = getenv("PLANTED_FAULT");
    return wanted && strcmp(wanted, fault) == 0;
}

skipfft_status __wrap_skipfft_execute_sized(const skipfft_plan *plan, skipfft_direction direction,
                                            const void *in, void *out, const skipfft_call *call,
                                            size_t call_size) {
    static int calls;
    if (planted("crash"))
        raise(SIGKILL);
    if (planted("idle") || planted(++calls == 1 ? "idle_at_first" : "idle_later"))
        return SKIPFFT_OK;
    if (planted("refusal"))
        return SKIPFFT_DEVICE_ERROR;
    if (planted("direction"))
        direction = direction == SKIPFFT_FORWARD ? SKIPFFT_INVERSE : SKIPFFT_FORWARD;
    skipfft_plan_info info;
    skipfft_status status = __real_skipfft_execute_sized(plan, direction, in, out, call, call_size);
    if (status == SKIPFFT_OK)
        status = skipfft_plan_query(plan, &info);
    if (status != SKIPFFT_OK)
        return status;

    float *values = out;
    const size_t count = info.output_bytes / sizeof *values;
    if (planted("last_value"))
        values[count - 1] += 1;
    for (size_t i = 0; planted("scale") && i < count; i++)
        values[i] *= 1.00001f;
    return SKIPFFT_OK;
}
