/* What the library says about itself, its devices and its plans. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scenario.h"

static void the_version_is_the_headers(void) {
    char expected[32];
    snprintf(expected, sizeof expected, "%d.%d.%d", SKIPFFT_VERSION_MAJOR, SKIPFFT_VERSION_MINOR,
             SKIPFFT_VERSION_PATCH);
    CHECK(strcmp(skipfft_version(), expected) == 0);
}

#define CHECK_NAME(status) CHECK(strcmp(skipfft_status_name(status), #status) == 0)

static void statuses_have_their_names(void) {
    CHECK_NAME(SKIPFFT_OK);
    CHECK_NAME(SKIPFFT_INVALID_ARGUMENT);
    CHECK_NAME(SKIPFFT_INVALID_SIZE);
    CHECK_NAME(SKIPFFT_INVALID_LAYOUT);
    CHECK_NAME(SKIPFFT_INVALID_POINTER);
    CHECK_NAME(SKIPFFT_OUT_OF_MEMORY);
    CHECK_NAME(SKIPFFT_SCRATCH_TOO_SMALL);
    CHECK_NAME(SKIPFFT_NO_DEVICE);
    CHECK_NAME(SKIPFFT_DEVICE_ERROR);
    CHECK_NAME(SKIPFFT_UNSUPPORTED);
    CHECK_NAME(SKIPFFT_FILE_ERROR);
    CHECK(skipfft_status_name((skipfft_status)77) && skipfft_status_name((skipfft_status)-1));
}

static bool is_fast(int64_t length) {
    for (int64_t factor = 2; factor <= 7; factor++)
        while (length % factor == 0)
            length /= factor;
    return length == 1;
}

static void the_next_fast_length_is_the_least(void) {
    for (int64_t length = 20000, expected = length; length >= 1; length--) {
        expected = is_fast(length) ? length : expected;
        REQUIRE(skipfft_next_fast_length(length) == expected);
    }
    int64_t expected = ((int64_t)1 << 32) + 1;
    while (!is_fast(expected))
        expected++;
    CHECK(skipfft_next_fast_length(((int64_t)1 << 32) + 1) == expected);
}

static void the_next_fast_length_knows_its_range(void) {
    const int64_t most = (int64_t)1 << 62, power_of_seven = 3909821048582988049;
    CHECK(skipfft_next_fast_length(most) == most && skipfft_next_fast_length(most - 1) == most);
    CHECK(skipfft_next_fast_length(power_of_seven - 1) == power_of_seven);
    CHECK(skipfft_next_fast_length(most + 1) == 0 && skipfft_next_fast_length(INT64_MAX) == 0);
    CHECK(skipfft_next_fast_length(0) == 0 && skipfft_next_fast_length(INT64_MIN) == 0);
}

static void the_device_describes_itself(void) {
    skipfft_device_info info;
    REQUIRE_OK(skipfft_device_query(test_device(), &info));
    CHECK(info.device == test_device() && info.name[0]);
    CHECK((info.processors > 0) == test_on_gpu() && (info.memory_bytes > 0) == test_on_gpu());
    CHECK(test_device() == SKIPFFT_DEVICE_CPU ? !info.arch[0] : !strncmp(info.arch, "sm_", 3));
    if (test_device() == SKIPFFT_DEVICE_CPU) {
        CHECK(info.prebuilt_kernels == 0);
        return;
    }
    /* Without the catalogue, an instant plan has only generic kernels. */
    skipfft_plan *plan;
    char *summary;
    const skipfft_desc rows = {.device = test_device(),
                               .effort = SKIPFFT_EFFORT_INSTANT,
                               .flags = SKIPFFT_DESCRIBE_ONLY,
                               .rank = 2,
                               .shape = (int64_t[]){4096, 1024},
                               .axes = (int32_t[]){1},
                               .axis_count = 1};
    REQUIRE_OK(skipfft_plan_create(&plan, &rows));
    if (CHECK_OK(skipfft_plan_describe(plan, SKIPFFT_TEXT_SUMMARY, &summary))) {
        CHECK((strstr(summary, "prebuilt") != NULL) == (info.prebuilt_kernels > 0));
        skipfft_text_free(summary);
    }
    skipfft_plan_destroy(plan);
}

static void memory_is_aligned_and_keeps_its_bytes(void) {
    const char sent[] = "an odd number of bytes";
    char received[sizeof sent] = "";
    void *memory = NULL;
    REQUIRE_OK(skipfft_alloc(test_device(), sizeof sent, &memory));
    CHECK((uintptr_t)memory % 256 == 0);
    CHECK_OK(skipfft_copy(test_device(), memory, sent, sizeof sent));
    CHECK_OK(skipfft_copy_async(test_device(), received, memory, sizeof sent, NULL));
    CHECK_OK(skipfft_wait(test_device(), NULL));
    CHECK(strcmp(received, sent) == 0);
    CHECK_OK(skipfft_free(test_device(), memory));
}

/* Never NULL; for free(). */
static char *new_description(const skipfft_plan *plan, skipfft_text what) {
    char *text = NULL;
    if (!CHECK_OK(skipfft_plan_describe(plan, what, &text)))
        return test_calloc(1, 1);
    char *copy = memcpy(test_calloc(strlen(text) + 1, 1), text, strlen(text));
    skipfft_text_free(text);
    return copy;
}

