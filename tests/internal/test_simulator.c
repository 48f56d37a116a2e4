/* The simulator catches planted faults. Each kernel is built twice, with and without its fault. */
#include <stdalign.h>
#include <string.h>

#include "device.h"
#include "device/interpreter.h"

enum { THREADS = 64, WORD = sizeof(float), BYTES = THREADS * WORD };
enum { INPUT, OUTPUT };

/* ---- Building blocks ---- */

static sf_ref own_index(sf_ir *ir) {
    return sf_ir_special(ir, SF_OP_THREAD);
}

static sf_ref mirrored_index(sf_ir *ir) {
    return sf_ir_op2(ir, SF_OP_SUB, sf_ir_i32(ir, THREADS - 1), own_index(ir));
}

static sf_place in_array(sf_ir *ir, int array, sf_ref index) {
    sf_ref start = sf_ir_param(ir, SF_I64, array);
    return (sf_place){.space = SF_SPACE_GLOBAL,
                      .count = 1,
                      .address = sf_ir_op(ir, SF_OP_MAD_WIDE, index, sf_ir_i32(ir, WORD), start)};
}

static sf_place in_shared(sf_ir *ir, sf_ref index) {
    sf_ref start = sf_ir_special(ir, SF_OP_SHARED);
    return (sf_place){.space = SF_SPACE_SHARED,
                      .count = 1,
                      .address = sf_ir_op(ir, SF_OP_MAD, index, sf_ir_i32(ir, WORD), start)};
}

static sf_place shifted(sf_place place, int bytes) {
    place.offset += bytes;
    return place;
}

static void move(sf_ir *ir, sf_place to, sf_place from) {
    sf_ref values[2];
    sf_ir_load(ir, from, values);
    sf_ir_store(ir, to, values);
}

static void barrier(sf_ir *ir) {
    sf_ir_sync(ir, SF_OP_BARRIER, 0);
}

static void only_below(sf_ir *ir, int threads) {
    sf_ir_if(ir, sf_ir_op2(ir, SF_OP_LESS, own_index(ir), sf_ir_i32(ir, threads)));
}

static void fill_shared(sf_ir *ir) {
    move(ir, in_shared(ir, own_index(ir)), in_array(ir, INPUT, own_index(ir)));
}

static void drain_shared(sf_ir *ir) {
    move(ir, in_array(ir, OUTPUT, own_index(ir)), in_shared(ir, mirrored_index(ir)));
}

/* ---- Kernels, each of which reverses the input ---- */

static void read_before_the_barrier(sf_ir *ir, bool faulty) {
    fill_shared(ir);
    if (!faulty)
        barrier(ir);
    drain_shared(ir);
}

static void overwrite_before_the_barrier(sf_ir *ir, bool faulty) {
    read_before_the_barrier(ir, false);
    if (!faulty)
        barrier(ir);
    fill_shared(ir);
}

static void two_writers_of_one_word(sf_ir *ir, bool faulty) {
    move(ir, in_shared(ir, faulty ? sf_ir_i32(ir, 0) : own_index(ir)),
         in_array(ir, INPUT, own_index(ir)));
    barrier(ir);
    drain_shared(ir);
}

static void barrier_for_half_the_threads(sf_ir *ir, bool faulty) {
    fill_shared(ir);
    only_below(ir, faulty ? THREADS / 2 : THREADS);
    barrier(ir);
    sf_ir_end(ir);
    drain_shared(ir);
}

static void last_shared_word_unwritten(sf_ir *ir, bool faulty) {
    only_below(ir, faulty ? THREADS - 1 : THREADS);
    fill_shared(ir);
    sf_ir_end(ir);
    barrier(ir);
    drain_shared(ir);
}

static void shared_memory_a_word_short(sf_ir *ir, bool faulty) {
    ir->shared_bytes = faulty ? BYTES - WORD : BYTES;
    read_before_the_barrier(ir, false);
}

static void reverse_directly(sf_ir *ir, int target, int store_shift, int load_shift) {
    move(ir, shifted(in_array(ir, target, own_index(ir)), store_shift),
         shifted(in_array(ir, INPUT, mirrored_index(ir)), load_shift));
}

static void store_past_the_end(sf_ir *ir, bool faulty) {
    reverse_directly(ir, OUTPUT, faulty ? WORD : 0, 0);
}

static void load_before_the_start(sf_ir *ir, bool faulty) {
    reverse_directly(ir, OUTPUT, 0, faulty ? -WORD : 0);
}

static void store_into_the_input(sf_ir *ir, bool faulty) {
    reverse_directly(ir, faulty ? INPUT : OUTPUT, 0, 0);
}

