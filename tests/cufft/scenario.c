#include "scenario.h"

#include <stdio.h>

#include "harness.h"
#include "random.h"

#define PICK(random, choices) (choices)[rng_between(random, 0, COUNT_OF(choices) - 1)]

/* Both libraries compile kernels for each new length, so the lengths come from short lists. */
static void choose_shape(scenario *s, rng *random) {
    static const int single[] = {1,   2,    3,    4,    7,    8,    12,   16,    17,    30,
                                 64,  100,  127,  128,  131,  243,  256,  360,   400,   509,
                                 512, 1001, 1024, 2048, 4093, 4096, 6000, 10000, 10007, 65536};
    static const int planar[] = {1, 2, 3, 5, 8, 12, 16, 17, 32, 45, 64, 131};
    static const int solid[] = {1, 2, 3, 4, 8, 11, 16, 20};
    s->rank = rng_one_in(random, 2) ? 1 : (int)rng_between(random, 2, 3);
    for (int i = 0; i < MAX_ARGUMENT_RANK; i++)
        s->n[i] = s->rank == 1   ? PICK(random, single)
                  : s->rank == 2 ? PICK(random, planar)
                                 : PICK(random, solid);
    bool takes_batch = s->entry >= PLAN_MANY || s->rank == 1;
    s->batch = takes_batch ? rng_log_between(random, 1, s->n[0] > 4096 ? 2 : 9) : 1;
}

static long long embedded_count(const scenario *s, const side *layout) {
    long long count = 1;
    for (int i = 0; i < s->rank; i++)
        count *= layout->embed[i];
    return count;
}

static side choose_side(const scenario *s, rng *random, bool halved, bool unit_stride) {
    side layout = {.has_embed = true, .embed = {1, 1, 1, 1}, .stride = 1};
    for (int i = 0; i < s->rank; i++) {
        long long length = halved && i == s->rank - 1 ? s->n[i] / 2 + 1 : s->n[i];
        layout.embed[i] = length + (rng_one_in(random, 3) ? rng_between(random, 1, 3) : 0);
    }
    bool interleaved = !unit_stride && rng_one_in(random, 5);
    if (!unit_stride && rng_one_in(random, 3))
        layout.stride = rng_between(random, 2, 3);
    layout.dist = embedded_count(s, &layout) * layout.stride + rng_between(random, 0, 2);
    if (interleaved) {
        layout.stride = s->batch;
        layout.dist = 1;
    }
    return layout;
}

static void choose_layouts_in_place(scenario *s, rng *random) {
    bool is_real = s->kind != SKIPFFT_C2C;
    s->in = s->out = choose_side(s, random, is_real, is_real);
    if (is_real) {
        side *real = s->kind == SKIPFFT_R2C ? &s->in : &s->out;
        real->embed[s->rank - 1] *= 2;
        real->dist *= 2;
    }
}

static void choose_layouts(scenario *s, rng *random) {
    if (s->entry < PLAN_MANY)
        return;
    if (rng_one_in(random, 4)) {
        /* Without embeds these are ignored, and frameworks pass anything. */
        s->in.stride = s->out.stride = rng_between(random, 0, 2);
        s->in.dist = s->out.dist = rng_between(random, 0, 2);
    } else if (s->in_place) {
        choose_layouts_in_place(s, random);
    } else {
        s->in = choose_side(s, random, s->kind == SKIPFFT_C2R, false);
        s->out = choose_side(s, random, s->kind == SKIPFFT_R2C, false);
        bool overlapping_frames = s->kind != SKIPFFT_C2R && rng_one_in(random, 6);
        if (overlapping_frames)
            s->in.dist = s->in.dist / 4 + 1;
    }
}

static bool flaw_applies(const scenario *s, flaw which) {
    switch (which) {
    case BAD_BATCH: return s->entry >= PLAN_MANY || s->rank == 1;
    case BAD_RANK: return s->entry >= PLAN_MANY;
    case ONE_EMBED_NULL:
    case BAD_STRIDE: return s->in.has_embed;
    case BAD_DISTANCE: return s->in.has_embed && s->batch > 1;
    case BAD_DIRECTION: return s->kind == SKIPFFT_C2C;
    default: return true;
    }
}

/* cuFFT refuses most 16-bit plans anyway, which would hide the flaw. */
static void add_flaw(scenario *s, rng *random) {
    flaw which = (flaw)rng_between(random, BAD_LENGTH, BAD_DIRECTION);
    if (s->precision > SKIPFFT_F64 || !flaw_applies(s, which))
        return;
    s->flaw = which;
    side *layout = rng_one_in(random, 2) ? &s->in : &s->out;
    long long below_one = rng_one_in(random, 2) ? 0 : -rng_between(random, 1, 9);
    switch (which) {
    case BAD_LENGTH: s->n[rng_between(random, 0, s->rank - 1)] = below_one; break;
    case BAD_BATCH: s->batch = below_one; break;
    case BAD_RANK: s->rank = below_one ? MAX_ARGUMENT_RANK : 0; break;
    case ONE_EMBED_NULL: layout->has_embed = false; break;
    case BAD_STRIDE: layout->stride = below_one; break;
    case BAD_DISTANCE: layout->dist = below_one; break;
    case BAD_DIRECTION: s->direction = 0; break;
    default: break;
    }
}

