#include "gpu/kernel/schedule.h"

#include <string.h>

#include "base/number.h"
#include "device/gpu.h"
#include "gpu/kernel/layout.h"
#include "gpu/kernel/linear_map.h"
#include "gpu/kernel/schedule_tables.h"

typedef struct {
    sf_schedule *schedule;
    const sf_pass *pass;
    uint32_t present; /* the dims that the tile has now */
    int layout;       /* its current layout in shared memory */
    int owned;
    bool real;
    bool failed;
    int first_dim[SF_MAX_AXES];
    int exchanged; /* the dim whose stage exchanges data within the cluster */
} builder;

static uint32_t bit(int dim) {
    return dim == SF_NONE ? 0 : (uint32_t)1 << dim;
}

/* Past a capacity the last entry is reused, so that callers need no checks. */
static int claim(builder *b, int *count, int capacity) {
    b->failed = b->failed || *count == capacity;
    return *count == capacity ? capacity - 1 : (*count)++;
}

static int add_dim(builder *b, sf_dim dim) {
    int d = claim(b, &b->schedule->dim_count, SF_MAX_DIMS);
    b->schedule->dims[d] = dim;
    return d;
}

static int add_layout(builder *b, uint32_t dims, bool spare) {
    int l = claim(b, &b->schedule->layout_count, SF_MAX_LAYOUTS);
    b->schedule->layouts[l] = (sf_layout){.dims = dims,
                                          .owned = (int16_t)b->owned,
                                          .replica_of = SF_NONE,
                                          .real = b->real,
                                          .spare = spare};
    return l;
}

/* ---- Stages ---- */

static void act(sf_stage *stage, sf_action action) {
    stage->actions[stage->action_count++] = (uint8_t)action;
}

static sf_stage *begin_stage(builder *b, int held, uint32_t dims) {
    sf_schedule *s = b->schedule;
    sf_stage *stage = &s->stages[claim(b, &s->stage_count, SF_MAX_STAGES)];
    sf_port port = {(int16_t)b->layout, (int16_t)held, SF_MAP_NONE, SF_NONE, SF_NONE, 0};
    *stage = (sf_stage){.ports = {port, port}, .items = 1, .owned = (int16_t)b->owned};
    for (int d = 0; d < s->dim_count; d++) {
        if (!(dims & bit(d)) || d == held)
            continue;
        stage->order[stage->order_count++] = (int8_t)d;
        stage->items *= sf_local_size(s, d, b->owned);
    }
    return stage;
}

static bool still_fits(const builder *b, const sf_layout *layout) {
    return layout->dims == b->present && layout->real == b->real && layout->owned == b->owned &&
           layout->replica_of == SF_NONE;
}

/* The results go to shared memory: where they came from, if the tile still has that shape. */
static void end_stage(builder *b, sf_stage *stage) {
    b->real = b->real && stage->ports[SF_SIGNAL].held == SF_NONE;
    if (b->layout == SF_NONE || !still_fits(b, &b->schedule->layouts[b->layout]))
        b->layout = add_layout(b, b->present, false);
    stage->ports[SF_SPECTRUM].layout = (int16_t)b->layout;
}

static void add_copy(builder *b, const sf_side *side) {
    sf_stage *stage = begin_stage(b, SF_NONE, b->present);
    if (side->buffered == SF_BUFFERED_ALIGNED)
        stage->head_start = SF_CACHE_LINE_BYTES / sf_element_bytes(side) - 1;
    end_stage(b, stage);
}

/* After the last stage of a real axis, its dims merge into one of N/2 + 1 bins. */
static void keep_half_spectrum(builder *b, sf_stage *stage) {
    sf_schedule *s = b->schedule;
    for (int d = 0; d < s->dim_count; d++)
        if (s->dims[d].axis == 0)
            b->present &= ~bit(d);
    int hermitian = add_dim(b, (sf_dim){b->pass->axes[0].length / 2 + 1, {1, 1}, 0, SF_NONE});
    b->present |= bit(hermitian);
    stage->ports[SF_SPECTRUM].hermitian = (int16_t)hermitian;
}

