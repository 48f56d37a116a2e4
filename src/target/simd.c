/* C compilers largely keep the order that they are given, and a CPU has few registers. So loads,
 * constants and twiddle products are written just before their use. Each store is written as early
 * as possible. */
#include "target/simd.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const sf_ir *ir;
    bool *written;
    int *uses; /* that are not yet written */
    bool frugal;
    sf_text *text;
} writer;

static const sf_inst *load_behind(const sf_ir *ir, sf_ref ref) {
    const sf_inst *inst = &ir->insts[ref];
    inst = inst->op == SF_OP_PART ? &ir->insts[inst->arg[0]] : inst;
    return inst->op == SF_OP_LOAD ? inst : NULL;
}

/* A constant needs no register, and a multiply-add absorbs a negation. */
static bool takes_register(const sf_inst *inst) {
    return inst->op != SF_OP_CONST && inst->op != SF_OP_NEG;
}

/* The value whose register an instruction reads, or 0. */
static sf_ref operand(const sf_ir *ir, sf_ref ref, int index) {
    const sf_inst *inst = &ir->insts[ref];
    if (!takes_register(inst) || inst->op == SF_OP_PART)
        return 0;
    const sf_inst *arg = &ir->insts[inst->arg[index]];
    return takes_register(arg) ? inst->arg[index] : arg->arg[0];
}

/* The twiddle, if this ends a part of a product with one. */
static const sf_inst *twiddle_of(const sf_ir *ir, sf_ref ref) {
    const sf_inst *inst = &ir->insts[ref];
    const sf_inst *factor = inst->op == SF_OP_MAD ? load_behind(ir, inst->arg[1]) : NULL;
    return factor && factor->space == SF_SPACE_TABLE ? factor : NULL;
}

static bool waits_for_its_use(const sf_ir *ir, sf_ref ref) {
    const sf_inst *inst = &ir->insts[ref];
    return twiddle_of(ir, ref) ||
           (inst->op != SF_OP_ADD && inst->op != SF_OP_SUB && inst->op != SF_OP_MAD);
}

static bool is_ready(const writer *w, sf_ref ref) {
    if (!ref || w->written[ref])
        return true;
    bool ready = waits_for_its_use(w->ir, ref);
    for (int i = 0; i < SF_MAX_ARGS && ready; i++)
        ready = is_ready(w, w->ir->insts[ref].arg[i]);
    return ready;
}

static bool frees_register(const writer *w, sf_ref ref) {
    bool frees = false;
    for (int i = 0; i < SF_MAX_ARGS; i++) {
        const sf_ref arg = operand(w->ir, ref, i);
        if (arg && !w->written[arg])
            return false;
        frees |= arg && w->uses[arg] == 1;
    }
    return frees;
}

static void write_value(sf_text *text, sf_ref ref, const sf_inst *inst) {
    const sf_ref *arg = inst->arg;
    double constant;
    memcpy(&constant, &inst->imm, sizeof constant);
    sf_print(text, "const vec v%d = ", ref);
    switch (inst->op) {
    case SF_OP_CONST: sf_print(text, "splat((real)%a)", constant); break;
    case SF_OP_LOAD: sf_print(text, "p%d.re", ref); break;
    case SF_OP_PART: sf_print(text, "p%d.im", arg[0]); break;
    case SF_OP_ADD: sf_print(text, "v%d + v%d", arg[0], arg[1]); break;
    case SF_OP_SUB: sf_print(text, "v%d - v%d", arg[0], arg[1]); break;
    case SF_OP_MUL: sf_print(text, "v%d * v%d", arg[0], arg[1]); break;
    case SF_OP_NEG: sf_print(text, "-v%d", arg[0]); break;
    case SF_OP_MAD: sf_print(text, "MAD(v%d, v%d, v%d)", arg[0], arg[1], arg[2]); break;
    default: text->failed = true;
    }
    sf_print(text, ";\n");
}

static void write_inst(const writer *w, sf_ref ref) {
    if (!ref || w->written[ref])
        return;
    w->written[ref] = true;
    const sf_inst *inst = &w->ir->insts[ref];
    for (int i = 0; i < SF_MAX_ARGS; i++) {
        write_inst(w, inst->arg[i]);
        w->uses[operand(w->ir, ref, i)]--;
    }
    if (inst->op == SF_OP_LOAD)
        sf_print(w->text, "const pair p%d = %s(%d);\n", ref,
                 inst->space == SF_SPACE_TABLE ? "TABLE" : "LOAD", (int)inst->imm);
    if (inst->op == SF_OP_STORE)
        sf_print(w->text, "STORE(%d, v%d, v%d);\n", (int)inst->imm, inst->arg[SF_ARG_VALUE],
                 inst->arg[SF_ARG_VALUE + 1]);
    else
        write_value(w->text, ref, inst);
    /* The other part of a load or of a twiddle product follows at once. */
    const sf_inst *twiddle = twiddle_of(w->ir, ref);
    for (sf_ref other = 1; other < w->ir->count; other++)
        if (twiddle ? twiddle_of(w->ir, other) == twiddle
                    : load_behind(w->ir, other) == inst && w->uses[other] > 0)
            write_inst(w, other);
}

/* The first instruction that should not wait for its turn, or 0. */
static sf_ref first_urgent(const writer *w) {
    for (sf_ref ref = 1; ref < w->ir->count; ref++)
        if (!w->written[ref] &&
            (w->ir->insts[ref].op == SF_OP_STORE ? is_ready(w, ref)
                                                 : w->frugal && frees_register(w, ref)))
            return ref;
    return 0;
}

void sf_simd_statements(const sf_ir *ir, bool frugal, sf_text *text) {
    writer w = {ir, calloc((size_t)ir->count, sizeof *w.written),
                calloc((size_t)ir->count, sizeof *w.uses), frugal, text};
    const sf_ref count = w.written && w.uses ? ir->count : 0;
    text->failed |= count == 0;
    for (sf_ref ref = 1; ref < count; ref++)
        for (int i = 0; i < SF_MAX_ARGS; i++)
            w.uses[operand(ir, ref, i)]++;
    for (sf_ref ref = 1; ref < count; ref++) {
        if (!waits_for_its_use(ir, ref))
            write_inst(&w, ref);
        for (sf_ref urgent; (urgent = first_urgent(&w)) != 0;)
            write_inst(&w, urgent);
    }
    free(w.written);
    free(w.uses);
}
