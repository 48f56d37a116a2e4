/* Every open pass of the catalogue must be right at the lengths and strides that it serves. The
 * linker's --wrap shows the planner a catalogue in which one kernel is by far the fastest. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/api.h"
#include "device.h"
#include "draw.h"
#include "gpu/kernel/open.h"
#include "gpu/kernel/prebuilt.h"
#include "gpu/planner/catalogue.h"
#include "gpu/runtime/executable.h"
#include "verify.h"

const sf_prebuilt *__real_sf_prebuilt_for(int arch);

/* With this length beside it, an axis gets a pass of its own. */
enum { AWKWARD = 37 };

static const sf_prebuilt *whole;
static _Thread_local const sf_prebuilt *biased;
static _Thread_local sf_pass favourite;
static _Thread_local bool was_taken;

const sf_prebuilt *__wrap_sf_prebuilt_for(int arch) {
    return biased ? biased : __real_sf_prebuilt_for(arch);
}

skipfft_status __wrap_skipfft_plan_create_sized(skipfft_plan **plan, const skipfft_desc *desc,
                                                size_t size) {
    (void)size;
    SF_TRY(sf_plan_create(plan, desc,
                          &(sf_model){.coefficients = &sf_fitted_coefficients,
                                      .generic = true,
                                      .generic_use = SF_GENERIC_IF_SMOOTH}));
    const sf_executable *executable = (*plan)->state;
    for (int i = 0; i < executable->plan.pass_count; i++)
        was_taken =
            was_taken || sf_is_same_pass(&executable->plan.passes[i].tiling.pass, &favourite);
    return SKIPFFT_OK;
}

static bool is_four_step(const sf_pass *pass) {
    bool transposes =
        sf_is_open_stride(pass, 0, SF_SIGNAL) != sf_is_open_stride(pass, 0, SF_SPECTRUM);
    return !pass->chirp_length && (pass->done_length || transposes ||
                                   (pass->halved && !pass->sides[SF_SPECTRUM].real_bins));
}

static const char *kind_of(const sf_pass *pass) {
    const sf_side *signal = &pass->sides[SF_SIGNAL];
    if (pass->chirp_bound && (signal->real || signal->real_bins))
        return pass->reversed == signal->real ? "c2r" : "r2c";
    if (pass->chirp_bound)
        return "c2c";
    return pass->reversed ? "c2r" : pass->halved || pass->real_radix ? "r2c" : "c2c";
}

/* Trial 0 takes the longest length that the kernel serves, and trial 1 a shorter one of the other
 * parity, or for zipped rows of the other half's parity. Both leave the last tile ragged. */
static void describe_problem(char *text, size_t size, const sf_pass *pass, int trial, rng *random) {
    const char *kind = kind_of(pass), *format = sf_format_name(pass->working);
    const char *option = !trial ? "" : kind[2] == kind[0] ? "inverse in_place" : "in_place";
    const int lines = (pass->axis_count > 1 ? pass->axes[1].length : 1) + 1;
    const bool is_bluestein = pass->axes[0].method == SF_BLUESTEIN;
    int n = pass->axes[0].length;
    if (is_bluestein && trial)
        n -= sf_is_zipped(pass) ? 2 + 4 * (int)rng_between(random, 0, n / 10)
                                : 1 + 2 * (int)rng_between(random, 0, n / 5);
    if (pass->chirp_length) {
        int padded = n * (pass->chirp_bound ? 256 : SF_SHORTEST_OUTER_PASS);
        n = kind[2] == kind[0] ? padded / 2 : padded * 2 / 3;
        while (sf_rough_part(n, 13) == 1 || n % 2 != trial)
            n--;
        snprintf(text, size, "%s %s %dx%d axes=1 %s", kind, format, 1 + trial, n, option);
    } else if (is_four_step(pass)) {
        snprintf(text, size, "%s %s %dx%d axes=1 %s", kind, format, 1 + trial,
                 (int)sf_max(32768, 64 * n), option);
    } else if (pass->nyquist_column && !pass->halved && (!trial || !is_bluestein)) {
        snprintf(text, size, "c2r %s %dx%d out_shift=%d", format, n, 2 * AWKWARD, trial);
    } else if (pass->nyquist_column && pass->halved && n % 2 == 0 && (!trial || is_bluestein)) {
        snprintf(text, size, "c2r %s %dx%d out_shift=%d", format, AWKWARD, n, trial);
    } else if (sf_is_open_stride(pass, 0, SF_SIGNAL)) {
        snprintf(text, size, "c2c %s 2x%dx%d axes=1 %s", format, n, lines, option);
    } else {
        snprintf(text, size, "%s %s %dx%d axes=1 %s", kind, format, lines, n, option);
    }
}

static void a_kernel_is_right(const void *number) {
    const int index = *(const int *)number;
    sf_prebuilt_pass(&favourite, whole, index);
    sf_prebuilt_kernel *kernels = malloc((size_t)whole->count * sizeof *kernels);
    REQUIRE(kernels);
    for (int i = 0; i < whole->count; i++) {
        sf_pass other;
        sf_prebuilt_pass(&other, whole, i);
        bool is_partner = favourite.chirp_length ? other.chirp_length
                                                 : is_four_step(&favourite) && is_four_step(&other);
        bool is_same = sf_is_same_pass(&other, &favourite);
        kernels[i] = whole->kernels[i];
        for (int t = 0; t < SF_PREBUILT_TIMES; t++)
            kernels[i].us[t] = is_same ? 0.001F : is_partner ? 0.1F : 1e6F;
    }
    sf_prebuilt catalogue = *whole;
    catalogue.kernels = kernels;
    biased = &catalogue;
    rng random = {(uint64_t)index};
    for (int trial = 0; trial < 2; trial++) {
        char text[120];
        describe_problem(text, sizeof text, &favourite, trial, &random);
        problem p = problem_parse(test_device(), text);
        was_taken = false;
        if (verify_problem(&p) && !was_taken)
            FAIL("%s did not take the kernel", text);
    }
    biased = NULL;
    free(kernels);
}

static void there_is_no_catalogue(void) {
    test_skip("the build has no prebuilt kernels for this architecture");
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    sf_device device;
    if (sf_device_open(&device, test_device(), NULL) != SKIPFFT_OK)
        return EXIT_FAILURE;
    whole = __real_sf_prebuilt_for(device.gpu.arch);
    if (whole->count == 0)
        TEST_ADD(there_is_no_catalogue, 0);
    for (int i = 0; i < whole->count; i++) {
        char name[32];
        snprintf(name, sizeof name, "kernel %d.", i);
        if (whole->kernels[i].length > 0 &&
            whole->kernels[i].shared_bytes <= device.gpu.shared_per_block)
            test_add_with(name, a_kernel_is_right, &i, sizeof i, TEST_SAMPLED);
    }
    return test_run();
}
