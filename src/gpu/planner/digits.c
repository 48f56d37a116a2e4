#include "gpu/planner/digits.h"

#include <string.h>

#include "base/number.h"
#include "gpu/kernel/linear_map.h"
#include "gpu/planner/pass_context.h"

/* A batch is cut into chunks of about this much scratch, whatever the limit. A convolution's are
 * larger, since each reads the filter again, and has three kernels that start and drain. */
static int64_t modest_scratch(const sf_partition *partition) {
    return (int64_t)(partition->convolves || partition->padded ? 500 : 256) << 20;
}

static int halved_dim(const sf_subproblem *sub) {
    return sub->halved ? sub->axes[0] : SF_NONE;
}

/* ---- Digits ---- */

static void list_digits(sf_digits *all) {
    const sf_subproblem *sub = all->sub;
    const sf_partition *partition = all->partition;
    uint32_t cut = 0;
    for (int i = 0; i < partition->part_count; i++) {
        const sf_part *part = &partition->parts[i];
        sf_digit digit = {part->dim, part->pass, part->length, part->length, .weight = {1, 1}};
        for (int other = 0; other < partition->part_count; other++)
            if (other != i && partition->parts[other].dim == part->dim)
                digit.weight[other < i] *= partition->parts[other].length;
        if (i == 0 && sub->halved && !partition->padded)
            digit.kept = digit.length / 2 + 1;
        all->digits[all->count++] = digit;
        cut |= 1U << part->dim;
    }
    for (int d = 0; d < sub->rank; d++)
        if (!(cut >> d & 1))
            all->digits[all->count++] =
                (sf_digit){d, SF_NONE, sub->length[d], sub->length[d], .weight = {1, 1}};
}

static int64_t stride_in(const sf_digits *all, const sf_digit *digit, int array, int side) {
    return all->sub->arrays[array].stride[digit->dim] * digit->weight[side];
}

static int slowest_batch_digit(const sf_digits *all) {
    int slowest = SF_NONE, array = all->sub->convolves ? SF_RETURN : SF_SPECTRUM;
    for (int i = 0; i < all->count; i++)
        if (all->digits[i].pass == SF_NONE && !sf_is_indexed(all->sub, all->digits[i].dim) &&
            (slowest == SF_NONE ||
             sf_abs(stride_in(all, &all->digits[i], array, SF_SPECTRUM)) >
                 sf_abs(stride_in(all, &all->digits[slowest], array, SF_SPECTRUM))))
            slowest = i;
    return slowest;
}

/* The key that orders digits on a side. In a filter, batch digits sort outermost, in the input's
 * order: a shared filter's batch stride is 0, and would put them innermost. */
static double rank_on(const sf_digits *all, const sf_digit *digit, int side) {
    if (all->sub->convolves && side == SF_SPECTRUM && digit->pass == SF_NONE)
        return 0x1p64 * (1 + rank_on(all, digit, SF_SIGNAL));
    return (double)sf_abs(stride_in(all, digit, side, side));
}

/* Packs the digits into scratch in the order that they have on one side. Returns the scalars. */
static int64_t pack(sf_digits *all, int side, bool nyquist) {
    int64_t scalars = 2;
    uint32_t placed = 0;
    /* Rows of N/2 + 1 values are padded to whole sectors, unless a tile batch may continue from one
     * row into the next, where they must match the filter's layout. */
    bool pads =
        !all->sub->convolves || all->count < 2 || all->digits[1].pass != 0 || side == SF_SIGNAL;
    for (int n = 0; n < all->count; n++) {
        sf_digit *next = NULL;
        for (sf_digit *digit = all->digits; digit < all->digits + all->count; digit++)
            if (!(placed >> (digit - all->digits) & 1) &&
                (!next || rank_on(all, digit, side) < rank_on(all, next, side)))
                next = digit;
        placed |= 1U << (next - all->digits);
        if (nyquist && next->dim == halved_dim(all->sub))
            continue;
        *(nyquist ? &next->nyquist : &next->between) = scalars;
        int64_t length = next - all->digits == all->outer ? all->chunk : next->kept;
        bool padded = pads && n == 0 && next->kept != next->length && length > 64;
        scalars *= padded ? sf_round_up(length, 4) : length;
    }
    return scalars;
}

