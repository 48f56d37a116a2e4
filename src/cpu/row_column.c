#include "cpu/row_column.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "cpu/cost.h"

static const sf_operand *input_of(const sf_problem *p) {
    return &p->operands[p->reversed];
}

static const sf_operand *output_of(const sf_problem *p) {
    return &p->operands[sf_output_side(p)];
}

static void adopt_problem(sf_row_column *r, const sf_problem *problem) {
    sf_problem *p = &r->problem;
    *p = *problem;
    if (p->rank == 0) {
        p->rank = 1;
        p->length[0] = 1;
        for (int side = SF_SIGNAL; side <= SF_RETURN; side++)
            p->operands[side].count[0] = 1;
    }
    int64_t strides[SKIPFFT_MAX_RANK];
    for (int d = 0; d < p->rank; d++) {
        strides[d] = sf_abs(p->stride[p->reversed][d]) + sf_abs(p->stride[sf_output_side(p)][d]);
        /* The blocks of overlap-save sort outermost, although they overlap in the input. */
        strides[d] = p->hop && d == p->rank - 1 ? INT64_MAX : strides[d];
        int at = d;
        for (; at > 0 && strides[r->axes[at - 1]] >= strides[d]; at--)
            r->axes[at] = r->axes[at - 1];
        r->axes[at] = d;
    }
}

/* In the order of a forward transform. Returns how many there are. */
static int list_transformed(const sf_row_column *r, int axes[SKIPFFT_MAX_RANK]) {
    const sf_problem *p = &r->problem;
    int count = 0;
    if (p->halved != SF_NONE)
        axes[count++] = p->halved;
    for (int i = 0; i < p->rank; i++)
        if (p->transformed >> r->axes[i] & 1 && r->axes[i] != p->halved)
            axes[count++] = r->axes[i];
    return count;
}

/* ---- The array between passes ---- */

static bool holds_values(const sf_row_column *r, const sf_operand *operand) {
    return operand->format == (int32_t)r->working && operand->scalars == r->scalars;
}

static bool elements_coincide(const sf_problem *p) {
    const sf_operand *in = input_of(p), *out = output_of(p);
    return in->format == out->format && in->scalars == out->scalars &&
           memcmp(in->count, out->count, sizeof in->count) == 0 &&
           memcmp(p->stride[0], p->stride[1], sizeof *p->stride) == 0;
}

static bool output_has_room(const sf_row_column *r, int first_axis) {
    const sf_problem *p = &r->problem;
    bool fits = holds_values(r, output_of(p));
    for (int d = 0; d < p->rank; d++)
        fits = fits && (d == first_axis || input_of(p)->count[d] <= output_of(p)->count[d]);
    return fits;
}

static void place_intermediate(sf_row_column *r, const int *axes, int count,
                               bool keeps_rows_whole) {
    const sf_problem *p = &r->problem;
    const sf_operand *in = input_of(p), *out = output_of(p);
    const int first = count ? axes[p->reversed ? count - 1 : 0] : SF_NONE;
    const bool copied_reals = p->reversed && p->halved != SF_NONE && count == 1;
    r->scalars = p->is_r2r || copied_reals ? 1 : 2;
    r->reads_all_first = p->in_place && !p->rows_coincide && !elements_coincide(p);
    r->intermediate = SF_CPU_INTERMEDIATE;
    for (int d = 0; d < p->rank; d++) {
        r->shape[d] = d == first ? out->count[d] : sf_max(in->count[d], out->count[d]);
        if (p->reversed && d == p->halved && count > 1)
            r->shape[d] = in->count[d];
        if (p->convolves)
            r->shape[d] = sf_side_length(p, SF_SPECTRUM, d);
    }
    if (p->convolves || r->reads_all_first)
        return;
    if (!p->reversed || p->halved == SF_NONE) {
        r->intermediate = output_has_room(r, first) ? SF_CPU_OUT : SF_CPU_INTERMEDIATE;
    } else if (p->in_place) {
        r->intermediate = holds_values(r, in) ? SF_CPU_IN : SF_CPU_INTERMEDIATE;
    } else if (count > 1 && !keeps_rows_whole && sf_is_bare(p) && p->format == r->working &&
               p->stride[SF_SIGNAL][p->halved] == 1) {
        r->intermediate = SF_CPU_OUT;
        r->splits_last_column = true;
    }
}

/* ---- Passes ---- */

typedef struct {
    sf_row_column *row_column;
    int64_t counts[SKIPFFT_MAX_RANK]; /* the shape of the data after the passes so far */
} builder;

