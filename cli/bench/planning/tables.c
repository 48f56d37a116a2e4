#include "tables.h"

#include <inttypes.h>
#include <string.h>

#include "bench/results.h"

enum { TIME_WIDTH = 8, TOTAL_WIDTH = 12, RATIO_WIDTH = 7, NAME_BYTES = 2 * PROBLEM_TEXT_BYTES };

static const char *const span_names[SPANS] = {
    [SPAN_DLOPEN] = "dlopen",   [SPAN_PLAN] = "plan",    [SPAN_RUN] = "run",
    [SPAN_DESTROY] = "destroy", [SPAN_TOTAL] = "total",  [SPAN_LOOP] = "loop",
    [SPAN_STEADY] = "steady",   [SPAN_QUEUED] = "queued"};

static const char *section_name(section which) {
    static const char *const names[SECTIONS] = {[SECTION_FIRST] = "first",
                                                [SECTION_LENGTHS] = "lengths",
                                                [SECTION_SUITE_COLD] = "suite-cold",
                                                [SECTION_SUITE_WARM] = "suite-warm",
                                                [SECTION_BUSY] = "busy"};
    return names[which];
}

bool comparison_passed(const comparison *c) {
    return c->skipfft.result.verdict == RIGHT &&
           (c->cufft.result.verdict == RIGHT || c->cufft.result.verdict == LEFT_OUT);
}

static const char *status_word(const comparison *c) {
    if (c->skipfft.result.verdict != RIGHT)
        return c->skipfft.result.verdict == WRONG ? "wrong" : "failed";
    return comparison_passed(c)               ? "ok"
           : c->cufft.result.verdict == WRONG ? "cufft-wrong"
                                              : "cufft-failed";
}

/* Only a right result has times that count. */
static double time_of(const trial *t, span which) {
    return t->result.verdict == RIGHT ? t->us[which] : NAN;
}

static double speedup(const comparison *c, span which) {
    return which == SPAN_QUEUED ? NAN : time_of(&c->cufft, which) / time_of(&c->skipfft, which);
}

static void print_number(double value, int width, int decimals) {
    if (isnan(value))
        printf(" %*s", width, "-");
    else
        printf(" %*.*f", width, decimals, value);
}

static void name_case(const comparison *c, char name[NAME_BYTES]) {
    char shape[PROBLEM_TEXT_BYTES];
    problem_shape_text(&c->subject->problem, shape);
    snprintf(name, NAME_BYTES, "%s:%s", problem_type_name(&c->subject->problem), shape);
}

/* ---- First transforms ---- */

static const span first_steps[] = {SPAN_DLOPEN, SPAN_PLAN, SPAN_RUN};
static const span compared_spans[] = {SPAN_TOTAL, SPAN_LOOP, SPAN_STEADY};

void print_first_header(void) {
    printf("%-16s %5s %-7s", "times in us", "batch", "effort");
    for (int i = 0; i < COUNT_OF(first_steps); i++)
        printf(" %*s", TIME_WIDTH, span_names[first_steps[i]]);
    for (int i = 0; i < COUNT_OF(compared_spans); i++)
        printf(" |%*s %*s %*s", TIME_WIDTH + 1, span_names[compared_spans[i]], TIME_WIDTH, "cufft",
               RATIO_WIDTH, "speedup");
    putchar('\n');
}

void print_first_row(const comparison *c) {
    char name[NAME_BYTES];
    name_case(c, name);
    printf("%-16s %5" PRId64 " %-7s", name, c->subject->problem.batch, effort_taken(&c->plan));
    for (int i = 0; i < COUNT_OF(first_steps); i++)
        print_number(time_of(&c->skipfft, first_steps[i]), TIME_WIDTH, 0);
    for (int i = 0; i < COUNT_OF(compared_spans); i++) {
        span which = compared_spans[i];
        int decimals = which == SPAN_TOTAL ? 0 : 1;
        fputs(" |", stdout);
        print_number(time_of(&c->skipfft, which), TIME_WIDTH, decimals);
        print_number(time_of(&c->cufft, which), TIME_WIDTH, decimals);
        print_number(speedup(c, which), RATIO_WIDTH, 2);
    }
    putchar('\n');
}

/* ---- Summary ---- */

/* Neighbours that share a line for each span. */
typedef struct group {
    const comparison *members;
    int count;
} group;

static bool share_group(const comparison *a, const comparison *b) {
    bool by_class = a->section == SECTION_FIRST || a->section == SECTION_BUSY;
    return a->section == b->section &&
           (!by_class || strcmp(a->subject->class_name, b->subject->class_name) == 0);
}

