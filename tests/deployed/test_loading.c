/* Which kernels the default takes, and how seldom a program waits for prebuilt ones. */
#include <stdio.h>

#include "stage.h"

static skipfft_effort effort_of(const char *text) {
    skipfft_plan *plan = plan_text(text);
    skipfft_plan_info info = {.effort = SKIPFFT_EFFORT_DEFAULT};
    CHECK(plan && skipfft_plan_query(plan, &info) == SKIPFFT_OK);
    skipfft_plan_destroy(plan);
    return info.effort;
}

static void a_first_plan_loads_only_its_own_kernels(void) {
    CHECK(effort_of("c2c f32 1000x1019 axes=1") == SKIPFFT_EFFORT_INSTANT);
    CHECKF(spy.functions == 1, "it took %d kernels", spy.functions);
}

static void few_plans_wait_for_queued_work(void) {
    int waited = 0;
    for (int i = 0, n = 2003; i < 100; i++, n += n / 30) {
        static const char *const kinds[] = {"c2c f32", "r2c f32", "c2r f32"};
        char text[80];
        snprintf(text, sizeof text, "%s 150x%d axes=1", kinds[i % 3], n / 131 * 131);
        spy.is_busy = true;
        CHECKF(effort_of(text) == SKIPFFT_EFFORT_INSTANT, "%s is compiled", text);
        waited += !spy.is_busy;
    }
    spy.is_busy = false;
    CHECKF(waited >= 1 && waited <= 4, "%d plans waited", waited);
    CHECK(spy.compilations == 0);
}

static void the_shape_decides_what_is_compiled(void) {
    static const char *const prebuilt[] = {
        "c2c f32 100x1000 axes=1",         "r2c f32 5000x1024 axes=1",
        "c2r f32 8x262144 axes=1",         "r2c f32 1024x1024",
        "c2r f32 8x226x230 axes=1,2",      "r2c f32 256x2310 axes=1",
        "c2c f32 9x100003 axes=1 in_place"};
    static const char *const compiled[] = {
        "c2c f32 200x1000 axes=1",    "r2c f32 1080x1920",
        "c2c f32 128x64x64 axes=1,2", "c2c f32 128x128x128",
        "r2c f32 2000x459 axes=1",    "c2c f32 353x353x353",
        "c2c f16 2000x1024 axes=1",   "c2c f32 20000x1024 axes=1 real_input"};
    for (size_t i = 0; i < COUNT_OF(prebuilt); i++)
        CHECKF(effort_of(prebuilt[i]) == SKIPFFT_EFFORT_INSTANT, "%s is compiled", prebuilt[i]);
    CHECK(spy.compilations == 0);
    for (size_t i = 0; i < COUNT_OF(compiled); i++)
        CHECKF(effort_of(compiled[i]) == SKIPFFT_EFFORT_TUNED, "%s is prebuilt", compiled[i]);
}

int main(int argc, char **argv) {
    stage_begin(argc, argv);
    require_prebuilt_kernels();
    TEST_ADD(a_first_plan_loads_only_its_own_kernels, TEST_ALONE);
    TEST_ADD(few_plans_wait_for_queued_work, TEST_ALONE);
    TEST_ADD(the_shape_decides_what_is_compiled, TEST_ALONE);
    return test_run();
}