/* The weight w_4L^j of a twisted transform is a product over the digits of j. The first digit's
 * factor is a constant, and those of the others are part of the twiddles. */
static bool starts_twist(const builder *b, int dim) {
    return b->pass->fused.twisted_length && !b->pass->done_length && dim == b->first_dim[0];
}

static bool decimates_in_time(const builder *b, int dim) {
    return b->pass->in_time && b->pass->axes[b->schedule->dims[dim].axis].method == SF_DIRECT;
}

/* In decimation in time, value j of r is first multiplied by w_(N1 r)^(k1 j), where the stages so
 * far have found the bin k1 of N1. */
static void add_butterfly(builder *b, sf_stage *stage, int dim, bool real) {
    const sf_dim *d = &b->schedule->dims[dim];
    const int32_t radix = d->size, done = d->weight[SF_SPECTRUM];
    if (!decimates_in_time(b, dim) || done == 1) {
        act(stage, real ? SF_ACT_REAL_BUTTERFLY : SF_ACT_BUTTERFLY);
    } else if (sf_is_power_of_two(radix)) {
        stage->done_twiddle = sf_schedule_squares(b->schedule, radix, done);
        act(stage, SF_ACT_LAYERED_BUTTERFLY);
    } else {
        stage->done_twiddle =
            sf_schedule_roots(b->schedule, (int64_t)done * radix, radix, 1, done, SF_UNTWISTED);
        act(stage, SF_ACT_TWIDDLE_IN_TIME);
        act(stage, SF_ACT_BUTTERFLY);
    }
    /* With two digits done, their order in the signal is not that of k1. Neighbouring threads
     * differ in them only in the axis's last stage. */
    stage->follows_bins =
        decimates_in_time(b, dim) && dim >= b->first_dim[d->axis] + 2 && d->weight[SF_SIGNAL] == 1;
}

static void add_twiddle(builder *b, sf_stage *stage, int dim) {
    const sf_dim *d = &b->schedule->dims[dim];
    int32_t rest = d->weight[SF_SIGNAL];
    const sf_pass *pass = b->pass;
    bool last_axis =
        d->axis + 1 == pass->axis_count || pass->axes[d->axis + 1].method == SF_PASSIVE;
    if (rest == 1 && last_axis && pass->ahead_length) {
        stage->twiddle =
            sf_schedule_roots(b->schedule, pass->axes[d->axis].length * pass->ahead_length, d->size,
                              d->weight[SF_SPECTRUM], pass->ahead_count, SF_UNTWISTED);
        act(stage, SF_ACT_AHEAD_TWIDDLE);
    }
    if (rest == 1 || decimates_in_time(b, dim))
        return;
    int count = sf_held_count(b->schedule, &stage->ports[SF_SPECTRUM]);
    stage->twiddle = sf_schedule_roots(b->schedule, (int64_t)d->size * rest, count, 1, rest,
                                       starts_twist(b, dim) ? SF_TWISTED_ROWS : SF_UNTWISTED);
    act(stage, SF_ACT_TWIDDLE);
}

/* In a multi-pass transform, the first stage also applies the chirp or the four-step twiddles. */
static void join_passes(builder *b, sf_stage *stage, int dim) {
    const sf_pass *pass = b->pass;
    if (dim != b->first_dim[0])
        return;
    if (pass->chirp_bound) {
        stage->chirp = sf_schedule_chirp(b->schedule, pass->chirp_length);
        act(stage, SF_ACT_CHIRP);
        if (pass->swaps)
            act(stage, SF_ACT_SWAP);
    }
    if (pass->done_length) {
        const sf_dim *d = &b->schedule->dims[dim];
        stage->done_twiddle = sf_schedule_roots(
            b->schedule, pass->done_length * pass->axes[0].length, d->size, d->weight[SF_SIGNAL],
            pass->done_count, pass->fused.twisted_length ? SF_TWISTED_COLUMNS : SF_UNTWISTED);
        act(stage, SF_ACT_DONE_TWIDDLE);
    }
}