scenario scenario_from_seed(int seed) {
    rng random = {(uint64_t)seed};
    scenario s = {.seed = seed};
    s.entry = (entry_point)rng_between(&random, PLAN_ND, XT_MAKE_PLAN_MANY);
    s.kind = (skipfft_kind)rng_between(&random, SKIPFFT_C2C, SKIPFFT_C2R);
    s.precision = (skipfft_precision)rng_between(
        &random, SKIPFFT_F32, s.entry == XT_MAKE_PLAN_MANY ? SKIPFFT_BF16 : SKIPFFT_F64);
    s.direction = rng_one_in(&random, 2) ? CUFFT_FORWARD : CUFFT_INVERSE;
    s.in_place = rng_one_in(&random, 3);
    s.supplies_work_area = s.entry != PLAN_ND && s.entry != PLAN_MANY && rng_one_in(&random, 2);
    s.uses_xt_exec = s.precision > SKIPFFT_F64 || rng_one_in(&random, 3);
    choose_shape(&s, &random);
    choose_layouts(&s, &random);
    if (rng_one_in(&random, 3))
        add_flaw(&s, &random);
    return s;
}

cufftResult scenario_planning_code(const scenario *s) {
    switch (s->flaw) {
    case NO_FLAW:
    case BAD_DIRECTION: return CUFFT_SUCCESS;
    case BAD_LENGTH:
    case BAD_BATCH: return CUFFT_INVALID_SIZE;
    case BAD_TYPE: return CUFFT_INVALID_TYPE;
    default: return CUFFT_INVALID_VALUE;
    }
}

static void fill_strides(const scenario *s, const side *layout, int64_t *strides) {
    strides[0] = layout->dist;
    int64_t step = layout->stride;
    for (int i = s->rank - 1; i >= 0; i--) {
        strides[i + 1] = step;
        step *= layout->embed[i];
    }
}

problem scenario_problem(const scenario *s) {
    problem p = {.kind = s->kind,
                 .precision = s->precision,
                 .norm = SKIPFFT_NORM_NONE,
                 .flags = s->in_place ? SKIPFFT_IN_PLACE : 0,
                 .rank = s->rank + 1,
                 .axis_count = s->rank,
                 .shape = {s->batch, s->n[0], s->n[1], s->n[2]},
                 .axes = {1, 2, 3},
                 .has_in_strides = s->in.has_embed,
                 .has_out_strides = s->out.has_embed};
    p.direction =
        s->kind == SKIPFFT_C2C ? (skipfft_direction)s->direction : problem_default_direction(&p);
    fill_strides(s, &s->in, p.in_strides);
    fill_strides(s, &s->out, p.out_strides);
    return p;
}

const char *flaw_name(flaw which) {
    static const char *const names[] = {"valid arguments", "bad length",   "bad type",
                                        "bad batch",       "bad rank",     "one embed NULL",
                                        "bad stride",      "bad distance", "bad direction"};
    return names[which];
}

typedef struct short_text {
    char text[128];
} short_text;

static short_text format_lengths(const long long *values, int rank) {
    short_text made = {""};
    for (int i = 0, used = 0; i < rank; i++)
        used +=
            snprintf(made.text + used, sizeof made.text - used, i ? "x%lld" : "%lld", values[i]);
    return made;
}

static short_text format_side(const side *layout, int rank) {
    short_text made, embed = format_lengths(layout->embed, rank);
    snprintf(made.text, sizeof made.text, "(embed %.60s, stride %lld, dist %lld)",
             layout->has_embed ? embed.text : "NULL", layout->stride, layout->dist);
    return made;
}

problem_text scenario_format(const scenario *s) {
    static const char *const entries[] = {"PlanNd",       "MakePlanNd",     "PlanMany",
                                          "MakePlanMany", "MakePlanMany64", "XtMakePlanMany"};
    static const char *const kinds[] = {"c2c", "r2c", "c2r"};
    static const char *const precisions[] = {"f32", "f64", "f16", "bf16"};
    problem_text made;
    snprintf(made.text, sizeof made.text,
             "seed %d: %s %s %s %s, batch %lld, in %s, out %s, direction %d%s%s%s, %s", s->seed,
             entries[s->entry], kinds[s->kind], precisions[s->precision],
             format_lengths(s->n, s->rank).text, s->batch, format_side(&s->in, s->rank).text,
             format_side(&s->out, s->rank).text, s->direction, s->in_place ? ", in place" : "",
             s->supplies_work_area ? ", own work area" : "", s->uses_xt_exec ? ", XtExec" : "",
             flaw_name(s->flaw));
    return made;
}
