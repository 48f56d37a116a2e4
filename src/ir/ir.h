/* A kernel as a flat list of typed instructions in static single assignment (SSA).
 *
 * Control flow is nested regions from an IF or an ELSE to its END, which may lead back to a LOOP.
 * Only variables carry values out of them. Building folds integer constants and shares equal
 * subexpressions. Floating-point operations stay exactly as written, so every device gives the same
 * bits. A failed allocation sticks, so builders need no checks until sf_ir_finish. */
#ifndef SF_IR_IR_H
#define SF_IR_IR_H

#include "base/format.h"
#include "base/text.h"

typedef enum { SF_VOID, SF_BOOL, SF_I32, SF_I64, SF_F32, SF_F64 } sf_type;

/* Name, text, and whether it acts on something other than its own result. */
#define SF_OPS(X)                                                                                  \
    X(NONE, "none", 0)                                                                             \
    X(CONST, "const", 0)     /* imm holds the bits */                                              \
    X(PARAM, "param", 0)     /* the 8-byte argument in slot imm */                                 \
    X(THREAD, "thread", 0)   /* index in the block */                                              \
    X(CLUSTER, "cluster", 0) /* index in the grid; a lone block is a cluster of one */             \
    X(RANK, "rank", 0)       /* the block's index in the cluster */                                \
    X(SHARED, "shared", 0)   /* the address of the block's shared memory */                        \
    X(PEER, "peer", 0)       /* shared address a, in the block of rank b */                        \
    X(ADD, "add", 0)                                                                               \
    X(SUB, "sub", 0)                                                                               \
    X(MUL, "mul", 0)                                                                               \
    X(MAD, "mad", 0) /* a * b + c, rounded once */                                                 \
    X(DIV, "div", 0) /* of floats */                                                               \
    X(NEG, "neg", 0)                                                                               \
    X(SQRT, "sqrt", 0)                                                                             \
    X(FLOAT, "float", 0) /* from a 32-bit integer */                                               \
    X(MIN, "min", 0)                                                                               \
    X(MUL_HIGH, "mul.high", 0) /* the upper half of an unsigned 32-bit product */                  \
    X(MAD_WIDE, "mad.wide", 0) /* 32-bit a * 32-bit b + 64-bit c */                                \
    X(SHIFT, "shift", 0)       /* unsigned, to the right */                                        \
    X(AND, "and", 0)                                                                               \
    X(OR, "or", 0)                                                                                 \
    X(NOT, "not", 0)                                                                               \
    X(CONVERT, "convert", 0) /* between the integer types */                                       \
    X(WIDEN, "widen", 0)     /* to 64 bits, without a sign */                                      \
    X(LESS, "less", 0)                                                                             \
    X(EQUAL, "equal", 0)                                                                           \
    X(SELECT, "select", 0) /* a ? b : c */                                                         \
    X(LOAD, "load", 0)     /* the first value; zero where the guard is false */                    \
    X(PART, "part", 0)     /* a further value of the load before it */                             \
    X(STORE, "store", 1)                                                                           \
    X(BULK_LOAD, "bulk.load", 1) /* see sf_ir_bulk */                                              \
    X(BULK_STORE, "bulk.store", 1)                                                                 \
    X(BULK_PREFETCH, "bulk.prefetch", 1)                                                           \
    X(BULK_FENCE, "bulk.fence", 1) /* a BULK_STORE after a later barrier sees earlier stores */    \
    X(PREFETCH, "prefetch", 1)     /* address a into the L2, if it is one */                       \
    X(SIGNAL, "signal", 1)         /* publishes earlier stores and raises the counter at a */      \
    X(AWAIT, "await", 1)           /* until the counter at a reaches b */                          \
    X(VARIABLE, "variable", 0)     /* a register that only SET writes and only GET reads */        \
    X(GET, "get", 0)                                                                               \
    X(SET, "set", 1) /* variable a to b */                                                         \
    X(LOOP, "loop", 1)                                                                             \
    X(ELSE, "else", 1) /* follows the END of the IF on a */                                        \
    X(IF, "if", 1)                                                                                 \
    X(END, "end", 1) /* of region a; from there back to loop b if there is one */                  \
    X(BARRIER, "barrier", 1)                                                                       \
    X(FENCE, "fence", 1)           /* the assembler moves no instruction across it */              \
    X(EXPECT, "expect", 1)         /* the mbarrier at a is to count b bytes sent to this block */  \
    X(RECEIVE, "receive", 1)       /* until the mbarrier at a has counted them */                  \
    X(ARRIVE, "cluster.arrive", 1) /* imm is an sf_arrival */                                      \
    X(WAIT, "cluster.wait", 1)                                                                     \
    X(GRID_RELEASE, "grid.release", 1) /* lets the stream's next kernel start */                   \
    X(GRID_WAIT, "grid.wait", 1)       /* until the stream's previous kernel is complete */