static void add_digit(builder *b, int dim, bool real, bool finishes_real_axis) {
    if (b->pass->exchanges_late && dim == b->owned)
        b->owned = b->exchanged;
    sf_stage *stage = begin_stage(b, dim, b->present);
    join_passes(b, stage, dim);
    if (starts_twist(b, dim))
        act(stage, SF_ACT_TWIST);
    add_butterfly(b, stage, dim, real);
    if (real) {
        sf_dim kept = b->schedule->dims[dim];
        kept.size = kept.size / 2 + 1;
        stage->ports[SF_SPECTRUM].held = (int16_t)add_dim(b, kept);
        b->present ^= bit(dim) | bit(stage->ports[SF_SPECTRUM].held);
    }
    add_twiddle(b, stage, dim);
    if (finishes_real_axis)
        keep_half_spectrum(b, stage);
    if (!b->pass->exchanges_late && dim == b->exchanged)
        b->owned = dim;
    end_stage(b, stage);
}

/* ---- Convolutions ---- */

/* Appends the first `count` actions of `model` backwards. */
static void mirror_actions(sf_stage *stage, const sf_stage *model, int count) {
    stage->twiddle = model->twiddle;
    stage->done_twiddle = model->done_twiddle;
    stage->chirp = model->chirp;
    stage->permutation = model->permutation;
    for (int i = count - 1; i >= 0; i--) {
        if (model->actions[i] == SF_ACT_CHIRP)
            act(stage, SF_ACT_SWAP);
        act(stage, model->actions[i]);
    }
}

typedef struct {
    int axis;
    int outer;        /* the dim that it transforms; SF_NONE for SF_CONVOLVE */
    int first, count; /* its own dims */
    int32_t length, outputs;
    int spare;
} convolution;

static void add_filter(builder *b, sf_stage *stage, const convolution *c) {
    const sf_pass *pass = b->pass;
    bool rader = pass->axes[c->axis].method == SF_RADER, whole = c->outer != SF_NONE;
    sf_table filter = {.kind = rader ? SF_TABLE_RADER_FILTER : SF_TABLE_FILTER,
                       .digits = sf_convolved_digits(&pass->axes[c->axis]),
                       .done_length = whole ? 1 : pass->done_length,
                       .modulus = whole ? b->schedule->dims[c->outer].size : pass->chirp_length,
                       .multiplier = whole ? c->outputs : pass->chirp_outputs,
                       .rows = whole ? 1 : pass->done_count,
                       .columns = c->length};
    int forward_actions = stage->action_count;
    stage->filter = sf_schedule_table(b->schedule, filter);
    stage->spare = (int16_t)c->spare;
    stage->fixed_order = true;
    act(stage, rader ? SF_ACT_RADER_FILTER : SF_ACT_FILTER);
    /* Rader needs no swaps: a second forward FFT is the inverse with its outputs in reverse
     * order. */
    if (!rader)
        act(stage, SF_ACT_SWAP);
    mirror_actions(stage, stage, forward_actions);
}

static void map_port(builder *b, sf_stage *stage, int side, const convolution *c) {
    sf_port *port = &stage->ports[side];
    port->map = c->spare == SF_NONE ? SF_MAP_BOUNDED : SF_MAP_PERMUTED;
    port->mapped = (int16_t)c->outer;
    port->bound = side == SF_SIGNAL ? b->schedule->dims[c->outer].size : c->outputs;
}

static void enter_convolution(builder *b, sf_stage *stage, const convolution *c) {
    const sf_dim *first = &b->schedule->dims[c->first];
    map_port(b, stage, SF_SIGNAL, c);
    if (c->spare != SF_NONE) {
        stage->permutation = sf_schedule_table(
            b->schedule, (sf_table){.kind = SF_TABLE_ORDER,
                                    .digits = sf_convolved_digits(&b->pass->axes[c->axis]),
                                    .modulus = c->length + 1,
                                    .rows = sf_ceil_div(first->size, 4),
                                    .columns = first->weight[SF_SIGNAL]});
    } else {
        stage->chirp = sf_schedule_chirp(b->schedule, b->schedule->dims[c->outer].size);
        act(stage, SF_ACT_CHIRP);
    }
}

/* Rader's convolution omits element 0, which is copied to or from the spare layout beside
 * `main`. */
