/* Appends instructions, with constant folding and common-subexpression elimination. */
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "ir/ir.h"

/* Stands in for every instruction once an allocation has failed. */
static const sf_inst nothing;

static const sf_inst *at(const sf_ir *ir, sf_ref ref) {
    return ir->failed ? &nothing : &ir->insts[ref];
}

bool sf_op_has_effect(sf_op op) {
#define SF_OP_EFFECT(name, text, effect) effect,
    static const bool effects[] = {SF_OPS(SF_OP_EFFECT)};
    return effects[op];
}

static bool can_share(const sf_inst *inst) {
    if (inst->op == SF_OP_LOAD)
        return inst->space == SF_SPACE_TABLE ||
               (inst->space == SF_SPACE_SHARED && inst->reuse != SF_REUSE_LATER);
    return !sf_op_has_effect(inst->op) && inst->op != SF_OP_PART && inst->op != SF_OP_NONE &&
           inst->op != SF_OP_VARIABLE && inst->op != SF_OP_GET;
}

static sf_ref *find_known(const sf_ir *ir, sf_inst inst) {
    inst.region = 0;
    uint64_t mask = 2 * (uint64_t)ir->capacity - 1;
    for (uint64_t slot = sf_hash(&inst, sizeof inst);; slot++) {
        sf_ref *entry = &ir->known[slot & mask];
        sf_inst other = ir->insts[*entry];
        other.region = 0;
        if (!*entry || memcmp(&inst, &other, sizeof inst) == 0)
            return entry;
    }
}

static void grow(sf_ir *ir) {
    int32_t capacity = ir->capacity ? 2 * ir->capacity : 2048;
    sf_inst *insts = realloc(ir->insts, (size_t)capacity * sizeof *insts);
    if (insts)
        ir->insts = insts;
    free(ir->known);
    ir->known = calloc(2 * (size_t)capacity, sizeof *ir->known);
    ir->failed = !insts || !ir->known;
    ir->capacity = capacity;
    for (sf_ref ref = 1; ref < ir->count && !ir->failed; ref++)
        if (can_share(&ir->insts[ref]))
            *find_known(ir, ir->insts[ref]) = ref;
}

static bool is_open(const sf_ir *ir, int32_t region) {
    for (int depth = 0; depth <= ir->depth; depth++)
        if (ir->open[depth] == region)
            return true;
    return false;
}

static sf_ref append(sf_ir *ir, sf_inst inst) {
    if (!ir->failed && ir->count == ir->capacity)
        grow(ir);
    if (ir->failed)
        return 0;
    if (can_share(&inst)) {
        sf_ref *entry = find_known(ir, inst);
        if (*entry && is_open(ir, ir->insts[*entry].region))
            return *entry;
        *entry = ir->count;
    }
    inst.region = inst.op == SF_OP_CONST ? 0 : ir->open[ir->depth];
    ir->insts[ir->count] = inst;
    return ir->count++;
}

void sf_ir_begin(sf_ir *ir) {
    *ir = (sf_ir){.cluster = 1};
    append(ir, nothing);
}

void sf_ir_free(sf_ir *ir) {
    free(ir->insts);
    free(ir->known);
    *ir = (sf_ir){0};
}

sf_type sf_ir_type(const sf_ir *ir, sf_ref ref) {
    return at(ir, ref)->type;
}

static bool is_integer_constant(const sf_ir *ir, sf_ref ref) {
    return at(ir, ref)->op == SF_OP_CONST && at(ir, ref)->type < SF_F32;
}

bool sf_ir_is(const sf_ir *ir, sf_ref ref, int64_t constant) {
    return is_integer_constant(ir, ref) && at(ir, ref)->imm == constant;
}

sf_ref sf_ir_int(sf_ir *ir, sf_type type, int64_t value) {
    int64_t wrapped = type == SF_I32 ? (int32_t)(uint32_t)value : value;
    return append(ir, (sf_inst){.op = SF_OP_CONST, .type = type, .imm = wrapped});
}

sf_ref sf_ir_float(sf_ir *ir, sf_type type, double value) {
    sf_inst inst = {.op = SF_OP_CONST, .type = type};
    float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    inst.imm = bits;
    if (type == SF_F64)
        memcpy(&inst.imm, &value, sizeof value);
    return append(ir, inst);
}

