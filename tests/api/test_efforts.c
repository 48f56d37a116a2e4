/* Which effort a plan takes, and powers of two at the default effort. */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"
#include "verify.h"

typedef struct {
    skipfft_status status;
    skipfft_effort effort;
    int passes;
    bool generic, has_clusters, is_zipped;
} choice;

static choice choose(const char *text, skipfft_effort effort) {
    const problem p = problem_parse(test_device(), text);
    skipfft_desc desc = problem_desc(&p);
    desc.flags |= SKIPFFT_DESCRIBE_ONLY;
    desc.effort = effort;
    skipfft_plan *plan;
    skipfft_plan_info info;
    char *summary;
    choice c = {.status = skipfft_plan_create(&plan, &desc)};
    if (c.status == SKIPFFT_OK && CHECK_OK(skipfft_plan_query(plan, &info)) &&
        CHECK_OK(skipfft_plan_describe(plan, SKIPFFT_TEXT_SUMMARY, &summary))) {
        c.effort = info.effort;
        c.passes = info.passes;
        c.generic = strstr(summary, "generic");
        c.has_clusters = strstr(summary, "blocks");
        c.is_zipped = strstr(summary, "zipped");
        skipfft_text_free(summary);
    }
    skipfft_plan_destroy(plan);
    return c;
}

static bool takes(const char *text, skipfft_effort asked, skipfft_effort taken) {
    const choice c = choose(text, asked);
    return c.status == SKIPFFT_OK && c.effort == taken &&
           c.generic == (taken == SKIPFFT_EFFORT_INSTANT);
}

static const char small[] = "c2c f32 10000", large[] = "c2c f32 360x360x360";

static bool has_prebuilt_kernels(void) {
    return !choose("c2c f32 4000x1024 axes=1", SKIPFFT_EFFORT_INSTANT).generic;
}

/* A build without prebuilt kernels compiles just what the problem needs. */
static void the_default_compiles_for_a_smooth_shape_unless_it_is_small(void) {
    CHECK(takes(small, SKIPFFT_EFFORT_DEFAULT,
                has_prebuilt_kernels() ? SKIPFFT_EFFORT_INSTANT : SKIPFFT_EFFORT_TUNED));
    CHECK(takes(large, SKIPFFT_EFFORT_DEFAULT, SKIPFFT_EFFORT_TUNED));
    CHECK(takes(small, SKIPFFT_EFFORT_TUNED, SKIPFFT_EFFORT_TUNED));
    CHECK(takes(large, SKIPFFT_EFFORT_INSTANT, SKIPFFT_EFFORT_INSTANT));
}

static void the_variable_overrides_only_the_default(void) {
    setenv("SKIPFFT_EFFORT", "tuned", 1);
    CHECK(takes(small, SKIPFFT_EFFORT_DEFAULT, SKIPFFT_EFFORT_TUNED));
    CHECK(takes(small, SKIPFFT_EFFORT_INSTANT, SKIPFFT_EFFORT_INSTANT));
    setenv("SKIPFFT_EFFORT", "instant", 1);
    CHECK(takes(large, SKIPFFT_EFFORT_DEFAULT, SKIPFFT_EFFORT_INSTANT));
    setenv("SKIPFFT_EFFORT", "default", 1);
    CHECK(takes(large, SKIPFFT_EFFORT_DEFAULT, SKIPFFT_EFFORT_TUNED));
    setenv("SKIPFFT_EFFORT", "patient", 1);
    CHECK_STATUS(choose(small, SKIPFFT_EFFORT_DEFAULT).status, SKIPFFT_INVALID_ARGUMENT);
    CHECK(strstr(skipfft_error_message(), "patient"));
    unsetenv("SKIPFFT_EFFORT");
    CHECK_STATUS(choose(small, (skipfft_effort)3).status, SKIPFFT_INVALID_ARGUMENT);
}

/* Only a cluster holds this row, and so transforms it in place without scratch. */
static void the_default_tunes_to_keep_a_scratch_limit(void) {
    const char *text = "c2c f32 65536 in_place scratch_limit=1 arch=sm_90";
    CHECK_STATUS(choose(text, SKIPFFT_EFFORT_INSTANT).status, SKIPFFT_SCRATCH_TOO_SMALL);
    CHECK(takes(text, SKIPFFT_EFFORT_DEFAULT, SKIPFFT_EFFORT_TUNED));
}

/* Whether the build has prebuilt kernels or not. */
static void a_small_problem_takes_no_clusters(void) {
    const choice c = choose("c2c f32 10000 arch=sm_100", SKIPFFT_EFFORT_DEFAULT);
    CHECK(c.status == SKIPFFT_OK && !c.has_clusters);
}

static bool skips_without_sm_90(void) {
    const bool skips =
        choose("c2c f32 4000x1024 axes=1 arch=sm_90", SKIPFFT_EFFORT_INSTANT).generic;
    if (skips)
        test_skip("the library has no prebuilt kernels for sm_90");
    return skips;
}

