/* Every bad request gets the right status and a message, and harms nothing. */
#include <string.h>

#include "refusal.h"

static void bad_arguments_are_refused(void) {
    const skipfft_status invalid = SKIPFFT_INVALID_ARGUMENT;
    CHECK_REFUSED(invalid, "shape", .rank = 1);
    CHECK_REFUSED(invalid, "rank", .rank = 0, .shape = SIZES(8));
    CHECK_REFUSED(invalid, "rank", .rank = -1, .shape = SIZES(8));
    CHECK_REFUSED(invalid, "rank", .rank = 9, .shape = SIZES(2, 2, 2, 2, 2, 2, 2, 2, 2));
    CHECK_REFUSED(invalid, "kind", SQUARE, .kind = (skipfft_kind)77);
    CHECK_REFUSED(invalid, "precision", SQUARE, .precision = (skipfft_precision)-1);
    CHECK_REFUSED(invalid, "norm", SQUARE, .norm = (skipfft_norm)4);
    CHECK_REFUSED(invalid, "device", SQUARE, .device = 77);
    CHECK_REFUSED(invalid, "device", SQUARE, .device = -1);
    CHECK_REFUSED(invalid, "flag", SQUARE, .flags = 1U << 30);
    CHECK_REFUSED(invalid, "ax", SQUARE, .axis_count = 1);
    CHECK_REFUSED(invalid, "ax", SQUARE, AXES(0), .axis_count = -1);
    CHECK_REFUSED(invalid, "ax", SQUARE, AXES(0, 1, 0), .axis_count = 3);
    CHECK_REFUSED(invalid, "ax", SQUARE, AXES(0), .axis_count = TWO_TO(32) + 1);
    CHECK_REFUSED(invalid, "ax", SQUARE, AXES(2), .axis_count = 1);
    CHECK_REFUSED(invalid, "ax", SQUARE, AXES(-3), .axis_count = 1);
    CHECK_REFUSED(invalid, "ax", SQUARE, AXES(INT32_MIN), .axis_count = 1);
    CHECK_REFUSED(invalid, "ax", SQUARE, AXES(1, -1), .axis_count = 2);
    CHECK_REFUSED(invalid, "sm_1", SQUARE, .flags = SKIPFFT_DESCRIBE_ONLY, .arch = "sm_1");
    CHECK_REFUSED(invalid, "arch", SQUARE, .device = SKIPFFT_DEVICE_CPU, .arch = "sm_90");
    CHECK_REFUSED(SKIPFFT_NO_DEVICE, "", SQUARE, .device = SKIPFFT_DEVICE_GPU(200));
}

/* https://github.com/ROCm/hipFFT/issues/185, https://github.com/tensorflow/tensorflow/issues/74748
 */
static void empty_sizes_are_refused(void) {
    const skipfft_status invalid = SKIPFFT_INVALID_SIZE;
    for (skipfft_kind kind = SKIPFFT_C2C; kind <= SKIPFFT_C2R; kind++) {
        CHECK_REFUSED(invalid, "length", .kind = kind, .rank = 1, .shape = SIZES(0));
        CHECK_REFUSED(invalid, "-8", .kind = kind, .rank = 2, .shape = SIZES(-8, -8));
        CHECK_REFUSED(invalid, "length", .kind = kind, .rank = 2, .shape = SIZES(0, 8), AXES(1),
                      .axis_count = 1);
    }
}

static void overflowing_sizes_are_refused(void) {
    const skipfft_status invalid = SKIPFFT_INVALID_SIZE;
    CHECK_REFUSED(invalid, "", .rank = 1, .shape = SIZES(INT64_MAX));
    CHECK_REFUSED(invalid, "", .rank = 1, .shape = SIZES(INT64_MIN));
    CHECK_REFUSED(invalid, "", .rank = 1, .shape = SIZES(INT64_MAX), .kind = SKIPFFT_R2C,
                  .flags = SKIPFFT_IN_PLACE);
    CHECK_REFUSED(invalid, "", .rank = 1, .shape = SIZES(TWO_TO(61))); /* only in bytes */
    CHECK_REFUSED(invalid, "", .rank = 2, .shape = SIZES(TWO_TO(32), TWO_TO(32)));
    CHECK_REFUSED(invalid, "", .rank = 8, .shape = SIZES(256, 256, 256, 256, 256, 256, 256, 256));
    CHECK_REFUSED(invalid, "", SQUARE, .in_strides = SIZES(INT64_MAX, 1));
    CHECK_REFUSED(invalid, "", SQUARE, .in_strides = SIZES(1, INT64_MIN));
    CHECK_REFUSED(invalid, "", SQUARE, .out_strides = SIZES(-TWO_TO(59), 1));
}

