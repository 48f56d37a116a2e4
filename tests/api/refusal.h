/* For tests of requests that the library must refuse. */
#ifndef TEST_REFUSAL_H
#define TEST_REFUSAL_H

#include "scenario.h"

#define SIZES(...) ((const int64_t[]){__VA_ARGS__})
#define AXES(...)                                                                                  \
    .axes = (const int32_t[]) {                                                                    \
        __VA_ARGS__                                                                                \
    }
#define SQUARE .rank = 2, .shape = SIZES(8, 8)
#define TWO_TO(power) ((int64_t)1 << (power))

/* Plans the given fields on the test's device. `cause` is a word that the message must contain. */
#define CHECK_REFUSED(status, cause, ...)                                                          \
    check_refused(__FILE__, __LINE__, (skipfft_desc){__VA_ARGS__}, status, cause)
#define CHECK_CONVOLUTION_REFUSED(status, cause, ...)                                              \
    check_convolution_refused(__FILE__, __LINE__, (skipfft_convolution){__VA_ARGS__}, status, cause)
void check_refused(const char *file, int line, skipfft_desc desc, skipfft_status expected,
                   const char *cause);
void check_convolution_refused(const char *file, int line, skipfft_convolution desc,
                               skipfft_status expected, const char *cause);

/* Checks that the message of the latest failure contains `cause`. */
#define CHECK_MENTIONS(cause) check_mentions(__FILE__, __LINE__, cause)
void check_mentions(const char *file, int line, const char *cause);

/* Checks that the output is still what trial_upload put there. */
void check_nothing_written(const trial *t);

#endif
