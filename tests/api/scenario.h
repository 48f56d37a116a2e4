/* For tests that do more with one problem than verify it. */
#ifndef TEST_SCENARIO_H
#define TEST_SCENARIO_H

#include "device.h"
#include "trial.h"

/* A problem whose plan needs scratch, since the convolution is longer than the data. */
#define NEEDS_SCRATCH "c2c f32 20123"

/* Receives an open trial, and its result from one run that matched the reference. */
typedef void (*scenario)(trial *t, const void *result);

/* Adds a case, named by the function and the problem, on the test's device. */
#define SCENARIO_ADD(function, text, flags) scenario_add(#function, function, text, flags)
void scenario_add(const char *name, scenario run, const char *text, unsigned flags);

/* NULL if planning fails, which fails the running case. */
skipfft_plan *plan_problem(const problem *p);
skipfft_plan *plan_text(const char *text);

#endif