static sf_cpu_port intermediate_port(const sf_row_column *r, int64_t length, int value_scalars) {
    return (sf_cpu_port){
        .array = r->intermediate,
        .element = {r->working, r->working, value_scalars, .real = value_scalars == 1},
        .length = length,
        .count = length,
        .value_scalars = value_scalars};
}

static void set_window(sf_cpu_port *port, const sf_problem *p, const sf_operand *operand,
                       int axis) {
    port->first = operand->first[axis];
    port->count = operand->count[axis];
    port->shift = operand->shift[axis];
    port->hop = p->hop;
}

/* Zero padding is done by the first pass over an axis and cropping by the last, so that lines of
 * zeros and dropped lines are never transformed. */
static sf_cpu_pass *add_pass(builder *b, int axis, bool backward) {
    sf_row_column *r = b->row_column;
    const sf_problem *p = &r->problem;
    sf_cpu_pass *pass = &r->passes[r->pass_count++];
    const int64_t length = p->length[axis];
    const bool halved = axis == p->halved;
    const sf_cpu_port signal = intermediate_port(r, length, halved || p->is_r2r ? 1 : 2);
    const sf_cpu_port spectrum =
        intermediate_port(r, sf_side_length(p, SF_SPECTRUM, axis), p->is_r2r ? 1 : 2);
    pass->axis = axis;
    pass->rows = 1;
    pass->length = length;
    pass->kind = !halved ? SF_COMPLEX_LINES : backward ? SF_TO_REALS : SF_FROM_REALS;
    pass->r2r = p->r2r[axis];
    pass->orthogonal = p->orthogonal;
    pass->inverts = backward && p->convolves;
    pass->from = backward ? spectrum : signal;
    pass->to = backward ? signal : spectrum;
    if (!p->convolves || !backward)
        set_window(&pass->from, p, input_of(p), axis);
    if (!p->convolves || backward)
        set_window(&pass->to, p, output_of(p), axis);
    b->counts[axis] = pass->to.count;
    memcpy(pass->counts, b->counts, sizeof b->counts);
    return pass;
}

static void add_copy(builder *b) {
    sf_row_column *r = b->row_column;
    sf_cpu_pass *pass = &r->passes[r->pass_count++];
    pass->axis = r->axes[0];
    pass->length = b->counts[pass->axis];
    pass->kind = SF_COPIED_LINES;
    pass->from = pass->to = intermediate_port(r, pass->length, r->scalars);
    memcpy(pass->counts, b->counts, sizeof b->counts);
}

/* Turns the latest pass into one for all bins but the last, and adds one for those. */
static void split_off_last_column(sf_row_column *r) {
    const int halved = r->problem.halved;
    sf_cpu_pass *pass = &r->passes[r->pass_count - 1], *last_column = &r->passes[r->pass_count++];
    pass->counts[halved]--;
    *last_column = *pass;
    last_column->counts[halved] = 1;
    last_column->from.array = last_column->to.array = SF_CPU_LAST_COLUMN;
}

static void attach_array(sf_cpu_port *port, const sf_problem *p, const sf_operand *operand,
                         sf_cpu_array array, sf_cpu_array factor) {
    port->array = array;
    port->factor = factor;
    port->element =
        (sf_element){.format = (sf_format)operand->format,
                     .factor_format = p->format,
                     .scalars = operand->scalars,
                     .factor_scalars = operand->factor_scalars,
                     .output = (skipfft_output)operand->output,
                     .real = p->is_r2r || (p->real && operand != &p->operands[SF_SPECTRUM])};
}

static void attach_prologue_and_epilogue(sf_row_column *r) {
    const sf_problem *p = &r->problem;
    sf_cpu_pass *last = &r->passes[r->pass_count - 1];
    attach_array(&r->passes[0].from, p, input_of(p), SF_CPU_IN, SF_CPU_IN_FACTOR);
    attach_array(&last->to, p, output_of(p), SF_CPU_OUT, SF_CPU_OUT_FACTOR);
    last->scales = true;
    if (!r->splits_last_column)
        return;
    r->passes[1].from.array = SF_CPU_IN;
    r->passes[1].from.offset =
        p->length[p->halved] / 2 * p->stride[SF_SPECTRUM][p->halved] * sf_format_bytes(p->format);
    last->splits_last_column = true;
    last->from.length = --last->from.count;
}

static void multiply_by_spectrum(sf_row_column *r) {
    sf_cpu_port *port = &r->passes[r->pass_count - 1].to;
    port->factor = SF_CPU_SPECTRUM;
    port->element.factor_scalars = 2;
    port->element.conjugates = r->problem.correlates;
}

