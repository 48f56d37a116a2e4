#include "cufft.h"

#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "os.h"

enum { CUFFT_MAX_RANK = 3 };

static struct {
    int (*get_property)(int which, int *value);
    int (*create)(int *handle);
    int (*destroy)(int handle);
    int (*set_auto_allocation)(int handle, int enabled);
    int (*set_work_area)(int handle, void *work);
    int (*make_plan)(int handle, int rank, long long *lengths, long long *in_embed,
                     long long in_stride, long long in_distance, int in_type, long long *out_embed,
                     long long out_stride, long long out_distance, int out_type, long long batch,
                     size_t *work_bytes, int execution_type);
    int (*execute)(int handle, void *in, void *out, int direction);
    bool is_drop_in;
    char version[40], path[OS_PATH_BYTES];
} cufft;

static bool bind_functions(void *library, const char *path) {
    const struct {
        const char *name;
        void *pointer;
    } functions[] = {{"cufftGetProperty", &cufft.get_property},
                     {"cufftCreate", &cufft.create},
                     {"cufftDestroy", &cufft.destroy},
                     {"cufftSetAutoAllocation", &cufft.set_auto_allocation},
                     {"cufftSetWorkArea", &cufft.set_work_area},
                     {"cufftXtMakePlanMany", &cufft.make_plan},
                     {"cufftXtExec", &cufft.execute}};
    for (int i = 0; i < COUNT_OF(functions); i++) {
        os_function function = os_library_function(library, functions[i].name);
        if (!function)
            return fail("%s is not cuFFT: it has no %s", path, functions[i].name);
        memcpy(functions[i].pointer, &function, sizeof function);
    }
    return true;
}

bool cufft_load(const char *path) {
    /* A bare name would find whichever library of that name was preloaded. */
    if (!strchr(path, '/'))
        return fail("give the full path of cuFFT, not '%s'", path);
    const char *why;
    void *library = os_library_open(path, &why);
    if (!library)
        return fail("cannot open cuFFT: %s", why);
    cufft.is_drop_in = os_library_function(library, "skipfft_dropin_version");
    return bind_functions(library, path);
}

bool cufft_is_drop_in(void) {
    return cufft.is_drop_in;
}

static bool open_path(const char *path) {
    if (!cufft_load(path))
        return false;
    if (cufft.is_drop_in)
        return fail("%s is skipfft's own drop-in, not NVIDIA's cuFFT", path);
    snprintf(cufft.path, sizeof cufft.path, "%s", path);
    int parts[3] = {0};
    for (int i = 0; i < COUNT_OF(parts); i++)
        cufft.get_property(i, &parts[i]);
    snprintf(cufft.version, sizeof cufft.version, "%d.%d.%d", parts[0], parts[1], parts[2]);
    say("cuFFT %s from %s", cufft.version, path);
    return true;
}

bool cufft_open(const char *path) {
    if (path)
        return open_path(path);
    const char *const toolkits[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda",
                                    "/opt/cuda", "/usr"};
    static const char *const folders[] = {"lib64", "lib", "lib/x86_64-linux-gnu"};
    for (int toolkit = 0; toolkit < COUNT_OF(toolkits); toolkit++)
        for (int folder = 0; toolkits[toolkit] && folder < COUNT_OF(folders); folder++)
            for (int major = 12; major >= 11; major--) {
                char guess[OS_PATH_BYTES];
                snprintf(guess, sizeof guess, "%s/%s/libcufft.so.%d", toolkits[toolkit],
                         folders[folder], major);
                if (os_file_exists(guess) && open_path(guess))
                    return true;
            }
    return fail("found no cuFFT to compare with; name it with --cufft PATH");
}

const char *cufft_version(void) {
    return cufft.version;
}

const char *cufft_path(void) {
    return cufft.path;
}

static int64_t elements_between(const problem *p, int first_axis, int end_axis) {
    int64_t elements = 1;
    for (int axis = first_axis; axis < end_axis; axis++)
        elements *= p->shape[axis];
    return elements;
}

static int64_t elements_before_axes(const problem *p) {
    return elements_between(p, 0, p->axes[0]);
}

static int64_t elements_after_axes(const problem *p) {
    return elements_between(p, p->axes[p->axis_count - 1] + 1, p->rank);
}

bool cufft_can_express(const problem *p) {
    if (p->axis_count > CUFFT_MAX_RANK)
        return false;
    for (int i = 1; i < p->axis_count; i++)
        if (p->axes[i] != p->axes[0] + i)
            return false;
    if (elements_after_axes(p) == 1)
        return true;
    /* A plan has one batch axis, and in place its real rows have to be contiguous. */
    return elements_before_axes(p) == 1 && (p->kind == SKIPFFT_C2C || !p->in_place);
}

/* The value of CUDA's cudaDataType. */
static int data_type(skipfft_precision precision, bool is_complex) {
    static const int types[4][2] = {[SKIPFFT_F32] = {0, 4},
                                    [SKIPFFT_F64] = {1, 5},
                                    [SKIPFFT_F16] = {2, 6},
                                    [SKIPFFT_BF16] = {14, 15}};
    return types[precision][is_complex];
}

static int make_plan(const problem *p, cufft_plan *plan) {
    layout in = problem_input(p), out = problem_output(p);
    long long lengths[CUFFT_MAX_RANK], in_embed[CUFFT_MAX_RANK], out_embed[CUFFT_MAX_RANK];
    for (int i = 0; i < p->axis_count; i++) {
        lengths[i] = p->shape[p->axes[i]];
        in_embed[i] = in.shape[p->axes[i]];
        out_embed[i] = out.shape[p->axes[i]];
    }
    /* Without embeds cuFFT takes the arrays as packed, which is its fastest case. */
    int64_t stride = elements_after_axes(p);
    bool interleaved = stride > 1;
    return cufft.make_plan(
        plan->handle, p->axis_count, lengths, interleaved ? in_embed : NULL, stride, 1,
        data_type(p->precision, in.is_complex), interleaved ? out_embed : NULL, stride, 1,
        data_type(p->precision, out.is_complex), elements_before_axes(p) * stride,
        &plan->work_bytes, data_type(p->precision, true));
}

int cufft_plan_create(const problem *p, work_area_owner owner, cufft_plan *plan) {
    *plan = (cufft_plan){0};
    int code = cufft.create(&plan->handle);
    if (code)
        return code;
    plan->exists = true;
    if (owner == CALLER_SETS_WORK_AREA)
        code = cufft.set_auto_allocation(plan->handle, 0);
    if (!code)
        code = make_plan(p, plan);
    if (owner == PLAN_ALLOCATES_WORK_AREA)
        plan->work_bytes = 0;
    if (code)
        cufft_plan_destroy(plan);
    return code;
}

int cufft_set_work_area(const cufft_plan *plan, void *work) {
    return plan->work_bytes ? cufft.set_work_area(plan->handle, work) : 0;
}

int cufft_execute(const cufft_plan *plan, skipfft_direction direction, void *in, void *out) {
    return cufft.execute(plan->handle, in, out, direction);
}

void cufft_plan_destroy(cufft_plan *plan) {
    if (plan->exists)
        cufft.destroy(plan->handle);
    *plan = (cufft_plan){0};
}
