/* Where a fit starts, and what holds a coefficient that the samples leave open. They are rough
 * values for Hopper, and stay as they are, so that a fit depends on its samples alone. */
#include "fit.h"

/* clang-format off */
const sf_coefficients prior = {
    .launch = 4.2e3, .block_launch = 2e2, .code_fetch = 0.025, .dram = 0.98, .cached = 0.025,
    .cache_reach = 0.5, .read_run = 0.1, .read_run_squared = 0.0022,
    .read_misaligned = 0.72, .read_off_line = 0.13, .write_run = 0.061,
    .write_run_squared = 0.0022, .write_misaligned = 1, .write_off_line = 0.066,
    .read_sector = 0.99, .reread_sector = 0.037, .write_sector = 1.1, .rewrite_sector = 4.1,
    .table_miss = 0.0056, .table_room = 22, .arithmetic = 0.33, .other_instruction = 0.18,
    .thread_start = 2.4, .double_arithmetic = 0.36, .shared_wavefront = 0.84,
    .table_wavefront = 0.61, .conflict_wavefront = 1.3, .line = 0.79, .small_l1 = 0.093,
    .block_latency = 24, .load_latency = 1.3e3, .cached_latency = 23, .stage_latency = 3.2,
    .round_latency = 4.1, .late_table_latency = 26, .warp_imbalance = 0.033,
    .serial_instruction = 0.56, .serial_issue = 0.33, .serial_l1 = 0.16,
    .serial_byte = 0.0021, .serial_sector = 0.71, .prefetched_latency = 7.5e2,
    .prefetch_line = 0.61, .prefetch_crowding = 0.027, .remote_sector = 1.5,
    .remote_read = 1.4, .cluster_latency = 4.6e2, .cluster_size = 0.048, .idle_sms = 0.081,
    .pipeline_launch = 1.7e3, .pipeline_latency = 2.3e3, .pipeline_reach = 1.5,
    .pipeline_byte = 0.39, .ring_reach = 2.2, .code_size = 0.069, .spill = 0.3,
    .bulk_line = 0.8, .bulk_load_line = 0.5, .bulk_store_line = 2,
    .code_miss = 1.2, .code_reach = 2e3, .far_code_miss = 5,
    .squeeze = 0.0066, .sum_of_limits = 0.00079, .sum_with_latency = 0.39,
};

const sf_generic_coefficients generic_prior = {
    .kernel_start = 4.9e2, .block_latency = 20, .stage_latency = 4.9e2,
    .round_latency = 2.3e2, .serial_instruction = 1.7, .memory_latency = 2.2e3,
    .issue = 0.2, .block_start = 2.3e2, .warp_start = 1.3, .item = 1.4e2, .value = 21,
    .double_arithmetic = 0.72, .copy = 3.4e2, .twiddles = 4.5e2, .chirp = 4.3e2,
    .hermitian_half = 8.2e2, .cache_reach = 0.045, .memory_byte = 0.95,
    .cached_byte = 0.083, .read_gap = 11, .write_gap = 14, .short_run = 3.3e2,
    .cached_read_gap = 13, .cached_write_gap = 34, .ragged_run = 1.3,
    .scattered_read = 0.036, .scattered_write = 0.48, .lone_block = 0.31, .wide_value = 18,
    .unhidden = 0.19, .unhidden_alone = 0.94,
};
/* clang-format on */
