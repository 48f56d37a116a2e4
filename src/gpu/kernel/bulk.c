#include "gpu/kernel/bulk.h"

/* The assembler gives a bulk load on sm_120 a path through a function call. */
enum { FIRST_ARCH = 90, END_ARCH = 120 };

/* Shorter tiles do not pay for the engine's latency. */
enum { LEAST_BYTES = 1024 };

/* Whether every element of the tile on this side exists, and lies where its strides say. */
static bool has_plain_addresses(const sf_pass *pass, int side) {
    const sf_fused_steps *fused = &pass->fused;
    for (int i = 0; i < fused->limit_count; i++)
        if (fused->limits[i].port == side)
            return false;
    const bool framed =
        fused->frames.role == SF_FRAMES_CUT ? side == SF_SIGNAL : fused->frames.role != 0;
    return !framed && !fused->trigs[side].end && !fused->convolves && !fused->twisted_length &&
           !pass->chirp_bound && !pass->real_radix && !pass->sides[side].nyquist_apart;
}

/* Callbacks bring their own version of PTX, which may lack bulk copies. */
static bool has_plain_values(const sf_pass *pass, int side) {
    const sf_side *own = &pass->sides[side];
    return own->format == pass->working && !own->factor_scalars && !pass->fused.callbacks[0] &&
           (!own->output || side == SF_SPECTRUM);
}

bool sf_can_copy_in_bulk(const sf_gpu *gpu, const sf_pass *pass, int side, int64_t run_bytes) {
    if (gpu->arch < FIRST_ARCH || gpu->arch >= END_ARCH || pass->cluster > 1 || pass->pipelined ||
        pass->axes[0].method == SF_PASSIVE || !has_plain_addresses(pass, side) ||
        !has_plain_values(pass, side))
        return false;
    /* An open pass knows only of one fixed row that its elements are adjacent. */
    if (pass->open && (pass->axis_count > 1 || pass->axes[0].method != SF_DIRECT))
        return false;
    for (int a = 0; a < pass->axis_count; a++)
        if (pass->axes[a].stride[side] < 0)
            return false;
    /* The lines that a ragged tile lacks must be its end, and any one must hold a whole sector. */
    const int64_t line_bytes = run_bytes / sf_cut_width(pass);
    const int64_t last_stride = pass->axes[pass->axis_count - 1].stride[side];
    return run_bytes == sf_tile_side_bytes(pass, side) && run_bytes >= LEAST_BYTES &&
           line_bytes >= 2 * SF_SECTOR_BYTES &&
           (sf_cut_width(pass) == 1 || last_stride * sf_format_bytes(pass->working) == line_bytes);
}

/* ---- Addresses ---- */

/* In bytes from the tile's start: the engine moves those from `first` up to `end`, and the tile's
 * lines exist up to `live`. */
typedef struct {
    sf_ref first, end, live;
} extent;

static sf_ref modulo(sf_ir *ir, sf_ref bytes, int power_of_two) {
    return sf_ir_op2(ir, SF_OP_AND, bytes, sf_ir_i32(ir, power_of_two - 1));
}

static extent extent_of(const sf_emitter *e, int side) {
    sf_ir *ir = e->ir;
    const int32_t width = sf_cut_width(e->pass);
    sf_ref live = sf_ir_i32(ir, sf_tile_side_bytes(e->pass, side));
    if (e->pass->ragged)
        live =
            sf_ir_op2(ir, SF_OP_MUL, sf_ir_op2(ir, SF_OP_MIN, e->live_lines, sf_ir_i32(ir, width)),
                      sf_ir_i32(ir, sf_tile_side_bytes(e->pass, side) / width));
    sf_ref start = sf_ir_convert(ir, SF_I32, e->tile_address[side]);
    sf_ref head = modulo(ir, sf_ir_op2(ir, SF_OP_SUB, sf_ir_i32(ir, 0), start), SF_SECTOR_BYTES);
    sf_ref tail = modulo(ir, sf_ir_op2(ir, SF_OP_ADD, start, live), SF_SECTOR_BYTES);
    return (extent){head, sf_ir_op2(ir, SF_OP_SUB, live, tail), live};
}

sf_ref sf_bulk_replica(const sf_emitter *e, int side) {
    sf_ir *ir = e->ir;
    sf_ref shift =
        modulo(ir, sf_ir_convert(ir, SF_I32, e->tile_address[side]), SF_CACHE_LINE_BYTES);
    return sf_ir_op2(ir, SF_OP_ADD, sf_ir_special(ir, SF_OP_SHARED), shift);
}

static sf_place place_at(const sf_emitter *e, int side, sf_space space, sf_ref offset) {
    sf_ir *ir = e->ir;
    sf_ref start = space == SF_SPACE_GLOBAL ? e->tile_address[side] : sf_bulk_replica(e, side);
    offset = sf_ir_convert(ir, sf_ir_type(ir, start), offset);
    return (sf_place){space, e->pass->working, .count = sf_element_scalars(&e->pass->sides[side]),
                      .address = sf_ir_op2(ir, SF_OP_ADD, start, offset)};
}

