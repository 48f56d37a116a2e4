#include "judge.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "accuracy.h"
#include "layout.h"
#include "real.h"

/* cuFFT's interface does not tell how many passes a plan has. */
enum { MOST_PASSES = 6 };

finding finding_of_kind(const char *format, ...) {
    finding made = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.kind, sizeof made.kind, format, arguments);
    va_end(arguments);
    return made;
}

static double error_of(const problem *p, const outcome *result) {
    return relative_error(p, result->before.bytes + result->before.in_offset,
                          result->after.bytes + result->after.out_offset);
}

/* In a handful of elements the relative error scatters widely, since a sum may cancel. */
static double scatter(const problem *p) {
    return problem_length(p) * p->shape[0] < 16 ? 8 : 1;
}

static void restore(const layout *array, size_t offset, const image *from, unsigned char *to) {
    for (cursor at = {0}; !at.done; layout_advance(array, &at)) {
        size_t start = offset + (size_t)(at.offset * array->element_bytes);
        memcpy(to + start, from->bytes + start, (size_t)array->element_bytes);
    }
}

/* The first byte that changed although the transform does not own it; -1 if there is none. */
static long stray_write(const scenario *s, const outcome *result) {
    const image *before = &result->before;
    unsigned char *rest = memcpy(test_calloc(before->size, 1), result->after.bytes, before->size);
    if (result->executed == CUFFT_SUCCESS) {
        const problem p = scenario_problem(s);
        const layout in = layout_of_input(&p), out = layout_of_output(&p);
        restore(&out, before->out_offset, before, rest);
        if (s->in_place)
            restore(&in, before->in_offset, before, rest);
    }
    size_t same = 0;
    while (same < before->size && rest[same] == before->bytes[same])
        same++;
    free(rest);
    return same < before->size ? (long)same : -1;
}

finding judge_ours(const scenario *s, const outcome *ours) {
    const cufftResult executed = s->flaw == BAD_DIRECTION ? CUFFT_INVALID_VALUE : CUFFT_SUCCESS;
    if (ours->planned != scenario_planning_code(s))
        return finding_of_kind("our planning returns %d for %s", ours->planned, flaw_name(s->flaw));
    if (ours->planned != CUFFT_SUCCESS)
        return (finding){0};
    if (ours->device_fault)
        return finding_of_kind("the device faults in our execution");
    if (ours->executed != executed)
        return finding_of_kind("our execution returns %d for %s", ours->executed,
                               flaw_name(s->flaw));

    finding found = {0};
    const problem p = scenario_problem(s);
    const long stray = stray_write(s, ours);
    const double error = executed == CUFFT_SUCCESS ? error_of(&p, ours) : 0;
    if (stray >= 0) {
        found = finding_of_kind("we write outside the output");
        snprintf(found.detail, sizeof found.detail, "at byte %ld; the arrays start at %zu and %zu",
                 stray, ours->before.in_offset, ours->before.out_offset);
    } else if (!(error <= scatter(&p) * error_bound(&p, MOST_PASSES))) {
        found = finding_of_kind("our result is not the reference's");
        snprintf(found.detail, sizeof found.detail, "error %.3g in %.200s", error,
                 problem_format(&p).text);
    }
    return found;
}

static double distance(const problem *p, const image *ours, const image *theirs) {
    const layout out = layout_of_output(p);
    double squares = 0, norm = 0;
    for (cursor at = {0}; !at.done; layout_advance(&out, &at))
        for (int64_t i = out.parts * at.offset; i < out.parts * (at.offset + 1); i++) {
            double a = real_load(p->precision, ours->bytes + ours->out_offset, i);
            double b = real_load(p->precision, theirs->bytes + theirs->out_offset, i);
            squares += (a - b) * (a - b);
            norm += a * a;
        }
    return squares == 0 ? 0 : sqrt(squares / norm);
}

