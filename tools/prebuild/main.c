/* Writes the C file with one architecture's prebuilt kernels.
 *
 *     skipfft_prebuild PTXAS ARCH WORK_FOLDER OUTPUT.c
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/number.h"
#include "base/os.h"
#include "gpu/kernel/kernel.h"
#include "pack.h"
#include "recipe.h"
#include "target/ptx.h"

enum { MOST_CODE_BYTES = 4 << 20, ALIGNMENT = 4, BYTES_PER_LINE = 512 };

/* This program is built from the library's sources, before that has any kernels. */
const sf_prebuilt *const sf_prebuilts[] = {NULL};

typedef struct {
    uint8_t *packed;
    size_t packed_bytes;
    uint32_t bytes;
} module;

typedef struct {
    const char *ptxas, *folder;
    int arch;
    catalogue catalogue;
    sf_pass passes[MOST_KERNELS];
    sf_prebuilt_kernel kernels[MOST_KERNELS];
    module modules[MOST_KERNELS];
    FILE *output;
    uint32_t bytes; /* of data so far */
} build;

/* ---- Kernels ---- */

static void tile_kernel(void *shared, int index) {
    build *b = shared;
    const entry *e = &b->catalogue.entries[index];
    const sf_model model = {.gpu = &b->catalogue.gpu, .coefficients = &sf_fitted_coefficients};
    const measured_kernel *measured = find_measured(e, b->arch);
    sf_pass *pass = &b->passes[index];
    sf_prebuilt_kernel *kernel = &b->kernels[index];
    *pass = e->untiled.pass;
    if (measured) {
        require(follow_recipe(pass, e, &measured->recipe, model.gpu),
                "a recipe in measured.c no longer works; remove it, and measure again");
        memcpy(kernel->us, measured->us, sizeof kernel->us);
    } else if (pass->open) {
        recipe r;
        require(choose_recipe(&r, e, &model) && follow_recipe(pass, e, &r, model.gpu),
                "cannot tile a pass");
        predict_times(kernel->us, e, &r, &model);
    }
    kernel->module = e->module;
    kernel->family = sf_family_of(pass);
    kernel->length = pass->axes[0].length;
}

/* ---- Modules ---- */

static char *write_ptx(build *b, int index) {
    sf_text text = {0};
    const sf_ptx_target target = {b->arch, .is_for_cuda_12_0 = true};
    sf_ptx_header(&target, &text);
    for (int i = 0; i < b->catalogue.count; i++) {
        if (b->kernels[i].module != index)
            continue;
        sf_ir ir;
        char name[32];
        snprintf(name, sizeof name, SF_PREBUILT_NAME, i);
        require(sf_kernel_generate(&(sf_kernel){{b->passes[i]}}, &ir) == SKIPFFT_OK,
                "cannot generate a kernel");
        sf_ptx_kernel(&ir, name, &target, &text);
        b->kernels[i].shared_bytes = ir.shared_bytes;
        sf_ir_free(&ir);
    }
    char *ptx;
    require(sf_text_finish(&text, &ptx) == SKIPFFT_OK, "cannot write a module");
    return ptx;
}

static uint8_t *assemble(const build *b, const char *ptx, const char *path, size_t *bytes) {
    char text[SF_FOLDER_BYTES + SF_NAME_BYTES], cubin[sizeof text], command[4 * SF_FOLDER_BYTES];
    snprintf(text, sizeof text, "%s.ptx", path);
    snprintf(cubin, sizeof cubin, "%s.cubin", path);
    const char *outer = SF_BY_SYSTEM("", "\""); /* cmd.exe strips the first and the last quote. */
    snprintf(command, sizeof command, "%s\"%s\" -arch=sm_%d -o \"%s\" \"%s\"%s", outer, b->ptxas,
             b->arch, cubin, text, outer);
    require(sf_replace_file(text, ptx, strlen(ptx)) && system(command) == 0,
            "cannot assemble a module");
    uint8_t *code = sf_read_file(cubin, MOST_CODE_BYTES, bytes);
    require(code, "cannot read an assembled module");
    sf_remove_file(text);
    sf_remove_file(cubin);
    return code;
}

/* The file has the packed code, and then its size unpacked. */
static void write_module(const build *b, const char *ptx, const char *path) {
    size_t given = 0;
    uint8_t *assembled = assemble(b, ptx, path, &given);
    const uint32_t bytes = (uint32_t)sf_round_up((int64_t)given, SF_INSTRUCTION_BYTES);
    uint8_t *code = calloc(2, bytes), *packed = malloc(2 * (size_t)bytes);
    require(code && packed, "out of memory");
    memcpy(code, assembled, given);
    uint8_t *next = packed + pack_code(packed, code, bytes);
    sf_unpack_code(code + bytes, packed, bytes);
    require(memcmp(code, code + bytes, bytes) == 0, "a module does not unpack");
    memcpy(next, &bytes, sizeof bytes);
    require(sf_replace_file(path, packed, (size_t)(next - packed) + sizeof bytes),
            "cannot keep a module");
    free(packed);
    free(code);
    free(assembled);
}

