/* Norms, scales, real spectra, 16-bit storage and scratch limits, on each family of algorithm. */
#include "device.h"
#include "verify.h"

static const char *const kinds[] = {"c2c", "r2c", "c2r"};

/* Direct radices, Rader, Bluestein, several axes, and a length of one. */
static const char *const shapes[] = {"3x60 axes=1", "2x127 axes=1", "2x334 axes=1", "6x5x9",
                                     "4x1 axes=1"};

static void add_scalings(const char *kind, const char *shape) {
    static const char *const norms[] = {"backward", "ortho", "forward", "none"};
    const char *reversed = kind[0] == kind[2] ? "inverse" : "real_spectrum";
    for (size_t i = 0; i < COUNT_OF(norms); i++) {
        test_add_problemf(TEST_SAMPLED, "%s f32 %s norm=%s", kind, shape, norms[i]);
        test_add_problemf(TEST_SAMPLED, "%s f32 %s norm=%s %s", kind, shape, norms[i], reversed);
        /* A scale that went through a float would miss the bound. */
        test_add_problemf(TEST_SAMPLED, "%s f64 %s norm=%s %s scale=-0.1", kind, shape, norms[i],
                          i % 2 ? reversed : "");
    }
    test_add_problemf(TEST_SAMPLED, "%s f64 %s scale=1e100", kind, shape);
    test_add_problemf(TEST_SAMPLED, "%s f32 %s scale=1e-20", kind, shape);
}

static void add_half_precision(const char *kind, const char *shape) {
    test_add_problemf(TEST_SAMPLED, "%s f16 %s norm=ortho", kind, shape);
    test_add_problemf(TEST_SAMPLED, "%s bf16 %s in_place", kind, shape);
}

/* Smooth rows that fit a block have no excuse for scratch. */
static void short_rows_need_no_scratch(void) {
    static const char *const texts[] = {
        "c2c f32 9x1024 axes=1 in_place scratch_limit=1", "r2c f64 9x360 axes=1 scratch_limit=1",
        "c2r f32 9x512 axes=1 scratch_limit=1", "c2c f32 96x100x12 in_place scratch_limit=1"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const problem p = problem_parse(test_device(), texts[i]);
        const skipfft_desc desc = problem_desc(&p);
        skipfft_plan *plan;
        REQUIRE_OK(skipfft_plan_create(&plan, &desc));
        CHECKF(skipfft_plan_scratch_size(plan) == 0, "%s takes scratch", texts[i]);
        skipfft_plan_destroy(plan);
        verify_problem(&p);
    }
}

/* Problems that like scratch, under limits from none to more than their data. */
static void add_scratch_limits(void) {
    static const char *const hungry[] = {
        "c2c f32 3x20123 axes=1", "c2c f64 4x34000 axes=1 in_place",
        "r2c f32 3x39375 axes=1 in_place", "c2r f32 3x200x180 axes=1,2"};
    static const int limits[] = {1, 300000, 700000, 2500000};
    for (size_t i = 0; i < COUNT_OF(hungry); i++)
        for (size_t limit = 0; limit < COUNT_OF(limits); limit++)
            test_add_problemf(TEST_SAMPLED, "%s scratch_limit=%d", hungry[i], limits[limit]);
}

/* The CPU would rather take several of these items at once, since they lie side by side. */
static void a_limit_of_one_item_is_kept(void) {
    const problem p = problem_parse(
        SKIPFFT_DEVICE_CPU, "c2r f32 512x3x300 axes=0,2 out=1,512,1536 scratch_limit=700000");
    const skipfft_desc desc = problem_desc(&p);
    skipfft_plan *plan;
    if (CHECK_OK(skipfft_plan_create(&plan, &desc)))
        verify_problem(&p);
    skipfft_plan_destroy(plan);
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    add_scratch_limits();
    TEST_ADD(a_limit_of_one_item_is_kept, 0);
    TEST_ADD(short_rows_need_no_scratch, 0);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        add_half_precision(kinds[kind], "250x280");
        add_half_precision(kinds[kind], "20123");
        for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
            add_scalings(kinds[kind], shapes[shape]);
            add_half_precision(kinds[kind], shapes[shape]);
        }
    }
    return test_run();
}
