#include "gpu/kernel/generic/generic.h"

#include "device/gpu.h"
#include "gpu/kernel/generic/reader.h"
#include "gpu/kernel/index.h"

#define SCRIPT_WORD(r, member) sf_word(r, SF_SCRIPT(member))

/* A loop over records of the script, which counts in bytes. */
typedef struct {
    sf_ref counter, start, further;
    size_t bytes;
} records;

static records begin_records(sf_ir *ir, int first, sf_ref count, size_t bytes) {
    records loop = {sf_ir_variable_of(ir, sf_ir_i32(ir, first * (int64_t)bytes)), .bytes = bytes};
    sf_ref end = sf_ir_op2(ir, SF_OP_MUL, count, sf_ir_i32(ir, (int64_t)bytes));
    loop.start = sf_ir_loop(ir);
    loop.further = sf_ir_get(ir, loop.counter);
    sf_ir_if(ir, sf_ir_op2(ir, SF_OP_LESS, loop.further, end));
    return loop;
}

static void end_records(sf_ir *ir, const records *loop) {
    sf_ref next = sf_ir_op2(ir, SF_OP_ADD, loop->further, sf_ir_i32(ir, (int64_t)loop->bytes));
    sf_ir_set(ir, loop->counter, next);
    sf_ir_repeat(ir, loop->start);
}

/* ---- The tile ---- */

/* The loops are not aligned for wide loads. */
static sf_ref loop_slot(const sf_reader *r, const records *loop, sf_type type, int slot) {
    sf_ref further = sf_ir_op1(r->ir, SF_OP_WIDEN, loop->further), value;
    sf_place place = {r->space, type == SF_I64 ? SF_FORMAT_I64 : SF_FORMAT_I32, .count = 1,
                      .address = sf_ir_op2(r->ir, SF_OP_ADD, r->script, further),
                      .offset = (int64_t)(offsetof(sf_script, grid) +
                                          (size_t)(SF_SLOT_LOOPS + slot) * sizeof(sf_slot))};
    sf_ir_load(r->ir, place, &value);
    return value;
}

/* Every channel's value at the tile's first element. */
static void sum_loops(const sf_reader *r, sf_ref starts[SF_CHANNELS]) {
    sf_ir *ir = r->ir;
    static const sf_channel channels[] = {SF_SIGNAL, SF_SPECTRUM, SF_NYQUIST,
                                          SF_LINE,   SF_DONE,     SF_PLACE};
    for (int i = 0; i < SF_COUNT(channels); i++) {
        bool narrow = channels[i] == SF_DONE || channels[i] == SF_PLACE;
        starts[channels[i]] = sf_ir_variable_of(ir, sf_ir_int(ir, narrow ? SF_I32 : SF_I64, 0));
    }
    sf_ref rest = sf_ir_variable_of(ir, sf_ir_special(ir, SF_OP_CLUSTER));
    records loop =
        begin_records(ir, 0, SCRIPT_WORD(r, loop_count), SF_LOOP_SLOTS * sizeof(sf_slot));
    sf_ref quotient = sf_ir_get(ir, rest), wide = sf_ir_op1(ir, SF_OP_WIDEN, quotient);
    for (int i = 0; i < SF_COUNT(channels); i++) {
        sf_ref sum = starts[channels[i]];
        sf_type type = sf_ir_type(ir, sum);
        sf_ref stride = loop_slot(r, &loop, type, channels[i]);
        sf_ir_set(
            ir, sum,
            sf_ir_op(ir, SF_OP_MAD, type == SF_I64 ? wide : quotient, stride, sf_ir_get(ir, sum)));
    }
    sf_ref multiplier = loop_slot(r, &loop, SF_I32, SF_LOOP_MULTIPLIER);
    sf_ir_set(ir, rest,
              sf_divide_by_reciprocal(ir, quotient, multiplier,
                                      loop_slot(r, &loop, SF_I32, SF_LOOP_SHIFT)));
    end_records(ir, &loop);
    for (int i = 0; i < SF_COUNT(channels); i++)
        starts[channels[i]] = sf_ir_get(ir, starts[channels[i]]);
}

static sf_ref address_of(const sf_reader *r, sf_ref array, sf_ref scalars, sf_ref scalar_bytes) {
    return sf_ir_op(r->ir, SF_OP_MAD, scalars, sf_ir_op1(r->ir, SF_OP_WIDEN, scalar_bytes), array);
}

