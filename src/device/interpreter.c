#include "device/interpreter.h"

#include <stdlib.h>
#include <string.h>

#include "device/operations.h"

typedef struct {
    const sf_program *program;
    const sf_ir *ir;
    const uint64_t *slots;
    sf_checker *checker;
    int threads; /* of the whole cluster */
    int64_t cluster;

    uint64_t *registers, *addresses;
    int32_t *masks; /* of the open regions, and then of one access */
    int depth;
    char *shared;
} machine;

static void *values(const machine *m, sf_ref ref) {
    return m->registers + (size_t)m->program->register_of[ref] * (size_t)m->threads;
}

static int32_t *mask_at(const machine *m, int depth) {
    return m->masks + (size_t)depth * (size_t)m->threads;
}

static void fill(const machine *m, sf_ref ref, uint64_t bits) {
    sf_type type = m->ir->insts[ref].type;
    uint64_t *wide = values(m, ref);
    uint32_t *narrow = values(m, ref);
    if (type == SF_I64 || type == SF_F64)
        for (int t = 0; t < m->threads; t++)
            wide[t] = bits;
    else
        for (int t = 0; t < m->threads; t++)
            narrow[t] = (uint32_t)bits;
}

static void identify(const machine *m, sf_ref ref) {
    const sf_inst *inst = &m->ir->insts[ref];
    uint32_t *result = values(m, ref);
    const uint32_t *address = values(m, inst->arg[0]), *rank = values(m, inst->arg[1]);
    for (uint32_t block = 0, t = 0; block < (uint32_t)m->ir->cluster; block++)
        for (uint32_t thread = 0; thread < (uint32_t)m->ir->threads; thread++, t++)
            result[t] = inst->op == SF_OP_THREAD ? thread
                        : inst->op == SF_OP_RANK ? block
                        : inst->op == SF_OP_SHARED
                            ? block << SF_SHARED_BITS
                            : address[t] + ((rank[t] - block) << SF_SHARED_BITS);
}

static void assign(const machine *m, sf_ref to, sf_ref from) {
    const int32_t *active = mask_at(m, m->depth);
    sf_type type = m->ir->insts[to].type;
    uint64_t *wide = values(m, to), *wide_from = values(m, from);
    uint32_t *narrow = values(m, to), *narrow_from = values(m, from);
    if (type == SF_I64 || type == SF_F64)
        for (int t = 0; t < m->threads; t++)
            wide[t] = active[t] ? wide_from[t] : wide[t];
    else
        for (int t = 0; t < m->threads; t++)
            narrow[t] = active[t] ? narrow_from[t] : narrow[t];
}

/* Narrows the open region's threads to those where `condition` is as wanted. Says whether any are
 * left. */
static bool narrow_mask(const machine *m, sf_ref condition, bool wanted) {
    const int32_t *outer = mask_at(m, m->depth), *holds = values(m, condition);
    int32_t *inner = mask_at(m, m->depth + 1), any = 0;
    for (int t = 0; t < m->threads; t++)
        any |= inner[t] = outer[t] & (holds[t] ^ !wanted);
    return any;
}

/* ---- Memory ---- */

static void find_addresses(const machine *m, const sf_inst *inst) {
    const uint64_t *wide = values(m, inst->arg[SF_ARG_ADDRESS]);
    const uint32_t *narrow = values(m, inst->arg[SF_ARG_ADDRESS]);
    if (inst->space >= SF_SPACE_SHARED)
        for (int t = 0; t < m->threads; t++)
            m->addresses[t] = narrow[t] + (uint32_t)inst->imm;
    else
        for (int t = 0; t < m->threads; t++)
            m->addresses[t] = wide[t] + (uint64_t)inst->imm;
}

static void find_host_addresses(const machine *m) {
    for (int t = 0; t < m->threads; t++) {
        uint64_t owner = m->addresses[t] >> SF_SHARED_BITS;
        m->addresses[t] += (uintptr_t)m->shared + owner * (uint64_t)m->ir->shared_bytes -
                           (owner << SF_SHARED_BITS);
    }
}

/* Inlined for each size, so that the copies become plain moves. */
static inline void move(const machine *m, const int32_t *active, char *held, int part, size_t bytes,
                        bool store) {
    for (int t = 0; t < m->threads; t++) {
        void *memory = (void *)(uintptr_t)(m->addresses[t] + (size_t)part * bytes);
        if (active[t])
            memcpy(store ? memory : held + t * bytes, store ? held + t * bytes : memory, bytes);
        else if (!store)
            memset(held + t * bytes, 0, bytes);
    }
}

