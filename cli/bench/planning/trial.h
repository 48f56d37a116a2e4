/* What a child process is asked to measure, and what it answers. */
#ifndef CLI_BENCH_PLANNING_TRIAL_H
#define CLI_BENCH_PLANNING_TRIAL_H

#include <math.h>

#include "bench/measure.h"

/* What is done with each case. */
typedef enum task {
    TASK_FIRST,          /* plan and run, then time that plan in steady state */
    TASK_FIRST_AND_LOOP, /* the same, and then the whole cycle again and again */
    TASK_CYCLE,          /* plan, run, wait and destroy */
    TASK_PLAN,           /* plan and destroy */
    TASK_BUSY,           /* plan while another stream has work queued */
    TASKS
} task;

typedef enum span {
    SPAN_DLOPEN, /* only in the first case of a process */
    SPAN_PLAN,
    SPAN_RUN,
    SPAN_DESTROY,
    SPAN_TOTAL, /* of a first transform: dlopen, plan and run; else plan, run and destroy */
    SPAN_LOOP,
    SPAN_STEADY,
    SPAN_QUEUED, /* the other stream's work */
    SPANS
} span;

/* One library on one case. The child is the same program, so it writes these as they are. */
typedef struct trial {
    double us[SPANS]; /* NaN where nothing was measured, as is the outcome's error */
    outcome result;
} trial;

static inline trial empty_trial(void) {
    trial t = {.result = {.verdict = LEFT_OUT, .error = NAN}};
    for (int i = 0; i < SPANS; i++)
        t.us[i] = NAN;
    return t;
}

#endif
