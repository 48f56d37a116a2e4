/* Cache blocking: cuts the batch into chunks and those into slabs, and assigns the threads. */
#include "cpu/plan.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"
#include "cpu/dct.h"

enum {
    /* What passes hand on to each other should stay in the L2, beside their input and output. */
    PART_BYTES = SF_L2_BYTES / 4,
    /* A buffer above the first size counts as scratch. Above the second, threads share one. */
    LARGEST_WORKSPACE = SF_L2_BYTES,
    LARGEST_OWN_BUFFER = 8 << 20,
    /* Less work is not worth handing to another thread. */
    LEAST_THREAD_US = 12
};

/* ---- Chunks and slabs ---- */

static bool is_transformed(const sf_row_column *r, int axis) {
    return r->problem.transformed >> axis & 1;
}

static int64_t value_bytes(const sf_row_column *r) {
    return r->scalars * sf_format_bytes(r->working);
}

/* How many of `length` items of these bytes fit PART_BYTES, in whole vectors if possible. */
static int64_t extent_of(int64_t length, double bytes, int64_t least, int lanes) {
    const int64_t fitting = (int64_t)(PART_BYTES / bytes);
    const int64_t extent = sf_max(least, fitting < lanes ? fitting : fitting / lanes * lanes);
    return 2 * length <= 3 * extent ? length : extent;
}

/* Reduces the intermediate shape and the passes' counts to one chunk. Returns the chunk's bytes. */
static double cut_batch(sf_cpu_plan *plan, sf_space_of_lines *space) {
    sf_row_column *r = &plan->row_column;
    const int lanes = plan->arena.kernels->lanes;
    double bytes = (double)value_bytes(r);
    for (int d = 0; d < space->rank; d++)
        bytes *= is_transformed(r, d) ? (double)r->shape[d] : 1;
    bool innermost = true;
    for (int i = 0; i < space->rank; i++) {
        const int d = r->axes[i];
        innermost = innermost && !is_transformed(r, d);
        if (is_transformed(r, d))
            continue;
        const int64_t length = r->shape[d];
        const bool whole = r->pass_count == 1 || r->reads_all_first || !r->problem.transformed;
        const int64_t least = innermost && i == 0 ? 2 * lanes : 1;
        const bool singly = plan->batch_rank || plan->is_frugal;
        r->shape[d] = whole ? length : singly ? 1 : extent_of(length, bytes, least, lanes);
        bytes *= (double)r->shape[d];
        if (r->shape[d] == length)
            continue;
        if (plan->batch_rank == 0) {
            space->cuts[d] = SF_CHUNK;
            space->extents[SF_CHUNK] = r->shape[d];
        }
        for (int p = 0; p < r->pass_count; p++)
            r->passes[p].counts[d] = 1;
        plan->batch[plan->batch_rank++] = (sf_batch_axis){length, r->shape[d], space->strides[d]};
        plan->chunks *= sf_ceil_div(length, r->shape[d]);
    }
    return bytes;
}

/* Neighbouring passes along other axes than the outermost can run on one slab of that at a time.
 * The passes of a series must then agree on that axis's count and strides. They do not along the
 * halved axis of a C2R that keeps its last bins apart, so there the next axis is cut. */
static int cut_slabs(sf_cpu_plan *plan, const sf_space_of_lines *space, double chunk_bytes) {
    const sf_row_column *r = &plan->row_column;
    int axis = SF_NONE;
    for (int i = 0; i < space->rank; i++)
        if (is_transformed(r, r->axes[i]) &&
            !(r->splits_last_column && r->axes[i] == r->problem.halved))
            axis = r->axes[i];
    const bool cuts = axis != SF_NONE && chunk_bytes > 2 * PART_BYTES && !r->problem.hop;
    for (int first = 0, count; first < r->pass_count; first += count) {
        const sf_cpu_pass *pass = &r->passes[first];
        bool several_axes = false;
        for (count = 0; cuts && first + count < r->pass_count && pass[count].axis != axis; count++)
            several_axes |= pass[count].axis != pass->axis;
        count = several_axes ? count : 1;
        sf_cpu_series *s = &plan->series[plan->series_count++];
        *s = (sf_cpu_series){first, .count = count};
        if (several_axes) {
            s->length = pass->counts[axis];
            s->extent = extent_of(s->length, chunk_bytes / (double)r->shape[axis], 1,
                                  plan->arena.kernels->lanes);
            s->stride = space->strides[axis];
        }
    }
    return axis;
}

