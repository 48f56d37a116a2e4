/* Timing and checking one case. */
#ifndef CLI_BENCH_MEASURE_H
#define CLI_BENCH_MEASURE_H

#include <stdio.h>

#include "cufft.h"

enum { NOTE_BYTES = 640 };

/* One library on one case. */
typedef struct outcome {
    enum { LEFT_OUT, FAILED, WRONG, RIGHT } verdict;
    double us, error;      /* if it is WRONG or RIGHT */
    char note[NOTE_BYTES]; /* why it is not RIGHT, if there is anything to say */
} outcome;

#define set_verdict(result, new_verdict, ...)                                                      \
    ((result)->verdict = (new_verdict), (void)snprintf((result)->note, NOTE_BYTES, __VA_ARGS__))

/* Whether a call of the library went well; if not, the outcome says why. */
bool went_well(skipfft_status status, outcome *result);

typedef struct measurement {
    skipfft_plan_info plan;
    double copy_us;
    outcome skipfft, cufft;
} measurement;

typedef struct buffer {
    void *memory;
    size_t bytes;
} buffer;

/* The settings, and memory that passes from case to case because getting it anew takes longer than
 * the measurements do. Start with the buffers zero. */
typedef struct workbench {
    skipfft_device device;
    skipfft_effort effort;
    int samples;
    buffer host_input, host_output;
    buffer input; /* a copy of host_input that no transform may write */
    buffer skipfft_output, cufft_input, cufft_output, scratch;
    /* How much of the input is still what input_fill made of it. */
    size_t filled_bytes;
    skipfft_precision filled_precision;
} workbench;

void workbench_free(workbench *bench);

/* These two may run on any thread. A plan that cannot be made is noted in the outcome. */
skipfft_plan *plan_skipfft(const workbench *bench, const problem *p, outcome *result);
cufft_plan plan_cufft(const problem *p, work_area_owner owner, outcome *result);

/* Measures those of the two plans that exist. */
void measure(workbench *bench, const problem *p, const skipfft_plan *ours, const cufft_plan *theirs,
             measurement *result);

/* The steps of a cuFFT plan's measurement, for callers that hold a clock of their own. Each leaves
 * the device idle, and returns false once the outcome says what went wrong. */

/* Allocates the arrays, fills the input and spoils the output. It needs no cuFFT. */
bool prepare_cufft_arrays(workbench *bench, const problem *p, outcome *result);
/* Only for a plan that allocates its work area. */
bool run_cufft_once(const workbench *bench, const problem *p, const cufft_plan *plan,
                    outcome *result);
/* Sets the outcome's time, and leaves a result to check. */
bool time_cufft_steadily(workbench *bench, const problem *p, const cufft_plan *plan,
                         outcome *result);
bool check_cufft_result(const workbench *bench, const problem *p, outcome *result);

#endif