/* Whether the axes of the transform are the fastest. */
static bool is_batch_slowest(const sf_digits *all) {
    for (const sf_digit *batch = all->digits; batch < all->digits + all->count; batch++)
        for (const sf_digit *other = all->digits; other < all->digits + all->count; other++)
            if (batch->pass == SF_NONE && other->pass != SF_NONE &&
                rank_on(all, batch, SF_SIGNAL) < rank_on(all, other, SF_SIGNAL))
                return false;
    return true;
}

/* Sets the digits' strides between passes. Returns the bytes of scratch. */
static int64_t place_between(sf_digits *all) {
    const sf_subproblem *sub = all->sub;
    /* Hermitian mirroring is free along a strided axis, so a long real axis keeps the signal's
     * order. */
    bool stays = all->partition->padded || (sub->halved && sub->axis_count == 1) ||
                 (sub->convolves && (sub->axis_count == 1 || !is_batch_slowest(all)));
    if (all->partition->between == SF_BETWEEN_IN_SCRATCH)
        return pack(all, stays ? SF_SIGNAL : SF_SPECTRUM, false) * sf_format_bytes(sub->working);
    int side = all->partition->between == SF_BETWEEN_IN_SIGNAL ? SF_SIGNAL : SF_SPECTRUM;
    for (sf_digit *digit = all->digits; digit < all->digits + all->count; digit++)
        digit->between = side == SF_SIGNAL && digit->dim == halved_dim(sub)
                             ? 2
                             : stride_in(all, digit, side, side);
    if (side == SF_SPECTRUM)
        return 0;
    return pack(all, SF_SIGNAL, true) * sf_format_bytes(sub->arrays[SF_SIGNAL].format);
}

static uint32_t digits_slower_than_pipelined(const sf_digits *all) {
    int64_t widest = 0;
    uint32_t slower = 0;
    for (const sf_digit *digit = all->digits; digit < all->digits + all->count; digit++)
        if (digit->pass != SF_NONE && digit->pass < all->partition->pipelined)
            widest = sf_max(widest, sf_abs(digit->between));
    for (int i = 0; i < all->count; i++)
        slower |= (uint32_t)(sf_abs(all->digits[i].between) > widest) << i;
    return slower;
}

bool sf_lay_out_digits(sf_digits *digits, const sf_subproblem *sub, const sf_partition *partition) {
    *digits = (sf_digits){sub, partition, .outer = SF_NONE, .batch = 1, .chunk = 1};
    list_digits(digits);
    digits->scratch_bytes = place_between(digits);
    if (partition->pipelined) {
        digits->slower = digits_slower_than_pipelined(digits);
        return digits->slower && (!sub->aliased || sub->coincide);
    }
    int64_t wanted = sf_min(sub->scratch_limit, modest_scratch(partition));
    int outer = slowest_batch_digit(digits);
    /* Where rows move within one array, a chunk would overwrite the input of the next. */
    if (digits->scratch_bytes > wanted && outer != SF_NONE && (!sub->aliased || sub->coincide)) {
        digits->outer = outer;
        digits->batch = digits->digits[outer].length;
        int64_t fitting = sf_max(1, wanted / sf_max(1, place_between(digits)));
        digits->chunk = sf_ceil_div(digits->batch, sf_ceil_div(digits->batch, fitting));
        digits->scratch_bytes = place_between(digits);
    }
    return digits->scratch_bytes <= sub->scratch_limit;
}

/* ---- Passes ---- */

