#include "gpu/kernel/emitter.h"

#include <string.h>

#include "gpu/kernel/arguments.h"
#include "gpu/kernel/bulk.h"
#include "gpu/kernel/open.h"

sf_ref sf_argument(const sf_emitter *e, sf_type type, int slot) {
    return sf_ir_param(e->ir, type, e->first_slot + slot);
}

sf_ref sf_open_value(const sf_emitter *e, int which) {
    sf_ref pair = sf_argument(e, SF_I64, sf_open_slot(e->pass) + which / 2);
    return sf_ir_convert(e->ir, SF_I32,
                         which % 2 ? sf_ir_op2(e->ir, SF_OP_SHIFT, pair, sf_ir_i32(e->ir, 32))
                                   : pair);
}

/* The constant part comes last, so that the values of one item share the rest. */
sf_index sf_open_mad(const sf_emitter *e, sf_index index, int which, sf_index addend) {
    sf_ir *ir = e->ir;
    sf_ref factor = sf_open_value(e, which), sum = addend.ref ? addend.ref : sf_ir_i32(ir, 0);
    if (index.ref)
        sum = sf_ir_op(ir, SF_OP_MAD, index.ref, factor, sum);
    if (index.offset)
        sum = sf_ir_op(ir, SF_OP_MAD, factor, sf_ir_i32(ir, index.offset), sum);
    return index.ref || index.offset ? (sf_index){sum, addend.offset, 0, INT32_MAX} : addend;
}

/* A channel's value at the tile's first element. */
static sf_ref tile_start(const sf_emitter *e, sf_ref tile, sf_channel channel, sf_type type) {
    sf_ir *ir = e->ir;
    sf_ref sum = sf_ir_int(ir, type, 0), quotient = tile;
    for (int i = 0; i < e->pass->loop_count; i++) {
        int loop = sf_loop_slot(e->pass, i);
        sf_ref stride = sf_argument(e, type, loop + sf_stride_slot(channel));
        sum = sf_ir_op(ir, SF_OP_MAD, sf_ir_convert(ir, type, quotient), stride, sum);
        sf_ref multiplier = sf_argument(e, SF_I32, loop + SF_LOOP_MULTIPLIER);
        quotient = sf_divide_by_reciprocal(ir, quotient, multiplier,
                                           sf_argument(e, SF_I32, loop + SF_LOOP_SHIFT));
    }
    return sum;
}

sf_ref sf_tile_address(const sf_emitter *e, sf_ref tile, sf_channel channel) {
    const sf_side *sides = e->pass->sides;
    sf_format format =
        channel >= SF_FACTOR
            ? e->pass->fused.factor_format
            : sides[channel == SF_NYQUIST ? sides[SF_SPECTRUM].nyquist_apart : channel].format;
    sf_ref start = tile_start(e, tile, channel, SF_I64),
           array = sf_argument(e, SF_I64, sf_pointer_slot(e->pass, channel));
    return sf_ir_op(e->ir, SF_OP_MAD, start, sf_ir_int(e->ir, SF_I64, sf_format_bytes(format)),
                    array);
}

static void locate_fused_arrays(sf_emitter *e, sf_ref tile) {
    for (int channel = SF_FACTOR; channel < SF_INDEX; channel++)
        e->tile_address[channel] = sf_tile_address(e, tile, channel);
    for (int channel = SF_INDEX; channel < SF_CHANNELS; channel++) {
        int64_t count = e->pass->fused.index_counts[channel - SF_INDEX];
        e->start[channel] = sf_index_below(
            tile_start(e, tile, channel, count > INT32_MAX ? SF_I64 : SF_I32), count);
    }
}

void sf_locate_tile(sf_emitter *e, sf_ref tile) {
    sf_ir *ir = e->ir;
    const sf_pass *pass = e->pass;
    for (int channel = SF_SIGNAL; channel <= SF_NYQUIST; channel++)
        e->tile_address[channel] = sf_tile_address(e, tile, channel);
    const int64_t counts[] = {pass->done_count, pass->ahead_count, pass->place_count};
    for (int channel = SF_DONE; channel <= SF_PLACE; channel++)
        e->start[channel] =
            sf_index_below(tile_start(e, tile, channel, SF_I32), counts[channel - SF_DONE]);
    if (pass->fused.used)
        locate_fused_arrays(e, tile);
    sf_ref first_line = tile_start(e, tile, SF_LINE, SF_I64);
    e->live_lines = sf_lines_from(ir, sf_argument(e, SF_I64, SF_SLOT_LINES), first_line);
}

