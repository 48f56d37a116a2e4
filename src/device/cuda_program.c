/* Compiles, loads and launches kernels. */
#include <stdlib.h>
#include <string.h>

#include "base/memo.h"
#include "base/number.h"
#include "device/cuda.h"
#include "device/cuda_driver.h"
#include "device/jit_link.h"
#include "target/ptx.h"

enum { PORTABLE_CLUSTER = 8, EARLY_LAUNCH_ARCH = 90 };

/* Versions of the driver. */
enum { CUDA_12_1 = 12010, EARLY_LAUNCH_IN_GRAPHS_VERSION = 12030 };

typedef struct {
    void *module, *function; /* the module only if it is the program's own */
    unsigned threads, cluster, shared_bytes;
    size_t code_bytes;
    bool fits; /* its clusters fit the context that loaded it */
    bool has_callbacks;
} program;

/* With the kernel's key and the library's build, all that decides its machine code. */
typedef struct {
    int32_t arch, driver_version;
} compiler;

/* On disk, the code is followed by the bytes of shared memory. */
static bool recall(program *p, const sf_memo *memo) {
    size_t bytes = 0;
    char *value = sf_memo_get(memo, &bytes);
    bool recalled =
        value && bytes > sizeof p->shared_bytes && sf_cu.cuModuleLoadData(&p->module, value) == 0;
    if (recalled) {
        p->code_bytes = bytes - sizeof p->shared_bytes;
        memcpy(&p->shared_bytes, value + p->code_bytes, sizeof p->shared_bytes);
    }
    free(value);
    return recalled;
}

static void remember(const program *p, const sf_memo *memo, const void *code) {
    char *value = malloc(p->code_bytes + sizeof p->shared_bytes);
    if (!value)
        return;
    memcpy(value, code, p->code_bytes);
    memcpy(value + p->code_bytes, &p->shared_bytes, sizeof p->shared_bytes);
    sf_memo_put(memo, value, p->code_bytes + sizeof p->shared_bytes);
    free(value);
}

/* The linker compiles on any number of threads at once, and holds up no launches meanwhile;
 * loading the text as a module would do both. */
static skipfft_status compile(program *p, char *ptx, const sf_memo *memo) {
    char log[SF_MESSAGE_BYTES / 2] = "";
    int options[] = {SF_CU_JIT_ERROR_LOG_BUFFER, SF_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log}, *linker, *code;
    SF_CUDA_TRY(cuLinkCreate_v2(2, options, values, &linker), "starting its compiler");
    int result = sf_cu.cuLinkAddData_v2(linker, SF_CU_JIT_INPUT_PTX, ptx, strlen(ptx) + 1,
                                        SF_KERNEL_NAME, 0, NULL, NULL);
    if (result == 0)
        result = sf_cu.cuLinkComplete(linker, &code, &p->code_bytes);
    if (result == 0)
        result = sf_cu.cuModuleLoadData(&p->module, code);
    if (result == 0)
        remember(p, memo, code);
    skipfft_status status = sf_cuda_status(result, "compiling a kernel");
    if (status != SKIPFFT_OK && log[0])
        skipfft_set_error_message("%s: %s", sf_message(), log);
    sf_cu.cuLinkDestroy(linker);
    return status;
}

/* Callbacks from a toolkit that is newer than the driver come as PTX that the driver cannot read,
 * and no prebuilt kernel can stand in for theirs. But a driver does run the machine code of every
 * toolkit of its major version. */
static bool compile_by_toolkit(program *p, const char *ptx, int arch, const sf_memo *memo) {
    bool loaded = false;
    void *code;
    for (int next = 0; !loaded && (code = sf_jit_link_compile(&next, ptx, arch, &p->code_bytes));) {
        loaded = sf_cu.cuModuleLoadData(&p->module, code) == 0;
        if (loaded)
            remember(p, memo, code);
        free(code);
    }
    return loaded;
}

static skipfft_status find_module(program *p, const sf_source *source, int arch) {
    sf_memo memo = {
        "kernel",
        {{source->key, source->key_bytes}, {&(compiler){arch, sf_cu.version}, sizeof(compiler)}}};
    if (recall(p, &memo))
        return SKIPFFT_OK;
    p->module = NULL;
    sf_ir ir;
    char *ptx;
    SF_TRY(source->generate(source->key, &ir));
    p->shared_bytes = (unsigned)ir.shared_bytes;
    const sf_ptx_target target = {arch, source->callbacks, sf_cu.version < CUDA_12_1};
    skipfft_status status = sf_ptx_module(&ir, &target, &ptx);
    sf_ir_free(&ir);
    SF_TRY(status);
    status = compile(p, ptx, &memo);
    if (status != SKIPFFT_OK && source->callbacks && compile_by_toolkit(p, ptx, arch, &memo))
        status = SKIPFFT_OK;
    free(ptx);
    return status;
}

/* Asks about the current context, which may own only a part of the GPU: under MPS or MIG, or as a
 * green context. A cluster needs all its SMs in one GPC of that part. */
