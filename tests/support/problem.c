#include "problem.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

static const char *const kind_names[] = {"c2c", "r2c", "c2r", "r2r", NULL};
static const char *const precision_names[] = {"f32", "f64", "f16", "bf16", NULL};
static const char *const norm_names[] = {"backward", "ortho", "forward", "none", NULL};
static const char *const r2r_names[] = {"",     "dct1", "dct2", "dct3", "dct4",
                                        "dst1", "dst2", "dst3", "dst4", NULL};
static const char *const input_names[] = {"float", "int8", "uint8", "int16", "uint16", NULL};
static const char *const output_names[] = {"value", "magnitude", "power", NULL};
static const char *const mode_names[] = {"circular", "full", "same", "valid", "causal", NULL};

static const struct {
    const char *name;
    uint32_t flag;
} flag_names[] = {
    {"in_place", SKIPFFT_IN_PLACE},
    {"real_spectrum", SKIPFFT_REAL_SPECTRUM},
    {"real_input", SKIPFFT_REAL_INPUT},
    {"ifftshift", SKIPFFT_SHIFT_INPUT},
    {"fftshift", SKIPFFT_SHIFT_OUTPUT},
    {"complex_in_factor", SKIPFFT_COMPLEX_IN_FACTOR},
    {"complex_out_factor", SKIPFFT_COMPLEX_OUT_FACTOR},
    {"complex", SKIPFFT_COMPLEX},
    {"correlate", SKIPFFT_CORRELATE},
};

static const struct {
    const char *name, *separator;
    size_t offset;
} list_names[] = {
    {"in_shape", "x", offsetof(problem, in_steps.shape)},
    {"in_start", ",", offsetof(problem, in_steps.start)},
    {"in_factor", ",", offsetof(problem, in_steps.factor_strides)},
    {"out_shape", "x", offsetof(problem, out_steps.shape)},
    {"out_start", ",", offsetof(problem, out_steps.start)},
    {"out_factor", ",", offsetof(problem, out_steps.factor_strides)},
    {"filter", "x", offsetof(problem, filter_shape)},
};

problem problem_from_desc(const skipfft_desc *desc, skipfft_direction direction) {
    problem p = {.kind = desc->kind,
                 .precision = desc->precision,
                 .norm = desc->norm,
                 .direction = direction,
                 .device = desc->device,
                 .flags = desc->flags,
                 .rank = desc->rank,
                 .axis_count = (int32_t)desc->axis_count,
                 .has_in_strides = desc->in_strides != NULL,
                 .has_out_strides = desc->out_strides != NULL,
                 .scale = desc->scale,
                 .scratch_limit = desc->scratch_limit,
                 .threads = desc->threads};
    for (int32_t i = 0; i < p.rank; i++) {
        p.shape[i] = desc->shape[i];
        p.axes[i] = i < p.axis_count ? desc->axes[i] : 0;
        p.in_strides[i] = desc->in_strides ? desc->in_strides[i] : 0;
        p.out_strides[i] = desc->out_strides ? desc->out_strides[i] : 0;
    }
    snprintf(p.arch, sizeof p.arch, "%s", desc->arch ? desc->arch : "");
    return p;
}

static const int64_t *list_or_null(const axis_list *list) {
    return list->given ? list->at : NULL;
}

skipfft_desc problem_desc(const problem *p) {
    return (skipfft_desc){.kind = p->kind,
                          .precision = p->precision,
                          .norm = p->norm,
                          .device = p->device,
                          .flags = p->flags,
                          .rank = p->rank,
                          .shape = p->shape,
                          .in_strides = p->has_in_strides ? p->in_strides : NULL,
                          .out_strides = p->has_out_strides ? p->out_strides : NULL,
                          .axes = p->axis_count ? p->axes : NULL,
                          .axis_count = p->axis_count,
                          .scale = p->scale,
                          .scratch_limit = p->scratch_limit,
                          .threads = p->threads,
                          .arch = p->arch[0] ? p->arch : NULL,
                          .r2r = p->kind == SKIPFFT_R2R ? p->r2r : NULL,
                          .in_shape = list_or_null(&p->in_steps.shape),
                          .in_start = list_or_null(&p->in_steps.start),
                          .out_shape = list_or_null(&p->out_steps.shape),
                          .out_start = list_or_null(&p->out_steps.start),
                          .in_factor_strides = list_or_null(&p->in_steps.factor_strides),
                          .out_factor_strides = list_or_null(&p->out_steps.factor_strides),
                          .input = p->input,
                          .output = p->output};
}

