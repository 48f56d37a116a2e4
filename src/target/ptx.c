#include "target/ptx.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "target/callback.h"

/* Instruction n writes register n of its type's class. %h, %t and %q are temporaries. */
static const char register_class[] = " prdfg";
static const char *const type_name[] = {"", "pred", "s32", "s64", "f32", "f64"};

typedef struct {
    const sf_ir *ir;
    sf_text *text;
    int arch;
    bool sends;               /* see can_send */
    sf_callback callbacks[2]; /* the store and the load */
} writer;

typedef struct {
    char text[32];
} operand;

static operand value(const writer *w, sf_ref ref) {
    const sf_inst *inst = &w->ir->insts[ref];
    operand name;
    if (inst->op != SF_OP_CONST)
        snprintf(name.text, sizeof name.text, "%%%c%d", register_class[inst->type], ref);
    else if (inst->type == SF_F32)
        snprintf(name.text, sizeof name.text, "0f%08" PRIX32, (uint32_t)inst->imm);
    else if (inst->type == SF_F64)
        snprintf(name.text, sizeof name.text, "0d%016" PRIX64, (uint64_t)inst->imm);
    else
        snprintf(name.text, sizeof name.text, "%" PRId64, inst->imm);
    return name;
}

/* ---- Memory ---- */

static bool is_sent(const writer *w, const sf_inst *inst) {
    return w->sends && inst->op == SF_OP_STORE && inst->space == SF_SPACE_PEER;
}

static const char *space_text(const writer *w, const sf_inst *inst) {
    /* Neighbouring blocks will want the rest of the 256 bytes. Older GPUs take no such hint. */
    const char *loads[] = {w->arch >= 80 ? "global.L2::256B" : "global", "global.cg", "global.cs"};
    switch (inst->space) {
    /* The assembler moves no plain load across a barrier. */
    case SF_SPACE_TABLE: return inst->reuse == SF_REUSE_SOON ? "global.ca" : "global.nc";
    /* Nor does it move a volatile one out of a loop, to keep it in a register or spill it. */
    case SF_SPACE_SHARED: return inst->reuse == SF_REUSE_NEVER ? "volatile.shared" : "shared";
    case SF_SPACE_PEER:
        return is_sent(w, inst) ? "async.weak.shared::cluster.mbarrier::complete_tx::bytes"
                                : "shared::cluster";
    default:
        if (inst->op == SF_OP_LOAD)
            return loads[inst->reuse];
        return inst->reuse == SF_REUSE_NEVER ? "global.cs" : "global";
    }
}

/* One load or store of `count` of the instruction's values, from value `first` on. */
static void write_transfer(const writer *w, const sf_inst *inst, const char *guard,
                           const operand *values, int first, int count) {
    int bytes = sf_format_bytes(inst->format);
    bool load = inst->op == SF_OP_LOAD;
    operand base = value(w, inst->arg[SF_ARG_ADDRESS]);
    int64_t offset = inst->imm + (int64_t)first * bytes;
    if (offset != (int32_t)offset) {
        sf_print(w->text, "add.s64 %%far, %s, %" PRId64 ";\n", base.text, offset);
        base = (operand){"%far"};
        offset = 0;
    }
    sf_print(w->text, "%s%s.%s%s.%s ", guard, load ? "ld" : "st", space_text(w, inst),
             count == 1   ? ""
             : count == 2 ? ".v2"
                          : ".v4",
             sf_is_half(inst->format) ? "b16" : sf_format_name(inst->format));
    if (!load)
        sf_print(w->text, "[%s+%" PRId64 "], ", base.text, offset);
    for (int i = 0; i < count; i++)
        sf_print(w->text, "%s%s", i > 0 ? ", " : count > 1 ? "{" : "", values[first + i].text);
    sf_print(w->text, "%s", count > 1 ? "}" : "");
    if (load)
        sf_print(w->text, ", [%s+%" PRId64 "]", base.text, offset);
    if (is_sent(w, inst))
        sf_print(w->text, ", [%s]", value(w, inst->arg[SF_ARG_MBARRIER]).text);
    sf_print(w->text, ";\n");
}

static void write_callback(const writer *w, const sf_inst *inst, const operand *values) {
    int number = (int)(inst - w->ir->insts);
    operand offset = value(w, inst->arg[SF_ARG_ADDRESS]);
    sf_callback_use use = {inst->imm,
                           offset.text,
                           {values[0].text, values[1].text},
                           inst->count,
                           8 * sf_format_bytes(inst->format)};
    if (inst->arg[SF_ARG_GUARD])
        sf_print(w->text, "@!%s bra skip%d;\n", value(w, inst->arg[SF_ARG_GUARD]).text, number);
    sf_write_callback(&w->callbacks[inst->op == SF_OP_LOAD], &use, w->text);
    sf_print(w->text, "skip%d:\n", number);
}

