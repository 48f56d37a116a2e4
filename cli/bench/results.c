#include "results.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    PASSES,
    PREDICTED_US,
    COPY_US,
    SKIPFFT_US,
    CUFFT_US,
    COPIES,
    SPEEDUP,
    ERROR,
    CUFFT_ERROR,
    FIGURES
};

static const struct {
    const char *name;
    int width, decimals;
    bool scientific;
} columns[FIGURES] = {
    [PASSES] = {"passes", 6, 0, false},           [PREDICTED_US] = {"predicted_us", 12, 1, false},
    [COPY_US] = {"copy_us", 9, 1, false},         [SKIPFFT_US] = {"skipfft_us", 10, 1, false},
    [CUFFT_US] = {"cufft_us", 9, 1, false},       [COPIES] = {"copies", 6, 2, false},
    [SPEEDUP] = {"speedup", 7, 2, false},         [ERROR] = {"error", 8, 1, true},
    [CUFFT_ERROR] = {"cufft_error", 11, 1, true},
};

bool measurement_passed(const measurement *m) {
    return m->skipfft.verdict == RIGHT && m->cufft.verdict != WRONG;
}

static bool has_run(const outcome *result) {
    return result->verdict == RIGHT || result->verdict == WRONG;
}

/* NaN where there is none. A wrong result has a time, but earns no ratio. */
static double figure(const measurement *m, int column) {
    const outcome *ours = &m->skipfft, *theirs = &m->cufft;
    switch (column) {
    case PASSES: return has_run(ours) ? (double)m->plan.passes : NAN;
    case PREDICTED_US: return m->plan.predicted_us > 0 ? m->plan.predicted_us : NAN;
    case COPY_US: return m->copy_us > 0 ? m->copy_us : NAN;
    case SKIPFFT_US: return has_run(ours) ? ours->us : NAN;
    case CUFFT_US: return has_run(theirs) ? theirs->us : NAN;
    case COPIES: return ours->verdict == RIGHT ? ours->us / m->copy_us : NAN;
    case SPEEDUP:
        return ours->verdict == RIGHT && theirs->verdict == RIGHT ? theirs->us / ours->us : NAN;
    case ERROR: return has_run(ours) ? ours->error : NAN;
    default: return has_run(theirs) ? theirs->error : NAN;
    }
}

static void write_figure(FILE *file, int column, double value, int width, int extra_decimals) {
    if (isnan(value))
        fprintf(file, "%*s", width, "-");
    else
        fprintf(file, columns[column].scientific ? "%*.*e" : "%*.*f", width,
                columns[column].decimals + extra_decimals, value);
}

static void print_figure(int column, double value) {
    putchar(' ');
    write_figure(stdout, column, value, columns[column].width, 0);
}

static const char *status_word(const measurement *m) {
    return measurement_passed(m)         ? "ok"
           : m->skipfft.verdict == RIGHT ? "cufft-wrong"
           : m->skipfft.verdict == WRONG ? "wrong"
                                         : "failed";
}

const char *effort_taken(const skipfft_plan_info *plan) {
    return plan->effort == SKIPFFT_EFFORT_DEFAULT ? "-" : effort_name(plan->effort);
}

/* ---- Rows ---- */

void print_table_header(void) {
    printf("%-8s %-4s %-12s %7s %-7s", "class", "type", "shape", "batch", "effort");
    for (int column = 0; column < FIGURES; column++)
        printf(" %*s", columns[column].width, columns[column].name);
    putchar('\n');
}

void print_table_row(const bench_case *c, const measurement *m) {
    char shape[PROBLEM_TEXT_BYTES];
    problem_shape_text(&c->problem, shape);
    printf("%-8s %-4s %-12s %7" PRId64 " %-7s", c->class_name, problem_type_name(&c->problem),
           shape, c->problem.batch, effort_taken(&m->plan));
    for (int column = 0; column < FIGURES; column++)
        print_figure(column, figure(m, column));
    putchar('\n');
    if (m->skipfft.note[0])
        printf("    skipfft: %s\n", m->skipfft.note);
    if (m->cufft.note[0])
        printf("    cuFFT: %s\n", m->cufft.note);
}

void write_tsv_header(FILE *file) {
    fputs("class\ttype\tshape\tbatch\taxes\tplacement\teffort", file);
    for (int column = 0; column < FIGURES; column++)
        fprintf(file, "\t%s", columns[column].name);
    fputs("\tscratch_bytes\tstatus\tdevice\tcufft_version\n", file);
}

