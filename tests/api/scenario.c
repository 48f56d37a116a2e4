#include "scenario.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct scenario_case {
    scenario run;
    problem problem;
} scenario_case;

static void run_scenario(const void *data) {
    const scenario_case *chosen = data;
    trial t;
    if (trial_open(&t, &chosen->problem) && trial_run(&t, &t.call) && trial_check_accuracy(&t)) {
        void *result = trial_result(&t);
        chosen->run(&t, result);
        free(result);
    }
    trial_close(&t);
}

void scenario_add(const char *name, scenario run, const char *text, unsigned flags) {
    const scenario_case added = {run, problem_parse(test_device(), text)};
    problem_text title;
    snprintf(title.text, sizeof title.text, "%s: %s", name, text);
    test_add_with(title.text, run_scenario, &added, sizeof added, flags);
}

skipfft_plan *plan_problem(const problem *p) {
    skipfft_plan *plan = NULL;
    CHECK_OK(trial_plan(&plan, p));
    return plan;
}

skipfft_plan *plan_text(const char *text) {
    const problem p = problem_parse(test_device(), text);
    return plan_problem(&p);
}