static void write_transfers(const writer *w, const sf_inst *inst, const operand *values) {
    if (inst->space == SF_SPACE_CALLBACK) {
        write_callback(w, inst, values);
        return;
    }
    sf_ref guard = inst->arg[SF_ARG_GUARD], aligned = inst->arg[SF_ARG_ALIGNED];
    if (!aligned || inst->space == SF_SPACE_PEER) {
        char prefix[40] = "";
        if (guard)
            snprintf(prefix, sizeof prefix, "@%s ", value(w, guard).text);
        write_transfer(w, inst, prefix, values, 0, inst->count);
        return;
    }
    sf_print(w->text, "mov.pred %%q0, %s;\nnot.pred %%q1, %%q0;\n", value(w, aligned).text);
    for (int i = 0; guard && i < 2; i++)
        sf_print(w->text, "and.pred %%q%d, %%q%d, %s;\n", i, i, value(w, guard).text);
    write_transfer(w, inst, "@%q0 ", values, 0, inst->count);
    for (int i = 0; i < inst->count; i++)
        write_transfer(w, inst, "@%q1 ", values, i, 1);
}

static void write_load(const writer *w, sf_ref ref) {
    const sf_inst *inst = &w->ir->insts[ref];
    int bits = sf_is_half(inst->format) ? 16 : sf_format_bytes(inst->format) == 8 ? 64 : 32;
    operand values[4];
    for (int i = 0; i < inst->count; i++) {
        values[i] = value(w, ref + i);
        if (bits == 16)
            snprintf(values[i].text, sizeof values[i].text, "%%h%d", i);
        if (inst->arg[SF_ARG_GUARD])
            sf_print(w->text, "mov.b%d %s, 0;\n", bits, values[i].text);
    }
    write_transfers(w, inst, values);
    for (int i = 0; i < inst->count; i++) {
        if (inst->format == SF_FORMAT_F16)
            sf_print(w->text, "cvt.f32.f16 %%f%d, %%h%d;\n", ref + i, i);
        if (inst->format == SF_FORMAT_BF16)
            sf_print(w->text, "mov.b32 %%f%d, {0, %%h%d};\n", ref + i, i);
    }
}

static void write_narrowing(const writer *w, sf_format format, int half, const char *single) {
    if (format == SF_FORMAT_F16 || w->arch >= 80) {
        sf_print(w->text, "cvt.rn.%s.f32 %%h%d, %s;\n", sf_format_name(format), half, single);
        return;
    }
    /* Older GPUs have no conversion to bf16: round the bits, and keep a NaN a NaN. */
    sf_print(w->text,
             "mov.b32 %%t0, %s;\nbfe.u32 %%t1, %%t0, 16, 1;\nadd.u32 %%t1, %%t1, 32767;\n"
             "add.u32 %%t1, %%t1, %%t0;\nshr.u32 %%t1, %%t1, 16;\nsetp.nan.f32 %%q0, %%t0, %%t0;\n"
             "selp.b32 %%t1, 32767, %%t1, %%q0;\ncvt.u16.u32 %%h%d, %%t1;\n",
             single, half);
}

static void write_store(const writer *w, const sf_inst *inst) {
    operand values[2];
    for (int i = 0; i < inst->count; i++) {
        values[i] = value(w, inst->arg[SF_ARG_VALUE + i]);
        if (sf_is_half(inst->format)) {
            write_narrowing(w, inst->format, i, values[i].text);
            snprintf(values[i].text, sizeof values[i].text, "%%h%d", i);
        }
    }
    write_transfers(w, inst, values);
}

/* ---- Everything else ---- */

/* These need sm_90 and PTX 8.0. */
static const char *bulk_pattern(sf_op op) {
    switch (op) {
    case SF_OP_BULK_LOAD:
        return "mbarrier.init.shared::cta.b64 [tile+I], 1;\nfence.mbarrier_init.release.cluster;\n"
               "mbarrier.arrive.expect_tx.shared::cta.b64 _, [tile+I], B;\n"
               "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
               "[C], [A], B, [tile+I];";
    case SF_OP_BULK_STORE:
        return "cp.async.bulk.global.shared::cta.bulk_group [A], [C], B;\n"
               "cp.async.bulk.commit_group;\ncp.async.bulk.wait_group.read 0;";
    case SF_OP_BULK_PREFETCH: return "cp.async.bulk.prefetch.L2.global [A], B;";
    case SF_OP_BULK_FENCE: return "fence.proxy.async.shared::cta;";
    default: return NULL;
    }
}

/* A pattern has D for the result, A, B and C for the arguments, T and S for the types of the result
 * and of A, I for the immediate's byte offset, N for the instruction's number, X for the next
 * one's, and Y and Z for those of the first two arguments. */
