/* What the command says on stderr. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include <stdbool.h>

#include <skipfft.h>

/* Prints "skipfft: " and one line. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says why, and yields false. */
#define fail(...) (say(__VA_ARGS__), false)

/* Whether a call of the library went well; if not, says why. */
static inline bool succeeded(skipfft_status status) {
    return status == SKIPFFT_OK || fail("%s", skipfft_error_message());
}

#endif
