#include "gpu/kernel/stages.h"

#include "gpu/kernel/bulk.h"
#include "gpu/kernel/frames.h"
#include "gpu/kernel/registers.h"

/* The work between two barriers: a stage, and any that runs beside it. */
typedef struct {
    const sf_stage *stages;
    int count;
    bool remote;
    bool owes_barrier;      /* between its loads and its first store */
    const sf_emitter *back; /* emits the inverse half, in the phase that applies a filter */
} phase;

/* The compiler would load each table entry just before its use, where the thread waits behind other
 * warps' memory traffic every time. So a dry run of the stage, of which only the table loads
 * survive, is emitted before the preceding barrier. A loop gets those that all its rounds share. */
static void load_tables_early(const sf_emitter *e, const sf_stage *stage) {
    *e->early = (sf_early_loads){.registers_left = sf_registers_for_tables(e->schedule, stage)};
    e->early->rehearsing = true;
    const int rounds = sf_stage_rounds(e->schedule, stage);
    const bool rolled = sf_stage_is_rolled(e->schedule, stage);
    for (int round = 0; round < (rolled ? 1 : rounds) && e->early->registers_left > 0; round++) {
        sf_item item = sf_item_of(e, stage, round);
        if (rolled)
            item.round = sf_index_below(sf_ir_get(e->ir, sf_ir_variable(e->ir, SF_I32)), rounds);
        sf_complex values[SF_MAX_RADIX] = {0};
        sf_rehearse_port(e, &item, sf_read_side(e->pass));
        sf_act(e, &item, values);
        sf_rehearse_port(e, &item, sf_written_side(e->pass));
    }
    e->early->rehearsing = false;
}

static void settle_barrier(const sf_emitter *e, phase *p) {
    if (p->owes_barrier)
        sf_ir_sync(e->ir, p->remote ? SF_OP_WAIT : SF_OP_BARRIER, 0);
    p->owes_barrier = false;
}

static void read_round(const sf_emitter *e, const sf_stage *stage, int round, sf_complex *values) {
    sf_item item = sf_item_of(e, stage, round);
    sf_read_port(e, &item, sf_read_side(e->pass), values);
}

/* With `loaded` false it reads the values too, which then needs no guards. */
static void finish_round(const sf_emitter *e, phase *p, sf_item item, sf_complex *values,
                         bool loaded) {
    bool partial = !sf_ir_is(e->ir, item.exists, 1);
    if (partial) {
        settle_barrier(e, p);
        sf_ir_if(e->ir, item.exists);
        item.exists = sf_ir_bool(e->ir, true);
    }
    if (!loaded)
        sf_read_port(e, &item, sf_read_side(e->pass), values);
    sf_apply_read_sign(e, &item, sf_read_side(e->pass), values);
    sf_act(e, &item, values);
    if (p->back) {
        sf_multiply_by_filter(e, &item, values);
        e = p->back;
        sf_act(e, &item, values);
    }
    settle_barrier(e, p);
    sf_write_port(e, &item, sf_written_side(e->pass), values);
    if (partial)
        sf_ir_end(e->ir);
}

/* The threads that have no item in the last round leave early. */
static void loop_over_rounds(const sf_emitter *e, phase *p, sf_complex *values) {
    sf_ir *ir = e->ir;
    const sf_stage *stage = p->stages;
    const int rounds = sf_stage_rounds(e->schedule, stage), threads = e->pass->threads;
    sf_item item = sf_item_of(e, stage, 0);
    sf_ref counter = sf_ir_variable_of(ir, sf_ir_i32(ir, 0)), loop = sf_ir_loop(ir);
    sf_ref round = sf_ir_get(ir, counter);
    item.round = sf_index_below(round, rounds);
    sf_index number = sf_index_mad(ir, sf_index_below(round, rounds + 1), threads,
                                   stage->items % threads ? item.number : sf_index_constant(0));
    sf_ir_if(ir, sf_index_less(ir, number, stage->items));
    finish_round(e, p, item, values, false);
    sf_ir_set(ir, counter, sf_ir_op2(ir, SF_OP_ADD, round, sf_ir_i32(ir, 1)));
    sf_ir_repeat(ir, loop);
}