/* ---- Strides ---- */

static void set_callers_strides(const sf_row_column *r, sf_space_of_lines *space) {
    const sf_problem *p = &r->problem;
    const int out_side = sf_output_side(p), factor_bytes = sf_format_bytes(p->format);
    const sf_operand *in = &p->operands[p->reversed], *out = &p->operands[out_side];
    for (int d = 0; d < p->rank; d++) {
        ptrdiff_t *stride = space->strides[d].in;
        stride[SF_CPU_IN] = p->stride[p->reversed][d] * sf_format_bytes(in->format);
        stride[SF_CPU_OUT] = p->stride[out_side][d] * sf_format_bytes(out->format);
        stride[SF_CPU_IN_FACTOR] = in->factor_stride[d] * factor_bytes;
        stride[SF_CPU_OUT_FACTOR] = out->factor_stride[d] * factor_bytes;
        stride[SF_CPU_SPECTRUM] =
            p->convolves ? p->stride[SF_SPECTRUM][d] * sf_format_bytes(r->working) : 0;
        stride[SF_CPU_BLOCK] = d == p->rank - 1 ? p->hop : 0;
    }
}

/* Packs the intermediate array or the last column, which every chunk reuses. Returns its bytes. */
static size_t set_own_strides(const sf_row_column *r, sf_space_of_lines *space) {
    if (r->pass_count == 1 || (r->intermediate != SF_CPU_INTERMEDIATE && !r->splits_last_column))
        return 0;
    int64_t bytes = value_bytes(r);
    for (int i = 0; i < space->rank; i++) {
        const int d = r->axes[i];
        space->strides[d].in[r->splits_last_column ? SF_CPU_LAST_COLUMN : SF_CPU_INTERMEDIATE] =
            bytes;
        bytes *= r->splits_last_column && d == r->problem.halved ? 1 : r->shape[d];
    }
    return (size_t)sf_round_up(bytes, SF_CACHE_LINE);
}

static void finish_port(sf_cpu_port *port, const sf_offsets *stride, sf_format working) {
    const sf_element *e = &port->element;
    port->stride = stride->in[port->array];
    port->factor_stride = stride->in[port->factor];
    port->plain = e->format == working && e->scalars == port->value_scalars && !e->factor_scalars &&
                  e->output == SKIPFFT_OUTPUT_VALUE && port->count == port->length &&
                  !port->shift && !port->hop;
}

static void prepare_pass(sf_cpu_plan *plan, sf_cpu_pass *pass, sf_space_of_lines space,
                         sf_cpu_costs *costs) {
    const sf_row_column *r = &plan->row_column;
    /* Until the last pass, neighbouring reals of the output hold complex numbers. */
    if (r->splits_last_column && !pass->splits_last_column)
        space.strides[r->problem.halved].in[SF_CPU_OUT] *= 2;
    finish_port(&pass->from, &space.strides[pass->axis], r->working);
    finish_port(&pass->to, &space.strides[pass->axis], r->working);
    pass->from.stride *= pass->splits_last_column ? 2 : 1;
    sf_pass_prepare(pass, &space, &plan->arena, costs);
    plan->tile_bytes = (size_t)sf_max((int64_t)plan->tile_bytes,
                                      sf_round_up((int64_t)pass->tile_bytes, 2 * SF_CACHE_LINE));
    plan->pass_buffer_bytes =
        (size_t)sf_max((int64_t)plan->pass_buffer_bytes, (int64_t)pass->buffer_bytes);
}

