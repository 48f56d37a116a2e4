/* The cost model: how long a GPU takes for a pass. */
#ifndef SF_GPU_PLANNER_COST_H
#define SF_GPU_PLANNER_COST_H

#include <stddef.h>

#include "gpu/planner/correction.h"

/* Each multiplies the quantity that it names. Times are in cycles. */
/* clang-format off */
#define SF_COEFFICIENTS(X)                                                                         \
    X(launch)                X(block_launch) X(code_fetch) X(dram) X(cached) X(cache_reach)        \
    X(read_run) X(read_run_squared) X(read_misaligned) X(read_off_line)                            \
    X(write_run) X(write_run_squared) X(write_misaligned) X(write_off_line)                        \
    X(read_sector) X(reread_sector) X(write_sector) X(rewrite_sector) X(table_miss) X(table_room)  \
    X(arithmetic) X(other_instruction) X(thread_start) X(double_arithmetic)                        \
    X(shared_wavefront) X(table_wavefront) X(conflict_wavefront) X(line) X(small_l1)               \
    X(block_latency) X(load_latency) X(cached_latency) X(stage_latency) X(round_latency)            \
    X(late_table_latency) X(warp_imbalance)                                                        \
    X(serial_instruction) X(serial_issue) X(serial_l1) X(serial_byte) X(serial_sector)             \
    X(prefetched_latency) X(prefetch_line) X(prefetch_crowding)                                    \
    X(remote_sector) X(remote_read) X(cluster_latency) X(cluster_size) X(idle_sms)                 \
    X(pipeline_launch) X(pipeline_latency) X(pipeline_reach) X(pipeline_byte) X(ring_reach)        \
    X(bulk_line) X(bulk_load_line) X(bulk_store_line) X(far_code_miss)                             \
    X(code_size) X(code_miss) X(code_reach) X(spill) X(squeeze) X(sum_of_limits) X(sum_with_latency)
/* clang-format on */

#define SF_COEFFICIENT_FIELD(name) double name;
typedef struct {
    SF_COEFFICIENTS(SF_COEFFICIENT_FIELD)
} sf_coefficients;

/* Fitted to measurements by tools/calibration/fit.sh. */
extern const sf_coefficients sf_fitted_coefficients;

/* For which passes the generic kernels compete with those of the catalogue. A smooth one needs no
 * Bluestein in them. */
typedef enum { SF_GENERIC_ALWAYS, SF_GENERIC_IF_SMOOTH, SF_GENERIC_NEVER } sf_generic_use;

typedef struct {
    const sf_gpu *gpu;
    const sf_coefficients *coefficients;
    /* Multiplies every prediction by a seeded factor of up to 1 + noise. Calibration and tests get
     * other plans than the best in this way. */
    double noise;
    uint64_t seed;
    bool generic; /* plan for the kernels that come with the library */
    sf_generic_use generic_use;
    /* Compiling takes about 10 ms, and 0.06 ms more for each instruction. To shorten that, a kernel
     * of n instructions counts as 1 + n * code_price times its running time, or more if it is long.
     */
    double code_price;
    /* The host takes about this long for a launch, which shorter kernels cannot beat in a stream.
     */
    double host_us;
} sf_model;

/* Gives a seeded model noise, which reorders nearly equal plans, and random coefficients, which
 * reach plans that it would never choose. */
void sf_disturb_model(sf_model *model, sf_coefficients *coefficients);

double sf_noise(const sf_model *model, const void *key, size_t bytes);

/* The formula alone, with the threads and resident blocks that the pass has. */
sf_estimate sf_estimate_pass(const sf_model *model, const sf_schedule *schedule,
                             const sf_work *work);

/* Microseconds, with the correction and the noise. It may give up, with infinity, at `bound`. */
double sf_predict(const sf_model *model, const sf_schedule *schedule, const sf_work *work,
                  double bound);

/* Microseconds for a plain copy of this many bytes, read and written together. */
double sf_predict_copy(const sf_model *model, double bytes);

#endif