static void a_power_of_two_is_prebuilt_where_that_costs_no_pass(void) {
    if (skips_without_sm_90())
        return;
    const choice c =
        choose("r2c f64 65536x1024 axes=1 in_place arch=sm_90", SKIPFFT_EFFORT_DEFAULT);
    CHECK(c.status == SKIPFFT_OK && c.effort == SKIPFFT_EFFORT_INSTANT && !c.generic);
    const choice columns = choose("c2c f32 40x256x333 axes=1 arch=sm_90", SKIPFFT_EFFORT_INSTANT);
    CHECK(columns.status == SKIPFFT_OK && !columns.generic);
    CHECK(takes("c2c f32 256x256x1000 axes=0,1 arch=sm_90", SKIPFFT_EFFORT_DEFAULT,
                SKIPFFT_EFFORT_TUNED));
}

static bool is_prebuilt_by_default(const char *text) {
    const choice c = choose(text, SKIPFFT_EFFORT_DEFAULT);
    return CHECK_OK(c.status) && c.effort == SKIPFFT_EFFORT_INSTANT;
}

static void images_with_short_sides_need_no_compiling(void) {
    if (skips_without_sm_90())
        return;
    static const char *const images[] = {
        "r2c f32 700x99x102 axes=1,2 arch=sm_90", "c2r f32 700x96x238 axes=1,2 arch=sm_90",
        "c2r f32 700x96x238 axes=1,2 in_place arch=sm_90", "c2r f32 500x46x253 axes=1,2 arch=sm_90",
        "r2c f32 900x131x138 axes=1,2 arch=sm_90"};
    for (size_t i = 0; i < COUNT_OF(images); i++)
        CHECK(is_prebuilt_by_default(images[i]));
    CHECK(!choose(images[0], SKIPFFT_EFFORT_DEFAULT).generic);
    CHECK(!choose("c2r f32 9000x238 axes=1 in_place arch=sm_90", SKIPFFT_EFFORT_INSTANT).generic);
}

/* Prebuilt kernels take 1.2 times as long as cuFFT on the first two. The third is smooth. */
static void nearly_smooth_images_compile_where_prebuilt_kernels_are_slow(void) {
    if (skips_without_sm_90())
        return;
    CHECK(!is_prebuilt_by_default("c2c f32 8x155x130 axes=1,2 arch=sm_90"));
    CHECK(!is_prebuilt_by_default("c2c f64 17x192x684 axes=1,2 arch=sm_90"));
    CHECK(!is_prebuilt_by_default("c2r f64 265x108x176 axes=1,2 arch=sm_90"));
    CHECK(!is_prebuilt_by_default("r2c f32 700x140x150 axes=1,2 arch=sm_90"));
    CHECK(is_prebuilt_by_default("r2c f32 700x217x133 axes=1,2 arch=sm_90"));
}

/* 47200 and 4720 have the factor 59, 32512 has 127, 33536 has 131, and 24309 has 37 and 73. */
static void a_long_row_with_one_middling_prime_compiles(void) {
    if (skips_without_sm_90())
        return;
    CHECK(!is_prebuilt_by_default("r2c f32 120x47200 axes=1 arch=sm_90"));
    CHECK(!is_prebuilt_by_default("c2c f32 100x32512 axes=1 arch=sm_90"));
    CHECK(!is_prebuilt_by_default("c2c f64 100x4720 axes=1 arch=sm_90"));
    CHECK(is_prebuilt_by_default("c2c f32 100x4720 axes=1 arch=sm_90"));
    CHECK(is_prebuilt_by_default("c2c f32 100x33536 axes=1 arch=sm_90"));
    CHECK(is_prebuilt_by_default("r2c f32 100x24309 axes=1 arch=sm_90"));
}

/* 2850 = 2 x 3 x 5^2 x 19, 3080 = 2^3 x 5 x 7 x 11, 29000 = 2^3 x 5^3 x 29 and 32750 has 131. */
static void a_row_with_a_small_prime_factor_takes_its_codelet(void) {
    if (skips_without_sm_90())
        return;
    CHECK(takes("r2c f32 600x2850 axes=1 arch=sm_90", SKIPFFT_EFFORT_DEFAULT,
                SKIPFFT_EFFORT_INSTANT));
    CHECK(!is_prebuilt_by_default("r2c f64 600x2850 axes=1 arch=sm_90"));
    CHECK(!is_prebuilt_by_default("c2c f32 1000x3080 axes=1 arch=sm_90"));
    CHECK(!is_prebuilt_by_default("r2c f32 100x29000 axes=1 arch=sm_90"));
    CHECK(is_prebuilt_by_default("r2c f32 100x32750 axes=1 arch=sm_90"));
}

