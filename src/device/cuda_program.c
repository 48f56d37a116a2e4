/* Compiles, loads and launches kernels. */
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/store.h"
#include "device/cuda.h"
#include "device/cuda_driver.h"
#include "target/ptx.h"

enum { PORTABLE_CLUSTER = 8, EARLY_LAUNCH_ARCH = 90, EARLY_LAUNCH_IN_GRAPHS_VERSION = 12030 };

static const char kernel_name[] = "skipfft";

typedef struct {
    void *module, *function;
    unsigned threads, cluster, shared_bytes;
} program;

/* All that decides a kernel's machine code. Two hashes, of words cut differently, stand for the
 * text. */
typedef struct {
    uint64_t hashes[2], length;
    int32_t arch, driver_version;
} image_key;

/* The linker compiles on any number of threads at once, and holds up no launches meanwhile;
 * loading the text as a module would do both. */
static skipfft_status compile(char *ptx, const sf_store *store, const image_key *key,
                              void **module) {
    char log[SF_MESSAGE_BYTES / 2] = "";
    int options[] = {SF_CU_JIT_ERROR_LOG_BUFFER, SF_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log}, *linker, *image;
    SF_CUDA_TRY(cuLinkCreate_v2(2, options, values, &linker), "starting its compiler");
    size_t bytes = 0;
    int result = sf_cu.cuLinkAddData_v2(linker, SF_CU_JIT_INPUT_PTX, ptx, strlen(ptx) + 1,
                                        kernel_name, 0, NULL, NULL);
    if (result == 0)
        result = sf_cu.cuLinkComplete(linker, &image, &bytes);
    if (result == 0)
        result = sf_cu.cuModuleLoadData(module, image);
    if (result == 0)
        sf_store_put(store, key, sizeof *key, image, bytes);
    skipfft_status status = sf_cuda_status(result, "compiling a kernel");
    if (status != SKIPFFT_OK && log[0])
        sf_set_message("%s: %s", sf_message(), log);
    sf_cu.cuLinkDestroy(linker);
    return status;
}

static skipfft_status recall_or_compile(char *ptx, int arch, void **module) {
    size_t length = strlen(ptx), bytes;
    image_key key = {
        {sf_hash(ptx, length), sf_hash(ptx + 3, length - 3)}, length, arch, sf_cu.version};
    sf_store store = sf_user_store();
    void *image = sf_store_get(&store, &key, sizeof key, &bytes);
    bool recalled = image && sf_cu.cuModuleLoadData(module, image) == 0;
    free(image);
    if (recalled)
        return SKIPFFT_OK;
    *module = NULL;
    return compile(ptx, &store, &key, module);
}

static skipfft_status prepare(program *p) {
    const char *doing = "loading a kernel";
    SF_CUDA_TRY(cuModuleGetFunction(&p->function, p->module, kernel_name), doing);
    SF_CUDA_TRY(cuFuncSetAttribute(p->function, SF_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                   (int)p->shared_bytes),
                doing);
    if (p->cluster > PORTABLE_CLUSTER)
        SF_CUDA_TRY(cuFuncSetAttribute(p->function,
                                       SF_CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1),
                    doing);
    return SKIPFFT_OK;
}

skipfft_status sf_cuda_load(const sf_device *device, sf_ir *ir, void **loaded) {
    sf_text text = {0};
    sf_ptx_header(device->card.arch, &text);
    sf_ptx_kernel(ir, kernel_name, device->card.arch, &text);
    program made = {NULL, NULL, (unsigned)ir->threads, (unsigned)ir->cluster,
                    (unsigned)ir->shared_bytes};
    sf_ir_free(ir);
    char *ptx;
    SF_TRY(sf_text_finish(&text, &ptx));
    program *p = malloc(sizeof *p);
    skipfft_status status =
        p ? recall_or_compile(ptx, device->card.arch, &made.module) : sf_out_of_memory("a kernel");
    free(ptx);
    if (status == SKIPFFT_OK)
        status = prepare(&made);
    if (status != SKIPFFT_OK || !p) {
        if (made.module)
            sf_cu.cuModuleUnload(made.module);
        free(p);
        return status;
    }
    *p = made;
    *loaded = p;
    return SKIPFFT_OK;
}

void sf_cuda_unload(void *loaded, bool alive) {
    program *p = loaded;
    if (alive)
        sf_cu.cuModuleUnload(p->module);
    free(p);
}

skipfft_status sf_cuda_launch(const sf_device *device, const sf_launch *launch) {
    const program *p = launch->program;
    /* The kernel may start while the one before it ends; it waits before it touches any data. */
    sf_cuda_launch_attribute early = {SF_CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                      {1}};
    bool starts_early = device->card.arch >= EARLY_LAUNCH_ARCH &&
                        (!launch->capturing || sf_cu.version >= EARLY_LAUNCH_IN_GRAPHS_VERSION);
    sf_cuda_launch_config config = {{(unsigned)launch->clusters * p->cluster, 1, 1},
                                    {p->threads, 1, 1},
                                    p->shared_bytes,
                                    launch->stream,
                                    &early,
                                    starts_early};
    void *arguments[] = {(void *)launch->slots};
    SF_CUDA_TRY(cuLaunchKernelEx(&config, p->function, arguments, NULL), "launching a kernel");
    return SKIPFFT_OK;
}
