/* `skipfft fft`, `ifft`, `rfft` and `irfft`: NumPy's fftn family on files. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "message.h"
#include "npy.h"

typedef struct request {
    skipfft_kind kind;
    skipfft_direction direction;
    skipfft_norm norm;
    skipfft_device device;
    skipfft_effort effort;
    const char *in_path, *out_path, *axes;
    integer_list lengths; /* NumPy's `s`; empty if it is not given */
} request;

static bool parse_norm(const char *text, skipfft_norm *norm) {
    static const char *const names[] = {[SKIPFFT_NORM_BACKWARD] = "backward",
                                        [SKIPFFT_NORM_ORTHO] = "ortho",
                                        [SKIPFFT_NORM_FORWARD] = "forward",
                                        [SKIPFFT_NORM_NONE] = "none"};
    for (*norm = SKIPFFT_NORM_BACKWARD; *norm <= SKIPFFT_NORM_NONE; ++*norm)
        if (strcmp(text, names[*norm]) == 0)
            return true;
    return fail("unknown norm '%s'; choose backward, ortho, forward or none", text);
}

static bool parse_request(int argc, char **argv, request *r) {
    const char *name = argv[0], *shape = NULL, *norm = "backward", *device = NULL, *effort = NULL;
    const option options[] = {{"--axes", .value = &r->axes},  {"--shape", .value = &shape},
                              {"--norm", .value = &norm},     {"--device", .value = &device},
                              {"--effort", .value = &effort}, {0}};
    operands given;
    if (!parse_arguments(argc, argv, options, &given))
        return false;
    if (given.count != 2)
        return fail("%s needs two files, as in: skipfft %s IN.npy OUT.npy", name, name);
    r->in_path = given.text[0];
    r->out_path = given.text[1];
    r->kind = strcmp(name, "rfft") == 0    ? SKIPFFT_R2C
              : strcmp(name, "irfft") == 0 ? SKIPFFT_C2R
                                           : SKIPFFT_C2C;
    r->direction = name[0] == 'i' ? SKIPFFT_INVERSE : SKIPFFT_FORWARD;
    return parse_norm(norm, &r->norm) && parse_device(device, &r->device) &&
           parse_effort(effort, &r->effort) &&
           (!shape || parse_integer_list("--shape", shape, &r->lengths));
}

/* ---- From the file's array to a problem, by NumPy's rules ---- */

static skipfft_precision precision_for(const npy_header *header) {
    bool narrow = (header->kind == 'f' && header->item_bytes <= 4) ||
                  (header->kind == 'c' && header->item_bytes == 8);
    return narrow ? SKIPFFT_F32 : SKIPFFT_F64;
}

static bool choose_axes(const request *r, int rank, integer_list *axes) {
    if (r->axes) {
        if (!parse_axes(r->axes, rank, axes))
            return false;
        return r->lengths.count == 0 || r->lengths.count == axes->count ||
               fail("--shape and --axes must have the same number of entries");
    }
    axes->count = r->lengths.count ? r->lengths.count : rank;
    if (axes->count > rank)
        return fail("--shape has %d entries, but the array has rank %d", axes->count, rank);
    for (int i = 0; i < axes->count; i++)
        axes->values[i] = rank - axes->count + i;
    return true;
}

static bool choose_lengths(const request *r, const integer_list *axes, integer_list *shape) {
    for (int i = 0; i < axes->count; i++) {
        int64_t *length = &shape->values[axes->values[i]];
        if (r->lengths.count && r->lengths.values[i] != -1)
            *length = r->lengths.values[i];
        else if (!r->lengths.count && r->kind == SKIPFFT_C2R && i == axes->count - 1)
            *length = 2 * (*length - 1);
        if (*length < 1)
            return fail("axis %" PRId64 " would have %" PRId64
                        " points; a transform needs at least 1 (see --shape)",
                        axes->values[i], *length);
    }
    return true;
}

static bool choose_problem(const request *r, const npy_header *header, problem *p) {
    if (header->shape.count == 0)
        return fail("%s holds a scalar, which has no axis to transform", r->in_path);
    if (r->kind == SKIPFFT_R2C && header->kind == 'c')
        return fail("rfft needs real input, and %s is complex; use fft", r->in_path);
    integer_list axes, shape = header->shape;
    if (!choose_axes(r, shape.count, &axes) || !choose_lengths(r, &axes, &shape))
        return false;

    /* An empty batch is valid, although no plan can have one: check the size without it. */
    integer_list nonempty = shape;
    for (int axis = 0; axis < shape.count; axis++)
        nonempty.values[axis] += shape.values[axis] == 0;
    *p = (problem){.kind = r->kind, .precision = precision_for(header)};
    if (!problem_set_shape(p, &nonempty, 1))
        return false;
    memcpy(p->shape, shape.values, sizeof p->shape);
    problem_set_axes(p, &axes);
    return true;
}

/* ---- Computing ---- */

static bool execute_on_gpu(const request *r, const problem *p, const skipfft_plan *plan,
                           const void *input, void *output) {
    const skipfft_device gpu = SKIPFFT_DEVICE_CUDA;
    size_t in_bytes = problem_input(p).bytes, out_bytes = problem_output(p).bytes;
    void *in = NULL, *out = NULL;
    bool done = succeeded(skipfft_alloc(gpu, in_bytes, &in)) &&
                succeeded(skipfft_alloc(gpu, out_bytes, &out)) &&
                succeeded(skipfft_copy(gpu, in, input, in_bytes)) &&
                succeeded(skipfft_execute(plan, r->direction, in, out, NULL)) &&
                succeeded(skipfft_copy(gpu, output, out, out_bytes));
    if (in)
        skipfft_free(gpu, in);
    if (out)
        skipfft_free(gpu, out);
    return done;
}

static bool compute(const request *r, const problem *p, const void *input, void *output) {
    skipfft_desc desc = problem_desc(p, r->device, r->norm, r->effort);
    skipfft_plan *plan;
    skipfft_plan_info info;
    bool done = succeeded(skipfft_plan_create(&plan, &desc)) &&
                succeeded(skipfft_plan_query(plan, &info)) &&
                (info.device == SKIPFFT_DEVICE_CUDA
                     ? execute_on_gpu(r, p, plan, input, output)
                     : succeeded(skipfft_execute(plan, r->direction, input, output, NULL)));
    skipfft_plan_destroy(plan);
    return done;
}

static bool transform_file(const request *r, npy_reader *reader) {
    problem p;
    if (!choose_problem(r, &reader->header, &p))
        return false;
    layout in = problem_input(&p), out = problem_output(&p);
    if (out.bytes == 0)
        return npy_write(r->out_path, &out, "");
    void *input = calloc(in.bytes, 1), *output = malloc(out.bytes);
    bool done = input && output
                    ? npy_read(reader, p.precision, &in, input) && compute(r, &p, input, output) &&
                          npy_write(r->out_path, &out, output)
                    : fail("out of memory: the transform needs %zu bytes", in.bytes + out.bytes);
    free(input);
    free(output);
    return done;
}

int transform_command(int argc, char **argv) {
    request r = {0};
    npy_reader reader;
    if (!parse_request(argc, argv, &r))
        return EXIT_USAGE;
    if (!npy_open(&reader, r.in_path))
        return EXIT_FAILURE;
    bool done = transform_file(&r, &reader);
    npy_close(&reader);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
