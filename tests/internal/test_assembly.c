/* The assembler that PTXAS names accepts the sample's kernels for each architecture. */
#define _POSIX_C_SOURCE 200809L

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/api.h"
#include "device.h"
#include "gpu/runtime/executable.h"
#include "kernel_sample.h"
#include "problem.h"
#include "target/ptx.h"

/* Its complaints go to stderr. */
static bool assembles(const char *ptx, const char *arch, const char *redirection) {
    char command[128];
    snprintf(command, sizeof command, "\"$PTXAS\" --warning-as-error -arch=%s -o /dev/null - %s",
             arch, redirection);
    FILE *assembler = popen(command, "w");
    if (!assembler)
        return false;
    fputs(ptx, assembler);
    return pclose(assembler) == 0;
}

static void a_broken_kernel_is_refused(void) {
#define KERNEL(body) ".version 8.0\n.target sm_75\n.address_size 64\n.entry k() {" body "}\n"
    CHECK(assembles(KERNEL("ret;"), "sm_75", ""));
    CHECK(!assembles(KERNEL("mov.b32 %undeclared, 0;"), "sm_75", "2>/dev/null"));
}

static bool assembler_knows(const char *arch) {
    char command[128];
    snprintf(command, sizeof command, "\"$PTXAS\" --help | grep -q %s", arch);
    return system(command) == 0;
}

static void check_problem(const void *data) {
    const problem *p = data;
    skipfft_desc desc = problem_desc(p);
    const skipfft_convolution convolution = problem_convolution(p);
    desc.effort = SKIPFFT_EFFORT_TUNED; /* the build assembles the generic kernels */
    skipfft_plan *plan;
    char *ptx;
    REQUIRE_OK(p->convolves ? skipfft_convolution_create(&plan, &convolution)
                            : skipfft_plan_create(&plan, &desc));
    if (CHECK_OK(skipfft_plan_describe(plan, SKIPFFT_TEXT_PTX, &ptx))) {
        CHECK(assembles(ptx, p->arch, ""));
        skipfft_text_free(ptx);
    }
    skipfft_plan_destroy(plan);
}

static void a_cluster_needs_st_async_only_where_the_driver_knows_it(void) {
    const problem p = problem_parse(SKIPFFT_DEVICE_SIM, "c2c f32 1000x32768 axes=1");
    skipfft_desc desc = problem_desc(&p);
    desc.effort = SKIPFFT_EFFORT_TUNED;
    skipfft_plan *plan;
    REQUIRE_OK(skipfft_plan_create(&plan, &desc));
    sf_kernel kernel;
    sf_ir ir;
    sf_kernel_at(&((const sf_executable *)plan->state)->plan, 0, &kernel);
    REQUIRE_OK(sf_kernel_generate(&kernel, &ir));
    for (int is_old = 0; is_old < 2; is_old++) {
        char *ptx;
        REQUIRE_OK(sf_ptx_module(&ir, &(sf_ptx_target){90, .is_for_cuda_12_0 = is_old}, &ptx));
        CHECK(strstr(ptx, is_old ? ".version 8.0" : ".version 8.1") &&
              strstr(ptx, is_old ? "st.shared::cluster" : "st.async") &&
              assembles(ptx, "sm_90", ""));
        free(ptx);
    }
    sf_ir_free(&ir);
    skipfft_plan_destroy(plan);
}

static void skip_architecture(const void *unused) {
    (void)unused;
    test_skip("this ptxas does not know the architecture");
}

static void add_architecture(const char *arch) {
    if (!assembler_knows(arch)) {
        test_add_with(arch, skip_architecture, "", 1, 0);
        return;
    }
    for (const char *const *sample = kernel_sample; *sample; sample++) {
        char text[256];
        snprintf(text, sizeof text, "%s arch=%s", *sample, arch);
        problem p = problem_parse(SKIPFFT_DEVICE_AUTO, text);
        p.flags |= SKIPFFT_DESCRIBE_ONLY;
        test_add_with(text, check_problem, &p, sizeof p, TEST_SAMPLED);
    }
}

int main(int argc, char **argv) {
    static const char *const architectures[] = {"sm_75", "sm_80", "sm_89", "sm_90", "sm_120"};
    test_begin(argc, argv);
    if (!getenv("PTXAS")) {
        puts("SKIP: PTXAS does not name NVIDIA's assembler");
        return TEST_EXIT_SKIPPED;
    }
    /* An assembler that gives up early closes its pipe. */
    signal(SIGPIPE, SIG_IGN);
    TEST_ADD(a_broken_kernel_is_refused, 0);
    TEST_ADD(a_cluster_needs_st_async_only_where_the_driver_knows_it, 0);
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        add_architecture(architectures[i]);
    return test_run();
}
