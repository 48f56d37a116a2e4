/* The constant data of a pass: roots of unity, chirps, filters and Rader's order. */
#ifndef SF_KERNEL_TABLES_H
#define SF_KERNEL_TABLES_H

#include "base/error.h"
#include "kernel/schedule.h"

/* `memory` is schedule->table_bytes of zeros. */
skipfft_status sf_tables_fill(const sf_schedule *schedule, void *memory);

#endif