static const char *pattern(const writer *w, const sf_inst *inst) {
    bool real = inst->type >= SF_F32, logical = inst->type == SF_BOOL;
    bool early_launch = w->arch >= 90;
    switch ((sf_op)inst->op) {
    case SF_OP_PARAM: return "ld.param.T D, [slots+I];";
    case SF_OP_GET: return "mov.T D, A;";
    case SF_OP_SET: return "mov.S A, B;";
    case SF_OP_THREAD: return "mov.u32 D, %tid.x;";
    case SF_OP_CLUSTER:
        return w->ir->cluster > 1 ? "mov.u32 D, %clusterid.x;" : "mov.u32 D, %ctaid.x;";
    case SF_OP_RANK: return "mov.u32 D, %cluster_ctarank;";
    case SF_OP_SHARED: return "mov.u32 D, tile;";
    case SF_OP_PEER: return "mapa.shared::cluster.u32 D, A, B;";
    case SF_OP_ADD: return real ? "add.rn.T D, A, B;" : "add.T D, A, B;";
    case SF_OP_SUB: return real ? "sub.rn.T D, A, B;" : "sub.T D, A, B;";
    case SF_OP_MUL: return real ? "mul.rn.T D, A, B;" : "mul.lo.T D, A, B;";
    case SF_OP_MAD: return real ? "fma.rn.T D, A, B, C;" : "mad.lo.T D, A, B, C;";
    case SF_OP_NEG: return "neg.T D, A;";
    case SF_OP_DIV: return "div.rn.T D, A, B;";
    case SF_OP_SQRT: return "sqrt.rn.T D, A;";
    case SF_OP_FLOAT: return "cvt.rn.T.s32 D, A;";
    case SF_OP_MIN: return "min.T D, A, B;";
    case SF_OP_MUL_HIGH: return "mul.hi.u32 D, A, B;";
    case SF_OP_MAD_WIDE: return "mad.wide.s32 D, A, B, C;";
    case SF_OP_SHIFT: return inst->type == SF_I32 ? "shr.u32 D, A, B;" : "shr.u64 D, A, B;";
    case SF_OP_AND: return logical ? "and.pred D, A, B;" : "and.b32 D, A, B;";
    case SF_OP_OR: return "or.pred D, A, B;";
    case SF_OP_NOT: return "not.pred D, A;";
    case SF_OP_CONVERT: return "cvt.T.S D, A;";
    case SF_OP_WIDEN: return "cvt.u64.u32 D, A;";
    case SF_OP_LESS: return "setp.lt.S D, A, B;";
    case SF_OP_EQUAL: return "setp.eq.S D, A, B;";
    case SF_OP_SELECT: return "selp.T D, B, C, A;";
    case SF_OP_PREFETCH: return "prefetch.global.L2 [A];";
    case SF_OP_SIGNAL: return "red.release.gpu.global.add.u32 [A], 1;";
    case SF_OP_AWAIT:
        return "spinN:\nld.acquire.gpu.global.u32 %t0, [A];\nsetp.lt.s32 %q0, %t0, B;\n"
               "@%q0 bra spinN;";
    case SF_OP_IF: return "@!A bra skipN;";
    case SF_OP_LOOP: return "loopN:\n.pragma \"nounroll\";";
    case SF_OP_END:
        if (inst + 1 < w->ir->insts + w->ir->count && inst[1].op == SF_OP_ELSE)
            return "bra skipX;\nskipY:";
        return inst->arg[1] ? "bra loopZ;\nskipY:" : "skipY:";
    case SF_OP_BARRIER: return "bar.sync 0;";
    /* PTX has no instruction for this purpose, but an event for the profiler has that effect. */
    case SF_OP_FENCE: return "pmevent 0;";
    case SF_OP_EXPECT:
        return w->sends ? "mov.u32 %t0, %tid.x;\nsetp.eq.u32 %q0, %t0, 0;\n"
                          "@%q0 mbarrier.init.shared::cta.b64 [A], 1;\n"
                          "@%q0 mbarrier.arrive.expect_tx.shared::cta.b64 _, [A], B;\n"
                          "fence.mbarrier_init.release.cluster;"
                        : NULL;
    case SF_OP_RECEIVE:
        return w->sends || w->ir->cluster == 1
                   ? "spinN:\nmbarrier.try_wait.parity.shared::cta.b64 %q0, [A], 0;\n"
                     "@!%q0 bra spinN;"
                   : "barrier.cluster.arrive.aligned;\nbarrier.cluster.wait.aligned;";
    /* An arrival with a release waits for all the thread's accesses to reach the L2. For those to
     * its own shared memory a block's fence is enough: it assembles to the same MEMBAR as
     * PTX 8.6's fence.release.sync_restrict::shared::cta.cluster, which is meant for this. */
    case SF_OP_ARRIVE:
        return inst->imm == SF_ORDERS_ALL ? "barrier.cluster.arrive.aligned;"
               : inst->imm == SF_ORDERS_NOTHING
                   ? "barrier.cluster.arrive.relaxed.aligned;"
                   : "fence.acq_rel.cta;\nbarrier.cluster.arrive.relaxed.aligned;";
    case SF_OP_WAIT: return "barrier.cluster.wait.aligned;";
    case SF_OP_GRID_RELEASE: return early_launch ? "griddepcontrol.launch_dependents;" : NULL;
    case SF_OP_GRID_WAIT: return early_launch ? "griddepcontrol.wait;" : NULL;
    default: return bulk_pattern(inst->op);
    }
}

