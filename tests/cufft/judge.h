/* Decides whether an outcome is right. */
#ifndef TEST_CUFFT_JUDGE_H
#define TEST_CUFFT_JUDGE_H

#include "harness.h"
#include "play.h"

/* Findings with one cause share a kind; the kind is empty if nothing was found. */
typedef struct finding {
    char kind[160];
    char detail[240];
    bool documented; /* a difference that docs/cufft.md lists */
} finding;

finding finding_of_kind(const char *format, ...) TEST_PRINTF(1, 2);

/* Holds our outcome to the expected codes, the reference transform and untouched surroundings. */
finding judge_ours(const scenario *s, const outcome *ours);

/* Compares NVIDIA's outcome with one of ours that judge_ours has passed. */
finding judge_difference(const scenario *s, const outcome *ours, const outcome *theirs);

#endif