static void prepare_passes(sf_cpu_plan *plan, const sf_plan_request *request) {
    sf_row_column *r = &plan->row_column;
    sf_cpu_costs costs = {.kernels = plan->arena.kernels};
    sf_space_of_lines space = {
        r->problem.rank, .extents = {1, 1, 1}, .scale = {request->scale[0], request->scale[1]},
        .real_spectrum = request->real_spectrum, .is_frugal = plan->is_frugal};
    space.bytes = sf_problem_elements(request->problem) * (double)value_bytes(r);
    set_callers_strides(r, &space);
    const double chunk_bytes = cut_batch(plan, &space);
    plan->intermediate_bytes = set_own_strides(r, &space);
    const int slab_axis = cut_slabs(plan, &space, chunk_bytes);
    for (const sf_cpu_series *s = plan->series; s < plan->series + plan->series_count; s++) {
        if (slab_axis != SF_NONE)
            space.cuts[slab_axis] = s->extent ? SF_SLAB : SF_UNCUT;
        space.extents[SF_SLAB] = s->extent;
        const double slices =
            (double)plan->chunks * (s->extent ? (double)s->length / s->extent : 1);
        for (sf_cpu_pass *pass = r->passes + s->first; pass < r->passes + s->first + s->count;
             pass++) {
            space.is_first_on_slice = pass == r->passes + (s->extent ? s->first : 0);
            prepare_pass(plan, pass, space, &costs);
            plan->us += slices * pass->cycles / SF_CYCLES_PER_US;
        }
    }
}

/* ---- Threads ---- */

/* Whether each thread should take whole chunks, slabs or rows of so many cycles: if they divide
 * evenly, are many, or are too small to split. Else the threads work together on each. */
static bool takes_whole(const sf_cpu_plan *plan, int64_t items, double cycles) {
    return items % plan->threads == 0 || items >= 8 * plan->threads ||
           cycles < 2.0 * LEAST_THREAD_US * SF_CYCLES_PER_US * plan->threads;
}

/* No thread gets a buffer of its own that is larger than `largest`. */
static void assign_threads(sf_cpu_plan *plan, size_t largest) {
    const size_t one = plan->intermediate_bytes + plan->pass_buffer_bytes;
    const double chunk_cycles = plan->us * SF_CYCLES_PER_US / (double)plan->chunks;
    plan->shares_chunks =
        plan->chunks > 1 && one <= largest && takes_whole(plan, plan->chunks, chunk_cycles);
    const bool may_share = !plan->shares_chunks && plan->pass_buffer_bytes <= largest;
    bool shares_buffer = false;
    for (sf_cpu_series *s = plan->series; s < plan->series + plan->series_count; s++) {
        const int64_t slabs = s->extent ? sf_ceil_div(s->length, s->extent) : 1;
        s->shares_slabs =
            may_share && slabs > 1 && takes_whole(plan, slabs, chunk_cycles / (double)slabs);
        shares_buffer |= s->shares_slabs;
    }
    for (int i = 0; i < plan->row_column.pass_count; i++) {
        sf_cpu_pass *pass = &plan->row_column.passes[i];
        pass->shares_rows = may_share && pass->row && pass->lines > 1 &&
                            takes_whole(plan, (int64_t)pass->lines, pass->cycles / pass->lines);
        shares_buffer |= pass->shares_rows;
    }
    const size_t others = (size_t)plan->threads - 1;
    plan->buffer_bytes = one + others * (plan->shares_chunks ? one
                                         : shares_buffer     ? plan->pass_buffer_bytes
                                                             : 0);
    plan->buffer_is_scratch = one > LARGEST_WORKSPACE;
}

size_t sf_cpu_scratch_bytes(const sf_cpu_plan *plan) {
    return plan->buffer_is_scratch ? plan->buffer_bytes + SF_CACHE_LINE : 0;
}

static skipfft_status check_problem(const sf_problem *p) {
    for (int d = 0; d < p->rank; d++)
        if (p->r2r[d] && p->length[d] > SF_LONGEST_DCT)
            return sf_fail(SKIPFFT_UNSUPPORTED,
                           "a cosine or sine transform of %" PRId64 " elements is too long",
                           p->length[d]);
    return SKIPFFT_OK;
}

static skipfft_status build(sf_cpu_plan *plan, const sf_plan_request *request) {
    const sf_problem *problem = request->problem;
    SF_TRY(sf_choose_kernels(sf_working_format(problem->format), &plan->arena.kernels));
    plan->chunks = 1;
    sf_row_column_create(&plan->row_column, problem, request->real_spectrum, &plan->arena);
    if (!plan->arena.failed)
        prepare_passes(plan, request);
    if (plan->arena.failed)
        return sf_out_of_memory("a plan's tables");
    const double useful = sf_lesser(plan->us / LEAST_THREAD_US, SF_MOST_THREADS);
    plan->threads = (int)sf_max(1, sf_min(request->threads, (int64_t)useful));
    assign_threads(plan, LARGEST_OWN_BUFFER);
    if (sf_cpu_scratch_bytes(plan) > problem->scratch_limit)
        assign_threads(plan, 0);
    plan->us /= plan->threads;
    return SKIPFFT_OK;
}

