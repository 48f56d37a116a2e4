#include "plan/problem.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "plan/overlap.h"

/* Far beyond any memory, and small enough for padded sizes and byte offsets not to overflow. */
static const int64_t most_scalars = (int64_t)1 << 52;

static skipfft_status check_constants(const skipfft_desc *desc) {
    const uint32_t flags = SKIPFFT_IN_PLACE | SKIPFFT_REAL_SPECTRUM | SKIPFFT_DESCRIBE_ONLY;
    if ((unsigned)desc->kind > SKIPFFT_C2R)
        return sf_fail(SKIPFFT_INVALID_ARGUMENT, "unknown kind %d", (int)desc->kind);
    if ((unsigned)desc->precision > SKIPFFT_BF16)
        return sf_fail(SKIPFFT_INVALID_ARGUMENT, "unknown precision %d", (int)desc->precision);
    if ((unsigned)desc->norm > SKIPFFT_NORM_NONE)
        return sf_fail(SKIPFFT_INVALID_ARGUMENT, "unknown norm %d", (int)desc->norm);
    if ((unsigned)desc->effort > SKIPFFT_EFFORT_TUNED)
        return sf_fail(SKIPFFT_INVALID_ARGUMENT, "unknown effort %d", (int)desc->effort);
    if (desc->reserved)
        return sf_fail(SKIPFFT_UNSUPPORTED, "the descriptor's reserved field is not zero");
    if (desc->flags & ~flags)
        return sf_fail(SKIPFFT_INVALID_ARGUMENT, "unknown flags 0x%x", desc->flags & ~flags);
    if (desc->rank < 1 || desc->rank > SKIPFFT_MAX_RANK)
        return sf_fail(SKIPFFT_INVALID_ARGUMENT, "the rank is %d, but must be from 1 to %d",
                       desc->rank, SKIPFFT_MAX_RANK);
    if (!desc->shape)
        return sf_fail(SKIPFFT_INVALID_ARGUMENT, "the shape is NULL");
    return SKIPFFT_OK;
}

static skipfft_status read_axes(sf_problem *p, const skipfft_desc *desc) {
    if (desc->axis_count < 0 || desc->axis_count > desc->rank)
        return sf_fail(SKIPFFT_INVALID_ARGUMENT, "%" PRId64 " axes do not fit a rank of %d",
                       desc->axis_count, desc->rank);
    if (desc->axis_count > 0 && !desc->axes)
        return sf_fail(SKIPFFT_INVALID_ARGUMENT, "axis_count is set, but axes is NULL");
    for (int i = 0; i < (desc->axis_count ? desc->axis_count : desc->rank); i++) {
        int given = desc->axis_count ? desc->axes[i] : i;
        if (given < -desc->rank || given >= desc->rank)
            return sf_fail(SKIPFFT_INVALID_ARGUMENT, "there is no axis %d in a rank of %d", given,
                           desc->rank);
        int axis = given < 0 ? given + desc->rank : given;
        if (p->transformed >> axis & 1)
            return sf_fail(SKIPFFT_INVALID_ARGUMENT, "axis %d is named twice", axis);
        p->transformed |= 1U << axis;
        p->halved = p->real ? axis : SF_NONE;
    }
    return SKIPFFT_OK;
}

static skipfft_status read_shape(sf_problem *p, const skipfft_desc *desc) {
    int64_t elements = 1;
    for (int d = 0; d < p->rank; d++) {
        p->length[d] = desc->shape[d];
        if (p->length[d] < 1)
            return sf_fail(SKIPFFT_INVALID_SIZE, "axis %d has the length %" PRId64, d,
                           p->length[d]);
        if (p->length[d] > most_scalars / 4 / elements)
            return sf_fail(SKIPFFT_INVALID_SIZE, "the shape has too many elements to address");
        elements *= p->length[d];
    }
    return SKIPFFT_OK;
}

int64_t sf_side_length(const sf_problem *p, int side, int d) {
    return side == SF_SPECTRUM && d == p->halved ? p->length[d] / 2 + 1 : p->length[d];
}

static int element_scalars(const sf_problem *p, int side) {
    return side == SF_SIGNAL && p->real ? 1 : 2;
}