static void outputs_that_overlap_themselves_are_refused(void) {
    const skipfft_status invalid = SKIPFFT_INVALID_LAYOUT;
    CHECK_REFUSED(invalid, "overlap", SQUARE, .out_strides = SIZES(0, 1));
    CHECK_REFUSED(invalid, "overlap", SQUARE, .out_strides = SIZES(7, 1));
    CHECK_REFUSED(invalid, "overlap", SQUARE, .out_strides = SIZES(-1, 1));
    CHECK_REFUSED(invalid, "overlap", SQUARE, .out_strides = SIZES(5, 7));
    CHECK_REFUSED(invalid, "overlap", SQUARE, .out_strides = SIZES(4, 1), .kind = SKIPFFT_R2C);
    CHECK_REFUSED(invalid, "overlap", SQUARE, .out_strides = SIZES(5, 1), .kind = SKIPFFT_C2R);
    CHECK_REFUSED(invalid, "overlap", .rank = 3, .shape = SIZES(2, 2, 2),
                  .out_strides = SIZES(10, 7, 3));
}

static void an_impossible_scratch_limit_is_refused(void) {
    CHECK_REFUSED(SKIPFFT_SCRATCH_TOO_SMALL, "scratch", .rank = 1, .shape = SIZES(1000003),
                  .flags = SKIPFFT_IN_PLACE, .scratch_limit = 1);
}

static void null_is_refused(trial *t, const void *result) {
    (void)result;
    const skipfft_status invalid = SKIPFFT_INVALID_ARGUMENT;
    const skipfft_desc desc = problem_desc(&t->problem);
    skipfft_plan *plan = t->plan;
    skipfft_timing timing = {0};
    char *text;
    CHECK_STATUS(skipfft_plan_create(NULL, &desc), invalid);
    CHECK_STATUS(skipfft_plan_create(&plan, NULL), invalid);
    CHECK(plan == NULL);
    CHECK_STATUS(skipfft_plan_query(NULL, &t->info), invalid);
    CHECK_STATUS(skipfft_plan_query(t->plan, NULL), invalid);
    CHECK_STATUS(skipfft_plan_describe(NULL, SKIPFFT_TEXT_SUMMARY, &text), invalid);
    CHECK_STATUS(skipfft_plan_describe(t->plan, SKIPFFT_TEXT_SUMMARY, NULL), invalid);
    CHECK_STATUS(skipfft_plan_describe(t->plan, (skipfft_text)77, &text), invalid);
    CHECK_STATUS(skipfft_execute(NULL, SKIPFFT_FORWARD, t->in, t->out, NULL), invalid);
    CHECK_STATUS(skipfft_time(NULL, SKIPFFT_FORWARD, t->in, t->out, NULL, &timing), invalid);
    CHECK_STATUS(skipfft_time(t->plan, SKIPFFT_FORWARD, t->in, t->out, NULL, NULL), invalid);
    CHECK_STATUS(skipfft_time_work(test_device(), NULL, NULL, NULL, &timing), invalid);
    timing.samples = -1;
    CHECK_STATUS(skipfft_time(t->plan, SKIPFFT_FORWARD, t->in, t->out, NULL, &timing), invalid);
    CHECK_STATUS(skipfft_device_query(test_device(), NULL), invalid);
    CHECK_STATUS(skipfft_cache_query(NULL), invalid);
    CHECK_STATUS(skipfft_alloc(test_device(), 8, NULL), invalid);
    CHECK_STATUS(skipfft_copy(test_device(), NULL, t->in, 8), SKIPFFT_INVALID_POINTER);
    CHECK_STATUS(skipfft_copy(test_device(), t->out, NULL, 8), SKIPFFT_INVALID_POINTER);
    CHECK_OK(skipfft_free(test_device(), NULL));
    CHECK(skipfft_plan_scratch_size(NULL) == 0);
    skipfft_plan_destroy(NULL);
    skipfft_text_free(NULL);
}