static finding compare_results(const scenario *s, const outcome *ours, const outcome *theirs) {
    /* cuFFT rounds to 16 bits at every stage. */
    static const double tolerances[] = {
        [SKIPFFT_F32] = 3e-6, [SKIPFFT_F64] = 1e-14, [SKIPFFT_F16] = 1e-2, [SKIPFFT_BF16] = 8e-2};
    static const char *const kinds[] = {"C2C", "R2C", "C2R"};
    const problem p = scenario_problem(s);
    const double apart = distance(&p, &ours->after, &theirs->after);
    if (apart <= scatter(&p) * tolerances[s->precision])
        return (finding){0};
    finding found = finding_of_kind("only our result is the reference's: %d-bit %s of rank %d%s",
                                    8 * (int)real_size(s->precision), kinds[s->kind], s->rank,
                                    s->in_place ? " in place" : "");
    snprintf(found.detail, sizeof found.detail, "%.3g apart; our error is %.3g, cuFFT's %.3g",
             apart, error_of(&p, ours), error_of(&p, theirs));
    return found;
}

/* cuFFT promises 16-bit plans only for powers of two, with a unit stride on the real side. */
static bool beyond_cufft(const scenario *s) {
    if (real_size(s->precision) > 2)
        return false;
    const side *real = s->kind == SKIPFFT_R2C ? &s->in : &s->out;
    bool beyond = s->kind != SKIPFFT_C2C && real->has_embed && real->stride != 1;
    for (int i = 0; i < s->rank; i++)
        beyond = beyond || (s->n[i] & (s->n[i] - 1)) != 0;
    return beyond;
}

static bool is_strided_16_bit_point(const scenario *s) {
    return real_size(s->precision) == 2 && s->kind == SKIPFFT_C2C && s->rank == 1 && s->n[0] == 1 &&
           s->in.has_embed && (s->in.stride > 1 || s->out.stride > 1);
}

/* cuFFT checks only the first length. It then fails on a real transform's last, and plans the rest.
 */
static cufftResult their_code_for_bad_length(const scenario *s) {
    if (s->n[0] < 1)
        return CUFFT_INVALID_SIZE;
    return s->kind != SKIPFFT_C2C && s->n[s->rank - 1] < 1 ? CUFFT_INTERNAL_ERROR : CUFFT_SUCCESS;
}

static bool opposes_real_plan(const scenario *s) {
    return s->uses_xt_exec && s->kind != SKIPFFT_C2C &&
           s->direction != (s->kind == SKIPFFT_R2C ? CUFFT_FORWARD : CUFFT_INVERSE);
}

/* The difference in codes that docs/cufft.md lists for this outcome; NULL if it lists none. */
static const char *listed_difference(const scenario *s, const outcome *theirs) {
    const cufftResult planned = theirs->planned;
    if (beyond_cufft(s) && (planned == CUFFT_NOT_SUPPORTED || planned == CUFFT_SETUP_FAILED))
        return "refuses a 16-bit plan";
    if (is_strided_16_bit_point(s) && planned == CUFFT_INVALID_SIZE)
        return "refuses a strided 16-bit plan of length 1";
    if (s->flaw == BAD_LENGTH && planned != CUFFT_INVALID_SIZE &&
        planned == their_code_for_bad_length(s))
        return "misses a bad length after the first";
    if (s->flaw == NO_FLAW && opposes_real_plan(s) && planned == CUFFT_SUCCESS &&
        theirs->executed == CUFFT_INVALID_VALUE && !theirs->device_fault)
        return "refuses the opposite direction on a real plan";
    return NULL;
}

finding judge_difference(const scenario *s, const outcome *ours, const outcome *theirs) {
    const char *listed = listed_difference(s, theirs);
    if (listed) {
        finding found = finding_of_kind("cuFFT %s, returning %d", listed,
                                        theirs->planned ? theirs->planned : theirs->executed);
        found.documented = true;
        return found;
    }
    if (theirs->planned != ours->planned)
        return finding_of_kind("planning returns %d, cuFFT's %d, for %s in %d bits", ours->planned,
                               theirs->planned, flaw_name(s->flaw),
                               8 * (int)real_size(s->precision));
    if (theirs->device_fault)
        return finding_of_kind("the device faults in cuFFT's execution");
    if (theirs->executed != ours->executed)
        return finding_of_kind("execution returns %d, cuFFT's %d, for %s", ours->executed,
                               theirs->executed, flaw_name(s->flaw));
    return s->flaw == NO_FLAW ? compare_results(s, ours, theirs) : (finding){0};
}
