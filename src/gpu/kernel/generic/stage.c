/* A stage of a generic kernel: a codelet for every radix, with every way to load and store. */
#include "gpu/kernel/generic/reader.h"
#include "math/codelet.h"

typedef struct {
    const sf_reader *reader;
    sf_ir *ir;
    sf_record record;
    const sf_stage_choices *choices;
    sf_iteration iteration;
    sf_line shared;
    sf_ref table;      /* the first entry's index */
    sf_line global[2]; /* variables for the addresses, reading and writing */
} stage;

#define FIELD(s, member) SF_MEMBER((s)->record, sf_script_stage, member)

static sf_ref is_way(const stage *s, sf_record chosen, sf_way way) {
    return sf_ir_op2(s->ir, SF_OP_EQUAL, sf_word(s->reader, chosen), sf_ir_i32(s->ir, way));
}

/* ---- The ways ---- */

static sf_complex twiddle(const stage *s, bool writing, int j) {
    const sf_reader *r = s->reader;
    sf_ref first = sf_table_address(r, s->table),
           entries = sf_word(r, writing ? FIELD(s, writing_table_stride) : FIELD(s, table.stride));
    sf_ref bytes = sf_ir_i32(s->ir, 2 * j * sf_format_bytes(r->working));
    sf_ref address = j ? sf_ir_op(s->ir, SF_OP_MAD_WIDE, entries, bytes, first) : first;
    return sf_load_complex(r, sf_complex_place(r, SF_SPACE_TABLE, address, 0));
}

static void move_shared(const stage *s, bool writing, bool twiddled, int count,
                        sf_complex *values) {
    const sf_reader *r = s->reader;
    sf_line line = {s->shared.first,
                    writing ? sf_word(r, FIELD(s, writing_stride)) : s->shared.stride};
    /* Row 0 of a twiddle table is all ones. That of a filter is not, and only the complex kernel
     * has filters. */
    int first_twiddled = !twiddled ? count : s->choices->ways[SF_READING][0] != SF_WAY_GLOBAL;
    for (int j = 0; j < count; j++) {
        sf_place place = sf_complex_place(r, SF_SPACE_SHARED, sf_line_at(r, line, j), 0);
        sf_complex x = writing ? values[j] : sf_load_complex(r, place);
        x = j < first_twiddled ? x : sf_multiply(s->ir, x, twiddle(s, writing, j));
        if (writing)
            sf_store_complex(r, place, x);
        else
            values[j] = x;
    }
}

/* With `singly`, complex values go as two reals. */
static void move_line(const stage *s, bool writing, int parts, bool singly, int count,
                      sf_complex *values) {
    const sf_reader *r = s->reader;
    sf_line line = {.first = sf_ir_get(s->ir, s->global[writing].first)};
    line.stride = sf_ir_get(s->ir, s->global[writing].stride);
    if (!writing)
        sf_await_input(r);
    for (int j = 0; j < count; j++) {
        sf_place place = sf_complex_place(r, SF_SPACE_GLOBAL, sf_line_at(r, line, j), 0);
        place.count = parts;
        sf_complex x = writing ? sf_apply_factors(r, values[j], true) : (sf_complex){0};
        sf_access(r, place, writing, singly ? sf_ir_bool(s->ir, true) : 0, &x);
        values[j] = writing ? values[j] : sf_apply_factors(r, x, false);
    }
}

/* A real array may hold the complex values of earlier passes, but is aligned for reals only. */
static void move_global(const stage *s, bool writing, int count, sf_complex *values) {
    const sf_reader *r = s->reader;
    sf_carried loaded = sf_carry(r, writing ? 0 : count);
    sf_ir_if(s->ir, sf_is_aligned(r, sf_ir_get(s->ir, s->global[writing].first)));
    for (int singly = 0; singly < 2; singly++) {
        move_line(s, writing, 2, singly, count, values);
        sf_set_carried(r, &loaded, values);
        (singly ? sf_ir_end : sf_ir_else)(s->ir);
    }
    sf_get_carried(r, &loaded, values);
}

/* Hermitian symmetry: the real stage kept only its lower bins, so bin k > N/2 is stored as the
 * conjugate at N - k, unless that bin is computed too. The item holds the most significant digit of
 * k, so only its middle value can fall on either side of N/2. */
typedef struct {
    sf_line bins, lower, upper; /* the last two are addresses */
    sf_ref length, stands_in;
} hermitian_half;

