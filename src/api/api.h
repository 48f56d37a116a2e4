/* What the files behind skipfft.h share. */
#ifndef SF_API_API_H
#define SF_API_API_H

#include "run/executable.h"

struct skipfft_plan {
    sf_executable *executable; /* which captured calls hold too */
    double scale[2];           /* forward and inverse */
    bool real_spectrum, describes;
};

/* skipfft_plan_create with a cost model, whose card and coefficients may be left to their defaults.
 */
skipfft_status sf_plan_create(skipfft_plan **plan, const skipfft_desc *desc, sf_model model);

bool sf_is_logging(void);

/* Every public function returns through this, which logs a failure. */
skipfft_status sf_report(skipfft_status status);

/* Copies a caller's struct, which may be from an earlier or a later header. */
skipfft_status sf_read_struct(void *known, size_t known_size, const void *given, size_t given_size,
                              const char *name);
void sf_write_struct(void *given, size_t given_size, const void *known, size_t known_size);

#define SF_REQUIRE(pointer, name)                                                                  \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return sf_fail(SKIPFFT_INVALID_ARGUMENT, "%s is NULL", name);                          \
    } while (0)

#endif
