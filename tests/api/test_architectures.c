/* The plans for every supported card, run on the simulator. */
#include <stdio.h>

#include "device.h"
#include "draw.h"
#include "kernel_sample.h"
#include "verify.h"

static const char *const architectures[] = {"sm_75", "sm_80",  "sm_86", "sm_89",
                                            "sm_90", "sm_100", "sm_120"};

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    rng random = {1};
    for (size_t card = 0; card < COUNT_OF(architectures); card++) {
        for (const char *const *text = kernel_sample; *text; text++)
            test_add_problemf(TEST_SAMPLED, "%s arch=%s", *text, architectures[card]);
        for (int i = 0; i < 12; i++) {
            problem p = draw_options(&random);
            draw_shape(&random, &p, rng_log_between(&random, 1000, 60000));
            draw_strides(&random, &p);
            snprintf(p.arch, sizeof p.arch, "%s", architectures[card]);
            test_add_problem(&p, TEST_SAMPLED);
        }
    }
    return test_run();
}
