#include "gpu/planner/split.h"

#include <string.h>

#include "gpu/planner/frames.h"
#include "math/dct.h"

static bool fits_block(const sf_split_request *r, int64_t length, bool real) {
    return sf_footprint(r->model, length, real, r->working) <=
           sf_block_capacity(r->model, r->working);
}

/* The catalogue has no kernels that split a smooth factor off a convolution, so for prebuilt
 * kernels the whole length counts. */
static bool may_gain_by_padding(const sf_split_request *r, int64_t length, int64_t convolved) {
    return (r->model->generic ? length : convolved) > SF_LONG_CONVOLUTION;
}

uint32_t sf_axes_to_pad(const sf_split_request *r, bool eagerly) {
    const sf_problem *p = r->problem;
    uint32_t axes = 0;
    for (int d = 0; d < p->rank; d++) {
        sf_trig_method trig = {.length = p->length[d], .real = d == p->halved};
        if (p->r2r[d])
            trig = sf_trig_method_of(p->r2r[d], p->length[d], p->orthogonal);
        int64_t convolved = sf_rough_length(r->model, trig.length, r->working);
        if (p->transformed >> d & 1 && convolved > 1 &&
            (!fits_block(r, convolved, trig.real) ||
             (eagerly && may_gain_by_padding(r, trig.length, convolved))))
            axes |= 1U << d;
    }
    return axes;
}

/* Each subproblem as a set of axes. The real axis comes first. */
static int group_axes(const sf_split_request *r, uint32_t *groups) {
    const sf_problem *p = r->problem;
    uint32_t real = p->halved == SF_NONE ? 0 : 1U << p->halved;
    uint32_t chained = p->transformed & ~r->padded;
    int count = 0;
    if (real && (r->padded & real || !fits_block(r, 2 * p->length[p->halved], true))) {
        groups[count++] = real;
        chained &= ~real;
    }
    if (chained || !p->transformed)
        groups[count++] = chained;
    for (int d = 0; d < p->rank; d++)
        if ((r->padded & ~real) >> d & 1)
            groups[count++] = 1U << d;
    /* A multi-pass Bluestein cannot apply the caller's filter, which then takes a pass of its
     * own. */
    if (p->convolves && count > 0 && groups[count - 1] & r->padded)
        groups[count++] = 0;
    return count;
}

static sf_array own_array(const sf_problem *p, int side) {
    bool real_input = side == p->reversed && p->operands[side].scalars == 1 && !p->twisted;
    sf_array array = {side, p->operands[side].format,
                      .real = p->is_r2r || real_input || (side != SF_SPECTRUM && p->real),
                      .operand = sf_is_bare(p) ? NULL : &p->operands[side]};
    memcpy(array.stride, p->stride[side], sizeof array.stride);
    return array;
}

static sf_array scratch_array(const sf_split_request *r, const int64_t *counts, int64_t scalars,
                              int64_t *bytes) {
    sf_array array = {.buffer = SF_BUFFER_SCRATCH, .format = r->working};
    for (int d = r->problem->rank - 1; d >= 0; d--) {
        array.stride[d] = scalars;
        scalars *= counts[d];
    }
    /* A subproblem's own scratch follows, and is complex. */
    *bytes = sf_round_up(scalars, 2) * sf_format_bytes(r->working);
    return array;
}

/* Between subproblems the data lies in the spectrum, unless that is an input to be kept. */
static sf_array array_between(const sf_split_request *r, int64_t *scratch_bytes) {
    const sf_problem *p = r->problem;
    if (sf_is_plain(p, SF_SPECTRUM) && (p->in_place ? p->rows_coincide : !p->reversed))
        return own_array(p, SF_SPECTRUM);
    int64_t counts[SKIPFFT_MAX_RANK] = {0};
    for (int d = 0; d < p->rank; d++)
        counts[d] = sf_side_length(p, SF_SPECTRUM, d);
    return scratch_array(r, counts, 2, scratch_bytes);
}

static void order_axes(sf_subproblem *sub, const sf_problem *p, uint32_t axes) {
    const int64_t *stride = sub->arrays[SF_SPECTRUM].stride;
    for (int d = 0; d < p->rank; d++) {
        bool included = axes >> d & 1;
        sub->length[d] = included ? p->length[d] : sf_side_length(p, SF_SPECTRUM, d);
        if (!included)
            continue;
        sub->halved = sub->halved || d == p->halved;
        int at = sub->axis_count++;
        for (; at > 0 && sub->axes[at - 1] != p->halved &&
               (d == p->halved || sf_abs(stride[sub->axes[at - 1]]) > sf_abs(stride[d]));
             at--)
            sub->axes[at] = sub->axes[at - 1];
        sub->axes[at] = d;
    }
}

static void relate_arrays(sf_subproblem *sub, const sf_split_request *r) {
    const sf_problem *p = r->problem;
    sf_buffer from = sub->arrays[SF_SIGNAL].buffer,
              to = sub->arrays[sub->convolves ? SF_RETURN : SF_SPECTRUM].buffer;
    sub->aliased =
        from == to || (p->in_place && from != SF_BUFFER_SCRATCH && to != SF_BUFFER_SCRATCH);
    sub->coincide = from == to || p->rows_coincide;
    sub->may_write_spectrum = !p->is_r2r && !sub->convolves &&
                              (to == SF_BUFFER_SCRATCH ||
                               (sf_is_plain(p, SF_SPECTRUM) && (!p->reversed || p->rows_coincide)));
    sub->may_write_signal = sf_is_plain(p, SF_SIGNAL);
    sub->scratch_limit = r->scratch_limit - sub->scratch_offset;
    sub->bare = sf_is_bare(p);
}