#define SF_OP_ENUM(name, text, effect) SF_OP_##name,
typedef enum { SF_OPS(SF_OP_ENUM) } sf_op;

/* Which of a thread's earlier accesses an ARRIVE orders before those after the WAIT. */
typedef enum {
    SF_ORDERS_ALL,
    SF_ORDERS_NOTHING,
    SF_ORDERS_OWN_SHARED /* those to its block's shared memory, for peers to overwrite */
} sf_arrival;

/* TABLE is global memory that never changes; PEER is the shared memory of any block in the cluster.
 * A store there is asynchronous, and the block that owns the memory must RECEIVE it.
 * In CALLBACK, which only a GPU has, the address is an offset in elements, and the place's offset
 * is the first of two slots: the user's pointer and the array's.
 */
typedef enum {
    SF_SPACE_GLOBAL,
    SF_SPACE_TABLE,
    SF_SPACE_CALLBACK,
    SF_SPACE_SHARED,
    SF_SPACE_PEER
} sf_space;

/* For global memory, a cache hint. It also controls code motion: the assembler may not move a table
 * load marked SOON across a barrier. A shared load not marked LATER is reused until the next
 * barrier, and one marked NEVER is not hoisted out of a loop. */
typedef enum {
    SF_REUSE_LATER, /* perhaps a later kernel */
    SF_REUSE_SOON,  /* another block of this kernel writes it or reads it */
    SF_REUSE_NEVER  /* nobody, and it should leave the L2 first */
} sf_reuse;

/* An instruction's position; 0 is none. */
typedef int32_t sf_ref;

enum {
    SF_ARG_ADDRESS,
    SF_ARG_GUARD,
    SF_ARG_ALIGNED,
    SF_ARG_MBARRIER = SF_ARG_ALIGNED, /* in its place, in SF_SPACE_PEER */
    SF_ARG_VALUE,
    SF_MAX_ARGS = SF_ARG_VALUE + 2
};

typedef struct {
    uint8_t op, type;
    uint8_t space, format, count, reuse; /* of a load or store */
    uint16_t era;                        /* keeps table loads from being shared across barriers */
    sf_ref arg[SF_MAX_ARGS];
    int32_t region;
    int64_t imm;
} sf_inst;

/* Where `count` adjacent values lie. */
typedef struct {
    sf_space space;
    sf_format format;
    sf_reuse reuse;
    int count;
    sf_ref address;
    int64_t offset;  /* bytes */
    sf_ref guard;    /* none: always */
    sf_ref aligned;  /* where false, the values are aligned singly, not as a whole; none: true */
    sf_ref mbarrier; /* in SF_SPACE_PEER: that peer's, which counts the bytes of a store */
} sf_place;

enum { SF_MAX_NESTING = 16 };

typedef struct {
    sf_inst *insts;
    int32_t count;

    int threads, cluster, shared_bytes, params;
    bool sized_at_launch; /* `threads` is the most, and the shared memory is not known */
    int resident_blocks;  /* how many should fit an SM, which caps the registers */

    /* Only for building. */
    int32_t capacity;
    sf_ref *known; /* a hash table of twice the capacity */
    int32_t open[SF_MAX_NESTING];
    int depth;
    uint16_t era;
    bool failed;
} sf_ir;

