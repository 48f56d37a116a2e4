/* Which kernels the library comes with. */
#ifndef TOOLS_PREBUILD_CATALOGUE_H
#define TOOLS_PREBUILD_CATALOGUE_H

#include "gpu/kernel/prebuilt.h"

enum { MOST_KERNELS = 2048 };

/* The kernels of one module are consecutive. */
typedef struct {
    int count, module_count;
    sf_pass passes[MOST_KERNELS];
    sf_prebuilt_kernel kernels[MOST_KERNELS]; /* all but their `pass` and `shared_bytes` */
} catalogue;

void list_kernels(catalogue *c, int arch);

/* Ends the program unless the condition holds. */
void require(bool condition, const char *what);

#endif