/* ---- Copies ---- */

static void start_engine(const sf_emitter *e, int side, sf_op op, extent x) {
    sf_ir *ir = e->ir;
    sf_ir_if(ir, sf_is_first_thread(ir));
    sf_ref global = place_at(e, side, SF_SPACE_GLOBAL, x.first).address;
    sf_ref shared = place_at(e, side, SF_SPACE_SHARED, x.first).address;
    sf_ir_bulk(ir, op, global, sf_ir_op2(ir, SF_OP_SUB, x.end, x.first), shared,
               e->schedule->shared_bytes - SF_MBARRIER_BYTES);
    sf_ir_end(ir);
}

/* The last threads take these elements, so that they do not wait for the first one: the even ones
 * the head, and the odd ones the tail. A selection would be at risk; see sf_item_of. */
static void move_ends(const sf_emitter *e, int side, sf_space from, sf_space to, extent x) {
    sf_ir *ir = e->ir;
    sf_ref element = sf_ir_i32(ir, sf_element_bytes(&e->pass->sides[side]));
    sf_ref from_last = sf_ir_op2(ir, SF_OP_SUB, sf_ir_i32(ir, e->pass->threads - 1),
                                 sf_ir_special(ir, SF_OP_THREAD));
    sf_ref in_tail = modulo(ir, from_last, 2);
    sf_ref position = sf_ir_op2(ir, SF_OP_SHIFT, from_last, sf_ir_i32(ir, 1));
    sf_ref offset =
        sf_ir_op(ir, SF_OP_MAD, in_tail, x.end, sf_ir_op2(ir, SF_OP_MUL, position, element));
    sf_ref bound =
        sf_ir_op(ir, SF_OP_MAD, in_tail, sf_ir_op2(ir, SF_OP_SUB, x.live, x.first), x.first);
    sf_ir_if(ir, sf_ir_op2(ir, SF_OP_LESS, offset, bound));
    sf_ref parts[2];
    sf_ir_load(ir, place_at(e, side, from, offset), parts);
    sf_ir_store(ir, place_at(e, side, to, offset), parts);
    sf_ir_end(ir);
}

/* The stages also transform the lines that a ragged tile lacks. */
static void clear_missing_lines(const sf_emitter *e, int side, sf_ref live) {
    sf_ir *ir = e->ir;
    const int element = sf_element_bytes(&e->pass->sides[side]);
    sf_ref zero = sf_ir_float(ir, e->type, 0), thread = sf_ir_special(ir, SF_OP_THREAD);
    sf_ref next =
        sf_ir_variable_of(ir, sf_ir_op(ir, SF_OP_MAD, thread, sf_ir_i32(ir, element), live));
    sf_ref loop = sf_ir_loop(ir), offset = sf_ir_get(ir, next);
    sf_ir_if(ir,
             sf_ir_op2(ir, SF_OP_LESS, offset, sf_ir_i32(ir, sf_tile_side_bytes(e->pass, side))));
    sf_ir_store(ir, place_at(e, side, SF_SPACE_SHARED, offset), (sf_ref[]){zero, zero});
    sf_ir_set(ir, next,
              sf_ir_op2(ir, SF_OP_ADD, offset, sf_ir_i32(ir, e->pass->threads * element)));
    sf_ir_repeat(ir, loop);
}

/* The barrier also shows the other threads that the mbarrier is ready. */
void sf_load_in_bulk(const sf_emitter *e) {
    const int side = sf_read_side(e->pass);
    const extent x = extent_of(e, side);
    start_engine(e, side, SF_OP_BULK_LOAD, x);
    move_ends(e, side, SF_SPACE_GLOBAL, SF_SPACE_SHARED, x);
    if (e->pass->ragged)
        clear_missing_lines(e, side, x.live);
    sf_ir_sync(e->ir, SF_OP_BARRIER, 0);
    sf_ir_receive(e->ir, sf_mbarrier(e, sf_ir_special(e->ir, SF_OP_SHARED)));
}

void sf_store_in_bulk(const sf_emitter *e) {
    const int side = sf_written_side(e->pass);
    sf_ir_sync(e->ir, SF_OP_BULK_FENCE, 0);
    sf_ir_sync(e->ir, SF_OP_BARRIER, 0);
    const extent x = extent_of(e, side);
    start_engine(e, side, SF_OP_BULK_STORE, x);
    move_ends(e, side, SF_SPACE_SHARED, SF_SPACE_GLOBAL, x);
}

void sf_prefetch_in_bulk(const sf_emitter *e, sf_ref tile) {
    const int side = sf_read_side(e->pass);
    sf_emitter other = *e;
    sf_locate_tile(&other, tile);
    start_engine(&other, side, SF_OP_BULK_PREFETCH, extent_of(&other, side));
}
