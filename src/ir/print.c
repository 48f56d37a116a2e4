/* A kernel's IR as text, for people. */
#include <inttypes.h>
#include <string.h>

#include "ir/ir.h"

static void print_value(const sf_ir *ir, sf_ref ref, sf_text *text) {
    const sf_inst *inst = &ir->insts[ref];
    uint32_t low = (uint32_t)inst->imm;
    float single;
    double twice;
    memcpy(&single, &low, sizeof single);
    memcpy(&twice, &inst->imm, sizeof twice);
    if (inst->op != SF_OP_CONST)
        sf_print(text, " %%%d", ref);
    else if (inst->type == SF_F32)
        sf_print(text, " %.9g", single);
    else if (inst->type == SF_F64)
        sf_print(text, " %.17g", twice);
    else
        sf_print(text, " %" PRId64, inst->imm);
}

static void print_operands(const sf_ir *ir, const sf_inst *inst, sf_text *text) {
    static const char *const spaces[] = {"global", "table", "callback", "shared", "peer"};
    bool memory = inst->op == SF_OP_LOAD || inst->op == SF_OP_STORE;
    if (memory)
        sf_print(text, ".%s.%sx%d", spaces[inst->space], sf_format_name(inst->format), inst->count);
    for (int i = 0; i < SF_MAX_ARGS; i++) {
        if (!inst->arg[i])
            continue;
        if (memory && (i == SF_ARG_GUARD || i == SF_ARG_ALIGNED))
            sf_print(text, i == SF_ARG_GUARD              ? " when"
                           : inst->space == SF_SPACE_PEER ? " counted by"
                                                          : " aligned");
        print_value(ir, inst->arg[i], text);
        if (memory && i == SF_ARG_ADDRESS)
            sf_print(text, "%+" PRId64, inst->imm);
    }
    if (inst->op == SF_OP_PARAM)
        sf_print(text, " %" PRId64, inst->imm);
}

void sf_ir_print(const sf_ir *ir, sf_text *text) {
#define SF_OP_TEXT(name, text, effect) text,
    static const char *const names[] = {SF_OPS(SF_OP_TEXT)};
    static const char *const types[] = {"", "bool", "i32", "i64", "f32", "f64"};
    sf_print(text, "kernel threads %d cluster %d shared %d\n", ir->threads, ir->cluster,
             ir->shared_bytes);
    int depth = 1;
    for (sf_ref ref = 1; ref < ir->count; ref++) {
        const sf_inst *inst = &ir->insts[ref];
        if (inst->op == SF_OP_CONST)
            continue;
        depth -= inst->op == SF_OP_END;
        sf_print(text, "%*s", 2 * depth, "");
        depth += inst->op == SF_OP_IF || inst->op == SF_OP_ELSE;
        if (inst->type != SF_VOID)
            sf_print(text, "%%%d:%s = ", ref, types[inst->type]);
        sf_print(text, "%s", inst->op == SF_OP_END && inst->arg[1] ? "repeat" : names[inst->op]);
        if (inst->op != SF_OP_END)
            print_operands(ir, inst, text);
        sf_print(text, "\n");
    }
}