static void add_first_elements(builder *b, const sf_stage *main, int side, const convolution *c) {
    if (c->spare == SF_NONE)
        return;
    sf_stage *stage = begin_stage(b, SF_NONE, b->schedule->layouts[c->spare].dims);
    stage->beside = true;
    stage->ports[side].layout = main->ports[side].layout;
    stage->ports[side].hermitian = main->ports[side].hermitian;
    stage->ports[!side].layout = (int16_t)c->spare;
}

static void add_convolution(builder *b, const convolution *c, bool finishes_real_axis) {
    const sf_stage *forward[SF_MAX_RADICES];
    uint32_t own = ((uint32_t)1 << (c->first + c->count)) - bit(c->first);
    int coprime = sf_convolved_digits(&b->pass->axes[c->axis]).coprime;
    b->present = (b->present & ~bit(c->outer)) | own;
    for (int i = 0; i < c->count; i++) {
        sf_stage *stage = begin_stage(b, c->first + i, b->present);
        forward[i] = stage;
        if (i == 0 && c->outer != SF_NONE)
            enter_convolution(b, stage, c);
        join_passes(b, stage, c->first + i);
        act(stage, SF_ACT_BUTTERFLY);
        if (i == c->count - 1)
            add_filter(b, stage, c);
        else if (i >= coprime)
            add_twiddle(b, stage, c->first + i);
        end_stage(b, stage);
        if (i == 0)
            add_first_elements(b, stage, SF_SIGNAL, c);
    }
    for (int i = c->count - 2; i >= 0 && !b->failed; i--) {
        sf_stage *stage = begin_stage(b, c->first + i, b->present);
        if (b->failed)
            return;
        mirror_actions(stage, forward[i], forward[i]->action_count);
        stage->returning = true;
        if (i == 0 && c->outer != SF_NONE) {
            map_port(b, stage, SF_SPECTRUM, c);
            b->present = (b->present & ~own) | bit(c->outer);
        }
        if (i == 0 && finishes_real_axis)
            keep_half_spectrum(b, stage);
        end_stage(b, stage);
        if (i == 0)
            add_first_elements(b, stage, SF_SPECTRUM, c);
    }
}

static convolution describe_convolution(builder *b, int a, bool halved) {
    const sf_axis *axis = &b->pass->axes[a];
    convolution c = {a, SF_NONE, b->first_dim[a], axis->radix_count, axis->length, 0, SF_NONE};
    if (axis->method == SF_CONVOLVE)
        return c;
    c.outer = b->first_dim[a] + axis->direct_count;
    c.first = b->schedule->dim_count;
    c.count = axis->radix_count - axis->direct_count;
    c.length = sf_radix_product(axis, axis->direct_count, axis->radix_count);
    c.outputs = b->schedule->dims[c.outer].size;
    if (halved && axis->direct_count == 0)
        c.outputs = c.outputs / 2 + 1;
    for (int i = axis->direct_count; i < axis->radix_count; i++) {
        int32_t weight = sf_radix_product(axis, i + 1, axis->radix_count);
        add_dim(b, (sf_dim){axis->radices[i], {weight, weight}, (int16_t)a, (int16_t)c.outer});
    }
    b->real = false;
    if (axis->method == SF_RADER)
        c.spare = add_layout(b, b->present & ~bit(c.outer), true);
    b->failed = b->failed || c.count < 2 || b->schedule->dim_count == SF_MAX_DIMS;
    return c;
}

/* The convolution has left Z in its order, as the dim `outer`. Each item takes a pair of bins. */
static void add_unzipping(builder *b, int outer) {
    const int32_t half = b->schedule->dims[outer].size;
    const int lower = add_dim(b, (sf_dim){half / 2 + 1, {1, 1}, 0, (int16_t)outer});
    const int pair = add_dim(b, (sf_dim){2, {0, 0}, 0, (int16_t)outer});
    sf_stage *stage = begin_stage(b, pair, (b->present & ~bit(outer)) | bit(lower));
    for (sf_port *port = stage->ports; port < stage->ports + 2; port++) {
        port->map = SF_MAP_PAIRED;
        port->mapped = (int16_t)outer;
        port->bound = half;
    }
    stage->ramp = sf_schedule_table(b->schedule, (sf_table){.kind = SF_TABLE_RAMP,
                                                            .modulus = 2 * half,
                                                            .multiplier = 1,
                                                            .rows = 1,
                                                            .columns = half / 2 + 1});
    act(stage, SF_ACT_UNZIP);
    end_stage(b, stage);
    b->failed =
        b->failed || b->pass->sides[SF_SIGNAL].buffered || b->pass->sides[SF_SPECTRUM].buffered;
}