void sf_ir_begin(sf_ir *ir);
/* Drops unused instructions. On failure it frees the kernel. */
skipfft_status sf_ir_finish(sf_ir *ir);
void sf_ir_free(sf_ir *ir);
void sf_ir_print(const sf_ir *ir, sf_text *text);

bool sf_op_has_effect(sf_op op);
sf_type sf_ir_type(const sf_ir *ir, sf_ref ref);
bool sf_ir_is(const sf_ir *ir, sf_ref ref, int64_t constant);
/* Whether `value` is computed from `on`, which may be none. For short expressions. */
bool sf_ir_depends(const sf_ir *ir, sf_ref value, sf_ref on);

sf_ref sf_ir_int(sf_ir *ir, sf_type type, int64_t value);
sf_ref sf_ir_float(sf_ir *ir, sf_type type, double value);
sf_ref sf_ir_param(sf_ir *ir, sf_type type, int slot);
/* THREAD, CLUSTER, RANK or SHARED. */
sf_ref sf_ir_special(sf_ir *ir, sf_op op);
/* Any other operation; the result's type follows from the arguments. */
sf_ref sf_ir_op(sf_ir *ir, sf_op op, sf_ref a, sf_ref b, sf_ref c);
sf_ref sf_ir_to_float(sf_ir *ir, sf_type type, sf_ref integer);
sf_ref sf_ir_convert(sf_ir *ir, sf_type type, sf_ref value);

void sf_ir_load(sf_ir *ir, sf_place place, sf_ref *values);
void sf_ir_store(sf_ir *ir, sf_place place, const sf_ref *values);

/* One thread has `bytes` of global memory copied from or to shared memory, or brought into the L2.
 * The bytes and both addresses are multiples of the unit. A BULK_STORE waits until it has read the
 * shared memory. A BULK_LOAD sets up an mbarrier at that offset in shared memory, from which the
 * block must RECEIVE the bytes after a barrier. */
enum { SF_BULK_UNIT = 16 };
void sf_ir_bulk(sf_ir *ir, sf_op op, sf_ref global, sf_ref bytes, sf_ref shared, int32_t mbarrier);

/* A value made inside a region is undefined for the threads that skipped it. */
void sf_ir_if(sf_ir *ir, sf_ref condition);
void sf_ir_else(sf_ir *ir);
void sf_ir_end(sf_ir *ir);
/* A loop is sf_ir_loop, the condition, sf_ir_if, the body, and sf_ir_repeat in place of the end. */
sf_ref sf_ir_loop(sf_ir *ir);
void sf_ir_repeat(sf_ir *ir, sf_ref loop);

sf_ref sf_ir_variable(sf_ir *ir, sf_type type);
/* BARRIER, BULK_FENCE, ARRIVE, WAIT, GRID_RELEASE or GRID_WAIT. */
void sf_ir_sync(sf_ir *ir, sf_op op, int imm);
void sf_ir_receive(sf_ir *ir, sf_ref mbarrier);

static inline sf_ref sf_ir_op1(sf_ir *ir, sf_op op, sf_ref a) {
    return sf_ir_op(ir, op, a, 0, 0);
}

static inline sf_ref sf_ir_op2(sf_ir *ir, sf_op op, sf_ref a, sf_ref b) {
    return sf_ir_op(ir, op, a, b, 0);
}

static inline void sf_ir_set(sf_ir *ir, sf_ref variable, sf_ref value) {
    sf_ir_op2(ir, SF_OP_SET, variable, value);
}

static inline sf_ref sf_ir_get(sf_ir *ir, sf_ref variable) {
    return sf_ir_op1(ir, SF_OP_GET, variable);
}

static inline sf_ref sf_ir_variable_of(sf_ir *ir, sf_ref first_value) {
    sf_ref variable = sf_ir_variable(ir, sf_ir_type(ir, first_value));
    sf_ir_set(ir, variable, first_value);
    return variable;
}

static inline sf_ref sf_ir_i32(sf_ir *ir, int64_t value) {
    return sf_ir_int(ir, SF_I32, value);
}

static inline sf_ref sf_ir_bool(sf_ir *ir, bool value) {
    return sf_ir_int(ir, SF_BOOL, value);
}

#endif