sf_ref sf_ir_param(sf_ir *ir, sf_type type, int slot) {
    ir->params = (int)sf_max(ir->params, slot + 1);
    return append(ir, (sf_inst){.op = SF_OP_PARAM, .type = type, .imm = slot});
}

sf_ref sf_ir_variable(sf_ir *ir, sf_type type) {
    return append(ir, (sf_inst){.op = SF_OP_VARIABLE, .type = type});
}

sf_ref sf_ir_special(sf_ir *ir, sf_op op) {
    return append(ir, (sf_inst){.op = op, .type = SF_I32});
}

sf_ref sf_ir_convert(sf_ir *ir, sf_type type, sf_ref value) {
    if (sf_ir_type(ir, value) == type)
        return value;
    if (is_integer_constant(ir, value))
        return sf_ir_int(ir, type, at(ir, value)->imm);
    return append(ir, (sf_inst){.op = SF_OP_CONVERT, .type = type, .arg = {value}});
}

sf_ref sf_ir_to_float(sf_ir *ir, sf_type type, sf_ref integer) {
    return append(ir, (sf_inst){.op = SF_OP_FLOAT, .type = type, .arg = {integer}});
}

/* An existing or simpler value that equals the operation, or none. */
static sf_ref fold(sf_ir *ir, sf_op op, sf_ref a, sf_ref b, sf_ref c) {
    bool logical = sf_ir_type(ir, a) == SF_BOOL;
    switch (op) {
    case SF_OP_ADD: return sf_ir_is(ir, a, 0) ? b : sf_ir_is(ir, b, 0) ? a : 0;
    case SF_OP_SUB:
    case SF_OP_SHIFT: return sf_ir_is(ir, b, 0) ? a : 0;
    case SF_OP_MUL: return sf_ir_is(ir, b, 1) ? a : sf_ir_is(ir, b, 0) ? b : 0;
    case SF_OP_MAD_WIDE: return sf_ir_is(ir, a, 0) ? c : 0;
    case SF_OP_MAD:
        if (sf_ir_is(ir, a, 0) || sf_ir_is(ir, b, 0))
            return c;
        if (sf_ir_is(ir, b, 1))
            return sf_ir_op2(ir, SF_OP_ADD, a, c);
        return sf_ir_is(ir, c, 0) ? sf_ir_op2(ir, SF_OP_MUL, a, b) : 0;
    case SF_OP_AND:
    case SF_OP_OR:
        if (!logical)
            return 0;
        if (is_integer_constant(ir, a))
            return sf_ir_is(ir, a, op == SF_OP_AND) ? b : a;
        return is_integer_constant(ir, b) ? fold(ir, op, b, a, 0) : a == b ? a : 0;
    case SF_OP_NOT:
        if (is_integer_constant(ir, a))
            return sf_ir_bool(ir, sf_ir_is(ir, a, 0));
        return at(ir, a)->op == SF_OP_NOT ? at(ir, a)->arg[0] : 0;
    case SF_OP_SELECT: return sf_ir_is(ir, a, 1) || b == c ? b : sf_ir_is(ir, a, 0) ? c : 0;
    default: return 0;
    }
}

static sf_type result_type(const sf_ir *ir, sf_op op, sf_ref a, sf_ref b) {
    switch (op) {
    case SF_OP_LESS:
    case SF_OP_EQUAL: return SF_BOOL;
    case SF_OP_WIDEN:
    case SF_OP_MAD_WIDE: return SF_I64;
    case SF_OP_SET:
    case SF_OP_PREFETCH:
    case SF_OP_EXPECT:
    case SF_OP_SIGNAL:
    case SF_OP_AWAIT: return SF_VOID;
    case SF_OP_SELECT: return sf_ir_type(ir, b);
    default: return sf_ir_type(ir, a);
    }
}

sf_ref sf_ir_op(sf_ir *ir, sf_op op, sf_ref a, sf_ref b, sf_ref c) {
    sf_ref folded = fold(ir, op, a, b, c);
    if (folded)
        return folded;
    return append(ir, (sf_inst){.op = op, .type = result_type(ir, op, a, b), .arg = {a, b, c}});
}

