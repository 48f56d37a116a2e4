/* A growing string. A failed allocation sticks, so writers need no checks. */
#ifndef SF_BASE_TEXT_H
#define SF_BASE_TEXT_H

#include "base/error.h"

typedef struct {
    char *chars;
    size_t length, capacity;
    bool failed;
} sf_text;

void sf_print(sf_text *text, const char *format, ...) SF_PRINTF(2, 3);

/* Hands the string to the caller, who frees it, or reports the failed allocation. */
skipfft_status sf_text_finish(sf_text *text, char **chars);

#endif