static skipfft_status read_strides(sf_problem *p, int side, const int64_t *given) {
    int64_t packed = 1, below = 0, reach = 0;
    int scalars = element_scalars(p, side);
    for (int d = p->rank - 1; d >= 0; d--) {
        int64_t length = sf_side_length(p, side, d), stride = given ? given[d] : packed;
        bool padded = p->in_place && side == SF_SIGNAL && d == p->halved;
        packed *= padded ? 2 * (length / 2 + 1) : length;
        if (length == 1)
            continue;
        int64_t room = (most_scalars - reach) / scalars / (length - 1);
        if (stride > room || stride < -room)
            return sf_fail(SKIPFFT_INVALID_SIZE,
                           "the stride %" PRId64 " of axis %d reaches too far to address", stride,
                           d);
        p->stride[side][d] = stride * scalars;
        reach += sf_abs(stride) * scalars * (length - 1);
        below += sf_max(0, -stride) * scalars * (length - 1);
    }
    int bytes = sf_format_bytes(p->format);
    p->extent[side] = (sf_extent){below * bytes, (reach + scalars) * bytes};
    return SKIPFFT_OK;
}

static skipfft_status check_output(const sf_problem *p) {
    int side = p->reversed ? SF_SIGNAL : SF_SPECTRUM;
    int64_t length[SKIPFFT_MAX_RANK];
    for (int d = 0; d < p->rank; d++)
        length[d] = sf_side_length(p, side, d);
    sf_overlap overlap = sf_find_overlap(p->rank, length, p->stride[side]);
    if (overlap == SF_UNDECIDED)
        return sf_fail(SKIPFFT_UNSUPPORTED,
                       "the output's axes interleave too finely to rule out an overlap");
    if (overlap == SF_OVERLAPS)
        return sf_fail(SKIPFFT_INVALID_LAYOUT, "the output's strides make its elements overlap");
    return SKIPFFT_OK;
}

static bool rows_coincide(const sf_problem *p) {
    int64_t length[SKIPFFT_MAX_RANK], stride[SKIPFFT_MAX_RANK];
    for (int d = 0; d < p->rank; d++) {
        int64_t signal = p->stride[SF_SIGNAL][d], spectrum = p->stride[SF_SPECTRUM][d];
        length[d] = p->length[d];
        stride[d] = signal;
        if (d != p->halved && signal != spectrum)
            return false;
        if (d != p->halved)
            continue;
        /* The two rows are taken as one solid run. */
        if ((signal < 0) != (spectrum < 0))
            return false;
        int64_t reach =
            sf_max(sf_abs(signal) * (length[d] - 1), sf_abs(spectrum) * (length[d] / 2));
        bool ends_real = signal > 0 && reach > spectrum * (length[d] / 2);
        length[d] = reach + (ends_real ? 1 : 2);
        stride[d] = 1;
    }
    return sf_find_overlap(p->rank, length, stride) == SF_DISJOINT;
}

static void drop_single_axes(sf_problem *p) {
    const sf_problem all = *p;
    memset(p->length, 0, sizeof p->length);
    memset(p->stride, 0, sizeof p->stride);
    p->rank = 0;
    p->transformed = 0;
    p->halved = SF_NONE;
    for (int d = 0; d < all.rank; d++) {
        if (all.length[d] == 1)
            continue;
        int kept = p->rank++;
        p->length[kept] = all.length[d];
        p->stride[SF_SIGNAL][kept] = all.stride[SF_SIGNAL][d];
        p->stride[SF_SPECTRUM][kept] = all.stride[SF_SPECTRUM][d];
        p->transformed |= (all.transformed >> d & 1) << kept;
        p->halved = d == all.halved ? kept : p->halved;
    }
}

skipfft_status sf_problem_from(sf_problem *problem, const skipfft_desc *desc) {
    SF_TRY(check_constants(desc));
    *problem = (sf_problem){
        .format = (sf_format)desc->precision,
        .real = desc->kind != SKIPFFT_C2C,
        .reversed = desc->kind == SKIPFFT_C2R,
        .in_place = desc->flags & SKIPFFT_IN_PLACE,
        .rank = desc->rank,
        .scratch_limit = desc->scratch_limit ? desc->scratch_limit : SIZE_MAX,
    };
    SF_TRY(read_axes(problem, desc));
    SF_TRY(read_shape(problem, desc));
    SF_TRY(read_strides(problem, problem->reversed, desc->in_strides));
    SF_TRY(read_strides(problem, !problem->reversed, desc->out_strides));
    SF_TRY(check_output(problem));
    problem->rows_coincide = problem->in_place && rows_coincide(problem);
    drop_single_axes(problem);
    return SKIPFFT_OK;
}

bool sf_problems_equal(const sf_problem *a, const sf_problem *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

double sf_problem_points(const sf_problem *problem) {
    double points = 1;
    for (int d = 0; d < problem->rank; d++)
        if (problem->transformed >> d & 1)
            points *= (double)problem->length[d];
    return points;
}

double sf_problem_elements(const sf_problem *problem) {
    double elements = 1;
    for (int d = 0; d < problem->rank; d++)
        elements *= (double)problem->length[d];
    return elements;
}
