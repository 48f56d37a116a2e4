/* Which kernels the library comes with. */
#ifndef TOOLS_PREBUILD_CATALOGUE_H
#define TOOLS_PREBUILD_CATALOGUE_H

#include <stdio.h>
#include <stdlib.h>

#include "gpu/planner/subproblem.h"

enum { MOST_KERNELS = 2048 };

/* One kernel, as a pass of a typical problem. A generic kernel has only its module and its pass. */
typedef struct {
    char name[48]; /* unique, such as "f32 r2c 2048x1024" */
    int module;
    int64_t bytes; /* of the problem's input */
    bool reversed; /* the problem, not the pass */
    sf_untiled_pass untiled;
    sf_pointer pointers[SF_NYQUIST + 1]; /* by channel */
} entry;

/* The entries of one module are consecutive. */
typedef struct {
    sf_gpu gpu; /* a typical one of the architecture */
    int count, module_count;
    entry entries[MOST_KERNELS];
} catalogue;

void list_catalogue(catalogue *c, int arch);

/* Ends the program unless the condition holds. */
static inline void require(bool condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "The catalogue of kernels: %s. %s\n", what, sf_message());
    exit(EXIT_FAILURE);
}

#endif
