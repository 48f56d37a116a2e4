/* Written by tools/calibrate. */
#include "plan/cost.h"

const sf_coefficients sf_fitted_coefficients = {
    .launch = 3000, .dram = 1.14, .cached = 0.6, .cache_reach = 0.6,
    .read_run = 0.03, .read_run_squared = 0.04, .read_misaligned = 0.5, .read_off_line = 0.05,
    .write_run = 0.03, .write_run_squared = 0.06, .write_misaligned = 1.5, .write_off_line = 0.05,
    .read_sector = 0.7, .reread_sector = 0.1, .write_sector = 1.0, .rewrite_sector = 1.0,
    .table_miss = 0.02, .table_room = 2,
    .arithmetic = 0.28, .other_instruction = 0.3, .thread_start = 12, .double_arithmetic = 0.28,
    .shared_wavefront = 1.1, .table_wavefront = 1.1, .line = 1.5, .remote_byte = 0.05,
    .block_latency = 600, .load_latency = 1200, .cached_latency = 500, .step_latency = 150,
    .round_latency = 60, .cluster_latency = 1500, .cluster_size = 0.02, .serial_instruction = 1.5,
    .serial_issue = 0.6, .serial_l1 = 0.5, .serial_byte = 0.015, .serial_sector = 0.1,
    .block_launch = 100, .small_l1 = 0.05, .code_size = 0.01, .code_fetch = 0.5, .spill = 1.5,
    .fused_launch = 4000, .fused_latency = 1500, .fused_reach = 0.7, .fused_byte = 0.3, .ring_reach = 1.5, .squeeze = 0.05, .sum_of_limits = 0.04, .sum_with_latency = 0.05, .idle_processors = 0.05,
};