static bool holds_a_cluster(const program *p, void *stream) {
    const sf_cuda_launch_config config = {
        {p->cluster, 1, 1}, {p->threads, 1, 1}, p->shared_bytes, .stream = stream};
    int clusters = 0;
    return sf_cu.cuOccupancyMaxActiveClusters(&clusters, p->function, &config) == 0 && clusters > 0;
}

bool sf_cuda_fits(const sf_device *device, const void *loaded, void *stream) {
    const program *p = loaded;
    void *context;
    if (p->cluster == 1 || sf_cu.cuStreamGetCtx(stream, &context) != 0 ||
        context == device->context || sf_cu.cuCtxPushCurrent_v2(context) != 0)
        return p->fits;
    const bool fits = holds_a_cluster(p, stream);
    sf_cu.cuCtxPopCurrent_v2(&context);
    return fits;
}

static skipfft_status prepare(program *p, const sf_source *source, const sf_gpu *gpu) {
    const char *doing = "loading a kernel";
    SF_CUDA_TRY(cuModuleGetFunction(&p->function, p->module ? p->module : source->module,
                                    p->module ? SF_KERNEL_NAME : source->name),
                doing);
    SF_CUDA_TRY(cuFuncSetAttribute(p->function, SF_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                   p->threads ? (int)p->shared_bytes : gpu->shared_per_block),
                doing);
    if (p->cluster > PORTABLE_CLUSTER)
        SF_CUDA_TRY(cuFuncSetAttribute(p->function,
                                       SF_CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1),
                    doing);
    /* Such clusters fill a GPC unevenly, and run up to 8% faster where the hardware may balance
     * their blocks. Those of 16 would lose as much. */
    if (!sf_is_power_of_two(p->cluster))
        SF_CUDA_TRY(cuFuncSetAttribute(p->function,
                                       SF_CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
                                       SF_CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING),
                    doing);
    p->fits = p->cluster == 1 || holds_a_cluster(p, NULL);
    return SKIPFFT_OK;
}

skipfft_status sf_cuda_load(const sf_device *device, const sf_source *source, void **loaded,
                            size_t *bytes) {
    program *p = malloc(sizeof *p);
    if (!p)
        return sf_out_of_memory("a kernel");
    *p = (program){.threads = (unsigned)source->threads,
                   .cluster = (unsigned)source->cluster,
                   .shared_bytes = (unsigned)source->shared_bytes,
                   .has_callbacks = source->callbacks};
    skipfft_status status = source->module ? SKIPFFT_OK : find_module(p, source, device->gpu.arch);
    if (status == SKIPFFT_OK)
        status = prepare(p, source, &device->gpu);
    if (status != SKIPFFT_OK) {
        if (p->module)
            sf_cu.cuModuleUnload(p->module);
        free(p);
        return status;
    }
    *loaded = p;
    *bytes = p->code_bytes;
    return SKIPFFT_OK;
}

skipfft_status sf_cuda_load_module(const void *code, void **module) {
    const int result = sf_cu.cuModuleLoadData(module, code);
    if (result == 0 || result == SF_CUDA_ERROR_OUT_OF_MEMORY)
        return sf_cuda_status(result, "loading prebuilt kernels");
    *module = NULL;
    if (sf_is_logging())
        sf_log("compiling a prebuilt kernel again, since the driver refuses its code (error %d)",
               result);
    return SKIPFFT_OK;
}

/* Freeing memory waits for the queued work, and unlike a synchronisation it spoils no capture. */
void sf_cuda_unload_module(void *module) {
    void *memory;
    if (sf_cu.cuMemAlloc_v2(&memory, 1) == 0)
        sf_cu.cuMemFree_v2(memory);
    sf_cu.cuModuleUnload(module);
}

void sf_cuda_unload(void *loaded, bool alive) {
    program *p = loaded;
    if (alive && p->module)
        sf_cuda_unload_module(p->module);
    free(p);
}

skipfft_status sf_cuda_launch(const sf_device *device, const sf_launch *launch) {
    const program *p = launch->program;
    /* The kernel may start while the one before it ends; it waits before it touches any data. But a
     * callback may load through the read-only or the texture cache, which is defined only for data
     * that nothing writes from the kernel's start on. */
    sf_cuda_launch_attribute early = {SF_CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                      {1}};
    bool starts_early = device->gpu.arch >= EARLY_LAUNCH_ARCH && !p->has_callbacks &&
                        (!launch->capturing || sf_cu.version >= EARLY_LAUNCH_IN_GRAPHS_VERSION);
    sf_cuda_launch_config config = {{(unsigned)launch->clusters * p->cluster, 1, 1},
                                    {p->threads ? p->threads : (unsigned)launch->threads, 1, 1},
                                    p->threads ? p->shared_bytes : (unsigned)launch->shared_bytes,
                                    launch->stream,
                                    &early,
                                    starts_early};
    void *arguments[] = {(void *)launch->slots};
    SF_CUDA_TRY(cuLaunchKernelEx(&config, p->function, arguments, NULL), "launching a kernel");
    return SKIPFFT_OK;
}