skipfft_convolution problem_convolution(const problem *p) {
    const skipfft_desc desc = problem_desc(p);
    return (skipfft_convolution){.mode = p->mode,
                                 .precision = desc.precision,
                                 .device = desc.device,
                                 .flags = desc.flags,
                                 .rank = desc.rank,
                                 .shape = desc.shape,
                                 .filter_shape = list_or_null(&p->filter_shape),
                                 .in_strides = desc.in_strides,
                                 .out_strides = desc.out_strides,
                                 .axes = desc.axes,
                                 .axis_count = desc.axis_count,
                                 .scale = desc.scale,
                                 .scratch_limit = desc.scratch_limit,
                                 .threads = desc.threads,
                                 .arch = desc.arch};
}

skipfft_direction problem_default_direction(const problem *p) {
    const skipfft_kind inverse = (p->flags & SKIPFFT_REAL_SPECTRUM) ? SKIPFFT_R2C : SKIPFFT_C2R;
    return p->kind == inverse ? SKIPFFT_INVERSE : SKIPFFT_FORWARD;
}

problem problem_inverse(const problem *p) {
    problem inverse = *p;
    inverse.direction = p->direction == SKIPFFT_FORWARD ? SKIPFFT_INVERSE : SKIPFFT_FORWARD;
    if (p->kind != SKIPFFT_C2C)
        inverse.kind = p->kind == SKIPFFT_R2C ? SKIPFFT_C2R : SKIPFFT_R2C;
    return inverse;
}

int32_t problem_axis_count(const problem *p) {
    return p->axis_count ? p->axis_count : p->rank;
}

int32_t problem_axis(const problem *p, int32_t i) {
    return p->axis_count ? (p->axes[i] + p->rank) % p->rank : i;
}

bool problem_transforms(const problem *p, int32_t axis) {
    for (int32_t i = 0; i < problem_axis_count(p); i++)
        if (problem_axis(p, i) == axis)
            return true;
    return false;
}

int32_t problem_last_axis(const problem *p) {
    return problem_axis(p, problem_axis_count(p) - 1);
}

int64_t problem_period(const problem *p, int32_t i) {
    const int64_t length = p->shape[problem_axis(p, i)];
    if (p->kind != SKIPFFT_R2R)
        return length;
    return 2 * (length - (p->r2r[i] == SKIPFFT_DCT1) + (p->r2r[i] == SKIPFFT_DST1));
}

int64_t problem_length(const problem *p) {
    int64_t length = 1;
    for (int32_t i = 0; i < problem_axis_count(p); i++)
        length *= problem_period(p, i);
    return length;
}

long double problem_factor(const problem *p) {
    const long double scale = p->scale != 0 ? p->scale : 1, n = (long double)problem_length(p);
    const skipfft_norm dividing =
        p->direction == SKIPFFT_FORWARD ? SKIPFFT_NORM_FORWARD : SKIPFFT_NORM_BACKWARD;
    if (p->norm == SKIPFFT_NORM_ORTHO)
        return scale / sqrtl(n);
    return p->norm == dividing ? scale / n : scale;
}

/* ---- Writing ---- */

TEST_PRINTF(2, 3) static void append(problem_text *line, const char *format, ...) {
    const size_t used = strlen(line->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + used, sizeof line->text - used, format, arguments);
    va_end(arguments);
}

static void append_list(problem_text *line, const char *label, const char *separator,
                        const int64_t *values, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        append(line, "%s%" PRId64, i ? separator : label, values[i]);
}

