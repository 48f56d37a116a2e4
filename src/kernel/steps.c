#include "kernel/steps.h"

#include "kernel/emitter.h"

/* Loads from global memory are in flight together while they fit this many registers. */
enum { REGISTERS_IN_FLIGHT = 64 };

/* A step and the one beside it: the work between two barriers. */
typedef struct {
    const sf_step *steps;
    int count;
    bool remote;
    bool owes_barrier; /* between its loads and its first store */
} phase;

int sf_rounds_together(const sf_schedule *schedule, const sf_step *step) {
    int side = sf_read_side(schedule->pass), rounds = sf_step_rounds(schedule, step);
    if (sf_step_rearranges(schedule, step))
        return rounds;
    bool copies = step->action_count == 0;
    if (step->ports[side].layout != SF_NONE && !copies)
        return 1;
    int registers = sf_held_count(schedule, &step->ports[side]) *
                    sf_format_bytes(schedule->pass->working) / 4 *
                    (sf_port_is_real(schedule, step, side) ? 1 : 2);
    int room = step->ports[side].layout == SF_NONE ? REGISTERS_IN_FLIGHT : REGISTERS_IN_FLIGHT / 4;
    int groups = (int)sf_ceil_div(rounds, sf_max(1, room / registers));
    return (int)sf_ceil_div(rounds, groups);
}

static void settle_barrier(const sf_emitter *e, phase *p) {
    if (p->owes_barrier)
        sf_ir_sync(e->ir, p->remote ? SF_OP_WAIT : SF_OP_BARRIER, 0);
    p->owes_barrier = false;
}

static void read_round(const sf_emitter *e, const sf_step *step, int round, sf_complex *values) {
    sf_item item = sf_item_of(e, step, round);
    sf_read_port(e, &item, sf_read_side(e->pass), values);
}

/* With `loaded` false it reads the values too, which then needs no guards. */
static void finish_round(const sf_emitter *e, phase *p, const sf_step *step, int round,
                         sf_complex *values, bool loaded) {
    sf_item item = sf_item_of(e, step, round);
    bool partial = !sf_ir_is(e->ir, item.exists, 1);
    if (partial) {
        settle_barrier(e, p);
        sf_ir_if(e->ir, item.exists);
        item.exists = sf_ir_bool(e->ir, true);
    }
    if (!loaded)
        sf_read_port(e, &item, sf_read_side(e->pass), values);
    sf_act(e, &item, values);
    settle_barrier(e, p);
    sf_write_port(e, &item, sf_written_side(e->pass), values);
    if (partial)
        sf_ir_end(e->ir);
}

static void emit_phase(const sf_emitter *e, phase *p) {
    const sf_schedule *s = e->schedule;
    const sf_step *main = &p->steps[0], *beside = p->count > 1 ? &p->steps[1] : NULL;
    int radix = sf_step_radix(s, main), rounds = sf_step_rounds(s, main);
    int together = sf_rounds_together(s, main),
        beside_rounds = beside ? sf_step_rounds(s, beside) : 0;
    bool from_global = main->ports[sf_read_side(e->pass)].layout == SF_NONE;
    sf_complex values[SF_MAX_HELD], *beside_values = values + together * radix;

    p->owes_barrier = sf_step_rearranges(s, main);
    bool early = together > 1 || p->owes_barrier;
    /* With nothing to overwrite yet, the blocks only wait for each other to exist. */
    if (p->remote && from_global)
        sf_ir_sync(e->ir, SF_OP_ARRIVE, 1);
    for (int round = 0; round < beside_rounds; round++)
        read_round(e, beside, round, &beside_values[round]);
    for (int first = 0; first < rounds; first += together) {
        int count = (int)sf_min(together, rounds - first);
        for (int i = 0; i < count && early; i++)
            read_round(e, main, first + i, &values[i * radix]);
        if (p->remote && !from_global)
            sf_ir_sync(e->ir, SF_OP_ARRIVE, 0);
        for (int i = 0; i < count; i++)
            finish_round(e, p, main, first + i, &values[i * radix], early);
    }
    for (int round = 0; round < beside_rounds; round++)
        finish_round(e, p, beside, round, &beside_values[round], true);
}

static int list_phases(const sf_schedule *s, phase *phases) {
    int count = 0;
    for (int i = 0; i < s->step_count; i++) {
        if (s->steps[i].beside && count > 0)
            phases[count - 1].count++;
        else
            phases[count++] =
                (phase){&s->steps[i], 1, sf_port_is_remote(s, &s->steps[i], SF_SPECTRUM), false};
    }
    return count;
}

void sf_emit_tile(sf_ir *ir, const sf_schedule *schedule, int first_slot, sf_ref tile,
                  sf_ref rewind) {
    const sf_pass *pass = schedule->pass;
    sf_emitter e = {ir, schedule, pass, pass->working == SF_FORMAT_F64 ? SF_F64 : SF_F32,
                    .first_slot = first_slot};
    sf_locate_tile(&e, tile);
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++)
        if (pass->sides[side].ring)
            e.tile_address[side] = sf_ir_op2(ir, SF_OP_SUB, e.tile_address[side], rewind);
    phase phases[SF_MAX_STEPS];
    int count = list_phases(schedule, phases);
    for (int i = 0; i < count; i++) {
        int at = pass->reversed ? count - 1 - i : i;
        if (i > 0 && phases[pass->reversed ? at : at - 1].remote) {
            sf_ir_sync(ir, SF_OP_ARRIVE, 0);
            sf_ir_sync(ir, SF_OP_WAIT, 0);
        } else if (i > 0) {
            sf_ir_sync(ir, SF_OP_BARRIER, 0);
        }
        if (i == (count > 1) && pass->prefetch_distance)
            sf_prefetch(&e, tile);
        emit_phase(&e, &phases[at]);
    }
}