static hermitian_half hermitian_half_of(const stage *s, bool writing) {
    const sf_reader *r = s->reader;
    sf_ir *ir = s->ir;
    hermitian_half half = {.bins = sf_read_map(r, &s->iteration, SF_PORT(writing, position), 0),
                           .length = sf_word(r, SF_PORT(writing, modulus))};
    sf_ref base = sf_ir_get(ir, s->global[writing].first),
           bytes = sf_long_word(r, SF_PORT(writing, bin_stride));
    sf_ref mirror = sf_ir_op2(ir, SF_OP_SUB, half.length, half.bins.first);
    half.lower.first =
        sf_ir_op(ir, SF_OP_MAD, sf_ir_op1(ir, SF_OP_WIDEN, half.bins.first), bytes, base);
    half.upper.first = sf_ir_op(ir, SF_OP_MAD, sf_ir_op1(ir, SF_OP_WIDEN, mirror), bytes, base);
    half.lower.stride =
        sf_ir_op2(ir, SF_OP_MUL, sf_ir_op1(ir, SF_OP_WIDEN, half.bins.stride), bytes);
    half.upper.stride = sf_ir_op1(ir, SF_OP_NEG, half.lower.stride);
    sf_ref digit = sf_read_map(r, &s->iteration, SF_PORT(writing, done), 0).first;
    sf_ref doubled = sf_ir_op2(ir, SF_OP_ADD, digit, digit);
    sf_ref above_zero = sf_ir_op2(ir, SF_OP_LESS, sf_ir_i32(ir, 0), digit);
    half.stands_in =
        sf_ir_op2(ir, SF_OP_AND, above_zero,
                  sf_ir_op2(ir, SF_OP_LESS, doubled, sf_word(r, SF_PORT(writing, real_radix))));
    return half;
}

typedef struct {
    sf_place place;
    sf_ref mirrored, real_bin;
} bin;

static bin middle_bin(const stage *s, const hermitian_half *half, bool writing, int j) {
    const sf_reader *r = s->reader;
    sf_ir *ir = s->ir;
    sf_ref index = sf_line_at(r, half->bins, j), doubled = sf_ir_op2(ir, SF_OP_ADD, index, index);
    bin b = {.mirrored = sf_ir_op2(ir, SF_OP_LESS, half->length, doubled)};
    b.real_bin = sf_ir_op2(ir, SF_OP_EQUAL, half->length, doubled);
    sf_ref above = sf_line_at(r, half->upper, j);
    sf_ref address = sf_ir_op(ir, SF_OP_SELECT, b.mirrored, above, sf_line_at(r, half->lower, j));
    if (!writing) {
        sf_ref nyquist = sf_read_address(r, &s->iteration, SF_PORT(writing, nyquist),
                                         sf_long_word(r, SF_SCRIPT(origin.nyquist)))
                             .first;
        sf_ref nyquist_apart =
            sf_ir_op2(ir, SF_OP_AND, b.real_bin, sf_port_has(r, writing, SF_PORT_NYQUIST_APART));
        address = sf_ir_op(ir, SF_OP_SELECT, nyquist_apart, nyquist, address);
    }
    sf_ref guard = sf_ir_op2(ir, SF_OP_OR, sf_ir_op1(ir, SF_OP_NOT, b.mirrored), half->stands_in);
    b.place = sf_complex_place(r, SF_SPACE_GLOBAL, address, guard);
    return b;
}

static bin bin_of(const stage *s, const hermitian_half *half, bool writing, int j, int count) {
    if (j == count / 2)
        return middle_bin(s, half, writing, j);
    bool upper = j > count / 2;
    sf_ref address = sf_line_at(s->reader, upper ? half->upper : half->lower, j);
    bin b = {sf_complex_place(s->reader, SF_SPACE_GLOBAL, address, upper ? half->stands_in : 0),
             .mirrored = sf_ir_bool(s->ir, upper)};
    b.real_bin = j ? sf_ir_bool(s->ir, false)
                   : sf_ir_op2(s->ir, SF_OP_EQUAL, half->bins.first, sf_ir_i32(s->ir, 0));
    return b;
}

static void write_hermitian(const stage *s, int count, const sf_complex *values) {
    hermitian_half half = hermitian_half_of(s, true);
    for (int j = 0; j < count; j++) {
        bin b = bin_of(s, &half, true, j, count);
        sf_complex x =
            sf_adjust_bin(s->ir, values[j], b.mirrored, b.real_bin, sf_ir_bool(s->ir, false));
        sf_store_complex(s->reader, b.place, sf_apply_factors(s->reader, x, true));
    }
}

static void load_bins(const stage *s, const hermitian_half *half, const sf_carried *loaded,
                      bool whole) {
    sf_complex values[SF_WIDE_RADIX];
    sf_await_input(s->reader);
    for (int j = 0; j < loaded->count; j++) {
        sf_place place = bin_of(s, half, false, j, loaded->count).place;
        sf_access(s->reader, place, false, whole ? 0 : sf_ir_bool(s->ir, true), &values[j]);
    }
    sf_set_carried(s->reader, loaded, values);
}

static void read_hermitian(const stage *s, int count, sf_complex *values) {
    const sf_reader *r = s->reader;
    sf_ir *ir = s->ir;
    hermitian_half half = hermitian_half_of(s, false);
    sf_carried loaded = sf_carry(r, count);
    sf_ir_if(ir, sf_is_aligned(r, sf_tile_start(r, SF_READING)));
    load_bins(s, &half, &loaded, true);
    sf_ir_else(ir);
    load_bins(s, &half, &loaded, false);
    sf_ir_end(ir);
    sf_get_carried(r, &loaded, values);
    for (int j = 0; j < count; j++) {
        bin b = bin_of(s, &half, false, j, count);
        sf_ref halved = sf_ir_op2(ir, SF_OP_AND, b.real_bin, sf_port_has(r, false, SF_PORT_HALVES));
        values[j] = sf_adjust_bin(ir, sf_apply_factors(r, values[j], false), b.mirrored, b.real_bin,
                                  halved);
    }
}

