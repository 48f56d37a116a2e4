/* Every inner loop of the instruction set that SKIPFFT_SIMD names, or else of the best one. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "draw_steps.h"
#include "real.h"
#include "scenario.h"
#include "verify.h"

static const char *const precisions[] = {"f32", "f64"};

/* A radix is the first stage before 2, a later one after itself, and alone the only one. There are
 * 17 lines or columns, which leaves part of a vector of any width. */
static void add_butterflies(const char *precision, int radix) {
    const int lengths[] = {radix, 2 * radix, radix * radix, 16 * radix};
    for (size_t i = 0; i < COUNT_OF(lengths) - (radix > 16 ? 2 : 0); i++) {
        const char *direction = (radix + i) % 2 ? " inverse" : "";
        test_add_problemf(TEST_SAMPLED, "c2c %s %dx17 axes=0%s tight", precision, lengths[i],
                          direction);
        test_add_problemf(TEST_SAMPLED, "c2c %s 65x%d axes=1%s norm=none tight", precision,
                          lengths[i], direction);
    }
    test_add_problemf(TEST_SAMPLED, "c2c %s %dx37 axes=0 norm=none %s", precision, radix,
                      radix % 2 ? "in_place" : "inverse in_place");
    test_add_problemf(TEST_SAMPLED, "c2c %s %d", precision, 64 * radix);
}

/* Single rows are vectorised within themselves: with whole and partial groups, factored twiddles,
 * Rader's and Bluestein's methods, and untanglings that end on any lane. */
static void add_rows(const char *precision) {
    static const int lengths[] = {256, 391, 1001, 1009, 1019, 4489, 20000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        test_add_problemf(TEST_SAMPLED, "c2c %s %d tight", precision, lengths[i]);
        test_add_problemf(TEST_SAMPLED, "c2c %s %d inverse in_place", precision, lengths[i]);
    }
    for (int half = 512; half < 512 + 32; half++)
        test_add_problemf(TEST_SAMPLED, "%s %s %d tight%s", half % 3 ? "r2c" : "c2r", precision,
                          2 * half, half % 5 ? "" : " real_spectrum");
}

/* Each kind of small transform, alone and in a batch, with and without a scale. */
static void add_small(const char *precision, const char *shape, const char *axes, int variety) {
    const char *place = variety % 3 ? "tight" : "in_place";
    const char *norm = variety % 4 ? "none" : "ortho";
    test_add_problemf(TEST_SAMPLED, "c2c %s %s %s norm=%s", precision, shape, place, norm);
    test_add_problemf(TEST_SAMPLED, "c2c %s 3x%s axes=%s inverse tight", precision, shape, axes);
    test_add_problemf(TEST_SAMPLED, "r2c %s %s %s norm=%s in_shift=1", precision, shape, place,
                      norm);
    test_add_problemf(TEST_SAMPLED, "c2r %s %s %s norm=%s out_shift=1", precision, shape, place,
                      norm);
}

/* Every whole codelet, every leaf with whole and partial vectors, and several stages. */
static void add_small_transforms(const char *precision) {
    static const int longer[] = {72,   75,   81,   90,   96,   100,  105,  121, 128, 143,
                                 169,  196,  200,  225,  243,  250,  256,  400, 512, 625,
                                 1000, 1024, 1125, 2048, 2187, 4096, 6000, 8192};
    char shape[32];
    for (int i = 2; i <= 64 + (int)COUNT_OF(longer); i++) {
        snprintf(shape, sizeof shape, "%d", i <= 64 ? i : longer[i - 65]);
        add_small(precision, shape, "1", i);
    }
    for (int rows = 2; rows <= 32; rows++) {
        snprintf(shape, sizeof shape, "%dx%d", rows, rows % 2 ? 16 : rows % 4 ? 9 : rows);
        add_small(precision, shape, "1,2", rows);
        snprintf(shape, sizeof shape, "%dx%d", rows, 2 + rows % 6);
        add_small(precision, shape, "1,2", rows + 1);
    }
    test_add_problemf(0, "c2r %s 8x16 in=0,1", precision);
    test_add_problemf(0, "r2c %s 12x20 in=-23,1 out=-12,1", precision);
    test_add_problemf(0, "c2c %s 16x10 in=1,17 out=1,-16", precision);
}

