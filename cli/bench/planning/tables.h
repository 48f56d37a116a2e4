/* The output of `bench --planning`: tables for people, and TSV for programs. */
#ifndef CLI_BENCH_PLANNING_TABLES_H
#define CLI_BENCH_PLANNING_TABLES_H

#include "bench/suite.h"
#include "trial.h"

typedef enum section {
    SECTION_FIRST,
    SECTION_LENGTHS,
    SECTION_SUITE_COLD,
    SECTION_SUITE_WARM,
    SECTION_BUSY,
    SECTIONS
} section;

/* Both libraries on one case. */
typedef struct comparison {
    section section;
    const bench_case *subject;
    skipfft_plan_info plan;
    trial skipfft, cufft;
} comparison;

/* Whether skipfft was right, and cuFFT was right or left out. */
bool comparison_passed(const comparison *c);

/* A row of a first transform. */
void print_first_header(void);
void print_first_row(const comparison *c);

/* Geometric means over first transforms, totals of the other parts, and what went wrong. The
 * comparisons of a section are neighbours. */
void print_planning_summary(const comparison *all, int count);

/* One line for each span that was measured, or at least one. */
void write_planning_header(FILE *file);
void write_planning_rows(FILE *file, const comparison *c, const char *device, skipfft_effort asked);

#endif