/* ---- The whole pass ---- */

static void add_axis_dims(builder *b, int a) {
    const sf_axis *axis = &b->pass->axes[a];
    const int32_t reals = a == 0 && sf_is_zipped(b->pass) ? 2 : 1;
    int32_t rest = axis->length / reals, done = 1;
    b->first_dim[a] = b->schedule->dim_count;
    for (int i = 0; rest > 1; i++) {
        int32_t size = i < axis->direct_count ? axis->radices[i] : rest;
        rest /= size;
        sf_dim dim = {
            size, {rest * reals, axis->method == SF_CONVOLVE ? rest : done}, (int16_t)a, SF_NONE};
        b->present |= bit(add_dim(b, dim));
        done *= size;
    }
}

/* Until the exchange, the blocks of a cluster split the later digit with the largest stride. After
 * it, they split the digit that the exchange stage has transformed. A late exchange waits for the
 * stage of the former digit, and needs the latter still there: a real axis merges its digits. */
static void choose_owners(builder *b) {
    const sf_pass *pass = b->pass;
    const sf_schedule *s = b->schedule;
    int digit = 0;
    for (int a = 0; a < pass->axis_count; a++) {
        for (int i = 0; i < pass->axes[a].direct_count; i++, digit++) {
            int d = b->first_dim[a] + i;
            bool mirrored_later =
                a == 0 && pass->halved &&
                (i == 0 || pass->sides[SF_SPECTRUM].buffered || pass->axes[1].method != SF_PASSIVE);
            if (pass->axes[a].method == SF_CONVOLVE || s->dims[d].size % pass->cluster != 0)
                continue;
            if (digit == pass->exchange && !mirrored_later)
                b->exchanged = d;
            if (digit > pass->exchange &&
                (b->owned == SF_NONE ||
                 sf_dim_stride(s, d, SF_SIGNAL) > sf_dim_stride(s, b->owned, SF_SIGNAL)))
                b->owned = d;
        }
    }
    b->failed = b->failed || b->exchanged == SF_NONE || b->owned == SF_NONE;
    b->failed = b->failed || (pass->exchanges_late && pass->halved &&
                              s->dims[b->exchanged].axis == 0 && s->dims[b->owned].axis != 0);
}

static void add_axis(builder *b, int a) {
    const sf_axis *axis = &b->pass->axes[a];
    const bool zipped = a == 0 && sf_is_zipped(b->pass);
    const bool halved = a == 0 && b->pass->halved && !zipped, direct = axis->method == SF_DIRECT;
    for (int i = 0; i < axis->direct_count && axis->method != SF_CONVOLVE; i++)
        add_digit(b, b->first_dim[a] + i, halved && i == 0,
                  halved && direct && i == axis->direct_count - 1);
    if (direct)
        return;
    convolution c = describe_convolution(b, a, halved);
    if (!b->failed)
        add_convolution(b, &c, halved);
    if (!b->failed && zipped)
        add_unzipping(b, c.outer);
}

/* Redirects the last stage's results from shared to global memory. */
static void end_in_global_memory(builder *b) {
    sf_schedule *s = b->schedule;
    int hermitian = b->pass->real_radix ? add_dim(b, (sf_dim){1, {1, 1}, 0, SF_NONE}) : SF_NONE;
    for (int i = s->stage_count - 1; i >= 0; i--) {
        sf_port *port = &s->stages[i].ports[SF_SPECTRUM];
        port->layout = SF_NONE;
        if (hermitian != SF_NONE)
            port->hermitian = (int16_t)hermitian;
        if (!s->stages[i].beside) {
            s->layout_count -= s->stages[i].ports[SF_SIGNAL].layout != b->layout;
            break;
        }
    }
}