/* Short ones go several at a time, and the rest of a batch singly. */
static void add_small_batches(const char *precision) {
    static const char *const shapes[] = {"21x32 axes=1",    "21x64 axes=1",    "13x60 axes=1",
                                         "11x128 axes=1",   "37x5 axes=1",     "37x6 axes=1",
                                         "13x8x8 axes=1,2", "13x4x15 axes=1,2"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        test_add_problemf(TEST_SAMPLED, "c2c %s %s %s", precision, shapes[i],
                          i % 2 ? "tight" : "inverse in_place");
        test_add_problemf(TEST_SAMPLED, "r2c %s %s %s", precision, shapes[i],
                          i % 2 ? "in_place" : "tight");
        test_add_problemf(TEST_SAMPLED, "c2r %s %s tight", precision, shapes[i]);
    }
}

/* With further axes, each plane is a small transform. A C2R's short rows keep their last bin, and
 * longer ones take it from the column that was kept apart. */
static void add_planes(const char *precision) {
    static const char *const shapes[] = {"4x4x4", "8x8x8", "3x12x9", "2x2x6x8"};
    for (int i = 0; i < (int)COUNT_OF(shapes); i++)
        add_small(precision, shapes[i], i == 3 ? "1,2,3,4" : "1,2,3", i);
    test_add_problemf(0, "c2r %s 5x6x2 in=0,0,1", precision);
    test_add_problemf(0, "c2r %s 7x8x12 in=-70,8,1 out=12,-90,1", precision);
    test_add_problemf(0, "c2c %s 7x8x12 in=12,90,1 out=100,12,1", precision);
    test_add_problemf(0, "c2r %s 2x35x14 axes=1,2 tight", precision);
    test_add_problemf(0, "c2r %s 9x256 tight", precision);
    test_add_problemf(0, "c2r %s 2x2x3x360 axes=1,2,3 norm=ortho", precision);
}

/* In f32 only, since an emulator takes minutes for the reference of f64. */
static void add_large(void) {
    static const char *const problems[] = {
        "r2c f32 262144 tight",           /* which factors its untangling twiddles */
        "c2c f32 76800 inverse in_place", /* factored twiddles of a small transform */
        "c2c f32 34816 tight",            /* and of the four-step method */
        "c2c f32 5x9x32x30 inverse",      /* planes in slabs */
        "c2r f32 70x8x8x8 axes=1,2,3"};   /* and in chunks */
    for (size_t i = 0; i < COUNT_OF(problems); i++)
        test_add_problemf(0, "%s", problems[i]);
}

static problem draw_layout(rng *random, int64_t points) {
    problem p = draw_options(random);
    draw_shape(random, &p, points);
    if (rng_one_in(random, 2))
        draw_strides(random, &p);
    return p;
}

/* Transforms of length 1 copy. A scale of 1 + 2^-k makes ties, subnormals and overflows. */
static void sixteen_bits_round_to_the_nearest(void) {
    enum { COUNT = 1 << 16 };
    static const double scales[] = {1, 1.5, 1 + 0x1p-11, 1 + 0x1p-8, 0.375};
    uint16_t *in = test_calloc(2 * COUNT, sizeof *in), *out = in + COUNT;
    for (int i = 0; i < COUNT; i++)
        in[i] = (uint16_t)i;
    for (size_t i = 0; i < 2 * COUNT_OF(scales); i++) {
        const skipfft_desc desc = {.precision = i % 2 ? SKIPFFT_F16 : SKIPFFT_BF16,
                                   .device = SKIPFFT_DEVICE_CPU,
                                   .rank = 2,
                                   .shape = (int64_t[]){COUNT / 2, 1},
                                   .axes = (int32_t[]){1},
                                   .axis_count = 1,
                                   .scale = scales[i / 2]};
        skipfft_plan *plan;
        bool right = CHECK_OK(skipfft_plan_create(&plan, &desc)) &&
                     CHECK_OK(skipfft_execute(plan, SKIPFFT_FORWARD, in, out, NULL));
        for (int at = 0; at < COUNT && right; at++) {
            const double exact = (float)(real_load(desc.precision, in, at) * desc.scale);
            uint16_t expected;
            real_store(desc.precision, &expected, 0, exact);
            right = CHECKF(isnan(exact) ? isnan(real_load(desc.precision, out, at))
                                        : out[at] == expected,
                           "%#x times %g gave %#x", at, desc.scale, out[at]);
        }
        skipfft_plan_destroy(plan);
    }
    free(in);
}