static void bad_calls_are_refused(trial *t, const void *result) {
    const skipfft_status invalid = SKIPFFT_INVALID_POINTER;
    const skipfft_direction direction = t->problem.direction;
    char *in = t->in, *out = t->out;
    char *odd_in = in + t->in_layout.element_bytes / 2;
    char *odd_out = out + t->out_layout.element_bytes / 2;
    REQUIRE(trial_upload(t));
    CHECK_STATUS(skipfft_execute(t->plan, (skipfft_direction)0, in, out, NULL),
                 SKIPFFT_INVALID_ARGUMENT);
    if (t->problem.kind != SKIPFFT_C2C)
        CHECK_STATUS(skipfft_execute(t->plan, (skipfft_direction)-direction, in, out, NULL),
                     SKIPFFT_INVALID_ARGUMENT);
    CHECK_STATUS(skipfft_execute(t->plan, direction, NULL, out, NULL), invalid);
    CHECK_STATUS(skipfft_execute(t->plan, direction, in, NULL, NULL), invalid);
    CHECK_STATUS(skipfft_execute(t->plan, direction, odd_in, in == out ? odd_in : out, NULL),
                 invalid);
    CHECK_STATUS(skipfft_execute(t->plan, direction, in == out ? odd_out : in, odd_out, NULL),
                 invalid);
    CHECK_STATUS(skipfft_execute(t->plan, direction, in, in == out ? in + 16 : in, NULL), invalid);
    check_nothing_written(t);
    CHECK(trial_run(t, NULL) && trial_check_same_bits(t, result));
}

static void bad_scratch_is_refused(trial *t, const void *result) {
    skipfft_call small = t->call, misaligned = t->call;
    REQUIRE(t->call.scratch_bytes > 0 && trial_upload(t));
    small.scratch_bytes--;
    misaligned.scratch = (char *)t->call.scratch + (t->problem.precision == SKIPFFT_F64 ? 8 : 4);
    CHECK_STATUS(trial_execute(t, &small), SKIPFFT_SCRATCH_TOO_SMALL);
    CHECK_STATUS(trial_execute(t, &misaligned), SKIPFFT_INVALID_POINTER);
    check_nothing_written(t);
    CHECK(trial_run(t, &t->call) && trial_check_same_bits(t, result));
}

static void a_described_plan_does_not_run(trial *t, const void *result) {
    (void)result;
    t->problem.flags |= SKIPFFT_DESCRIBE_ONLY;
    skipfft_plan_destroy(t->plan);
    t->plan = plan_problem(&t->problem);
    REQUIRE(t->plan && trial_upload(t));
    CHECK_STATUS(trial_execute(t, NULL), SKIPFFT_INVALID_ARGUMENT);
    check_nothing_written(t);
}

static void impossible_allocations_fail_cleanly(void) {
    const size_t sizes[] = {SIZE_MAX, SIZE_MAX - 255, (size_t)1 << 60};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        void *memory = &memory;
        CHECK_STATUS(skipfft_alloc(test_device(), sizes[i], &memory), SKIPFFT_OUT_OF_MEMORY);
        CHECK(memory == NULL);
    }
}

static void fail_on_a_new_thread(int index, void *shared) {
    (void)index;
    (void)shared;
    CHECK(strcmp(skipfft_error_message(), "") == 0);
    CHECK_REFUSED(SKIPFFT_INVALID_ARGUMENT, "kind", SQUARE, .kind = (skipfft_kind)77);
}

static void a_message_lasts_until_its_threads_next_failure(void) {
    CHECK_REFUSED(SKIPFFT_INVALID_SIZE, "-5", .rank = 1, .shape = SIZES(-5));
    const char *message = skipfft_error_message();
    test_in_threads(2, fail_on_a_new_thread, NULL);
    skipfft_plan_destroy(plan_text("c2c f32 8"));
    /* A planner that tries one way after another must not leave the failures behind. */
    skipfft_plan_destroy(plan_text("c2r f32 3x20123"));
    CHECKF(strstr(message, "-5"), "it became \"%s\"", message);
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    TEST_ADD(bad_arguments_are_refused, 0);
    TEST_ADD(empty_sizes_are_refused, 0);
    TEST_ADD(overflowing_sizes_are_refused, 0);
    TEST_ADD(outputs_that_overlap_themselves_are_refused, 0);
    TEST_ADD(an_impossible_scratch_limit_is_refused, 0);
    SCENARIO_ADD(null_is_refused, "c2c f32 8", 0);
    static const char *const texts[] = {"c2c f32 4x16", "c2c f64 4x16 in_place", "r2c f32 4x16",
                                        "c2r f16 4x16", "r2c f64 16 real_spectrum"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        SCENARIO_ADD(bad_calls_are_refused, texts[i], 0);
    SCENARIO_ADD(bad_scratch_is_refused, NEEDS_SCRATCH, 0);
    SCENARIO_ADD(bad_scratch_is_refused, "c2c f64 20123", 0);
    SCENARIO_ADD(a_described_plan_does_not_run, "c2c f32 8", 0);
    TEST_ADD(impossible_allocations_fail_cleanly, 0);
    TEST_ADD(a_message_lasts_until_its_threads_next_failure, 0);
    return test_run();
}