/* Files are named by their text and their assembler, so that a change to the library assembles
 * only what it alters. */
static void build_module(void *shared, int index) {
    build *b = shared;
    char *ptx = write_ptx(b, index), path[SF_FOLDER_BYTES];
    snprintf(path, sizeof path, "%s/sm_%d_%016" PRIx64 ".packed%d", b->folder, b->arch,
             sf_hash(ptx, strlen(ptx)) ^ sf_hash(b->ptxas, strlen(b->ptxas)), PACKING_VERSION);
    module *m = &b->modules[index];
    m->packed = sf_read_file(path, MOST_CODE_BYTES, &m->packed_bytes);
    if (!m->packed) {
        write_module(b, ptx, path);
        m->packed = sf_read_file(path, MOST_CODE_BYTES, &m->packed_bytes);
    }
    require(m->packed, "cannot read a packed module");
    m->packed_bytes -= sizeof m->bytes;
    memcpy(&m->bytes, m->packed + m->packed_bytes, sizeof m->bytes);
    free(ptx);
}

/* ---- The C file ---- */

/* A string compiles far faster than a list of numbers does. Returns the offset. */
static uint32_t append(build *b, const void *data, size_t bytes) {
    uint32_t offset = b->bytes;
    for (size_t i = 0; i < bytes || b->bytes % ALIGNMENT; i++)
        fprintf(b->output, "\\%o%s", i < bytes ? ((const unsigned char *)data)[i] : 0,
                ++b->bytes % BYTES_PER_LINE ? "" : "\"\n\"");
    return offset;
}

static uint32_t append_pass(build *b, const sf_pass *pass) {
    uint32_t values[sizeof *pass / sizeof(uint32_t)];
    sf_prebuilt_word words[SF_COUNT(values) + 1];
    size_t count = 0;
    memcpy(values, pass, sizeof *pass);
    for (int i = 0; i < SF_COUNT(values); i++)
        if (values[i])
            words[count++] = (sf_prebuilt_word){(uint32_t)i, values[i]};
    words[count++] = (sf_prebuilt_word){0, 0};
    return append(b, words, count * sizeof *words);
}

static void write_file(build *b) {
    const catalogue *c = &b->catalogue;
    uint32_t offsets[MOST_KERNELS];
    fprintf(b->output,
            "/* Written by skipfft_prebuild. */\n#include \"gpu/kernel/prebuilt.h\"\n\n"
            "_Alignas(%d) static const char data[] = \"",
            ALIGNMENT);
    for (int i = 0; i < c->count; i++)
        b->kernels[i].pass = append_pass(b, &b->passes[i]);
    for (int i = 0; i < c->module_count; i++)
        offsets[i] = append(b, b->modules[i].packed, b->modules[i].packed_bytes);
    fprintf(b->output, "\";\n\nstatic const sf_prebuilt_module modules[] = {\n");
    for (int i = 0; i < c->module_count; i++)
        fprintf(b->output, "{%u, %u},\n", offsets[i], b->modules[i].bytes);
    fprintf(b->output, "};\n\nstatic const sf_prebuilt_kernel kernels[] = {\n");
    for (const sf_prebuilt_kernel *k = b->kernels; k < b->kernels + c->count; k++) {
        fprintf(b->output, "{%u, %d, %d, %d, %u, {", k->family, k->length, k->shared_bytes,
                k->module, k->pass);
        for (int i = 0; i < SF_PREBUILT_TIMES; i++)
            fprintf(b->output, "%.2fF, ", k->us[i]);
        fprintf(b->output, "}},\n");
    }
    fprintf(b->output,
            "};\n\nconst sf_prebuilt sf_prebuilt_%d = {%d, %d, %d, kernels, modules, data};\n",
            b->arch, b->arch, c->count, c->module_count);
}

int main(int argc, char **argv) {
    static build b;
    require(argc == 5, "usage: skipfft_prebuild PTXAS ARCH WORK_FOLDER OUTPUT.c");
    b.ptxas = argv[1];
    b.arch = atoi(argv[2]);
    b.folder = argv[3];
    list_catalogue(&b.catalogue, b.arch);
    sf_run_together(b.catalogue.count, tile_kernel, &b);
    sf_run_together(b.catalogue.module_count, build_module, &b);
    b.output = fopen(argv[4], "w");
    require(b.output, "cannot write the output");
    write_file(&b);
    require(!ferror(b.output) && fclose(b.output) == 0, "cannot write the output");
    return EXIT_SUCCESS;
}