/* The last stage writes the replica, unless it has just made a layout that can become that. */
static void end_in_replica(builder *b) {
    sf_schedule *s = b->schedule;
    sf_stage *last = &s->stages[s->stage_count - 1];
    if (last->ports[SF_SIGNAL].layout == b->layout)
        b->layout = last->ports[SF_SPECTRUM].layout = (int16_t)add_layout(b, b->present, false);
    s->layouts[b->layout].replica_of = SF_SPECTRUM;
    s->layouts[b->layout].real = b->pass->sides[SF_SPECTRUM].narrow;
}

/* In a stage of Rader's or Bluestein's convolution, moves its own dims behind all others. */
static void put_lines_first(const sf_schedule *s, sf_stage *stage) {
    const int held = stage->ports[SF_SIGNAL].held;
    if (held == SF_NONE || s->dims[held].stands_for == SF_NONE)
        return;
    int8_t own[SF_MAX_DIMS];
    int own_count = 0, other_count = 0;
    for (int i = 0; i < stage->order_count; i++) {
        const int8_t dim = stage->order[i];
        if (s->dims[dim].stands_for == SF_NONE)
            stage->order[other_count++] = dim;
        else
            own[own_count++] = dim;
    }
    memcpy(stage->order + other_count, own, (size_t)own_count);
    stage->fixed_order = true;
}

static void order_threads(sf_schedule *s) {
    for (int i = 0; i < s->stage_count; i++) {
        sf_stage *stage = &s->stages[i];
        const sf_port *spectrum = &stage->ports[SF_SPECTRUM];
        bool by_spectrum =
            stage->ports[SF_SIGNAL].layout == SF_NONE
                ? spectrum->layout == SF_NONE && !s->pass->reversed
                : sf_port_is_outer(s, stage, SF_SPECTRUM) || spectrum->hermitian != SF_NONE;
        sf_sort_dims(s, stage->order, stage->order_count,
                     by_spectrum || stage->follows_bins ? SF_SPECTRUM : SF_SIGNAL);
        if (stage->ports[SF_SIGNAL].layout == SF_NONE || spectrum->layout == SF_NONE ||
            stage->follows_bins)
            stage->fixed_order = true;
        else if (s->pass->lines_first)
            put_lines_first(s, stage);
    }
}

bool sf_schedule_build(sf_schedule *schedule, const sf_pass *pass) {
    schedule->pass = pass;
    schedule->dim_count = schedule->layout_count = 0;
    schedule->stage_count = 0;
    schedule->lacks_tables = false;
    sf_begin_tables(&schedule->tables, pass->working);
    builder b = {schedule,
                 pass,
                 .layout = SF_NONE,
                 .owned = SF_NONE,
                 .exchanged = SF_NONE,
                 .real = pass->sides[SF_SIGNAL].real};
    for (int a = 0; a < pass->axis_count; a++)
        add_axis_dims(&b, a);
    if (pass->cluster > 1 && !b.failed)
        choose_owners(&b);
    if (sf_is_bulk(pass, SF_SIGNAL)) {
        b.layout = add_layout(&b, b.present, false);
        schedule->layouts[b.layout].replica_of = SF_SIGNAL;
    } else if (pass->sides[SF_SIGNAL].buffered || pass->axes[0].method == SF_PASSIVE) {
        add_copy(&b, &pass->sides[SF_SIGNAL]);
    }
    for (int a = 0; a < pass->axis_count && pass->axes[a].method != SF_PASSIVE && !b.failed; a++)
        add_axis(&b, a);
    if (pass->sides[SF_SPECTRUM].buffered && !sf_is_bulk(pass, SF_SPECTRUM))
        add_copy(&b, &pass->sides[SF_SPECTRUM]);
    if (!b.failed)
        (sf_is_bulk(pass, SF_SPECTRUM) ? end_in_replica : end_in_global_memory)(&b);
    if (b.failed)
        return false;
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++)
        sf_schedule_trig_roots(schedule, &pass->fused.trigs[side], schedule->trig_roots[side]);
    order_threads(schedule);
    sf_layouts_pack(schedule);
    return !schedule->lacks_tables;
}
