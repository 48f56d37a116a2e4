#include "gpu/kernel/pipeline.h"

#include "base/number.h"
#include "gpu/kernel/index.h"
#include "gpu/kernel/stages.h"

/* The counters hold the finished tiles, by pass and item. */
int64_t sf_counter_bytes(const sf_pipeline *pipeline, int passes) {
    return (4 * pipeline->items * passes + 15) / 16 * 16;
}

static void set_divisor(sf_slot *slots, int64_t divisor) {
    sf_reciprocal reciprocal = sf_reciprocal_of(divisor);
    slots[0].integer = (uint64_t)divisor;
    slots[1].integer = reciprocal.multiplier;
    slots[2].integer = reciprocal.shift;
}

int64_t sf_set_pipeline(sf_slot *slots, const sf_kernel *kernel, const sf_grid *const *grids,
                        const sf_pipeline *pipeline) {
    int passes = sf_kernel_passes(kernel);
    int64_t blocks = 0;
    slots += sf_first_slot(kernel, passes);
    for (int i = 0; i < passes; i++) {
        int64_t own = sf_tile_count(&kernel->passes[i], grids[i]) / pipeline->items;
        slots[SF_PIPELINE_PASS_TILES + i].integer = (uint64_t)own;
        slots[SF_PIPELINE_PASS_BLOCKS + i].integer = (uint64_t)sf_ceil_div(own, pipeline->turns);
        blocks += sf_ceil_div(own, pipeline->turns);
    }
    slots[SF_PIPELINE_ITEMS].integer = (uint64_t)pipeline->items;
    slots[SF_PIPELINE_LAG].integer = (uint64_t)pipeline->lag;
    slots[SF_PIPELINE_RING_BYTES].integer = (uint64_t)pipeline->ring_bytes;
    set_divisor(&slots[SF_PIPELINE_RING], pipeline->ring);
    set_divisor(&slots[SF_PIPELINE_TURNS], pipeline->turns);
    set_divisor(&slots[SF_PIPELINE_BLOCKS], blocks);
    return blocks * (pipeline->items * pipeline->turns + (passes - 1) * pipeline->lag);
}

typedef struct {
    sf_ir *ir;
    int first_slot, passes;
    bool ring;
} pipeline;

/* What a block stands for in one pass. */
typedef struct {
    sf_ref mine, item, tile;
} task;

static sf_ref argument(const pipeline *p, int slot) {
    bool wide = slot == SF_PIPELINE_COUNTERS || slot == SF_PIPELINE_RING_BYTES;
    return sf_ir_param(p->ir, wide ? SF_I64 : SF_I32, p->first_slot + slot);
}

static sf_ref divide(const pipeline *p, sf_ref n, int slot) {
    sf_ref multiplier = argument(p, slot + 1);
    return sf_divide_by_reciprocal(p->ir, n, multiplier, argument(p, slot + 2));
}

static sf_ref is_below(sf_ir *ir, sf_ref value, sf_ref count) {
    sf_ref natural = sf_ir_op2(ir, SF_OP_LESS, sf_ir_i32(ir, -1), value);
    return sf_ir_op2(ir, SF_OP_AND, natural, sf_ir_op2(ir, SF_OP_LESS, value, count));
}

static sf_ref remainder_after(const pipeline *p, sf_ref n, sf_ref quotient, int slot) {
    return sf_ir_op2(p->ir, SF_OP_SUB, n, sf_ir_op2(p->ir, SF_OP_MUL, quotient, argument(p, slot)));
}