static sf_pass_context context_of(const sf_digits *all, int index) {
    const sf_partition *partition = all->partition;
    int last = sf_partition_passes(partition) - 1, core = partition->pass_count - 1;
    sf_pass_context ctx = {all,
                           index <= core ? index : last - index,
                           {SF_NONE, SF_NONE, SF_NONE},
                           SF_NONE,
                           SF_NONE,
                           .returning = index > core,
                           .convolves = partition->convolves && index == core,
                           .nyquist_apart = partition->between == SF_BETWEEN_IN_SIGNAL,
                           .pipelined = index < partition->pipelined};
    if (index == 0)
        ctx.array[SF_SIGNAL] = SF_SIGNAL;
    if (index == core && !partition->padded)
        ctx.array[SF_SPECTRUM] = SF_SPECTRUM;
    if (index == last && (partition->padded || partition->convolves))
        ctx.array[ctx.convolves ? SF_RETURN : SF_SIGNAL] =
            partition->convolves ? SF_RETURN : SF_SPECTRUM;
    for (int i = 0; i < all->count; i++) {
        if (all->digits[i].pass != ctx.pass)
            continue;
        ctx.last_dim = all->digits[i].dim;
        ctx.first_dim = ctx.first_dim == SF_NONE ? ctx.last_dim : ctx.first_dim;
    }
    ctx.finishes_real_axis = index == core && index > 0 && !partition->padded &&
                             ctx.first_dim != SF_NONE && ctx.first_dim == halved_dim(all->sub);
    return ctx;
}

/* Whether the earlier pass applies the four-step twiddles. The later is then a plain FFT, whose
 * tile batch can span both k1 and the faster axes. The first axis, which may be real, and axes with
 * a convolution do not produce their bins in the linear order that this needs. */
static bool twiddles_early(const sf_subproblem *sub, int dim) {
    return !sub->model->generic && dim != sub->axes[0] &&
           sf_convolved_part(sub->length[dim], sub->working) == 1;
}

static void set_strides(int64_t *stride, const sf_pass_context *ctx, const sf_digit *digit) {
    const sf_subproblem *sub = ctx->all->sub;
    memset(stride, 0, SF_CHANNELS * sizeof *stride);
    if (!sub->bare)
        sf_set_fused_strides(stride, ctx, digit);
    for (int side = SF_SIGNAL; side <= (ctx->convolves ? SF_RETURN : SF_SPECTRUM); side++)
        stride[side] = ctx->array[side] == SF_NONE
                           ? digit->between
                           : stride_in(ctx->all, digit, ctx->array[side], side == SF_SPECTRUM);
    if (digit->dim == ctx->first_dim && digit->pass < ctx->pass && !twiddles_early(sub, digit->dim))
        stride[SF_DONE] = digit->weight[SF_SPECTRUM];
    if (digit->dim == ctx->last_dim && digit->pass > ctx->pass && twiddles_early(sub, digit->dim))
        stride[SF_AHEAD] = digit->weight[SF_SIGNAL];
    if (digit->dim == ctx->first_dim && ctx->finishes_real_axis)
        stride[SF_SPECTRUM] =
            digit->pass == ctx->pass ? sub->arrays[SF_SPECTRUM].stride[digit->dim] : 0;
    if (ctx->all->partition->padded && ctx->pass == 0 && digit->pass != SF_NONE)
        stride[SF_PLACE] = digit->weight[SF_SIGNAL];
    if (ctx->nyquist_apart) {
        stride[SF_NYQUIST] = digit->nyquist;
        stride[SF_PLACE] = digit->dim == halved_dim(sub);
    }
}