/* The pair lies within the arrays, and each of its halves is aligned. */
static void pair_at_an_odd_word(sf_ir *ir, bool faulty) {
    sf_ref index = sf_ir_i32(ir, faulty ? 1 : 2);
    sf_place from = in_array(ir, INPUT, index), to = in_array(ir, OUTPUT, index);
    from.count = to.count = 2;
    only_below(ir, 1);
    move(ir, to, from);
    sf_ir_end(ir);
    barrier(ir);
    reverse_directly(ir, OUTPUT, 0, 0);
}

/* ---- The same in a cluster of two, whose blocks send each other the input ---- */

typedef enum { NO_FAULT, TOO_SOON, TOO_FEW_BYTES, UNORDERED, NOT_RECEIVED } exchange_fault;

static void exchange(sf_ir *ir, exchange_fault fault) {
    ir->cluster = 2;
    ir->shared_bytes = BYTES + 8;
    sf_ref mbarrier =
        sf_ir_op2(ir, SF_OP_ADD, sf_ir_special(ir, SF_OP_SHARED), sf_ir_i32(ir, BYTES));
    sf_ir_op2(ir, SF_OP_EXPECT, mbarrier, sf_ir_i32(ir, BYTES + (fault == TOO_FEW_BYTES) * WORD));
    if (fault != TOO_SOON) {
        fill_shared(ir);
        sf_ir_sync(ir, SF_OP_ARRIVE, fault == UNORDERED ? SF_ORDERS_NOTHING : SF_ORDERS_OWN_SHARED);
        sf_ir_sync(ir, SF_OP_WAIT, 0);
    }
    sf_ref other = sf_ir_op2(ir, SF_OP_SUB, sf_ir_i32(ir, 1), sf_ir_special(ir, SF_OP_RANK));
    sf_place to = in_shared(ir, own_index(ir));
    to.space = SF_SPACE_PEER;
    to.address = sf_ir_op2(ir, SF_OP_PEER, to.address, other);
    to.mbarrier = sf_ir_op2(ir, SF_OP_PEER, mbarrier, other);
    move(ir, to, in_array(ir, INPUT, own_index(ir)));
    if (fault == NOT_RECEIVED)
        barrier(ir);
    else
        sf_ir_receive(ir, mbarrier);
    drain_shared(ir);
}

static void send_before_the_peer_has_started(sf_ir *ir, bool faulty) {
    exchange(ir, faulty ? TOO_SOON : NO_FAULT);
}

static void expect_a_word_too_many(sf_ir *ir, bool faulty) {
    exchange(ir, faulty ? TOO_FEW_BYTES : NO_FAULT);
}

static void send_over_what_the_peer_is_writing(sf_ir *ir, bool faulty) {
    exchange(ir, faulty ? UNORDERED : NO_FAULT);
}

static void read_without_receiving(sf_ir *ir, bool faulty) {
    exchange(ir, faulty ? NOT_RECEIVED : NO_FAULT);
}

/* ---- The same with bulk copies, there and back ---- */

typedef enum { SOUND, UNREADY, UNRECEIVED, UNFENCED, OFF_UNIT, TOO_LONG } bulk_fault;

static void copy_in_bulk(sf_ir *ir, sf_op op, int array, int bytes) {
    only_below(ir, 1);
    sf_ir_bulk(ir, op, sf_ir_param(ir, SF_I64, array), sf_ir_i32(ir, bytes),
               sf_ir_special(ir, SF_OP_SHARED), BYTES + SF_BULK_UNIT);
    sf_ir_end(ir);
}

static void reverse_in_bulk(sf_ir *ir, bulk_fault fault) {
    ir->shared_bytes = BYTES + 2 * SF_BULK_UNIT;
    copy_in_bulk(ir, SF_OP_BULK_LOAD, INPUT, BYTES - (fault == OFF_UNIT) * WORD);
    if (fault != UNREADY)
        barrier(ir);
    if (fault != UNRECEIVED)
        sf_ir_receive(ir, sf_ir_i32(ir, BYTES + SF_BULK_UNIT));
    sf_ref value;
    sf_ir_load(ir, in_shared(ir, mirrored_index(ir)), &value);
    barrier(ir);
    sf_ir_store(ir, in_shared(ir, own_index(ir)), &value);
    if (fault != UNFENCED)
        sf_ir_sync(ir, SF_OP_BULK_FENCE, 0);
    barrier(ir);
    copy_in_bulk(ir, SF_OP_BULK_STORE, OUTPUT, BYTES + (fault == TOO_LONG) * SF_BULK_UNIT);
}