static sf_inst memory_inst(const sf_ir *ir, sf_op op, sf_place place) {
    return (sf_inst){
        .op = op,
        .space = place.space,
        .format = place.format,
        .count = (uint8_t)place.count,
        .reuse = place.reuse,
        .era = ir->era,
        .arg = {place.address, sf_ir_is(ir, place.guard, 1) ? 0 : place.guard, place.aligned},
        .imm = place.offset};
}

void sf_ir_load(sf_ir *ir, sf_place place, sf_ref *values) {
    sf_inst inst = memory_inst(ir, SF_OP_LOAD, place);
    inst.type = place.format == SF_FORMAT_I64   ? SF_I64
                : sf_is_integer(place.format)   ? SF_I32
                : place.format == SF_FORMAT_F64 ? SF_F64
                                                : SF_F32;
    if (sf_ir_is(ir, place.guard, 0)) {
        for (int i = 0; i < place.count; i++)
            values[i] = sf_ir_int(ir, inst.type, 0); /* all bits zero, in any type */
        return;
    }
    sf_ref next = ir->count, load = append(ir, inst);
    values[0] = load;
    for (int i = 1; i < place.count; i++) {
        sf_inst part = {.op = SF_OP_PART, .type = inst.type, .arg = {load}};
        values[i] = load == next || ir->failed ? append(ir, part) : load + i;
    }
}

void sf_ir_store(sf_ir *ir, sf_place place, const sf_ref *values) {
    sf_inst inst = memory_inst(ir, SF_OP_STORE, place);
    for (int i = 0; i < place.count; i++)
        inst.arg[SF_ARG_VALUE + i] = values[i];
    if (place.space == SF_SPACE_PEER)
        inst.arg[SF_ARG_MBARRIER] = place.mbarrier;
    if (!sf_ir_is(ir, place.guard, 0))
        append(ir, inst);
}

void sf_ir_bulk(sf_ir *ir, sf_op op, sf_ref global, sf_ref bytes, sf_ref shared, int32_t mbarrier) {
    append(ir, (sf_inst){.op = op,
                         .arg = {global, bytes, op == SF_OP_BULK_PREFETCH ? 0 : shared},
                         .imm = op == SF_OP_BULK_LOAD ? mbarrier / 8 : 0});
}

static void open_region(sf_ir *ir, sf_op op, sf_ref condition) {
    sf_ref region = append(ir, (sf_inst){.op = op, .arg = {condition}});
    ir->open[++ir->depth] = region;
}

void sf_ir_if(sf_ir *ir, sf_ref condition) {
    open_region(ir, SF_OP_IF, condition);
}

void sf_ir_else(sf_ir *ir) {
    sf_ref condition = at(ir, ir->open[ir->depth])->arg[0];
    sf_ir_end(ir);
    open_region(ir, SF_OP_ELSE, condition);
}

void sf_ir_end(sf_ir *ir) {
    sf_ir_repeat(ir, 0);
}

sf_ref sf_ir_loop(sf_ir *ir) {
    return append(ir, (sf_inst){.op = SF_OP_LOOP});
}

void sf_ir_repeat(sf_ir *ir, sf_ref loop) {
    append(ir, (sf_inst){.op = SF_OP_END, .arg = {ir->open[ir->depth], loop}});
    ir->depth--;
}

void sf_ir_sync(sf_ir *ir, sf_op op, int imm) {
    append(ir, (sf_inst){.op = op, .imm = imm});
    /* In a generic kernel, the script's values that were loaded before a grid wait stay valid. */
    ir->era += op != SF_OP_GRID_WAIT || !ir->sized_at_launch;
}

void sf_ir_receive(sf_ir *ir, sf_ref mbarrier) {
    append(ir, (sf_inst){.op = SF_OP_RECEIVE, .arg = {mbarrier}});
    ir->era++;
}

bool sf_ir_depends(const sf_ir *ir, sf_ref value, sf_ref on) {
    if (!on || value <= on)
        return on && value == on;
    for (int i = 0; i < SF_MAX_ARGS; i++)
        if (sf_ir_depends(ir, at(ir, value)->arg[i], on))
            return true;
    return false;
}
