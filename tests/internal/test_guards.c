/* Guards the speed without a GPU: the passes, sectors, bank conflicts and spills of an H200's
 * plans. Each limit lies a little above what good plans reach, since a new fit may choose other
 * ones. */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/api.h"
#include "base/number.h"
#include "device.h"
#include "device/host.h"
#include "device/interpreter.h"
#include "gpu/runtime/executable.h"
#include "problem.h"

typedef struct {
    const char *problem;
    int passes, launches;
    double sectors;   /* bytes of the sectors touched, over the bytes wanted */
    double conflicts; /* cycles of shared memory, over the least possible */
    /* If not 0, the least possible is so many accesses for each that goes to global memory. */
    int accesses;
} guard;

typedef struct {
    guard limits;
    skipfft_effort effort;
} guarded_plan;

static const guard guards[] = {
    {"c2c f32 4194304x16 axes=1", 1, 1, 1.05, .conflicts = 1.3},
    {"c2c f32 16384x4096 axes=1", 1, 1, 1.05, .conflicts = 1.2},
    {"c2c f64 33554x1000 axes=1", 1, 1, 1.15, .conflicts = 1.6},
    {"c2c f32 2048x32768 axes=1", 1, 1, 1.05, .conflicts = 1.3},
    {"c2c f32 64x1048576 axes=1", 2, 2, 1.05, .conflicts = 1.3},
    {"c2c f32 190110x353 axes=1", 1, 1, 1.2, .conflicts = 1.9},
    {"c2c f32 32912x2039 axes=1", 1, 1, 1.2, .conflicts = 1.2},
    {"c2c f32 1023x65537 axes=1", 3, 3, 1.2, .conflicts = 1.3},
    {"r2c f32 32768x4096 axes=1", 1, 1, 1.2, .conflicts = 1.5},
    {"r2c f32 134083x1001 axes=1", 1, 1, 1.3, .conflicts = 1.7},
    {"c2r f32 128x1048576 axes=1", 2, 2, 1.3, .conflicts = 1.4},
    {"c2c f32 16384x64x64 axes=1,2", 1, 1, 1.3, .conflicts = 1.4},
    {"c2c f32 256x512x512 axes=1,2", 2, 1, 1.05, .conflicts = 1.3},
    {"r2c f32 512x512x512 axes=1,2", 2, 1, 1.2, .conflicts = 1.4},
    {"c2c f32 2048x32x32x32 axes=1,2,3", 1, 1, 1.05, .conflicts = 1.3},
    {"c2c f32 256x256x256", 2, 2, 1.05, .conflicts = 1.3},
    {"c2c f32 256x256x256 in_place", 2, 2, 1.05, .conflicts = 1.3},
    {"c2r f32 8x256x256x256 axes=1,2,3", 2, 2, 1.3, .conflicts = 1.5},
    /* The replica of a bulk copy cannot be padded, so it may conflict as long as it takes no more
     * cycles than a buffered tile, whose two accesses have conflicts of 1.55. */
    {"c2c f32 1000000x7x7 axes=1", 1, 1, 1.3, .conflicts = 1.55, .accesses = 2},
    /* A long DCT uses half of each sector on the sides that it permutes. */
    {"r2r f32 32x4194304 axes=1 types=dct2", 2, 2, 1.5, .conflicts = 1.5},
    {"r2r f32 134x1000000 axes=1 types=dct3", 2, 2, 1.6, .conflicts = 1.6},
    {"r2r f32 32x4194304 axes=1 types=dct4", 2, 2, 1.6, .conflicts = 1.5},
    {"r2r f32 1747x384x200 axes=1,2 types=dct4,dct4", 2, 2, 2.1, .conflicts = 1.8},
};