static void move_halves(const machine *m, const int32_t *active, float *held, int part,
                        const sf_inst *inst) {
    for (int t = 0; t < m->threads; t++) {
        uint16_t *memory = (uint16_t *)(uintptr_t)(m->addresses[t] + 2 * (size_t)part);
        if (inst->op == SF_OP_LOAD)
            held[t] = active[t] ? sf_widen_half(*memory, inst->format) : 0;
        else if (active[t])
            *memory = sf_narrow_to_half(held[t], inst->format);
    }
}

static void load_small_integers(const machine *m, const int32_t *active, int32_t *held, int part,
                                sf_format format) {
    for (int t = 0; t < m->threads; t++) {
        const void *memory = (const void *)(uintptr_t)m->addresses[t];
        held[t] = !active[t]                ? 0
                  : format == SF_FORMAT_I8  ? (int32_t)((const int8_t *)memory)[part]
                  : format == SF_FORMAT_U8  ? ((const uint8_t *)memory)[part]
                  : format == SF_FORMAT_I16 ? ((const int16_t *)memory)[part]
                                            : ((const uint16_t *)memory)[part];
    }
}

static skipfft_status access_memory(const machine *m, sf_ref ref) {
    const sf_inst *inst = &m->ir->insts[ref];
    sf_ref guard = inst->arg[SF_ARG_GUARD], aligned = inst->arg[SF_ARG_ALIGNED];
    const int32_t *active = mask_at(m, m->depth + (guard != 0));
    const bool is_sent = inst->op == SF_OP_STORE && inst->space == SF_SPACE_PEER;
    if (guard)
        narrow_mask(m, guard, true);
    find_addresses(m, inst);
    SF_TRY(sf_check_access(m->checker, ref, active, m->addresses,
                           aligned && !is_sent ? values(m, aligned) : NULL));
    if (is_sent)
        SF_TRY(sf_check_sent(m->checker, ref, active, m->addresses,
                             values(m, inst->arg[SF_ARG_MBARRIER])));
    if (inst->space >= SF_SPACE_SHARED)
        find_host_addresses(m);
    bool store = inst->op == SF_OP_STORE;
    for (int part = 0; part < inst->count; part++) {
        void *held = values(m, store ? inst->arg[SF_ARG_VALUE + part] : ref + part);
        if (sf_is_half(inst->format))
            move_halves(m, active, held, part, inst);
        else if (inst->format >= SF_FORMAT_I8)
            load_small_integers(m, active, held, part, inst->format);
        else if (sf_format_bytes(inst->format) == 8)
            move(m, active, held, part, 8, store);
        else
            move(m, active, held, part, 4, store);
    }
    return SKIPFFT_OK;
}

static skipfft_status copy_in_bulk(const machine *m, sf_ref ref) {
    const sf_inst *inst = &m->ir->insts[ref];
    const uint64_t *addresses = values(m, inst->arg[0]);
    const uint32_t *bytes = values(m, inst->arg[1]), *offsets = values(m, inst->arg[2]);
    for (int t = 0; t < m->threads; t++) {
        if (!mask_at(m, m->depth)[t])
            continue;
        SF_TRY(sf_check_bulk(m->checker, ref, t, addresses[t], bytes[t], offsets[t]));
        if (inst->op == SF_OP_BULK_LOAD)
            memcpy(m->shared + offsets[t], (const void *)(uintptr_t)addresses[t], bytes[t]);
        if (inst->op == SF_OP_BULK_STORE)
            memcpy((void *)(uintptr_t)addresses[t], m->shared + offsets[t], bytes[t]);
    }
    return SKIPFFT_OK;
}

/* Blocks run one at a time, in order, so an unmet wait is a deadlock. */
static skipfft_status use_counter(const machine *m, sf_ref ref) {
    const sf_inst *inst = &m->ir->insts[ref];
    const uint64_t *addresses = values(m, inst->arg[0]);
    for (int t = 0; t < m->threads; t++) {
        if (!mask_at(m, m->depth)[t])
            continue;
        SF_TRY(sf_check_counter(m->checker, ref, addresses[t]));
        int32_t *counter = (int32_t *)(uintptr_t)addresses[t];
        if (inst->op != SF_OP_AWAIT)
            ++*counter;
        else if (*counter < ((const int32_t *)values(m, inst->arg[1]))[t])
            return sf_fail(SKIPFFT_DEVICE_ERROR, "a kernel waits for ever at %%%d", ref);
    }
    return SKIPFFT_OK;
}

/* ---- Control ---- */

