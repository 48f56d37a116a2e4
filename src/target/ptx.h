/* IR to PTX text. */
#ifndef SF_TARGET_PTX_H
#define SF_TARGET_PTX_H

#include "ir/ir.h"

typedef struct {
    int arch;
    const char *callbacks; /* a module of them, or NULL */
    bool is_for_cuda_12_0; /* whose compiler reads no PTX beyond 8.0 */
} sf_ptx_target;

/* A module is a header, or else a module of callbacks, and any number of kernels. A kernel's one
 * parameter is its argument slots. */
void sf_ptx_header(const sf_ptx_target *target, sf_text *text);
void sf_ptx_kernel(const sf_ir *ir, const char *name, const sf_ptx_target *target, sf_text *text);

/* A module of one kernel with this name. The caller frees the text. */
#define SF_KERNEL_NAME "skipfft"
skipfft_status sf_ptx_module(const sf_ir *ir, const sf_ptx_target *target, char **ptx);

#endif
