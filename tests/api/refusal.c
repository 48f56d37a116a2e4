#include "refusal.h"

#include <string.h>

void check_mentions(const char *file, int line, const char *cause) {
    if (!strstr(skipfft_error_message(), cause))
        test_fail(file, line, "\"%s\" should mention \"%s\"", skipfft_error_message(), cause);
}

static void check_outcome(const char *file, int line, skipfft_plan *plan, skipfft_status status,
                          skipfft_status expected, const char *cause) {
    if (status == SKIPFFT_OK)
        skipfft_plan_destroy(plan);
    else if (plan)
        test_fail(file, line, "the plan was not set to NULL");
    if (test_check_status(file, line, "planning", status, expected))
        check_mentions(file, line, cause);
}

void check_refused(const char *file, int line, skipfft_desc desc, skipfft_status expected,
                   const char *cause) {
    desc.device = desc.device ? desc.device : test_device();
    skipfft_plan *plan = (skipfft_plan *)&desc;
    const skipfft_status status = skipfft_plan_create(&plan, &desc);
    check_outcome(file, line, plan, status, expected, cause);
}

void check_convolution_refused(const char *file, int line, skipfft_convolution desc,
                               skipfft_status expected, const char *cause) {
    desc.device = desc.device ? desc.device : test_device();
    skipfft_plan *plan = (skipfft_plan *)&desc;
    const skipfft_status status = skipfft_convolution_create(&plan, &desc);
    check_outcome(file, line, plan, status, expected, cause);
}

void check_nothing_written(const trial *t) {
    const region *written = t->in == t->out ? &t->input : &t->output;
    REQUIRE(trial_download(t));
    CHECK(memcmp(written->before, written->after, written->bytes) == 0);
}
