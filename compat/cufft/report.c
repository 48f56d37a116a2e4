#include "report.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool logging(void) {
    const char *setting = getenv("SKIPFFT_LOG");
    return setting && *setting && strcmp(setting, "0") != 0;
}

static const char *code_name(cufftResult code) {
    switch (code) {
    case CUFFT_INVALID_PLAN: return "CUFFT_INVALID_PLAN";
    case CUFFT_ALLOC_FAILED: return "CUFFT_ALLOC_FAILED";
    case CUFFT_INVALID_TYPE: return "CUFFT_INVALID_TYPE";
    case CUFFT_INVALID_VALUE: return "CUFFT_INVALID_VALUE";
    case CUFFT_EXEC_FAILED: return "CUFFT_EXEC_FAILED";
    case CUFFT_INVALID_SIZE: return "CUFFT_INVALID_SIZE";
    case CUFFT_NO_WORKSPACE: return "CUFFT_NO_WORKSPACE";
    case CUFFT_NOT_IMPLEMENTED: return "CUFFT_NOT_IMPLEMENTED";
    case CUFFT_NOT_SUPPORTED: return "CUFFT_NOT_SUPPORTED";
    default: return "CUFFT_INTERNAL_ERROR";
    }
}

/* One write for the whole line, so that the lines of several threads do not mix. */
static void print_line(const char *call, cufftResult code, const char *format, va_list arguments) {
    char text[512];
    vsnprintf(text, sizeof text, format, arguments);
    if (code == CUFFT_SUCCESS)
        fprintf(stderr, "skipfft: %s: %s\n", call, text);
    else
        fprintf(stderr, "skipfft: %s returns %s: %s\n", call, code_name(code), text);
}

void report_event(const char *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (logging())
        print_line(call, CUFFT_SUCCESS, format, arguments);
    va_end(arguments);
}

cufftResult refuse(const char *call, cufftResult code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (logging())
        print_line(call, code, format, arguments);
    va_end(arguments);
    return code;
}

cufftResult refuse_misfit(const char *call, misfit kind, const char *format, ...) {
    static atomic_bool printed[MISFIT_KINDS];
    va_list arguments;
    va_start(arguments, format);
    if (!atomic_exchange(&printed[kind], true) || logging())
        print_line(call, CUFFT_INVALID_VALUE, format, arguments);
    va_end(arguments);
    return CUFFT_INVALID_VALUE;
}

static cufftResult code_for(skipfft_status status, cufftResult device_fault) {
    switch (status) {
    case SKIPFFT_INVALID_ARGUMENT:
    case SKIPFFT_INVALID_LAYOUT:
    case SKIPFFT_INVALID_POINTER: return CUFFT_INVALID_VALUE;
    case SKIPFFT_INVALID_SIZE:
    case SKIPFFT_SCRATCH_TOO_SMALL: return CUFFT_INVALID_SIZE;
    case SKIPFFT_OUT_OF_MEMORY: return CUFFT_ALLOC_FAILED;
    case SKIPFFT_UNSUPPORTED: return CUFFT_NOT_SUPPORTED;
    default: return device_fault;
    }
}

cufftResult translate_status(const char *call, skipfft_status status, cufftResult device_fault) {
    if (status == SKIPFFT_OK)
        return CUFFT_SUCCESS;
    return refuse(call, code_for(status, device_fault), "%s", skipfft_error_message());
}