static void move(const stage *s, bool writing, sf_way way, int radix, sf_complex *values) {
    if (way == SF_WAY_HERMITIAN && writing)
        write_hermitian(s, radix, values);
    else if (way == SF_WAY_HERMITIAN)
        read_hermitian(s, radix, values);
    else if (way == SF_WAY_GLOBAL)
        move_global(s, writing, radix, values);
    else if (way == SF_WAY_REAL)
        move_line(s, writing, 1, false, radix, values);
    else
        move_shared(s, writing, way == SF_WAY_TWIDDLED, s->choices->real ? radix / 2 + 1 : radix,
                    values);
}

/* ---- The choices ---- */

static void move_as_chosen(const stage *s, bool writing, int radix, sf_complex *values) {
    int count = s->choices->way_count[writing];
    bool joins = count > 1 && !writing;
    sf_carried joined = sf_carry(s->reader, joins ? radix : 0);
    for (int i = 0; i < count; i++) {
        sf_way way = s->choices->ways[writing][i];
        if (i + 1 < count)
            sf_ir_if(s->ir,
                     is_way(s, writing ? FIELD(s, writing_way) : FIELD(s, ways[SF_READING]), way));
        move(s, writing, way, radix, values);
        sf_set_carried(s->reader, &joined, values);
        if (i + 1 < count)
            sf_ir_else(s->ir);
    }
    for (int i = 1; i < count; i++)
        sf_ir_end(s->ir);
    sf_get_carried(s->reader, &joined, values);
}

static void choose_radix(const stage *s, int least, int most) {
    if (least == most) {
        sf_complex values[SF_WIDE_RADIX] = {0};
        move_as_chosen(s, false, most, values);
        bool to_real = s->choices->ways[SF_WRITING][0] == SF_WAY_REAL;
        (to_real ? sf_codelet_to_real : sf_codelet)(s->ir, most, values);
        move_as_chosen(s, true, most, values);
        return;
    }
    int middle = (least + most + 1) / 2;
    sf_ref radix = sf_word(s->reader, FIELD(s, radix));
    sf_ir_if(s->ir, sf_ir_op2(s->ir, SF_OP_LESS, radix, sf_ir_i32(s->ir, middle)));
    choose_radix(s, least, middle - 1);
    sf_ir_else(s->ir);
    choose_radix(s, middle, most);
    sf_ir_end(s->ir);
}

/* If the stage can access global memory, that way is listed first. */
static sf_line find_global(const stage *s, bool writing) {
    const sf_reader *r = s->reader;
    sf_ir *ir = s->ir;
    sf_way way = s->choices->ways[writing][0];
    sf_line found = {.first = sf_ir_variable_of(ir, sf_ir_int(ir, SF_I64, 0))};
    found.stride = sf_ir_variable_of(ir, sf_ir_int(ir, SF_I64, 0));
    if (way == SF_WAY_SHARED || way == SF_WAY_TWIDDLED)
        return found;
    sf_ir_if(ir, is_way(s, writing ? FIELD(s, ways[SF_WRITING]) : FIELD(s, ways[SF_READING]), way));
    sf_line line =
        sf_read_address(r, &s->iteration, SF_PORT(writing, global), sf_tile_start(r, writing));
    sf_ir_set(ir, found.first, line.first);
    sf_ir_set(ir, found.stride, line.stride);
    if (way == SF_WAY_GLOBAL) {
        sf_ir_if(ir, sf_port_has(r, writing, SF_PORT_NYQUIST_APART));
        sf_ir_if(ir, sf_is_nyquist_column(r, &s->iteration, writing, 0));
        sf_line nyquist = sf_read_address(r, &s->iteration, SF_PORT(writing, nyquist),
                                          sf_long_word(r, SF_SCRIPT(origin.nyquist)));
        sf_ir_set(ir, found.first, nyquist.first);
        sf_ir_set(ir, found.stride, nyquist.stride);
        sf_ir_end(ir);
        sf_ir_end(ir);
    }
    sf_ir_end(ir);
    return found;
}

void sf_emit_stage(const sf_reader *r, sf_record record, const sf_stage_choices *choices) {
    stage s = {r, r->ir, record, .choices = choices};
    s.iteration = sf_begin_items(r, FIELD(&s, walk), SF_GENERIC_DIMS - 1);
    s.shared = sf_shared_line(r, &s.iteration);
    sf_ref row = sf_ir_op2(r->ir, SF_OP_MUL, sf_word(r, SF_SCRIPT(origin.done)),
                           sf_word(r, FIELD(&s, entries_per_done)));
    s.table = sf_read_map(r, &s.iteration, FIELD(&s, table), row).first;
    s.global[SF_READING] = find_global(&s, false);
    s.global[SF_WRITING] = find_global(&s, true);
    choose_radix(&s, 2, sf_largest_radix(r->kernel));
    sf_end_items(r, &s.iteration);
}
