/* The generic kernels: a complex one, a real one and its reverse, in each working format, and
 * the same three as wide ones in f32. */
#ifndef SF_GPU_KERNEL_GENERIC_GENERIC_H
#define SF_GPU_KERNEL_GENERIC_GENERIC_H

#include "gpu/kernel/arguments.h"
#include "gpu/kernel/generic/script.h"
#include "ir/ir.h"

/* It takes the arguments of any pass up to SF_SLOT_LOOPS, with the script in this one. */
enum { SF_SLOT_SCRIPT = SF_SLOT_TABLES_AGAIN };

/* Of the pass it looks only at `generic`, `working` and, if it is real, `reversed`. */
void sf_emit_generic(sf_ir *ir, const sf_pass *pass);

#endif