static void a_described_plan_is_the_real_one(trial *t, const void *result) {
    (void)result;
    problem described = t->problem;
    described.flags |= SKIPFFT_DESCRIBE_ONLY;
    skipfft_plan *plan = plan_problem(&described);
    skipfft_plan_info info;
    REQUIRE_OK(skipfft_plan_query(plan, &info));
    CHECK(t->info.device == test_device() && t->info.passes >= 1 && t->info.predicted_us > 0);
    CHECK(info.passes == t->info.passes && info.scratch_bytes == t->info.scratch_bytes);
    for (int what = SKIPFFT_TEXT_SUMMARY; what <= SKIPFFT_TEXT_PTX; what++) {
        if (test_device() == SKIPFFT_DEVICE_CPU && what != SKIPFFT_TEXT_SUMMARY) {
            char *none;
            CHECK_STATUS(skipfft_plan_describe(plan, (skipfft_text)what, &none),
                         SKIPFFT_UNSUPPORTED);
            continue;
        }
        char *real = new_description(t->plan, (skipfft_text)what);
        char *foreseen = new_description(plan, (skipfft_text)what);
        CHECK(real[0] && strcmp(real, foreseen) == 0);
        if (what == SKIPFFT_TEXT_SUMMARY)
            CHECK(strstr(real, "pass") && strstr(real, "scratch"));
        free(real);
        free(foreseen);
    }
    skipfft_plan_destroy(plan);
}

static void any_card_is_described_without_a_gpu(void) {
    problem p = problem_parse(SKIPFFT_DEVICE_CUDA, "c2c f32 1600x1600x1680 arch=sm_80");
    p.flags |= SKIPFFT_DESCRIBE_ONLY;
    skipfft_plan *plan = plan_problem(&p);
    skipfft_plan_info info;
    REQUIRE_OK(skipfft_plan_query(plan, &info));
    CHECK(info.input_bytes == 8ULL * 1600 * 1600 * 1680 && info.output_bytes == info.input_bytes);
    CHECK(info.table_bytes < info.input_bytes / 1000);
    char *ptx = new_description(plan, SKIPFFT_TEXT_PTX);
    CHECK(strstr(ptx, ".target sm_80") && strstr(ptx, ".entry"));
    free(ptx);
    skipfft_plan_destroy(plan);
}

/* The guard zones of every trial show that the size is enough; this shows that it is needed. */
static void the_scratch_is_used_to_its_end(trial *t, const void *result) {
    const size_t bytes = t->call.scratch_bytes;
    REQUIRE(bytes > 0 && trial_run(t, &t->call) && trial_check_same_bits(t, result));
    const size_t tail = (size_t)t->scratch.origin + bytes - bytes / 50;
    CHECK(memcmp(t->scratch.before + tail, t->scratch.after + tail, bytes / 50) != 0);
}

/* A caller built against a later header passes longer structs, which end in zeros by default. */
static void longer_structs_are_accepted(trial *t, const void *result) {
    struct {
        skipfft_desc known;
        uint64_t unknown;
    } desc = {problem_desc(&t->problem), 0};
    struct {
        skipfft_call known;
        uint64_t unknown;
    } call = {t->call, 0};
    skipfft_plan_destroy(t->plan);
    REQUIRE_OK(skipfft_plan_create_sized(&t->plan, &desc.known, sizeof desc));
    REQUIRE(trial_upload(t));
    CHECK_OK(
        skipfft_execute_sized(t->plan, SKIPFFT_FORWARD, t->in, t->out, &call.known, sizeof call));
    CHECK(trial_download(t) && trial_check_same_bits(t, result));
    desc.unknown = 1;
    skipfft_plan *refused = NULL;
    CHECK_STATUS(skipfft_plan_create_sized(&refused, &desc.known, sizeof desc),
                 SKIPFFT_UNSUPPORTED);
}

static void shorter_structs_are_not_overrun(trial *t, const void *result) {
    skipfft_plan_info info = {.predicted_us = -1};
    CHECK_OK(skipfft_plan_query_sized(t->plan, &info, offsetof(skipfft_plan_info, predicted_us)));
    CHECK(info.input_bytes == t->info.input_bytes && info.predicted_us == -1);
    skipfft_desc desc = problem_desc(&t->problem);
    desc.arch = "beyond the caller's struct";
    skipfft_plan_destroy(t->plan);
    REQUIRE_OK(skipfft_plan_create_sized(&t->plan, &desc, offsetof(skipfft_desc, arch)));
    CHECK(trial_run(t, NULL) && trial_check_same_bits(t, result));
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    TEST_ADD(the_version_is_the_headers, 0);
    TEST_ADD(statuses_have_their_names, 0);
    TEST_ADD(the_next_fast_length_is_the_least, 0);
    TEST_ADD(the_next_fast_length_knows_its_range, 0);
    TEST_ADD(the_device_describes_itself, 0);
    TEST_ADD(memory_is_aligned_and_keeps_its_bytes, 0);
    SCENARIO_ADD(a_described_plan_is_the_real_one, "r2c f64 90x127", 0);
    SCENARIO_ADD(a_described_plan_is_the_real_one, NEEDS_SCRATCH, 0);
    TEST_ADD(any_card_is_described_without_a_gpu, 0);
    SCENARIO_ADD(the_scratch_is_used_to_its_end, NEEDS_SCRATCH, 0);
    SCENARIO_ADD(longer_structs_are_accepted, "c2c f32 12", 0);
    SCENARIO_ADD(shorter_structs_are_not_overrun, "c2c f32 12", 0);
    return test_run();
}