static void emit_phase(const sf_emitter *e, phase *p) {
    const sf_schedule *s = e->schedule;
    const sf_stage *main = &p->stages[0], *beside = p->count > 1 ? &p->stages[1] : NULL;
    int radix = sf_stage_radix(s, main), rounds = sf_stage_rounds(s, main);
    int together = sf_rounds_together(s, main),
        beside_rounds = beside ? sf_stage_rounds(s, beside) : 0;
    bool from_global = main->ports[sf_read_side(e->pass)].layout == SF_NONE;
    sf_complex values[SF_MAX_HELD], *beside_values = values + together * radix;

    p->owes_barrier = sf_stage_rearranges(s, main);
    bool early = together > 1 || p->owes_barrier;
    /* There is nothing to overwrite yet: the cluster only waits for all its blocks to start. */
    if (p->remote && from_global)
        sf_ir_sync(e->ir, SF_OP_ARRIVE, SF_ORDERS_NOTHING);
    for (int round = 0; round < beside_rounds; round++)
        read_round(e, beside, round, &beside_values[round]);
    const bool rolled = sf_stage_is_rolled(s, main);
    if (rolled)
        loop_over_rounds(e, p, values);
    for (int first = 0; first < rounds && !rolled; first += together) {
        int count = (int)sf_min(together, rounds - first);
        for (int i = 0; i < count && early; i++)
            read_round(e, main, first + i, &values[i * radix]);
        /* Left to itself, the assembler defers some loads, and the thread waits a second time. */
        if (from_global && together > 1)
            sf_ir_op1(e->ir, SF_OP_FENCE, 0);
        if (p->remote && !from_global)
            sf_ir_sync(e->ir, SF_OP_ARRIVE,
                       sf_stage_fetches(s, main) ? SF_ORDERS_ALL : SF_ORDERS_OWN_SHARED);
        for (int i = 0; i < count; i++)
            finish_round(e, p, sf_item_of(e, main, first + i), &values[i * radix], early);
    }
    for (int round = 0; round < beside_rounds; round++)
        finish_round(e, p, sf_item_of(e, beside, round), &beside_values[round], true);
}

/* The phase that reads or writes a framed signal is written twice, so that only the few tiles at
 * the signal's ends pay for its padding and bounds. */
static void emit_framed_phase(const sf_emitter *e, phase *p) {
    sf_emitter branch = *e;
    sf_ir_if(e->ir, sf_is_inner_tile(e));
    for (int inner = 1; inner >= 0; inner--) {
        branch.is_inner_tile = inner;
        if (e->pass->fused.frames.role == SF_FRAMES_ADDED)
            sf_add_frames(&branch, p->stages);
        else
            emit_phase(&branch, p);
        (inner ? sf_ir_else : sf_ir_end)(e->ir);
    }
}

static int list_phases(const sf_schedule *s, phase *phases) {
    int count = 0;
    for (int i = 0; i < s->stage_count; i++) {
        if (s->stages[i].beside && count > 0)
            phases[count - 1].count++;
        else
            phases[count++] =
                (phase){&s->stages[i], 1, .remote = sf_stage_exchanges(s, &s->stages[i])};
    }
    return count;
}

static sf_ref own_mbarrier(const sf_emitter *e) {
    return sf_mbarrier(e, sf_ir_special(e->ir, SF_OP_SHARED));
}

/* In a cluster's exchange each block is sent as many values as it sends. */
static void expect_values(const sf_emitter *e, const sf_stage *stage) {
    const sf_schedule *s = e->schedule;
    const sf_port *port = &stage->ports[sf_written_side(e->pass)];
    const int bytes = stage->items * sf_held_count(s, port) *
                      sf_layout_element_bytes(s, &s->layouts[port->layout]);
    sf_ir_op2(e->ir, SF_OP_EXPECT, own_mbarrier(e), sf_ir_i32(e->ir, bytes));
}

/* Until the stage before has written what this one reads. */
static void await_values(const sf_emitter *e, const sf_stage *before, const sf_stage *stage) {
    if (sf_stage_sends(e->schedule, before)) {
        sf_ir_receive(e->ir, own_mbarrier(e));
    } else if (sf_stage_fetches(e->schedule, stage)) {
        sf_ir_sync(e->ir, SF_OP_ARRIVE, SF_ORDERS_ALL);
        sf_ir_sync(e->ir, SF_OP_WAIT, 0);
    } else {
        sf_ir_sync(e->ir, SF_OP_BARRIER, 0);
    }
}

