/* Times plans and their kernels on the GPU, in arrays of its own. A failure ends the program. */
#ifndef TOOLS_CALIBRATION_STOPWATCH_H
#define TOOLS_CALIBRATION_STOPWATCH_H

#include "gpu/runtime/executable.h"

/* Of the input, the output and the scratch, each. */
#define ARRAY_BYTES ((int64_t)3 << 30)

/* Opens and enters the GPU, and fills the input. False, with sf_message(), if it cannot. */
bool start_stopwatch(sf_device *device);

/* Microseconds for one call, and for one launch of the kernel that starts at `pass`. The times that
 * the plan predicts decide how many of them are timed together. */
double time_plan(const sf_executable *e);
double time_kernel(const sf_executable *e, const sf_series *series, int pass);

#endif