static void set_side(sf_side *side, sf_pointer *pointer, const sf_pass_context *ctx, int which) {
    const sf_digits *all = ctx->all;
    const sf_subproblem *sub = all->sub;
    bool own = ctx->array[which] != SF_NONE;
    if (!own && all->partition->between == SF_BETWEEN_IN_SCRATCH) {
        *side = (sf_side){.format = sub->working, .ring = sf_partition_has_ring(all->partition)};
        *pointer = (sf_pointer){SF_BUFFER_SCRATCH, sub->scratch_offset, 0};
        return;
    }
    int index = own ? ctx->array[which] : ctx->nyquist_apart ? SF_SIGNAL : SF_SPECTRUM;
    const sf_array *array = &sub->arrays[index];
    /* 16-bit values are scaled in every pass, to stay within their range. */
    *side =
        (sf_side){.format = array->format,
                  .real = own && array->real,
                  .nyquist_apart = !own && ctx->nyquist_apart,
                  .signs = (own && sub->signs[index == SF_SPECTRUM]) || sf_is_half(array->format)};
    *pointer = (sf_pointer){array->buffer, 0, 0};
    if (all->outer != SF_NONE)
        pointer->chunk_stride = all->chunk * array->stride[all->digits[all->outer].dim] *
                                sf_format_bytes(array->format);
}

/* Free axes with small strides come first, as the best candidates for the tile batch. */
static int64_t nearness(const sf_untiled_pass *untiled, const sf_free_axis *axis) {
    return sf_min(sf_memory_stride(&untiled->pass, axis->stride, SF_SIGNAL),
                  sf_memory_stride(&untiled->pass, axis->stride, SF_SPECTRUM));
}

static void insert_free(sf_untiled_pass *untiled, sf_free_axis axis) {
    int at = untiled->free_count++;
    for (; at > 0 && nearness(untiled, &untiled->free[at - 1]) > nearness(untiled, &axis); at--)
        untiled->free[at] = untiled->free[at - 1];
    untiled->free[at] = axis;
}

static void merge_free(sf_untiled_pass *untiled) {
    int kept = 0;
    for (int i = 0; i < untiled->free_count; i++) {
        bool continues = kept > 0;
        for (int c = 0; c < SF_CHANNELS && continues; c++)
            continues = untiled->free[i].stride[c] ==
                        untiled->free[kept - 1].stride[c] * untiled->free[kept - 1].count;
        if (continues)
            untiled->free[kept - 1].count *= untiled->free[i].count;
        else
            untiled->free[kept++] = untiled->free[i];
    }
    untiled->free_count = kept;
}

static void add_free_axes(sf_untiled_pass *untiled, const sf_pass_context *ctx, uint32_t digits) {
    for (int i = 0; i < ctx->all->count; i++) {
        const sf_digit *digit = &ctx->all->digits[i];
        if (digit->pass == ctx->pass || !(digits >> i & 1))
            continue;
        sf_free_axis axis = {.count = digit->pass < ctx->pass ? digit->kept : digit->length};
        if (!ctx->all->sub->bare)
            axis.count = sf_wanted_count(ctx, digit, axis.count);
        set_strides(axis.stride, ctx, digit);
        insert_free(untiled, axis);
    }
    merge_free(untiled);
}

/* The digits that make the outer loop are merged only with each other. */
static void add_all_free_axes(sf_untiled_pass *untiled, const sf_pass_context *ctx) {
    const sf_digits *all = ctx->all;
    uint32_t outer = ctx->pipelined ? all->slower : all->outer == SF_NONE ? 0 : 1U << all->outer;
    add_free_axes(untiled, ctx, outer);
    sf_free_axis slower[SF_MAX_LOOPS];
    int count = untiled->free_count;
    memcpy(slower, untiled->free, (size_t)count * sizeof *slower);
    if (all->outer != SF_NONE)
        slower[0].count = all->chunk;
    untiled->free_count = 0;
    add_free_axes(untiled, ctx, ~outer);
    memcpy(untiled->free + untiled->free_count, slower, (size_t)count * sizeof *slower);
    untiled->free_count += count;
    untiled->outer_loop = count > 0;
}