/* For prebuilt kernels. */
static const guard instant_guards[] = {
    {"c2c f32 3000x1000 axes=1", 1, 1, 1.3, .conflicts = 1.6},
    {"c2c f64 75x72x45", 2, 2, 1.3, .conflicts = 1.6},
    {"r2c f32 96x96x96", 3, 3, 1.6, .conflicts = 1.6},
    {"c2r f64 360x360", 2, 2, 1.6, .conflicts = 1.6},
    {"c2c f32 1000x1009 axes=1", 1, 1, 1.3, .conflicts = 1.6},
};

enum {
    MOST_SPILLED_BYTES = 64,
    MOST_INSTRUCTIONS = 8192,
    SAMPLED_CLUSTERS = 4,
    SAMPLED_PIPELINED_BLOCKS = 2000
};

static _Thread_local sf_traffic traffic;
static _Thread_local int launches;

/* A pipelined kernel's later passes begin only after some items. */
static skipfft_status launch_a_few_blocks(const sf_device *device, const sf_launch *whole) {
    (void)device;
    const sf_ir *ir = &((const sf_program *)whole->program)->ir;
    bool pipelined = false;
    for (sf_ref ref = 1; ref < ir->count; ref++)
        pipelined = pipelined || ir->insts[ref].op == SF_OP_AWAIT;
    sf_launch few = *whole;
    few.clusters = sf_min(few.clusters, pipelined ? SAMPLED_PIPELINED_BLOCKS : SAMPLED_CLUSTERS);
    launches++;
    return sf_interpret(&few, &traffic);
}

static skipfft_plan *plan_for(const problem *p, skipfft_effort effort) {
    skipfft_desc desc = problem_desc(p);
    desc.effort = effort;
    skipfft_plan *plan = NULL;
    CHECK_OK(skipfft_plan_create(&plan, &desc));
    return plan;
}

static void check_traffic(const void *data) {
    const guarded_plan *guarded = data;
    const guard *g = &guarded->limits;
    const problem p = problem_parse(SKIPFFT_DEVICE_SIM, g->problem);
    skipfft_plan *plan = plan_for(&p, guarded->effort);
    skipfft_plan_info info;
    REQUIRE_OK(skipfft_plan_query(plan, &info));
    sf_device_ops sampling = sf_host_ops;
    sampling.launch = launch_a_few_blocks;
    sf_executable *executable = plan->state;
    executable->device.ops = &sampling;

    /* Only the pages that the sample touches are ever backed. */
    enum { LINE = 128 };
    char *memory = test_calloc(info.input_bytes + info.output_bytes + 2 * LINE, 1);
    char *in = memory + -(uintptr_t)memory % LINE;
    char *out = p.flags & SKIPFFT_IN_PLACE ? in : in + sf_round_up((int64_t)info.input_bytes, LINE);
    traffic = (sf_traffic){0};
    launches = 0;
    CHECK_OK(skipfft_execute(plan, p.direction, in, out, NULL));
    double sectors = (double)traffic.sector_bytes / (double)traffic.global_bytes;
    const int64_t least_cycles =
        g->accesses ? g->accesses * traffic.global_bytes / LINE : traffic.least_shared_cycles;
    double conflicts = (double)traffic.shared_cycles / (double)sf_max(1, least_cycles);
    int chunks = (int)sf_ceil_div(executable->plan.series->batch, executable->plan.series->chunk);
    CHECKF(info.passes <= g->passes && launches <= g->launches * chunks && sectors <= g->sectors &&
               conflicts <= g->conflicts,
           "%d passes in %d launches, sectors %.2f, conflicts %.2f", info.passes, launches, sectors,
           conflicts);
    free(memory);
    skipfft_plan_destroy(plan);
}