/* In the order of the emitter's pass, from the `first` on. */
static void emit_phases(const sf_emitter *e, phase *phases, int first, int count, sf_ref tile) {
    const sf_pass *pass = e->pass;
    const bool loads_in_bulk = sf_is_bulk(pass, sf_read_side(pass));
    for (int i = first; i < count; i++) {
        int at = pass->reversed ? count - 1 - i : i;
        load_tables_early(e, phases[at].stages);
        if (i == 0)
            sf_ir_sync(e->ir, SF_OP_GRID_WAIT, 0);
        else
            await_values(e, phases[pass->reversed ? at + 1 : at - 1].stages, phases[at].stages);
        if (i == 0 && loads_in_bulk)
            sf_load_in_bulk(e);
        /* As soon as the tile's own input has come. */
        if (i == (count > 1 && !loads_in_bulk) && pass->prefetch_distance)
            sf_prefetch(e, tile);
        const int role = pass->fused.frames.role;
        const bool framed = at == 0 && (role == SF_FRAMES_CUT || role == SF_FRAMES_ADDED);
        (framed ? emit_framed_phase : emit_phase)(e, &phases[at]);
    }
}

/* A convolution's inverse half is the same pass reversed, with SF_RETURN as its signal. */
static void emit_there_and_back(const sf_emitter *e, phase *phases, int count, sf_ref tile) {
    sf_pass pass = *e->pass;
    pass.reversed = true;
    pass.prefetch_distance = 0;
    for (int a = 0; a < pass.axis_count; a++)
        pass.axes[a].stride[SF_SIGNAL] = pass.axes[a].stride[SF_NYQUIST];
    sf_schedule schedule = *e->schedule;
    schedule.pass = &pass;
    sf_early_loads early = {.count = 0};
    sf_emitter back = *e;
    back.pass = &pass;
    back.schedule = &schedule;
    back.early = &early;
    back.returning = true;
    back.tile_address[SF_SIGNAL] = e->tile_address[SF_NYQUIST];
    phases[count - 1].back = &back;
    emit_phases(e, phases, 0, count, tile);
    phases[count - 1].back = NULL;
    emit_phases(&back, phases, 1, count, tile);
}

static sf_ref paired_tile(sf_ir *ir, sf_ref block, int32_t group) {
    sf_index number = sf_index_below(block, INT32_MAX),
             place = sf_index_remainder(ir, number, group);
    sf_index half = sf_index_divide(ir, place, 2);
    sf_ref is_even = sf_index_equal(ir, sf_index_remainder(ir, place, 2), 0);
    sf_index tile = sf_index_select(ir, is_even, half,
                                    sf_index_mad(ir, half, -1, sf_index_constant(group - 1)));
    sf_ref first = sf_ir_op2(ir, SF_OP_SUB, block, sf_index_value(ir, place, SF_I32));
    return sf_ir_op2(ir, SF_OP_ADD, first, sf_index_value(ir, tile, SF_I32));
}

void sf_emit_tile(sf_ir *ir, const sf_schedule *schedule, int first_slot, sf_ref tile,
                  sf_ref rewind) {
    const sf_pass *pass = schedule->pass;
    sf_early_loads early;
    sf_emitter e = {ir,
                    schedule,
                    pass,
                    pass->working == SF_FORMAT_F64 ? SF_F64 : SF_F32,
                    .first_slot = first_slot,
                    .early = &early};
    sf_locate_tile(&e, pass->fused.paired_tiles ? paired_tile(ir, tile, pass->fused.paired_tiles)
                                                : tile);
    /* A convolution's middle pass returns to the array that it has read. */
    for (int side = SF_SIGNAL; side <= (pass->fused.convolves ? SF_RETURN : SF_SPECTRUM); side++)
        if (pass->sides[side == SF_RETURN ? SF_SIGNAL : side].ring)
            e.tile_address[side] = sf_ir_op2(ir, SF_OP_SUB, e.tile_address[side], rewind);
    phase phases[SF_MAX_STAGES];
    int count = list_phases(schedule, phases);
    for (int i = 0; i < count; i++)
        if (sf_stage_sends(schedule, phases[i].stages))
            expect_values(&e, phases[i].stages);
    if (pass->fused.convolves)
        emit_there_and_back(&e, phases, count, tile);
    else
        emit_phases(&e, phases, 0, count, tile);
    if (sf_is_bulk(pass, sf_written_side(pass)))
        sf_store_in_bulk(&e);
}
