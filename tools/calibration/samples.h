/* Measured kernels, as text that does not depend on the layout of any struct. A line is either
 *
 *     gpu <tab> FIELDS
 *     PROBLEM <tab> VARIANT FIRST_PASS LAUNCHES US PLAN_US <tab> FIELDS [<tab> FIELDS ...]
 *
 * The first kind gives the sf_gpu of the lines after it. The second has an sf_tiling for each pass
 * of the kernel. FIELDS are those members that are not zero, as name=value. */
#ifndef TOOLS_CALIBRATION_SAMPLES_H
#define TOOLS_CALIBRATION_SAMPLES_H

#include <stdio.h>

#include "gpu/planner/plan.h"

typedef struct {
    char problem[96];
    int32_t variant;    /* 0 for the planner's own choice */
    int32_t first_pass; /* of the plan */
    double launches;    /* in one call of the plan */
    double us, plan_us; /* of one launch, and of the whole call */
    sf_gpu gpu;
    int32_t pass_count;
    sf_tiling passes[SF_MAX_PIPELINED]; /* not open; of fused steps, only what is counted */
} sample;

void write_gpu(FILE *file, const sf_gpu *gpu);
void write_sample(FILE *file, const sample *s);

/* *s keeps its GPU from call to call. False at the end of the file, and with a message in
 * sf_message() and *status set for a line that it cannot read. */
bool read_sample(FILE *file, sample *s, skipfft_status *status);

#endif