/* An idle thread keeps a number beyond the last, and all its loads have guards. To select a valid
 * number would save 3% of the instructions of Rader's stages, but driver 580 miscompiles that:
 * short of registers, it recomputes the selection for only one of two uses. */
sf_item sf_item_of(const sf_emitter *e, const sf_stage *stage, int round) {
    sf_index thread = sf_index_below(sf_ir_special(e->ir, SF_OP_THREAD), e->pass->threads);
    sf_index number = sf_index_plus(thread, (int64_t)round * e->pass->threads);
    if (!stage->head_start)
        return (sf_item){stage, number, .exists = sf_index_less(e->ir, number, stage->items)};
    sf_ir *ir = e->ir;
    int side = stage->ports[SF_SPECTRUM].layout == SF_NONE;
    sf_ref address = sf_ir_convert(ir, SF_I32, e->tile_address[side]);
    sf_ref element =
        sf_ir_op2(ir, SF_OP_SHIFT, address,
                  sf_ir_i32(ir, sf_ceil_log2(sf_element_bytes(&e->pass->sides[side]))));
    sf_ref in_cache_line = sf_ir_op2(ir, SF_OP_AND, element, sf_ir_i32(ir, stage->head_start));
    number = sf_index_mad(ir, sf_index_below(in_cache_line, stage->head_start + 1), -1, number);
    sf_ref begun = sf_ir_op1(ir, SF_OP_NOT, sf_index_less(ir, number, 0));
    sf_ref exists = sf_ir_op2(ir, SF_OP_AND, begun, sf_index_less(ir, number, stage->items));
    return (sf_item){stage, sf_index_within(number, 0, stage->items - 1), .exists = exists};
}

/* Sums over quotients of the item's number, as sf_set_grid explains. A dim whose stride continues
 * the previous dim's has a zero coefficient, and costs no division. In a loop, a quotient whose
 * divisor divides the threads grows by a constant with each round. Those constants often cancel, as
 * for twiddles that are the same in every round. */
sf_index sf_evaluate(const sf_emitter *e, const sf_item *item, const sf_linear_map *linear,
                     int held, int j) {
    const sf_stage *stage = item->stage;
    sf_index sum = sf_index_constant(0);
    const int threads = e->pass->threads;
    int64_t divisor = 1, run_up = 0, lo = 0, hi = 0, per_round = 0;
    for (int i = 0; i < stage->order_count; i++) {
        int64_t size = sf_local_size(e->schedule, stage->order[i], stage->owned);
        int64_t factor = linear->of[stage->order[i]];
        if (size == 1)
            continue;
        if (factor != run_up) {
            const int64_t growth = threads % divisor ? 0 : threads / divisor;
            sf_index number = sf_index_mad(e->ir, item->round, growth ? 0 : threads, item->number);
            sum =
                sf_index_mad(e->ir, sf_index_divide(e->ir, number, divisor), factor - run_up, sum);
            per_round += growth * (factor - run_up);
        }
        divisor *= size;
        run_up = factor * size;
        *(factor < 0 ? &lo : &hi) += factor * (size - 1);
    }
    sum = sf_index_within(sf_index_mad(e->ir, item->round, per_round, sum), lo, hi);
    if (stage->owned != SF_NONE && stage->owned != linear->local) {
        sf_index rank = sf_index_below(sf_ir_special(e->ir, SF_OP_RANK), e->pass->cluster);
        int64_t slice = sf_local_size(e->schedule, stage->owned, stage->owned);
        sum = sf_index_mad(e->ir, rank, linear->of[stage->owned] * slice, sum);
    }
    return held == SF_NONE ? sum : sf_index_plus(sum, linear->of[held] * j);
}

sf_index sf_channel_index(const sf_emitter *e, const sf_item *item, sf_channel channel, int side,
                          int j) {
    sf_linear_map linear = sf_channel_map(e->schedule, channel, side);
    sf_index local = sf_evaluate(e, item, &linear, item->stage->ports[side].held, j);
    sf_index whole = sf_index_mad(e->ir, e->start[channel], 1, local);
    return channel == SF_PLACE ? whole : sf_index_within(whole, 0, e->start[channel].hi);
}

sf_index sf_lower_bin(const sf_emitter *e, const sf_item *item) {
    sf_linear_map linear = sf_position_map(e->schedule, item->stage->ports->held, SF_SIGNAL);
    return sf_evaluate(e, item, &linear, SF_NONE, 0);
}

