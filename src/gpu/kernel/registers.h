/* How a kernel spends its registers. */
#ifndef SF_GPU_KERNEL_REGISTERS_H
#define SF_GPU_KERNEL_REGISTERS_H

#include "gpu/kernel/schedule.h"

/* How many rounds of a stage load their values before the first of them computes. */
int sf_rounds_together(const sf_schedule *schedule, const sf_stage *stage);

/* About how many registers a thread needs, in the most demanding stage. */
int sf_registers_needed(const sf_schedule *schedule);

/* With fewer than these, the codelet of a large prime spills, unless it takes Rader's method. It
 * holds all sums and differences while its results accumulate. */
int sf_registers_for_primes(const sf_schedule *schedule);

/* How many a thread may have at this occupancy. */
int sf_registers_allowed(int threads, int resident_blocks);

/* How many a stage can fill with table entries before it starts. */
int sf_registers_for_tables(const sf_schedule *schedule, const sf_stage *stage);

#endif