/* Whether the last pass can be handed its spectrum whole. A C2R's output has no room for that, so
 * it takes an array that should need no scratch, and must have its halved axis packed. */
static bool may_keep_spectrum(const sf_row_column *r, const int *axes, int count) {
    const sf_problem *p = &r->problem;
    double bytes = 2.0 * sf_format_bytes(r->working);
    for (int i = 0; i < count; i++)
        bytes *= (double)input_of(p)->count[axes[i]];
    return !p->real || !p->reversed || p->in_place ||
           (r->axes[0] == axes[0] && bytes <= 0.75 * SF_L2_BYTES);
}

/* The outer of a bare problem's two inner axes if their planes are small transforms, or else
 * SF_NONE. */
static int outer_axis_of_small(const sf_row_column *r, const sf_kernels *kernels) {
    enum { LARGEST_STRIDE = 1 << 22 }; /* which keeps a butterfly's offsets within 32 bits */
    const sf_problem *p = &r->problem;
    int axes[SKIPFFT_MAX_RANK];
    const int count = list_transformed(r, axes);
    if (count < 2 || (count > 2 && !may_keep_spectrum(r, axes, count)) || !sf_is_bare(p) ||
        p->format != r->working || p->real != (p->halved != SF_NONE) ||
        (p->in_place && !p->rows_coincide && !elements_coincide(p)))
        return SF_NONE;
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++) {
        const int scalars = p->real && side == SF_SIGNAL ? 1 : 2;
        if (p->operands[side].scalars != scalars || p->stride[side][axes[0]] != scalars ||
            sf_abs(p->stride[side][axes[1]]) > LARGEST_STRIDE)
            return SF_NONE;
    }
    const sf_line_kind kind = !p->real      ? SF_COMPLEX_LINES
                              : p->reversed ? SF_TO_REALS
                                            : SF_FROM_REALS;
    return isinf(sf_choose_small(kernels, kind, p->length[axes[1]], p->length[axes[0]]).cycles)
               ? SF_NONE
               : axes[1];
}

/* Short rows of a C2R are better off with their last bin, unless the others fill whole vectors, or
 * all together hardly half of one. */
static bool is_better_whole(int64_t length, const sf_kernels *kernels) {
    return length <= SF_LARGEST_SMALL_RADIX && length % (2 * kernels->lanes) != 0 &&
           length >= kernels->lanes;
}

void sf_row_column_create(sf_row_column *r, const sf_problem *problem, bool real_spectrum,
                          sf_arena *arena) {
    sf_problem *p = &r->problem;
    r->working = arena->kernels->format;
    adopt_problem(r, problem);
    /* The pass along the inner axis takes over such an axis. Without a third, all else sees a
     * length of 1. */
    const int outer = real_spectrum ? SF_NONE : outer_axis_of_small(r, arena->kernels);
    int axes[SKIPFFT_MAX_RANK];
    if (outer != SF_NONE && list_transformed(r, axes) == 2) {
        p->transformed &= ~(1U << outer);
        p->length[outer] = p->operands[0].count[outer] = p->operands[1].count[outer] = 1;
    }
    int count = list_transformed(r, axes);
    const bool keeps_rows_whole =
        outer != SF_NONE || (count > 1 && is_better_whole(p->length[axes[0]], arena->kernels) &&
                             may_keep_spectrum(r, axes, count));
    if (outer != SF_NONE && count > 2)
        memmove(axes + 1, axes + 2, (size_t)(--count - 1) * sizeof *axes);
    place_intermediate(r, axes, count, keeps_rows_whole);
    r->passes = sf_new_part(arena, (size_t)sf_max(2, 2 * count) * sizeof *r->passes);
    if (!r->passes)
        return;
    builder b = {.row_column = r};
    memcpy(b.counts, input_of(p)->count, sizeof b.counts);
    if (count == 0)
        add_copy(&b);
    for (int i = 0; i < count && !p->reversed; i++)
        add_pass(&b, axes[i], false);
    if (p->convolves)
        multiply_by_spectrum(r);
    for (int i = count - 1; i >= 0 && (p->reversed || p->convolves); i--) {
        add_pass(&b, axes[i], true);
        if (r->splits_last_column && i > 0)
            split_off_last_column(r);
    }
    if (r->pass_count == 1 && (p->convolves || r->reads_all_first))
        add_copy(&b);
    attach_prologue_and_epilogue(r);
    if (outer != SF_NONE) {
        sf_cpu_pass *pass = &r->passes[p->reversed ? r->pass_count - 1 : 0];
        pass->rows = problem->length[outer];
        pass->row_axis = outer;
        pass->counts[outer] = 1;
    }
}