sf_index sf_chirp_index(const sf_emitter *e, const sf_item *item, int j, sf_ref *inside) {
    sf_ir *ir = e->ir;
    const sf_pass *pass = e->pass;
    if (!pass->open) {
        sf_index index = sf_channel_index(e, item, SF_PLACE, SF_SIGNAL, j);
        *inside = sf_index_less(ir, index, pass->chirp_bound);
        return index;
    }
    sf_linear_map along = sf_position_map(e->schedule, 0, SF_SIGNAL);
    sf_linear_map across = sf_channel_map(e->schedule, SF_LINE, SF_SIGNAL);
    sf_index row = sf_evaluate(e, item, &along, item->stage->ports[SF_SIGNAL].held, j);
    sf_index column =
        sf_index_mad(ir, e->start[SF_PLACE], 1, sf_evaluate(e, item, &across, SF_NONE, 0));
    sf_index index = sf_open_mad(e, row, SF_OPEN_PLACE_STRIDE, column);
    /* Rows beyond the nominal bound are padding for every length, which prunes the codelet. */
    *inside = sf_ir_bool(ir, false);
    if ((row.lo + row.offset) * pass->axes[0].stride[SF_PLACE] < pass->chirp_bound)
        *inside = sf_ir_op2(ir, SF_OP_LESS, sf_index_value(ir, index, SF_I32),
                            sf_open_value(e, SF_OPEN_BOUND + SF_SIGNAL));
    return index;
}

static bool recall(const sf_early_loads *early, int table, sf_index index, sf_ref *values,
                   int count) {
    for (int i = 0; i < early->count; i++) {
        if (early->loads[i].table == table && early->loads[i].index.ref == index.ref &&
            early->loads[i].index.offset == index.offset) {
            memcpy(values, early->loads[i].values, (size_t)count * sizeof *values);
            return true;
        }
    }
    return false;
}

void sf_load_table(const sf_emitter *e, const sf_item *item, int table, sf_index index,
                   sf_ref guard, sf_ref *values) {
    const sf_table *t = &e->schedule->tables.list[table];
    bool order = t->kind == SF_TABLE_ORDER;
    sf_place place = {.space = SF_SPACE_TABLE,
                      .format = order ? SF_FORMAT_I32 : e->pass->working,
                      .count = order ? 4 : 2,
                      .guard =
                          guard ? sf_ir_op2(e->ir, SF_OP_AND, guard, item->exists) : item->exists};
    sf_early_loads *early = e->early;
    if (recall(early, table, index, values, place.count))
        return;
    int bytes = place.count * sf_format_bytes(place.format);
    bool kept = early->rehearsing && early->count < SF_MAX_EARLY_LOADS &&
                !sf_ir_depends(e->ir, index.ref, item->round.ref) &&
                (early->registers_left -= bytes / 4) >= 0;
    place.reuse = kept ? SF_REUSE_SOON : SF_REUSE_LATER;
    sf_ref tables =
        sf_argument(e, SF_I64, SF_SLOT_TABLES + (item->stage->returning != e->returning));
    bool open = sf_has_open_tables(e->pass);
    if (open)
        tables = sf_ir_op2(e->ir, SF_OP_ADD, tables,
                           sf_ir_op1(e->ir, SF_OP_WIDEN, sf_open_value(e, SF_OPEN_TABLES + table)));
    sf_index_locate(e->ir, &place, tables, index, bytes);
    place.offset += open ? 0 : t->offset;
    sf_ir_load(e->ir, place, values);
    if (kept) {
        early->loads[early->count].table = table;
        early->loads[early->count].index = index;
        memcpy(early->loads[early->count++].values, values, (size_t)place.count * sizeof *values);
    }
}

sf_ref sf_mbarrier(const sf_emitter *e, sf_ref shared) {
    return sf_ir_op2(e->ir, SF_OP_ADD, shared,
                     sf_ir_i32(e->ir, e->schedule->shared_bytes - SF_MBARRIER_BYTES));
}

sf_place sf_shared_place(const sf_emitter *e, int layout, sf_index index, int rank) {
    const sf_layout *l = &e->schedule->layouts[layout];
    sf_place place = {.space = rank == SF_NONE ? SF_SPACE_SHARED : SF_SPACE_PEER,
                      .format = e->pass->working,
                      .count = l->real ? 1 : 2};
    sf_ref base = l->replica_of == SF_NONE ? sf_ir_special(e->ir, SF_OP_SHARED)
                                           : sf_bulk_replica(e, l->replica_of);
    if (rank != SF_NONE) {
        base = sf_ir_op2(e->ir, SF_OP_PEER, base, sf_ir_i32(e->ir, rank));
        place.mbarrier = sf_mbarrier(e, base);
    }
    sf_index_locate(e->ir, &place, base, index, sf_layout_element_bytes(e->schedule, l));
    place.offset += l->spare ? e->schedule->tile_bytes : 0;
    return place;
}