static bool has_peer(group g, span which) {
    for (int i = 0; i < g.count; i++)
        if (!isnan(time_of(&g.members[i].cufft, which)))
            return true;
    return false;
}

/* Both libraries' figures cover the same cases. */
static void print_span(const char *label, group g, span which) {
    bool averaged = g.members->section == SECTION_FIRST, beside_cufft = has_peer(g, which);
    double ours = 0, theirs = 0;
    int counted = 0;
    const comparison *worst = NULL;
    for (const comparison *c = g.members; c < g.members + g.count; c++) {
        double our_us = time_of(&c->skipfft, which), their_us = time_of(&c->cufft, which);
        if (isnan(our_us) || (beside_cufft && isnan(their_us)))
            continue;
        counted++;
        ours += averaged ? log(our_us) : our_us;
        theirs += averaged ? log(their_us) : their_us;
        if (!worst || speedup(c, which) < speedup(worst, which))
            worst = c;
    }
    if (!worst)
        return;
    ours = averaged ? exp(ours / counted) : ours;
    theirs = averaged ? exp(theirs / counted) : theirs;
    printf("%-28s %-7s %5d", label, span_names[which], counted);
    print_number(ours, TOTAL_WIDTH, 1);
    print_number(theirs, TOTAL_WIDTH, 1);
    print_number(which == SPAN_QUEUED ? NAN : theirs / ours, RATIO_WIDTH, 2);
    if (counted > 1 && !isnan(speedup(worst, which))) {
        char name[NAME_BYTES];
        name_case(worst, name);
        printf("  %.2fx %s", speedup(worst, which), name);
    }
    putchar('\n');
}

static void print_group(group g) {
    char name[NAME_BYTES], label[2 * NAME_BYTES];
    section which = g.members->section;
    name_case(g.members, name);
    snprintf(label, sizeof label, "%s, %s", section_name(which),
             g.count == 1             ? name
             : which == SECTION_FIRST ? "geometric means"
                                      : "sums");
    for (span s = 0; s < SPANS; s++)
        print_span(label, g, s);
}

static void print_note(const comparison *c, const char *library, const outcome *result) {
    char name[NAME_BYTES];
    name_case(c, name);
    if (result->note[0])
        printf("%s: %s %s, %s: %s\n", comparison_passed(c) ? "left out" : "NOT PASSED",
               section_name(c->section), name, library, result->note);
}

void print_planning_summary(const comparison *all, int count) {
    printf("\n%-28s %-7s %5s %*s %*s %*s  lowest\n", "part", "span", "cases", TOTAL_WIDTH,
           "skipfft_us", TOTAL_WIDTH, "cufft_us", RATIO_WIDTH, "speedup");
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && share_group(&all[first], &all[end]))
            end++;
        print_group((group){all + first, end - first});
    }
    for (int i = 0; i < count; i++) {
        print_note(&all[i], "skipfft", &all[i].skipfft.result);
        print_note(&all[i], "cuFFT", &all[i].cufft.result);
    }
}

/* ---- TSV ---- */

void write_planning_header(FILE *file) {
    fputs("class\ttype\tshape\tbatch\tpart\tspan\teffort\tskipfft_us\tcufft_us\tspeedup\terror\t"
          "cufft_error\tstatus\tasked_effort\tdevice\tcufft_version\n",
          file);
}

static void write_number(FILE *file, double value, bool scientific) {
    if (isnan(value))
        fputs("\t-", file);
    else
        fprintf(file, scientific ? "\t%.2e" : "\t%.3f", value);
}

void write_planning_rows(FILE *file, const comparison *c, const char *device,
                         skipfft_effort asked) {
    const problem *p = &c->subject->problem;
    char shape[PROBLEM_TEXT_BYTES];
    problem_shape_text(p, shape);
    for (span s = 0; s < SPANS; s++) {
        double ours = time_of(&c->skipfft, s), theirs = time_of(&c->cufft, s);
        if (isnan(ours) && isnan(theirs) && s != SPAN_PLAN)
            continue;
        fprintf(file, "%s\t%s\t%s\t%" PRId64 "\t%s\t%s\t%s", c->subject->class_name,
                problem_type_name(p), shape, p->batch, section_name(c->section), span_names[s],
                effort_taken(&c->plan));
        write_number(file, ours, false);
        write_number(file, theirs, false);
        write_number(file, speedup(c, s), false);
        write_number(file, c->skipfft.result.error, true);
        write_number(file, c->cufft.result.error, true);
        fprintf(file, "\t%s\t%s\t%s\t%s\n", status_word(c), effort_name(asked), device,
                cufft_version()[0] ? cufft_version() : "-");
    }
}