/* A pass has no task before its first turn, after its last, and beyond an item's last tile. */
static task task_of(const pipeline *p, int pass) {
    sf_ir *ir = p->ir;
    sf_ref block = sf_ir_special(ir, SF_OP_CLUSTER), turn = divide(p, block, SF_PIPELINE_BLOCKS);
    block = remainder_after(p, block, turn, SF_PIPELINE_BLOCKS);
    for (int i = 0; i < pass; i++) {
        block = sf_ir_op2(ir, SF_OP_SUB, block, argument(p, SF_PIPELINE_PASS_BLOCKS + i));
        turn = sf_ir_op2(ir, SF_OP_SUB, turn, argument(p, SF_PIPELINE_LAG));
    }
    sf_ref blocks = argument(p, SF_PIPELINE_PASS_BLOCKS + pass);
    sf_ref tiles = argument(p, SF_PIPELINE_PASS_TILES + pass);
    sf_ref item = divide(p, turn, SF_PIPELINE_TURNS);
    sf_ref tile =
        sf_ir_op(ir, SF_OP_MAD, remainder_after(p, turn, item, SF_PIPELINE_TURNS), blocks, block);
    const sf_ref conditions[] = {sf_ir_op2(ir, SF_OP_LESS, sf_ir_i32(ir, -1), turn),
                                 sf_ir_op2(ir, SF_OP_LESS, item, argument(p, SF_PIPELINE_ITEMS)),
                                 sf_ir_op2(ir, SF_OP_LESS, tile, tiles)};
    sf_ref mine = is_below(ir, block, blocks);
    for (int i = 0; i < SF_COUNT(conditions); i++)
        mine = sf_ir_op2(ir, SF_OP_AND, mine, conditions[i]);
    return (task){mine, item, sf_ir_op(ir, SF_OP_MAD, item, tiles, tile)};
}

static sf_ref counter(const pipeline *p, int pass, sf_ref item) {
    sf_ir *ir = p->ir;
    sf_ref index =
        sf_ir_op(ir, SF_OP_MAD, argument(p, SF_PIPELINE_ITEMS), sf_ir_i32(ir, pass), item);
    sf_ref counters = argument(p, SF_PIPELINE_COUNTERS);
    return sf_ir_op(ir, SF_OP_MAD_WIDE, index, sf_ir_i32(ir, 4), counters);
}

/* The block waits until a pass has finished this item, if there is such an item. */
static void await(const pipeline *p, int pass, sf_ref item) {
    sf_ir *ir = p->ir;
    sf_ref exists = sf_ir_op2(ir, SF_OP_LESS, sf_ir_i32(ir, -1), item);
    sf_ir_if(ir, sf_ir_op2(ir, SF_OP_AND, sf_is_first_thread(ir), exists));
    sf_ref address = counter(p, pass, item);
    sf_ir_op2(ir, SF_OP_AWAIT, address, argument(p, SF_PIPELINE_PASS_TILES + pass));
    sf_ir_end(ir);
    sf_ir_sync(ir, SF_OP_BARRIER, 0);
}

void sf_emit_pipeline(sf_ir *ir, const sf_kernel *kernel, const sf_schedule *schedules) {
    int passes = sf_kernel_passes(kernel);
    const sf_pass *first = &kernel->passes[0];
    pipeline p = {ir, sf_first_slot(kernel, passes), passes,
                  first->sides[sf_written_side(first)].ring};
    sf_ir_sync(ir, SF_OP_GRID_WAIT, 0);
    for (int pass = 0; pass < passes; pass++) {
        task t = task_of(&p, pass);
        sf_ir_if(ir, t.mine);
        /* A tile needs the pass before it, or else room in the ring. */
        if (pass > 0)
            await(&p, pass - 1, t.item);
        else if (p.ring)
            await(&p, passes - 1, sf_ir_op2(ir, SF_OP_SUB, t.item, argument(&p, SF_PIPELINE_RING)));
        sf_ref laps = sf_ir_convert(ir, SF_I64, divide(&p, t.item, SF_PIPELINE_RING));
        sf_ref rewind = sf_ir_op2(ir, SF_OP_MUL, laps, argument(&p, SF_PIPELINE_RING_BYTES));
        sf_emit_tile(ir, &schedules[pass], sf_first_slot(kernel, pass), t.tile, rewind);
        if (pass < passes - 1 || p.ring) {
            sf_ir_sync(ir, SF_OP_BARRIER, 0);
            sf_ir_if(ir, sf_is_first_thread(ir));
            sf_ir_op1(ir, SF_OP_SIGNAL, counter(&p, pass, t.item));
            sf_ir_end(ir);
        }
        sf_ir_end(ir);
    }
}