static void a_function_gives_the_same_bits(trial *t, const void *result) {
    const skipfft_function f = skipfft_plan_function(t->plan, t->problem.direction);
    REQUIRE(f.run && trial_upload(t));
    f.run(f.data, t->in, t->out);
    CHECK(trial_download(t) && trial_check_same_bits(t, result));
    const bool both_ways =
        skipfft_plan_function(t->plan, (skipfft_direction)-t->problem.direction).run;
    CHECK(both_ways == (t->problem.kind == SKIPFFT_C2C));
    /* The direct call must not skip the checks. */
    const skipfft_direction way = t->problem.direction;
    CHECK_STATUS(skipfft_execute(t->plan, way, NULL, t->out, NULL), SKIPFFT_INVALID_POINTER);
    CHECK_STATUS(skipfft_execute(t->plan, way, t->in, t->in, NULL), SKIPFFT_INVALID_POINTER);
    CHECK_STATUS(skipfft_execute(t->plan, way, t->in, (char *)t->out + 2, NULL),
                 SKIPFFT_INVALID_POINTER);
    CHECK_STATUS(skipfft_execute(t->plan, way, t->in, t->out, &(skipfft_call){.in_factor = t->in}),
                 SKIPFFT_INVALID_POINTER);
}

static void other_plans_have_no_function(void) {
    static const char *const others[] = {
        "c2c f32 3x64 axes=1", "c2c f32 100000",        "c2c f16 64",
        "c2c f32 64 fftshift", "c2c f32 64 real_input", "c2c f32 64 in=2"};
    CHECK(!skipfft_plan_function(NULL, SKIPFFT_FORWARD).run);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        skipfft_plan *plan = plan_text(others[i]);
        CHECKF(!skipfft_plan_function(plan, SKIPFFT_FORWARD).run, "%s has one", others[i]);
        skipfft_plan_destroy(plan);
    }
}

static void plans_use_the_set_that_is_named(void) {
    skipfft_device_info info;
    REQUIRE_OK(skipfft_device_query(SKIPFFT_DEVICE_CPU, &info));
    const char *wanted = getenv("SKIPFFT_SIMD");
    char set[16], *summary = NULL;
    REQUIRE(sscanf(info.name, "CPU (%15[^)])", set) == 1);
    CHECK(!wanted || strcmp(wanted, set) == 0);
    skipfft_plan *plan = plan_text("c2c f32 64");
    if (CHECK_OK(skipfft_plan_describe(plan, SKIPFFT_TEXT_SUMMARY, &summary)))
        CHECK(strstr(summary, set));
    skipfft_text_free(summary);
    skipfft_plan_destroy(plan);
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    skipfft_device_info info;
    if (skipfft_device_query(SKIPFFT_DEVICE_CPU, &info) == SKIPFFT_UNSUPPORTED) {
        printf("SKIP: %s\n", skipfft_error_message());
        return TEST_EXIT_SKIPPED;
    }
    TEST_ADD(plans_use_the_set_that_is_named, 0);
    TEST_ADD(other_plans_have_no_function, 0);
    SCENARIO_ADD(a_function_gives_the_same_bits, "c2c f64 8 inverse", 0);
    SCENARIO_ADD(a_function_gives_the_same_bits, "r2c f32 1000", 0);
    SCENARIO_ADD(a_function_gives_the_same_bits, "c2r f32 16x16", 0);
    TEST_ADD(sixteen_bits_round_to_the_nearest, 0);
    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        add_rows(precisions[i]);
        add_small_transforms(precisions[i]);
        for (int radix = 2; radix <= 19; radix++)
            add_butterflies(precisions[i], radix);
        add_small_batches(precisions[i]);
        add_planes(precisions[i]);
        test_add_problemf(0, "c2c %s 437x17 axes=0", precisions[i]);
        test_add_problemf(0, "c2c %s 17x127 axes=1", precisions[i]);
        test_add_problemf(0, "c2c %s 167x17 axes=0 inverse", precisions[i]);
    }
    add_large();
    test_add_drawn(draw_layout, 11, 80, 16, 5000);
    test_add_drawn(draw_steps, 12, 60, 16, 3000);
    test_add_drawn(draw_r2r, 13, 30, 16, 3000);
    test_add_drawn(draw_convolution, 14, 20, 16, 2000);
    return test_run();
}