/* `signal` is the side of the problem at which the group with index 0 begins. */
static void set_subproblem(sf_subproblem *sub, const sf_split_request *r, const uint32_t *groups,
                           int index, int count, int signal) {
    const sf_problem *p = r->problem;
    bool first = index == 0, last = index == count - 1;
    *sub = (sf_subproblem){r->model,
                           r->working,
                           p->reversed || signal == SF_RETURN,
                           p->rank,
                           .convolves = p->convolves && last,
                           .conjugates_filter = p->correlates,
                           .hop = p->hop,
                           .twisted = p->twisted,
                           .factor_format = p->format,
                           .signs = {first, last && !p->convolves}};
    sf_array between = count == 1 ? (sf_array){0} : array_between(r, &sub->scratch_offset);
    sub->arrays[SF_SIGNAL] = first ? own_array(p, signal) : between;
    sub->arrays[SF_SPECTRUM] = last ? own_array(p, SF_SPECTRUM) : between;
    if (sub->convolves)
        sub->arrays[SF_RETURN] = first ? own_array(p, SF_RETURN) : between;
    relate_arrays(sub, r);
    for (int side = SF_SIGNAL; side <= SF_RETURN && !sub->bare; side++)
        sub->operands[side] = &p->operands[side == SF_SIGNAL ? signal : side];
    for (int i = 0; i < index; i++)
        sub->finished |= groups[i];
    order_axes(sub, p, groups[index]);
}

static int list_fourier_subproblems(sf_subproblem *subproblems, const sf_split_request *r) {
    const sf_problem *p = r->problem;
    uint32_t groups[SKIPFFT_MAX_RANK + 1];
    int count = group_axes(r, groups), listed = 0;
    for (int i = 0; i < count; i++)
        set_subproblem(&subproblems[listed++], r, groups, p->reversed ? count - 1 - i : i, count,
                       SF_SIGNAL);
    for (int i = count - 2; i >= 0 && p->convolves; i--)
        set_subproblem(&subproblems[listed++], r, groups, i, count, SF_RETURN);
    return p->framing.hop ? sf_frame_subproblems(subproblems, r) : listed;
}

/* ---- Cosine and sine transforms: a subproblem for each axis ---- */

/* Along each axis it must hold the input's extent before that axis is done, and the output's
 * after. */
static sf_array real_array_between(const sf_split_request *r, int64_t *scratch_bytes) {
    const sf_problem *p = r->problem;
    int64_t counts[SKIPFFT_MAX_RANK] = {0};
    bool fits = !p->in_place || p->rows_coincide;
    for (int d = 0; d < p->rank; d++) {
        counts[d] = sf_max(p->operands[SF_SIGNAL].count[d], p->operands[SF_SPECTRUM].count[d]);
        fits = fits && counts[d] == p->operands[SF_SPECTRUM].count[d];
    }
    return fits ? own_array(p, SF_SPECTRUM) : scratch_array(r, counts, 1, scratch_bytes);
}

static void set_trig_array(sf_subproblem *sub, const sf_trig_method *method,
                           const sf_operand *operand, bool writing, sf_array array) {
    int side = writing != method->reversed, d = sub->axes[0];
    array.operand = NULL;
    array.real = side == SF_SIGNAL && method->real;
    array.trig = method->sides[side];
    array.trig.axis = d;
    array.trig.stride = array.stride[d];
    array.trig.first = operand->first[d];
    array.trig.end = operand->first[d] + operand->count[d];
    sub->arrays[side] = array;
}

static void set_trig_subproblem(sf_subproblem *sub, const sf_split_request *r, int d,
                                uint32_t finished) {
    const sf_problem *p = r->problem;
    bool first = !finished, last = (finished | 1U << d) == p->transformed;
    sf_trig_method method = sf_trig_method_of(p->r2r[d], p->length[d], p->orthogonal);
    *sub = (sf_subproblem){r->model,    r->working,      method.reversed,      p->rank,
                           .axes = {d}, .axis_count = 1, .halved = method.real};
    for (int i = 0; i < p->rank; i++)
        sub->length[i] = i == d ? method.length : p->operands[finished >> i & 1].count[i];
    sf_array between = first && last ? (sf_array){0} : real_array_between(r, &sub->scratch_offset);
    set_trig_array(sub, &method, &p->operands[SF_SIGNAL], false,
                   first ? own_array(p, SF_SIGNAL) : between);
    set_trig_array(sub, &method, &p->operands[SF_SPECTRUM], true,
                   last ? own_array(p, SF_SPECTRUM) : between);
    sub->signs[!method.reversed] = last;
    relate_arrays(sub, r);
}

static int list_trig_subproblems(sf_subproblem *subproblems, const sf_split_request *r) {
    const sf_problem *p = r->problem;
    uint32_t finished = 0;
    int count = 0;
    for (int d = SKIPFFT_MAX_RANK - 1; d >= 0; d--) {
        if (!p->r2r[d])
            continue;
        set_trig_subproblem(&subproblems[count++], r, d, finished);
        finished |= 1U << d;
    }
    return count;
}

int sf_list_subproblems(sf_subproblem *subproblems, const sf_split_request *r) {
    return (r->problem->is_r2r && r->problem->transformed
                ? list_trig_subproblems
                : list_fourier_subproblems)(subproblems, r);
}
