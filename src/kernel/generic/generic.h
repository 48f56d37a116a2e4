/* The generic kernels: a complex one, a real one and its reverse, in each working format. */
#ifndef SF_KERNEL_GENERIC_GENERIC_H
#define SF_KERNEL_GENERIC_GENERIC_H

#include "ir/ir.h"
#include "kernel/arguments.h"
#include "kernel/generic/script.h"

enum { SF_GENERIC_SLOTS = SF_MAX_PASS_SLOTS + sizeof(sf_script) / sizeof(sf_slot) };

/* Of the pass it looks only at `generic`, `working` and, if it is real, `reversed`. */
void sf_emit_generic(sf_ir *ir, const sf_pass *pass);

#endif
