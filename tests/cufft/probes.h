/* Single calls at the edges of the interface, each with the code that it should return. */
#ifndef TEST_CUFFT_PROBES_H
#define TEST_CUFFT_PROBES_H

#include <skipfft.h>

#include "library.h"

/* For the code of NVIDIA's library. Calls that would launch on bad memory are not tried on it. */
enum { SAME = -1, NOT_TRIED = -2 };

typedef struct props props;

typedef struct probe {
    const char *name;
    int ours, nvidias; /* docs/cufft.md lists each difference */
    int (*call)(const library *lib, props *at);
} probe;

extern const probe probes[];
extern const int probe_count;

/* The code that the call returns; -1 if its plans and arrays cannot be made. */
int probe_run(const probe *which, const library *lib, skipfft_device device);

#endif