void write_tsv_row(FILE *file, const bench_case *c, const measurement *m, const char *device_name) {
    const problem *p = &c->problem;
    char shape[PROBLEM_TEXT_BYTES], axes[PROBLEM_TEXT_BYTES];
    problem_shape_text(p, shape);
    problem_axes_text(p, axes);
    fprintf(file, "%s\t%s\t%s\t%" PRId64 "\t%s\t%s\t%s", c->class_name, problem_type_name(p), shape,
            p->batch, axes, p->in_place ? "in" : "out", effort_taken(&m->plan));
    for (int column = 0; column < FIGURES; column++) {
        fputc('\t', file);
        write_figure(file, column, figure(m, column), 0, column == PASSES ? 0 : 1);
    }
    fprintf(file, "\t%" PRIu64 "\t%s\t%s\t%s\n", m->plan.scratch_bytes, status_word(m), device_name,
            cufft_version()[0] ? cufft_version() : "-");
}

/* ---- Summary ---- */

static const int averaged_columns[] = {COPIES, SPEEDUP, ERROR, CUFFT_ERROR};

/* A group is a class, or with NULL the throughput cases. */
static bool in_group(const bench_case *c, const char *class_name) {
    return class_name ? strcmp(c->class_name, class_name) == 0 : is_throughput_case(c);
}

static double geometric_mean(const suite *s, const measurement *measurements,
                             const char *class_name, int column) {
    double log_sum = 0;
    int count = 0;
    for (int i = 0; i < s->count; i++) {
        double value = figure(&measurements[i], column);
        if (in_group(&s->cases[i], class_name) && measurement_passed(&measurements[i]) &&
            value > 0) {
            log_sum += log(value);
            count++;
        }
    }
    return count ? exp(log_sum / count) : NAN;
}

static void print_case_name(const bench_case *c) {
    char shape[PROBLEM_TEXT_BYTES];
    problem_shape_text(&c->problem, shape);
    printf("%s:%s", problem_type_name(&c->problem), shape);
}

/* By speed-up if there are any, and else by copies. */
static void print_worst(const suite *s, const measurement *measurements, const char *class_name) {
    int column = isnan(geometric_mean(s, measurements, class_name, SPEEDUP)) ? COPIES : SPEEDUP;
    int worst = -1;
    double lowest_merit = INFINITY;
    for (int i = 0; i < s->count; i++) {
        double value = figure(&measurements[i], column);
        double merit = column == SPEEDUP ? value : -value;
        if (in_group(&s->cases[i], class_name) && merit < lowest_merit) {
            lowest_merit = merit;
            worst = i;
        }
    }
    if (worst < 0)
        return;
    printf("  %.2f%s ", fabs(lowest_merit), column == SPEEDUP ? "x" : " copies");
    print_case_name(&s->cases[worst]);
}

static void print_group(const suite *s, const measurement *measurements, const char *class_name) {
    int cases = 0, passed = 0;
    for (int i = 0; i < s->count; i++)
        if (in_group(&s->cases[i], class_name)) {
            cases++;
            passed += measurement_passed(&measurements[i]);
        }
    if (cases == 0)
        return;
    printf("%-15s %5d %6d", class_name ? class_name : "throughput", cases, passed);
    for (int i = 0; i < COUNT_OF(averaged_columns); i++)
        print_figure(averaged_columns[i],
                     geometric_mean(s, measurements, class_name, averaged_columns[i]));
    print_worst(s, measurements, class_name);
    putchar('\n');
}

void print_summary(const suite *s, const measurement *measurements) {
    printf("\n%-15s %5s %6s", "geometric means", "cases", "passed");
    for (int i = 0; i < COUNT_OF(averaged_columns); i++)
        printf(" %*s", columns[averaged_columns[i]].width, columns[averaged_columns[i]].name);
    puts("  worst");
    for (int i = 0; i < s->count; i++)
        if (suite_opens_class(s, i))
            print_group(s, measurements, s->cases[i].class_name);
    print_group(s, measurements, NULL);

    int failures = 0;
    for (int i = 0; i < s->count; i++)
        if (!measurement_passed(&measurements[i])) {
            fputs(failures++ ? "," : "\nNOT PASSED: ", stdout);
            print_case_name(&s->cases[i]);
        }
    if (failures)
        putchar('\n');
}