static void wait_on_an_unready_mbarrier(sf_ir *ir, bool faulty) {
    reverse_in_bulk(ir, faulty ? UNREADY : SOUND);
}

static void read_before_the_bulk_load_ends(sf_ir *ir, bool faulty) {
    reverse_in_bulk(ir, faulty ? UNRECEIVED : SOUND);
}

static void bulk_store_without_a_fence(sf_ir *ir, bool faulty) {
    reverse_in_bulk(ir, faulty ? UNFENCED : SOUND);
}

static void bulk_load_of_part_of_a_unit(sf_ir *ir, bool faulty) {
    reverse_in_bulk(ir, faulty ? OFF_UNIT : SOUND);
}

static void bulk_store_past_the_end(sf_ir *ir, bool faulty) {
    reverse_in_bulk(ir, faulty ? TOO_LONG : SOUND);
}

/* ---- Running them ---- */

typedef struct planted_fault {
    const char *name;
    void (*build)(sf_ir *ir, bool faulty);
    const char *diagnosis;
} planted_fault;

/* The gaps keep an overrun of one array out of the other. */
typedef struct arrays {
    alignas(16) float before[4], input[THREADS], between[4], output[THREADS], after[4];
} arrays;

static skipfft_status simulate(const planted_fault *fault, bool faulty, arrays *memory) {
    sf_ir ir;
    sf_ir_begin(&ir);
    ir.threads = THREADS;
    ir.cluster = 1;
    ir.shared_bytes = BYTES;
    ir.params = 2;
    fault->build(&ir, faulty);
    sf_program *program;
    SF_TRY(sf_ir_finish(&ir));
    SF_TRY(sf_program_create(&program, &ir));

    const uint64_t slots[] = {
        [INPUT] = (uintptr_t)memory->input, [OUTPUT] = (uintptr_t)memory->output};
    const sf_launch launch = {
        .program = program,
        .clusters = 1,
        .slots = slots,
        .ranges = (sf_range[SF_RANGES]){{(const char *)memory->input, BYTES, false},
                                        {(const char *)memory->output, BYTES, true}}};
    skipfft_status status = sf_interpret(&launch, &(sf_traffic){0});
    sf_program_free(program);
    return status;
}

static void only_the_faulty_twin_is_stopped(const void *data) {
    const planted_fault *fault = data;
    arrays memory = {0};
    for (int i = 0; i < THREADS; i++)
        memory.input[i] = (float)(i + 1);
    REQUIRE_OK(simulate(fault, false, &memory));
    for (int i = 0; i < THREADS; i++)
        REQUIRE(memory.output[i] == (float)(THREADS - i));

    if (CHECK_STATUS(simulate(fault, true, &memory), SKIPFFT_DEVICE_ERROR))
        CHECKF(strstr(skipfft_error_message(), fault->diagnosis), "\"%s\" lacks \"%s\"",
               skipfft_error_message(), fault->diagnosis);
    CHECK(memory.input[0] == 1 && memory.after[0] == 0);
}

#define NAMED(kernel) #kernel, kernel

int main(int argc, char **argv) {
    static const planted_fault faults[] = {
        {NAMED(read_before_the_barrier), "a race"},
        {NAMED(overwrite_before_the_barrier), "a race"},
        {NAMED(two_writers_of_one_word), "a race"},
        {NAMED(barrier_for_half_the_threads), "not all threads reach"},
        {NAMED(last_shared_word_unwritten), "unwritten shared memory"},
        {NAMED(shared_memory_a_word_short), "beyond shared memory"},
        {NAMED(store_past_the_end), "a store out of bounds"},
        {NAMED(load_before_the_start), "a load out of bounds"},
        {NAMED(store_into_the_input), "a store out of bounds"},
        {NAMED(pair_at_an_odd_word), "misaligned"},
        {NAMED(send_before_the_peer_has_started), "may not have started"},
        {NAMED(expect_a_word_too_many), "other bytes than it was sent"},
        {NAMED(send_over_what_the_peer_is_writing), "a race"},
        {NAMED(read_without_receiving), "a race"},
        {NAMED(wait_on_an_unready_mbarrier), "set up too late"},
        {NAMED(read_before_the_bulk_load_ends), "a race"},
        {NAMED(bulk_store_without_a_fence), "a race"},
        {NAMED(bulk_load_of_part_of_a_unit), "misaligned"},
        {NAMED(bulk_store_past_the_end), "a store out of bounds"},
    };
    test_begin(argc, argv);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        test_add_with(faults[i].name, only_the_faulty_twin_is_stopped, &faults[i], sizeof faults[i],
                      0);
    return test_run();
}