static void append_steps(problem_text *line, const problem *p) {
    for (int32_t i = 0; p->kind == SKIPFFT_R2R && i < problem_axis_count(p); i++)
        append(line, "%s%s", i ? "," : " types=", r2r_names[p->r2r[i]]);
    for (size_t i = 0; i < COUNT_OF(list_names); i++) {
        const axis_list *list = (const axis_list *)((const char *)p + list_names[i].offset);
        if (list->given) {
            append(line, " %s", list_names[i].name);
            append_list(line, "=", list_names[i].separator, list->at, p->rank);
        }
    }
    if (p->input)
        append(line, " input=%s", input_names[p->input]);
    if (p->output)
        append(line, " output=%s", output_names[p->output]);
    if (p->mode)
        append(line, " mode=%s", mode_names[p->mode]);
    if (p->given_spectrum)
        append(line, " given_spectrum");
}

problem_text problem_format(const problem *p) {
    problem_text line = {""};
    append(&line, "%s %s", p->convolves ? "conv" : kind_names[p->kind],
           precision_names[p->precision]);
    append_list(&line, " ", "x", p->shape, p->rank);
    for (int32_t i = 0; i < p->axis_count; i++)
        append(&line, "%s%" PRId32, i ? "," : " axes=", p->axes[i]);
    append_list(&line, " in=", ",", p->in_strides, p->has_in_strides ? p->rank : 0);
    append_list(&line, " out=", ",", p->out_strides, p->has_out_strides ? p->rank : 0);
    for (size_t i = 0; i < COUNT_OF(flag_names); i++)
        if (p->flags & flag_names[i].flag)
            append(&line, " %s", flag_names[i].name);
    append_steps(&line, p);
    if (p->direction != problem_default_direction(p))
        append(&line, p->direction == SKIPFFT_FORWARD ? " forward" : " inverse");
    if (p->norm != SKIPFFT_NORM_BACKWARD)
        append(&line, " norm=%s", norm_names[p->norm]);
    if (p->scale != 0)
        append(&line, " scale=%.17g", p->scale);
    if (p->scratch_limit)
        append(&line, " scratch_limit=%zu", p->scratch_limit);
    if (p->threads)
        append(&line, " threads=%d", p->threads);
    if (p->arch[0])
        append(&line, " arch=%s", p->arch);
    if (p->in_shift)
        append(&line, " in_shift=%d", p->in_shift);
    if (p->out_shift)
        append(&line, " out_shift=%d", p->out_shift);
    if (p->tight)
        append(&line, " tight");
    return line;
}

/* ---- Reading ---- */

static _Noreturn void refuse(const char *word) {
    fprintf(stderr, "cannot read '%s' in a problem; tests/support/problem.h has the form\n", word);
    exit(EXIT_FAILURE);
}

static int parse_name(const char *word, const char *const *names) {
    for (int i = 0; names[i]; i++)
        if (strcmp(word, names[i]) == 0)
            return i;
    refuse(word);
}

static int32_t parse_list(const char *word, char separator, int64_t *values) {
    const char *next = word;
    for (int32_t count = 0; count < SKIPFFT_MAX_RANK; count++) {
        char *end;
        values[count] = strtoll(next, &end, 10);
        if (end == next || (*end && *end != separator))
            break;
        if (!*end)
            return count + 1;
        next = end + 1;
    }
    refuse(word);
}

static bool parse_strides(const char *word, int32_t rank, int64_t *strides) {
    if (parse_list(word, ',', strides) != rank)
        refuse(word);
    return true;
}

static void parse_types(problem *p, char *names) {
    for (int i = 0; *names && i < SKIPFFT_MAX_RANK; i++) {
        const char *name = names;
        names += strcspn(names, ",");
        if (*names)
            *names++ = '\0';
        p->r2r[i] = (skipfft_r2r)parse_name(name, r2r_names);
    }
}