/* Also checks the result. Returns the passes. */
static int check_zipping(const char *text, bool expected) {
    char described[120];
    snprintf(described, sizeof described, "%s arch=sm_90", text);
    const choice c = choose(described, SKIPFFT_EFFORT_DEFAULT);
    CHECKF(c.is_zipped == expected, "%s", text);
    const problem p = problem_parse(test_device(), text);
    verify_problem(&p);
    return c.passes;
}

/* 4078 = 2 x 2039, 3372 = 12 x 281, and 23108 = 4 x 53 x 109 fits a block only if zipped. */
static void even_real_rows_are_zipped_where_their_layout_allows(void) {
    if (skips_without_sm_90())
        return;
    check_zipping("r2c f32 70x4078 axes=1 norm=ortho", true);
    check_zipping("r2c f32 90x3372 axes=1 in=-3380,1 in_shift=1", true);
    check_zipping("c2r f64 70x4078 axes=1 out_shift=1", true);
    check_zipping("c2r f32 90x3372 axes=1 in_place", true);
    check_zipping("r2c f32 132x23108 axes=1", true);
    check_zipping("r2c f32 70x4078 axes=1 in=4079,1", false);
    check_zipping("c2r f32 70x4078 axes=1 out=8156,2", false);
    check_zipping("r2c f32 3x23108 axes=1 in=23109,1", false);
    CHECK(choose("r2c f32 70000x4078 axes=1 arch=sm_90", SKIPFFT_EFFORT_TUNED).is_zipped);
}

/* Bin N/4 is its own partner in the unzipping, if there is one. */
static void a_zipped_row_stores_its_mirror_image_too(void) {
    setenv("SKIPFFT_EFFORT", "tuned", 1);
    CHECK(check_zipping("c2c f32 3x4078 axes=1 real_input", true) == 1);
    CHECK(check_zipping("c2c f64 3x4078 axes=1 real_input inverse norm=ortho", true) == 1);
    CHECK(check_zipping("c2c f32 3x3964 axes=1 real_input out=1,-3", true) == 1);
    unsetenv("SKIPFFT_EFFORT");
}

/* One row, a batch that fills no whole number of tiles, and rows with gaps between them. */
static void add_rows(void) {
    static const char *const kinds[] = {"c2c", "r2c", "c2r"};
    for (int type = 0; type < 12; type++) {
        const char *kind = kinds[type % 3], *precision = type / 3 % 2 ? "f64" : "f32";
        const char *placement = type / 6 ? "in_place" : "";
        for (int length = 16; length <= 32768; length *= 2) {
            test_add_problemf(TEST_SAMPLED, "%s %s %d %s", kind, precision, length, placement);
            test_add_problemf(TEST_SAMPLED, "%s %s %dx%d axes=1 %s", kind, precision,
                              8192 / length * 2 + 3, length, placement);
            if (type < 6)
                test_add_problemf(TEST_SAMPLED, "%s %s 3x%d axes=1 in=%d,1 out=%d,1", kind,
                                  precision, length, length + 3, length + 5);
        }
    }
}

/* Enough of them for the GPU; ragged, with any strides and batch, and within larger problems. */
static void add_columns(void) {
    for (int length = 16; length <= 2048; length *= 2) {
        const int columns = length < 256 ? 4300 : 1100;
        test_add_problemf(TEST_SAMPLED, "c2c f32 %dx%d axes=0 in=%d,1 out=-%d,1", length, columns,
                          columns + 1, columns + 7);
        test_add_problemf(TEST_SAMPLED, "c2c f64 5x%dx%d axes=1 in_place inverse", length,
                          columns / 8);
    }
    test_add_problemf(0, "r2c f32 64x64x128");
    test_add_problemf(0, "c2c f32 2x128x2200 axes=1 in=2200,0,1");
}

int main(int argc, char **argv) {
    unsetenv("SKIPFFT_EFFORT");
    test_begin_on_device(argc, argv);
    TEST_ADD(the_variable_overrides_only_the_default, TEST_ALONE);
    TEST_ADD(the_default_compiles_for_a_smooth_shape_unless_it_is_small, 0);
    TEST_ADD(the_default_tunes_to_keep_a_scratch_limit, 0);
    TEST_ADD(a_small_problem_takes_no_clusters, 0);
    TEST_ADD(a_power_of_two_is_prebuilt_where_that_costs_no_pass, 0);
    TEST_ADD(images_with_short_sides_need_no_compiling, 0);
    TEST_ADD(nearly_smooth_images_compile_where_prebuilt_kernels_are_slow, 0);
    TEST_ADD(a_row_with_a_small_prime_factor_takes_its_codelet, 0);
    TEST_ADD(a_long_row_with_one_middling_prime_compiles, 0);
    TEST_ADD(even_real_rows_are_zipped_where_their_layout_allows, 0);
    TEST_ADD(a_zipped_row_stores_its_mirror_image_too, TEST_ALONE);
    add_rows();
    add_columns();
    return test_run();
}