static skipfft_status build_within_limit(sf_cpu_plan *plan, const sf_plan_request *request) {
    const size_t limit = request->problem->scratch_limit;
    for (int frugal = 0; frugal < 2; frugal++) {
        sf_arena_free(&plan->arena);
        *plan = (sf_cpu_plan){.arena.only_counts = request->describes, .is_frugal = frugal};
        SF_TRY(build(plan, request));
        if (sf_cpu_scratch_bytes(plan) <= limit)
            return SKIPFFT_OK;
    }
    return sf_fail(SKIPFFT_SCRATCH_TOO_SMALL,
                   "the plan needs %zu bytes of scratch, and the limit is %zu",
                   sf_cpu_scratch_bytes(plan), limit);
}

/* Untangling makes DC and Nyquist real, and so does any odd transform but Bluestein's, whose DC is
 * no plain sum. A further pass would spoil the symmetry. */
static bool is_exactly_hermitian(const sf_row_column *r) {
    const sf_cpu_pass *pass = r->passes;
    return r->pass_count == 1 && (pass->small || pass->untangles ||
                                  sf_rough_part(pass->length, SF_LARGEST_BUTTERFLY) == 1);
}

skipfft_status sf_cpu_plan_create(sf_cpu_plan **made, const sf_plan_request *request) {
    sf_cpu_plan *plan = *made = calloc(1, sizeof *plan);
    if (!plan)
        return sf_out_of_memory("a plan");
    SF_TRY(check_problem(request->problem));
    /* The whole spectrum of real data is an R2C, in either direction, and its mirror image. */
    sf_plan_request halved = *request;
    sf_problem half;
    if (sf_lower_half_of(&half, request->problem)) {
        halved.problem = &half;
        halved.real_spectrum = true;
    }
    SF_TRY(build_within_limit(plan, &halved));
    plan->symmetry = sf_cpu_symmetry_of(request->problem, is_exactly_hermitian(&plan->row_column));
    return SKIPFFT_OK;
}

void sf_cpu_plan_destroy(sf_cpu_plan *plan) {
    if (plan)
        sf_arena_free(&plan->arena);
    free(plan);
}

/* ---- In words ---- */

static bool is_of_last_column(const sf_cpu_pass *pass) {
    return pass->to.array == SF_CPU_LAST_COLUMN;
}

int sf_cpu_pass_count(const sf_cpu_plan *plan) {
    int count = 0;
    for (int i = 0; i < plan->row_column.pass_count; i++)
        count += !is_of_last_column(&plan->row_column.passes[i]);
    return count;
}

void sf_cpu_describe(const sf_cpu_plan *plan, sf_text *text) {
    const int passes = sf_cpu_pass_count(plan);
    sf_print(text, "%d pass%s, %zu bytes of scratch, about %.1f us; %s on %d thread%s\n", passes,
             passes == 1 ? "" : "es", sf_cpu_scratch_bytes(plan), plan->us,
             plan->arena.kernels->name, plan->threads, plan->threads == 1 ? "" : "s");
    if (plan->chunks > 1)
        sf_print(text, "  in %" PRId64 " chunks:\n", plan->chunks);
    int number = 0;
    for (const sf_cpu_series *s = plan->series; s < plan->series + plan->series_count; s++)
        for (int i = s->first; i < s->first + s->count; i++) {
            if (is_of_last_column(&plan->row_column.passes[i]))
                continue;
            sf_print(text, "  pass %d: ", ++number);
            sf_pass_describe(&plan->row_column.passes[i], text);
            if (s->extent)
                sf_print(text, "; in slabs of %" PRId64, s->extent);
            sf_print(text, "\n");
        }
    if (plan->symmetry.rank > 0)
        sf_print(text, "  then the Hermitian symmetry is restored\n");
}