static void parse_axis_list(problem *p, const char *key, const char *value) {
    for (size_t i = 0; i < COUNT_OF(list_names); i++) {
        axis_list *list = (axis_list *)((char *)p + list_names[i].offset);
        if (strcmp(key, list_names[i].name) != 0)
            continue;
        if (parse_list(value, list_names[i].separator[0], list->at) != p->rank)
            refuse(value);
        list->given = true;
        return;
    }
    refuse(key);
}

static uint32_t parse_flag(const char *word) {
    for (size_t i = 0; i < COUNT_OF(flag_names); i++)
        if (strcmp(word, flag_names[i].name) == 0)
            return flag_names[i].flag;
    refuse(word);
}

static void parse_setting(problem *p, const char *key, char *value) {
    if (strcmp(key, "axes") == 0) {
        int64_t axes[SKIPFFT_MAX_RANK];
        p->axis_count = parse_list(value, ',', axes);
        for (int32_t i = 0; i < p->axis_count; i++)
            p->axes[i] = (int32_t)axes[i];
    } else if (strcmp(key, "in") == 0)
        p->has_in_strides = parse_strides(value, p->rank, p->in_strides);
    else if (strcmp(key, "out") == 0)
        p->has_out_strides = parse_strides(value, p->rank, p->out_strides);
    else if (strcmp(key, "norm") == 0)
        p->norm = (skipfft_norm)parse_name(value, norm_names);
    else if (strcmp(key, "scale") == 0)
        p->scale = strtod(value, NULL);
    else if (strcmp(key, "scratch_limit") == 0)
        p->scratch_limit = strtoull(value, NULL, 10);
    else if (strcmp(key, "threads") == 0)
        p->threads = (int32_t)strtol(value, NULL, 10);
    else if (strcmp(key, "arch") == 0)
        snprintf(p->arch, sizeof p->arch, "%s", value);
    else if (strcmp(key, "in_shift") == 0)
        p->in_shift = (int)strtol(value, NULL, 10);
    else if (strcmp(key, "out_shift") == 0)
        p->out_shift = (int)strtol(value, NULL, 10);
    else if (strcmp(key, "types") == 0)
        parse_types(p, value);
    else if (strcmp(key, "input") == 0)
        p->input = (skipfft_input)parse_name(value, input_names);
    else if (strcmp(key, "output") == 0)
        p->output = (skipfft_output)parse_name(value, output_names);
    else if (strcmp(key, "mode") == 0)
        p->mode = (skipfft_mode)parse_name(value, mode_names);
    else
        parse_axis_list(p, key, value);
}

static void parse_option(problem *p, char *word) {
    char *equals = strchr(word, '=');
    if (equals) {
        *equals = '\0';
        parse_setting(p, word, equals + 1);
    } else if (strcmp(word, "forward") == 0)
        p->direction = SKIPFFT_FORWARD;
    else if (strcmp(word, "inverse") == 0)
        p->direction = SKIPFFT_INVERSE;
    else if (strcmp(word, "given_spectrum") == 0)
        p->given_spectrum = true;
    else if (strcmp(word, "tight") == 0)
        p->tight = true;
    else
        p->flags |= parse_flag(word);
}

/* Cuts the first word off `*rest`; it is empty at the end. */
static char *next_word(char **rest) {
    char *word = *rest + strspn(*rest, " ");
    *rest = word + strcspn(word, " ");
    if (**rest)
        *(*rest)++ = '\0';
    return word;
}

problem problem_parse(skipfft_device device, const char *text) {
    problem_text line = {""};
    append(&line, "%s", text);
    char *rest = line.text;
    problem p = {.device = device};
    const char *kind = next_word(&rest);
    p.convolves = strcmp(kind, "conv") == 0;
    p.kind = p.convolves ? SKIPFFT_C2C : (skipfft_kind)parse_name(kind, kind_names);
    p.precision = (skipfft_precision)parse_name(next_word(&rest), precision_names);
    p.rank = parse_list(next_word(&rest), 'x', p.shape);
    for (char *word = next_word(&rest); *word; word = next_word(&rest))
        parse_option(&p, word);
    if (!p.direction)
        p.direction = problem_default_direction(&p);
    return p;
}
