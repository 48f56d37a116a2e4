/* Failures: a status for the program and a message for its user. */
#ifndef SF_BASE_ERROR_H
#define SF_BASE_ERROR_H

#include <stdbool.h>

#include "skipfft.h"

#define SF_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

enum { SF_MESSAGE_BYTES = 512 };

/* Sets this thread's message. */
void sf_set_message(const char *format, ...) SF_PRINTF(1, 2);
const char *sf_message(void);

/* Sets the message and yields the status. */
#define sf_fail(status, ...) (sf_set_message(__VA_ARGS__), (skipfft_status)(status))
#define sf_out_of_memory(what) sf_fail(SKIPFFT_OUT_OF_MEMORY, "out of host memory for %s", what)

#define SF_TRY(call)                                                                               \
    do {                                                                                           \
        skipfft_status sf_try_status = (call);                                                     \
        if (sf_try_status != SKIPFFT_OK)                                                           \
            return sf_try_status;                                                                  \
    } while (0)

#endif