static void write_pattern(const writer *w, sf_ref ref, const char *text) {
    const sf_inst *inst = &w->ir->insts[ref];
    for (;; text++) {
        int plain = 0;
        while (text[plain] && !strchr("DABCTSINXYZ", text[plain]))
            plain++;
        sf_print(w->text, "%.*s", plain, text);
        text += plain;
        switch (*text) {
        case '\0': sf_print(w->text, "\n"); return;
        case 'D': sf_print(w->text, "%s", value(w, ref).text); break;
        case 'T': sf_print(w->text, "%s", type_name[inst->type]); break;
        case 'S': sf_print(w->text, "%s", type_name[w->ir->insts[inst->arg[0]].type]); break;
        case 'I': sf_print(w->text, "%" PRId64, 8 * inst->imm); break;
        case 'N':
        case 'X': sf_print(w->text, "%d", ref + (*text == 'X')); break;
        case 'Y':
        case 'Z': sf_print(w->text, "%d", inst->arg[*text - 'Y']); break;
        default: sf_print(w->text, "%s", value(w, inst->arg[*text - 'A']).text);
        }
    }
}

/* Whether stores to a peer can be st.async, which came with PTX 8.1. Callbacks bring their own
 * version. Without it they are plain stores, and a barrier over the cluster receives them. */
static bool can_send(const sf_ptx_target *target) {
    return target->arch >= 90 && !target->is_for_cuda_12_0 && !target->callbacks;
}

void sf_ptx_header(const sf_ptx_target *target, sf_text *text) {
    /* The driver compiles sm_90 text for every later GPU, also for those not yet made. */
    if (target->callbacks)
        sf_print(text, "%s\n", target->callbacks);
    else
        sf_print(text, ".version 8.%d\n.target sm_%d\n.address_size 64\n", can_send(target),
                 (int)sf_min(target->arch, 90));
    sf_print(text, ".extern .shared .align 128 .b8 tile[];\n");
}

void sf_ptx_kernel(const sf_ir *ir, const char *name, const sf_ptx_target *target, sf_text *text) {
    writer w = {ir, text, target->arch, .sends = can_send(target)};
    for (int loads = 0; loads < 2 && target->callbacks; loads++)
        w.callbacks[loads] = sf_find_callback(target->callbacks, loads);
    sf_print(text, "\n.visible .entry %s(.param .align 8 .b8 slots[%d])\n", name, 8 * ir->params);
    sf_print(text, ".%sntid %d, 1, 1\n.minnctapersm %d\n", ir->sized_at_launch ? "max" : "req",
             ir->threads, ir->resident_blocks);
    if (ir->cluster > 1)
        sf_print(text, ".reqnctapercluster %d, 1, 1\n", ir->cluster);
    sf_print(text,
             "{\n.reg .b16 %%h<2>;\n.reg .b32 %%t<2>;\n.reg .pred %%q<2>;\n.reg .b64 %%far;\n");
    for (int type = SF_BOOL; type <= SF_F64; type++)
        sf_print(text, ".reg .%s %%%c<%d>;\n",
                 type == SF_BOOL                    ? "pred"
                 : type == SF_I32 || type == SF_F32 ? "b32"
                                                    : "b64",
                 register_class[type], ir->count);
    for (sf_ref ref = 1; ref < ir->count; ref++) {
        const sf_inst *inst = &ir->insts[ref];
        const char *line = pattern(&w, inst);
        if (line)
            write_pattern(&w, ref, line);
        else if (inst->op == SF_OP_LOAD)
            write_load(&w, ref);
        else if (inst->op == SF_OP_STORE)
            write_store(&w, inst);
    }
    sf_print(text, "ret;\n}\n");
}

skipfft_status sf_ptx_module(const sf_ir *ir, const sf_ptx_target *target, char **ptx) {
    sf_text text = {0};
    sf_ptx_header(target, &text);
    sf_ptx_kernel(ir, SF_KERNEL_NAME, target, &text);
    return sf_text_finish(&text, ptx);
}