static void add_axes(sf_untiled_pass *untiled, sf_planned_pass *planned,
                     const sf_pass_context *ctx) {
    const sf_digits *all = ctx->all;
    sf_pass *pass = &untiled->pass;
    planned->points = 1;
    for (const sf_digit *digit = all->digits; digit < all->digits + all->count; digit++) {
        if (digit->pass != ctx->pass)
            continue;
        if (pass->axis_count == 0) {
            pass->halved =
                digit->dim == halved_dim(all->sub) && ctx->pass == 0 && !all->partition->padded;
            pass->sides[SF_SPECTRUM].real_bins =
                ctx->finishes_real_axis || (pass->halved && digit->weight[SF_SIGNAL] == 1);
        }
        bool early = twiddles_early(all->sub, digit->dim);
        if (early && digit->weight[SF_SIGNAL] > 1)
            pass->ahead_length = digit->weight[SF_SIGNAL];
        if (!early && digit->weight[SF_SPECTRUM] > 1)
            pass->done_length = digit->weight[SF_SPECTRUM];
        sf_axis *axis = &pass->axes[pass->axis_count++];
        axis->length = (int32_t)digit->length;
        set_strides(axis->stride, ctx, digit);
        planned->points *= (double)digit->length;
    }
    pass->real_radix = ctx->finishes_real_axis ? all->digits[0].length : 0;
}

static void add_bluestein(sf_pass *pass, const sf_pass_context *ctx) {
    const sf_subproblem *sub = ctx->all->sub;
    int core = ctx->all->partition->pass_count - 1;
    int64_t length = sub->length[sub->axes[0]], outputs = sub->halved ? length / 2 + 1 : length;
    bool returning = ctx->returning;
    if (ctx->pass == core) {
        pass->axes[0].method = SF_CONVOLVE;
        pass->chirp_length = length;
        pass->chirp_outputs = outputs;
    } else if (ctx->pass == 0) {
        pass->chirp_length = length;
        pass->chirp_bound = returning ? outputs : length;
        pass->swaps = returning;
        pass->sides[SF_SIGNAL].real_bins = returning && sub->halved;
    }
}

/* Data between pipelined passes should stay in the L2, so all other accesses are streaming. */
static void mark_pipelined(sf_pass *pass, const sf_partition *partition, int index) {
    int earlier = index < partition->pass_count ? SF_SIGNAL : SF_SPECTRUM;
    pass->pipelined = (uint8_t)partition->pipelined;
    pass->sides[earlier].reuse = index == 0 ? SF_REUSE_NEVER : SF_REUSE_SOON;
    pass->sides[!earlier].reuse =
        index == partition->pipelined - 1 ? SF_REUSE_NEVER : SF_REUSE_SOON;
}

void sf_derive_pass(sf_untiled_pass *untiled, sf_planned_pass *planned, const sf_digits *digits,
                    int index) {
    const sf_subproblem *sub = digits->sub;
    sf_pass_context ctx = context_of(digits, index);
    sf_pass *pass = &untiled->pass;
    memset(pass, 0, sizeof *pass);
    memset(planned->pointers, 0, sizeof planned->pointers);
    untiled->free_count = untiled->most_lines = 0;
    untiled->only_catalogue = digits->partition->only_catalogue;
    untiled->thorough = digits->partition->pass_count == 1;
    untiled->must_zip = false;
    pass->working = (uint8_t)sub->working;
    pass->reversed = sub->reversed != ctx.returning;
    pass->cluster = 1;
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++)
        set_side(&pass->sides[side], &planned->pointers[side], &ctx, side);
    planned->pointers[SF_NYQUIST] = (sf_pointer){SF_BUFFER_SCRATCH, sub->scratch_offset, 0};
    if (ctx.convolves)
        set_side(&(sf_side){0}, &planned->pointers[SF_RETURN], &ctx, SF_RETURN);
    if (ctx.nyquist_apart)
        pass->nyquist_column = sub->length[sub->axes[0]] / 2;
    add_axes(untiled, planned, &ctx);
    add_all_free_axes(untiled, &ctx);
    if (ctx.pipelined)
        mark_pipelined(pass, digits->partition, index);
    if (digits->partition->padded) {
        add_bluestein(pass, &ctx);
        planned->points = ctx.array[SF_SIGNAL] == SF_SPECTRUM ? (double)pass->chirp_length : 1;
    }
    if (!sub->bare)
        sf_attach_fused_steps(pass, planned->pointers, &ctx);
}