static void put(const sf_reader *r, sf_record at, sf_ref value) {
    sf_format format = sf_ir_type(r->ir, value) == SF_I64 ? SF_FORMAT_I64 : SF_FORMAT_I32;
    sf_place place = {SF_SPACE_SHARED, format, .count = 1,
                      .address = sf_ir_special(r->ir, SF_OP_SHARED), .offset = (int64_t)at.offset};
    sf_ir_store(r->ir, place, &value);
}

static void write_origin(const sf_reader *r) {
    sf_ir *ir = r->ir;
    sf_ref starts[SF_CHANNELS], arrays[SF_NYQUIST + 1];
    sum_loops(r, starts);
    for (int channel = SF_SIGNAL; channel <= SF_NYQUIST; channel++)
        arrays[channel] = sf_ir_param(ir, SF_I64, channel);
    sf_ref reversed = sf_ir_op2(ir, SF_OP_LESS, sf_ir_i32(ir, 0), SCRIPT_WORD(r, reads_spectrum));
    for (int port = SF_READING; port <= SF_WRITING; port++) {
        sf_ref array = sf_ir_op(ir, SF_OP_SELECT, reversed, arrays[!port], arrays[port]);
        sf_ref start = sf_ir_op(ir, SF_OP_SELECT, reversed, starts[!port], starts[port]);
        put(r, port ? SF_SCRIPT(origin.address[SF_WRITING]) : SF_SCRIPT(origin.address[SF_READING]),
            address_of(r, array, start, sf_word(r, SF_PORT(port, scalar_bytes))));
    }
    /* With a Nyquist column kept apart, both sides have the same format. */
    sf_ref scalar_bytes = SCRIPT_WORD(r, ports[SF_READING].scalar_bytes);
    put(r, SF_SCRIPT(origin.nyquist),
        address_of(r, arrays[SF_NYQUIST], starts[SF_NYQUIST], scalar_bytes));
    put(r, SF_SCRIPT(origin.tables), sf_ir_param(ir, SF_I64, SF_SLOT_TABLES));
    put(r, SF_SCRIPT(origin.live_lines),
        sf_lines_from(ir, sf_ir_param(ir, SF_I64, SF_SLOT_LINES), starts[SF_LINE]));
    put(r, SF_SCRIPT(origin.done), starts[SF_DONE]);
    put(r, SF_SCRIPT(origin.place), starts[SF_PLACE]);
    put(r, SF_SCRIPT(origin.unused), sf_ir_i32(ir, 0));
    static const int factors[] = {SF_SLOT_SCALE_RE, SF_SLOT_SCALE_IM, SF_SLOT_READ_SIGN,
                                  SF_SLOT_READ_SIGN};
    for (int i = 0; i < SF_COUNT(factors); i++)
        put(r, (sf_record){SF_SCRIPT(origin.factors).offset + (size_t)i * sizeof(sf_slot), 0},
            sf_ir_param(ir, SF_I64, factors[i]));
}

/* The first warp copies the script to shared memory, and thread 0 computes its tile's origin. */
static void copy_script(const sf_reader *r) {
    enum { PIECE = 16, ROUND = PIECE * SF_WARP };
    sf_ir *ir = r->ir;
    sf_ref thread = sf_ir_special(ir, SF_OP_THREAD), pieces[SF_SCRIPT_BYTES / ROUND + 1][2];
    sf_ref first = sf_ir_op(ir, SF_OP_MAD, thread, sf_ir_i32(ir, PIECE),
                            sf_ir_i32(ir, sizeof(sf_script_origin)));
    sf_place from = {r->space, SF_FORMAT_I64, SF_REUSE_SOON, 2,
                     .address = sf_ir_op(ir, SF_OP_MAD_WIDE, first, sf_ir_i32(ir, 1), r->script)};
    sf_place to = {SF_SPACE_SHARED, SF_FORMAT_I64, .count = 2,
                   .address = sf_ir_op2(ir, SF_OP_ADD, sf_ir_special(ir, SF_OP_SHARED), first)};
    sf_ir_if(ir, sf_ir_op2(ir, SF_OP_LESS, thread, sf_ir_i32(ir, SF_WARP)));
    for (int i = 0; i < SF_COUNT(pieces); i++, from.offset += ROUND)
        sf_ir_load(ir, from, pieces[i]);
    sf_ir_if(ir, sf_ir_op2(ir, SF_OP_EQUAL, thread, sf_ir_i32(ir, 0)));
    write_origin(r);
    sf_ir_end(ir);
    for (int i = 0; i < SF_COUNT(pieces); i++, to.offset += ROUND) {
        sf_ref at = sf_ir_op2(ir, SF_OP_ADD, first, sf_ir_i32(ir, to.offset));
        to.guard = sf_ir_op2(ir, SF_OP_LESS, at, SCRIPT_WORD(r, copied_bytes));
        sf_ir_store(ir, to, pieces[i]);
    }
    sf_ir_end(ir);
    sf_ir_sync(ir, SF_OP_BARRIER, 0);
}