static void check_spills(const void *data) {
    if (!getenv("PTXAS")) {
        test_skip("PTXAS does not name NVIDIA's assembler");
        return;
    }
    problem p = problem_parse(SKIPFFT_DEVICE_SIM, ((const guard *)data)->problem);
    p.flags |= SKIPFFT_DESCRIBE_ONLY;
    skipfft_plan *plan = plan_for(&p, SKIPFFT_EFFORT_DEFAULT);
    char *ptx, command[256];
    REQUIRE_OK(skipfft_plan_describe(plan, SKIPFFT_TEXT_PTX, &ptx));
    snprintf(command, sizeof command,
             "\"$PTXAS\" -v -arch=sm_90 -o /dev/null - 2>&1 | "
             "awk '/spill stores/ { seen = 1; if ($5 > %d) { print; bad = 1 } } END { exit bad || "
             "!seen }'",
             MOST_SPILLED_BYTES);
    FILE *assembler = popen(command, "w");
    CHECK(assembler && fputs(ptx, assembler) >= 0 && pclose(assembler) == 0);
    skipfft_text_free(ptx);
    skipfft_plan_destroy(plan);
}

static double predicted_us(const char *kind, const char *shape, const char *type) {
    char text[80];
    snprintf(text, sizeof text, "%s f32 %s axes=1 %s", kind, shape, type);
    problem p = problem_parse(SKIPFFT_DEVICE_SIM, text);
    p.flags |= SKIPFFT_DESCRIBE_ONLY;
    skipfft_plan *plan = plan_for(&p, SKIPFFT_EFFORT_DEFAULT);
    skipfft_plan_info info = {0};
    CHECK_OK(skipfft_plan_query(plan, &info));
    skipfft_plan_destroy(plan);
    return info.predicted_us;
}

static void a_long_dct_costs_at_most_two_real_ffts(void) {
    static const char *const shapes[] = {"32x4194304", "134x1000000"};
    static const char *const types[] = {"types=dct2", "types=dst3", "types=dct4"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const double real_fft = predicted_us("r2c", shapes[i], "");
        for (size_t j = 0; j < COUNT_OF(types); j++)
            CHECKF(predicted_us("r2r", shapes[i], types[j]) <= 2 * real_fft, "%s %s", shapes[i],
                   types[j]);
    }
}

/* Two axes by Rader's method, or a large prime, may unroll to more than the GPU caches. */
static void no_kernel_overflows_the_instruction_caches(void) {
    static const char *const problems[] = {"c2c f32 97x61x191x59 axes=1,2,3",
                                           "r2c f32 6115x177x124 axes=1,2",
                                           "c2c f32 6196x10831 axes=1"};
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        const problem p = problem_parse(SKIPFFT_DEVICE_SIM, problems[i]);
        skipfft_plan *plan = plan_for(&p, SKIPFFT_EFFORT_DEFAULT);
        const sf_executable *e = plan->state;
        for (int pass = 0; pass < e->plan.pass_count; pass++) {
            const sf_cached *kernel = e->loaded_passes[pass].kernel;
            const int count = kernel ? ((const sf_program *)kernel->object)->ir.count : 0;
            CHECKF(count < MOST_INSTRUCTIONS, "%s: %d instructions", problems[i], count);
        }
        skipfft_plan_destroy(plan);
    }
}

static void add_guard(guarded_plan g) {
    char name[128];
    snprintf(name, sizeof name, "traffic of %s", g.limits.problem);
    test_add_with(name, check_traffic, &g, sizeof g, TEST_SAMPLED);
    snprintf(name, sizeof name, "spills of %s", g.limits.problem);
    test_add_with(name, check_spills, &g, sizeof g, TEST_SAMPLED);
}

int main(int argc, char **argv) {
    test_begin(argc, argv);
    for (size_t i = 0; i < COUNT_OF(guards); i++)
        add_guard((guarded_plan){guards[i], SKIPFFT_EFFORT_DEFAULT});
    for (size_t i = 0; i < COUNT_OF(instant_guards); i++)
        add_guard((guarded_plan){instant_guards[i], SKIPFFT_EFFORT_INSTANT});
    TEST_ADD(a_long_dct_costs_at_most_two_real_ffts, 0);
    TEST_ADD(no_kernel_overflows_the_instruction_caches, 0);
    return test_run();
}
