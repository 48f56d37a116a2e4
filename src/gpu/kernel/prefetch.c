/* With few resident blocks, an SM has no other work to hide the latency of a tile's loads. So an
 * earlier block prefetches that tile into the L2 while it computes. */
#include "device/gpu.h"
#include "gpu/kernel/arguments.h"
#include "gpu/kernel/bulk.h"

/* The tile's input as runs of adjacent bytes. */
typedef struct {
    int64_t run;
    int64_t counts[SF_MAX_AXES], strides[SF_MAX_AXES];
    int axis_count;
} runs;

static runs runs_of(const sf_pass *pass) {
    int side = sf_read_side(pass), scalar = sf_format_bytes(pass->sides[side].format);
    runs r = {sf_element_bytes(&pass->sides[side]), .axis_count = pass->axis_count};
    for (int a = 0; a < pass->axis_count; a++) {
        r.counts[a] = sf_axis_length(pass, a, side);
        r.strides[a] = pass->axes[a].stride[side] * scalar;
    }
    for (int a = 0; a < pass->axis_count; a++) {
        if (r.strides[a] == r.run && r.counts[a] > 1) {
            r.run *= r.counts[a];
            r.counts[a] = 1;
            a = -1;
        }
    }
    return r;
}

void sf_prefetch(const sf_emitter *e, sf_ref tile) {
    sf_ir *ir = e->ir;
    const sf_pass *pass = e->pass;
    if (pass->sides[sf_read_side(pass)].callback)
        return;
    sf_ref later = sf_ir_op2(ir, SF_OP_ADD, tile, sf_ir_i32(ir, pass->prefetch_distance));
    later = sf_ir_op2(ir, SF_OP_MIN, later, sf_argument(e, SF_I32, SF_SLOT_LAST_TILE));
    if (sf_is_bulk(pass, sf_read_side(pass))) {
        sf_prefetch_in_bulk(e, later);
        return;
    }
    sf_ref start = sf_tile_address(e, later, sf_read_side(pass));

    runs r = runs_of(pass);
    int64_t per_run = sf_ceil_div(r.run, SF_CACHE_LINE_BYTES), total = per_run;
    for (int a = 0; a < r.axis_count; a++)
        total *= r.counts[a];
    int64_t share = sf_ceil_div(total, pass->cluster);
    sf_index thread = sf_index_below(sf_ir_special(ir, SF_OP_THREAD), pass->threads);
    sf_index rank = sf_index_below(sf_ir_special(ir, SF_OP_RANK), pass->cluster);
    for (int64_t first = 0; first < share; first += pass->threads) {
        sf_index number = sf_index_mad(ir, rank, share, sf_index_plus(thread, first));
        sf_index offset = sf_index_mad(ir, sf_index_remainder(ir, number, per_run),
                                       SF_CACHE_LINE_BYTES, sf_index_constant(0));
        for (int64_t a = 0, inner = per_run; a < r.axis_count; inner *= r.counts[a++]) {
            sf_index index =
                sf_index_remainder(ir, sf_index_divide(ir, number, inner), r.counts[a]);
            offset = sf_index_mad(ir, index, r.strides[a], offset);
        }
        sf_ir_op1(ir, SF_OP_PREFETCH,
                  sf_ir_op2(ir, SF_OP_ADD, start, sf_index_value(ir, offset, SF_I64)));
    }
}
