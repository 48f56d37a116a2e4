/* Removes the instructions that nothing uses. */
#include <stdlib.h>
#include <string.h>

#include "ir/ir.h"

static void mark_used(const sf_ir *ir, sf_ref *used) {
    for (sf_ref ref = ir->count - 1; ref > 0; ref--) {
        const sf_inst *inst = &ir->insts[ref];
        if (!used[ref] && !sf_op_has_effect(inst->op))
            continue;
        used[ref] = 1;
        for (int i = 0; i < SF_MAX_ARGS; i++)
            used[inst->arg[i]] = 1;
        for (int i = 1; inst->op == SF_OP_LOAD && i < inst->count; i++)
            used[ref + i] = 1;
    }
}

skipfft_status sf_ir_finish(sf_ir *ir) {
    if (ir->failed) {
        sf_ir_free(ir);
        return sf_out_of_memory("a kernel");
    }
    sf_ref *moved = ir->known; /* nonzero for a used instruction, and then its new position */
    memset(moved, 0, (size_t)ir->count * sizeof *moved);
    mark_used(ir, moved);
    moved[0] = 0;
    sf_ref kept = 1;
    for (sf_ref ref = 1; ref < ir->count; ref++) {
        if (!moved[ref])
            continue;
        sf_inst inst = ir->insts[ref];
        for (int i = 0; i < SF_MAX_ARGS; i++)
            inst.arg[i] = moved[inst.arg[i]];
        inst.region = moved[inst.region];
        moved[ref] = kept;
        ir->insts[kept++] = inst;
    }
    ir->count = kept;
    free(ir->known);
    ir->known = NULL;
    return SKIPFFT_OK;
}