/* ---- The stages ---- */

static sf_stage_choices oriented(sf_stage_choices forward, bool reversed) {
    sf_stage_choices choices = forward;
    for (int port = SF_READING; port <= SF_WRITING && reversed; port++) {
        choices.way_count[port] = forward.way_count[!port];
        for (int i = 0; i < forward.way_count[!port]; i++)
            choices.ways[port][i] = forward.ways[!port][i];
    }
    return choices;
}

/* Also lets the next kernel launch and copy its script. Released any earlier, a whole queue of
 * kernels would occupy the SMs, and unevenly. A specialised kernel has too little to prepare for an
 * early launch to pay. */
static void end_stage(sf_ir *ir) {
    sf_ir_sync(ir, SF_OP_BARRIER, 0);
    sf_ir_sync(ir, SF_OP_GRID_RELEASE, 0);
}

/* From stage `first` on, with a barrier before each but that one. */
static void emit_stages(const sf_reader *r, int first, sf_stage_choices choices) {
    sf_ir *ir = r->ir;
    records loop = begin_records(ir, first, SCRIPT_WORD(r, stage_count), sizeof(sf_script_stage));
    sf_ref start = sf_ir_i32(ir, first * (int64_t)sizeof(sf_script_stage));
    sf_ir_if(ir, sf_ir_op2(ir, SF_OP_LESS, start, loop.further));
    end_stage(ir);
    sf_ir_end(ir);
    sf_emit_stage(r, (sf_record){SF_SCRIPT(stages).offset, loop.further}, &choices);
    end_records(ir, &loop);
}

static void emit_real(const sf_reader *r, bool reversed) {
    sf_stage_choices real =
        oriented((sf_stage_choices){true, {1, 1}, {{SF_WAY_REAL}, {SF_WAY_TWIDDLED}}}, reversed);
    sf_stage_choices others = {
        false, {1, 2}, {{SF_WAY_SHARED}, {SF_WAY_HERMITIAN, SF_WAY_TWIDDLED}}};
    for (int part = 0; part < 2; part++) {
        if (part == reversed)
            sf_emit_stage(r, SF_SCRIPT(stages), &real);
        else
            emit_stages(r, 1, oriented(others, reversed));
        if (part == 0)
            end_stage(r->ir);
    }
}

static void emit_complex(const sf_reader *r) {
    sf_emit_copy(r, false);
    emit_stages(r, 0,
                (sf_stage_choices){false,
                                   {2, 3},
                                   {{SF_WAY_GLOBAL, SF_WAY_SHARED},
                                    {SF_WAY_GLOBAL, SF_WAY_TWIDDLED, SF_WAY_SHARED}}});
    sf_emit_copy(r, true);
}

void sf_emit_generic(sf_ir *ir, const sf_pass *pass) {
    sf_reader r = {ir,
                   pass->generic,
                   pass->working,
                   pass->working == SF_FORMAT_F64 ? SF_F64 : SF_F32,
                   SF_SPACE_TABLE,
                   .script = sf_ir_param(ir, SF_I64, SF_SLOT_SCRIPT)};
    ir->sized_at_launch = true;
    ir->threads = sf_generic_threads(pass);
    ir->resident_blocks = 1;
    copy_script(&r);
    r.space = SF_SPACE_SHARED;
    r.script = sf_ir_special(ir, SF_OP_SHARED);
    if (sf_is_real_kernel(pass->generic))
        emit_real(&r, pass->reversed);
    else
        emit_complex(&r);
}