static skipfft_status execute(machine *m, sf_ref ref) {
    const sf_inst *inst = &m->ir->insts[ref];
    switch ((sf_op)inst->op) {
    case SF_OP_CONST:
    case SF_OP_PART:
    case SF_OP_VARIABLE:
    case SF_OP_LOOP:
    case SF_OP_PREFETCH:
    case SF_OP_FENCE:
    case SF_OP_GRID_RELEASE:
    case SF_OP_GRID_WAIT: break;
    case SF_OP_PARAM: fill(m, ref, m->slots[inst->imm]); break;
    case SF_OP_GET: assign(m, ref, inst->arg[0]); break;
    case SF_OP_SET: assign(m, inst->arg[0], inst->arg[1]); break;
    case SF_OP_CLUSTER: fill(m, ref, (uint64_t)m->cluster); break;
    case SF_OP_THREAD:
    case SF_OP_RANK:
    case SF_OP_SHARED:
    case SF_OP_PEER: identify(m, ref); break;
    case SF_OP_FLOAT:
        sf_operate(inst->op, inst->type, m->threads, values(m, ref), values(m, inst->arg[0]), NULL,
                   NULL);
        break;
    case SF_OP_LOAD:
    case SF_OP_STORE: return access_memory(m, ref);
    case SF_OP_BULK_LOAD:
    case SF_OP_BULK_STORE:
    case SF_OP_BULK_PREFETCH: return copy_in_bulk(m, ref);
    case SF_OP_SIGNAL:
    case SF_OP_AWAIT: return use_counter(m, ref);
    case SF_OP_END: m->depth--; break;
    case SF_OP_EXPECT:
        return sf_check_expect(m->checker, ref, *(const uint32_t *)values(m, inst->arg[0]),
                               *(const int32_t *)values(m, inst->arg[1]));
    case SF_OP_RECEIVE:
    case SF_OP_BULK_FENCE:
    case SF_OP_BARRIER:
    case SF_OP_ARRIVE:
    case SF_OP_WAIT: return sf_check_barrier(m->checker, ref, mask_at(m, m->depth));
    default:
        sf_operate(inst->op, m->ir->insts[inst->arg[inst->op == SF_OP_SELECT]].type, m->threads,
                   values(m, ref), values(m, inst->arg[0]), values(m, inst->arg[1]),
                   values(m, inst->arg[2]));
    }
    return SKIPFFT_OK;
}

static skipfft_status run_cluster(machine *m) {
    sf_check_start(m->checker);
    for (sf_ref ref = 1; ref < m->ir->count; ref++) {
        const sf_inst *inst = &m->ir->insts[ref];
        if (inst->op != SF_OP_IF && inst->op != SF_OP_ELSE)
            SF_TRY(execute(m, ref));
        else if (narrow_mask(m, inst->arg[0], inst->op == SF_OP_IF))
            m->depth++;
        else
            ref = m->program->register_of[ref];
        if (inst->op == SF_OP_END && inst->arg[1])
            ref = inst->arg[1];
    }
    return sf_check_finish(m->checker);
}

static skipfft_status run_grid(machine *m, int64_t clusters) {
    for (int t = 0; t < m->threads; t++)
        m->masks[t] = 1;
    /* Half of all kernels run their blocks in reverse, to expose any dependence on the order. Only
     * one whose blocks wait for each other may have that. */
    bool backwards = m->ir->count % 2;
    for (sf_ref ref = 1; ref < m->ir->count; ref++) {
        if (m->ir->insts[ref].op == SF_OP_CONST)
            fill(m, ref, (uint64_t)m->ir->insts[ref].imm);
        backwards = backwards && m->ir->insts[ref].op != SF_OP_AWAIT;
    }
    for (int64_t i = 0; i < clusters; i++) {
        m->cluster = backwards ? clusters - 1 - i : i;
        SF_TRY(run_cluster(m));
    }
    return SKIPFFT_OK;
}

skipfft_status sf_interpret(const sf_launch *launch, sf_traffic *traffic) {
    const sf_program *program = launch->program;
    sf_ir sized = program->ir, *ir = &sized;
    if (ir->sized_at_launch) {
        ir->threads = launch->threads;
        ir->shared_bytes = launch->shared_bytes;
    }
    sf_checker checker = {0};
    SF_TRY(sf_checker_create(&checker, ir, launch->ranges, traffic));
    machine m = {program, ir, launch->slots, &checker, .threads = ir->threads * ir->cluster};
    size_t threads = (size_t)m.threads, rows = (size_t)program->register_count + 1 + SF_MAX_NESTING;
    m.registers =
        calloc(rows * threads * sizeof(uint64_t) + (size_t)ir->shared_bytes * ir->cluster, 1);
    skipfft_status status = m.registers ? SKIPFFT_OK : sf_out_of_memory("a kernel's registers");
    if (m.registers) {
        m.addresses = m.registers + (size_t)program->register_count * threads;
        m.masks = (int32_t *)(m.addresses + threads);
        m.shared = (char *)(m.registers + rows * threads);
        status = run_grid(&m, launch->clusters);
    }
    free(m.registers);
    sf_checker_free(&checker);
    return status;
}
