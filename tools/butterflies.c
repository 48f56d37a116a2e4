/* Writes the CPU's codelets as C, which the build compiles for each instruction set and precision.
 *
 *     skipfft_butterflies lines|small|whole OUTPUT.c
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/kernels.h"
#include "math/codelet.h"
#include "target/simd.h"

static sf_place pair_at(sf_space space, int offset) {
    return (sf_place){.space = space, .format = SF_FORMAT_F64, .count = 2, .offset = offset};
}

static sf_complex load_pair(sf_ir *ir, sf_space space, int offset) {
    sf_ref parts[2];
    sf_ir_load(ir, pair_at(space, offset), parts);
    return sf_complex_of(parts);
}

static void store_pair(sf_ir *ir, int offset, sf_term re, sf_term im) {
    sf_ref parts[2];
    parts[0] = sf_term_value(ir, re, SF_F64);
    parts[1] = sf_term_value(ir, im, SF_F64);
    sf_ir_store(ir, pair_at(SF_SPACE_GLOBAL, offset), parts);
}

static void write_statements(sf_ir *ir, bool frugal, sf_text *text) {
    text->failed |= sf_ir_finish(ir) != SKIPFFT_OK;
    sf_simd_statements(ir, frugal, text);
    sf_ir_free(ir);
}

static void write_table(const char *name, sf_text *table, sf_text *text) {
    text->failed |= table->failed;
    if (!table->failed)
        sf_print(text, "const sf_%s NAMED(%s) = {\n%s};\n", name, name, table->chars);
    free(table->chars);
}

/* ---- For groups of lines ---- */

static void write_body(int radix, bool twiddled, sf_text *text) {
    sf_ir ir;
    sf_complex x[SF_LARGEST_BUTTERFLY];
    sf_ir_begin(&ir);
    for (int j = 0; j < radix; j++) {
        x[j] = load_pair(&ir, SF_SPACE_GLOBAL, j);
        if (twiddled && j > 0)
            x[j] = sf_multiply(&ir, x[j], load_pair(&ir, SF_SPACE_TABLE, j - 1));
    }
    sf_codelet(&ir, radix, x);
    for (int k = 0; k < radix; k++)
        store_pair(&ir, k, x[k].re, x[k].im);
    write_statements(&ir, true, text);
}

/* The kinds of codelet. `stage` starts the names of the macros in src/cpu/simd that give its loop,
 * loads and stores; `table` and `index` say where it goes in sf_codelets. */
static const struct {
    const char *stage, *layout, *table, *index, *condition;
    bool twiddled;
    const char *argument;
    int least_radix;
} kinds[] = {
    {"FIRST", "SF_SPLIT", "loops", "[0][SF_SPLIT]", "1", false, "sf_stage_arguments", 1},
    {"FIRST", "SF_INTERLEAVED", "loops", "[0][SF_INTERLEAVED]", "1", false, "sf_stage_arguments",
     1},
    {"FIRST", "SF_SCATTERED", "loops", "[0][SF_SCATTERED]", "CAN_SCATTER", false,
     "sf_stage_arguments", 1},
    {"LATER", "SF_SPLIT", "loops", "[1][SF_SPLIT]", "1", true, "sf_stage_arguments", 1},
    {"LATER", "SF_INTERLEAVED", "loops", "[1][SF_INTERLEAVED]", "1", true, "sf_stage_arguments", 1},
    {"LATER", "SF_SCATTERED", "loops", "[1][SF_SCATTERED]", "CAN_SCATTER", true,
     "sf_stage_arguments", 1},
    {"ONLY", "SF_INTERLEAVED", "only", "", "1", false, "sf_stage_arguments", 1},
    {"COLUMNS", "SF_INTERLEAVED", "columns", "", "1", false, "sf_stage_arguments", 2},
    {"ROWS", "SF_SCATTERED", "rows", "", "1", false, "sf_short_rows", 2}};

static void write_kind(int kind, sf_text *text, sf_text *table) {
    const char *stage = kinds[kind].stage, *layout = kinds[kind].layout;
    sf_print(text, "#if %s\n#define LOAD %s_LOAD\n#define STORE %s_STORE\n", kinds[kind].condition,
             stage, stage);
    sf_print(table, "#if %s\n", kinds[kind].condition);
    for (int radix = kinds[kind].least_radix; radix <= SF_LARGEST_BUTTERFLY; radix++) {
        sf_print(text, "static void %s_%s_%d(const %s *arguments) {\nEACH_%s(%d, %s) {\n", stage,
                 layout, radix, kinds[kind].argument, stage, radix, layout);
        write_body(radix, kinds[kind].twiddled, text);
        sf_print(text, "}\n}\n\n");
        sf_print(table, ".%s[%d]%s = %s_%s_%d,\n", kinds[kind].table, radix, kinds[kind].index,
                 stage, layout, radix);
    }
    sf_print(text, "#undef LOAD\n#undef STORE\n#endif\n\n");
    sf_print(table, "#endif\n");
}

static void write_for_lines(sf_text *text) {
    sf_text table = {0};
    sf_print(text, "#include \"cpu/simd/short_rows.h\"\n#include \"cpu/simd/codelet_loops.h\"\n\n");
    for (int kind = 0; kind < SF_COUNT(kinds); kind++)
        write_kind(kind, text, &table);
    write_table("codelets", &table, text);
}

/* ---- For small transforms: see src/cpu/simd/small_loops.h ---- */

/* With `defers`, the constant factors of the imaginary parts are left to STORE. */
static void write_from_reals(int radix, bool defers, const char *loop, sf_text *text) {
    sf_ir ir;
    sf_complex x[SF_LARGEST_SMALL_RADIX];
    sf_ir_begin(&ir);
    for (int j = 0; j < radix; j++)
        x[j] = (sf_complex){.re = load_pair(&ir, SF_SPACE_GLOBAL, j).re};
    sf_codelet(&ir, radix, x);
    if (defers)
        sf_print(text, "enum { radix = %d };\nstatic const real b_factors[] = {", radix);
    for (int k = 0; k <= radix / 2; k++) {
        if (defers)
            sf_print(text, "(real)%a, ", x[k].im.ref ? (double)x[k].im.scale : 0);
        store_pair(&ir, k, x[k].re, defers ? sf_term_of(x[k].im.ref) : x[k].im);
    }
    sf_print(text, "%sEACH_%s {\n", defers ? "};\n" : "", loop);
    write_statements(&ir, false, text);
}

/* x = Re DFT(conj X), where each bin but DC and Nyquist stands for two. */
static void write_to_reals(int radix, sf_text *text) {
    sf_ir ir;
    sf_complex x[SF_LARGEST_SMALL_RADIX] = {0};
    sf_ir_begin(&ir);
    for (int k = 0; k <= radix / 2; k++) {
        x[k] = load_pair(&ir, SF_SPACE_GLOBAL, k);
        x[k] =
            2 * k % radix ? sf_complex_scale(sf_conjugate(x[k]), 2) : (sf_complex){.re = x[k].re};
    }
    sf_codelet_to_real(&ir, radix, x);
    for (int j = 0; j < radix; j++)
        store_pair(&ir, j, x[j].re, (sf_term){0});
    sf_print(text, "EACH_TO_REALS {\n");
    write_statements(&ir, false, text);
}

static void write_split(int radix, const char *loop, sf_text *text) {
    sf_print(text, "enum { radix = %d };\nEACH_%s {\n", radix, loop);
    write_body(radix, true, text);
}

/* Radices above 16 cost most of the time to compile, so each kind gets only those that it needs.
 * A leaf has them all, since it is a whole axis of two. */
static const struct {
    const char *part, *loop, *table, *condition;
    int larger[12];
} small_kinds[] = {
    {"small", "LEAF", "leaf", "radix >= WIDTH", {18, 20, 21, 22, 24, 25, 26, 27, 28, 30, 32}},
    {"small", "TWIDDLED", "twiddled", "1", {20, 25, 32}},
    {"small",
     "SPLIT_LEAF",
     "split_leaf",
     "HAS_SPLIT && radix >= LANES && radix % WIDTH == 0",
     {20, 24, 28, 32}},
    {"small", "SPLIT_MIDDLE", "split_middle", "HAS_SPLIT", {0}},
    {"small", "SPLIT_LAST", "split_last", "HAS_SPLIT", {0}},
    {"small", "FACTORED_LAST", "factored_last", "HAS_SPLIT && radix >= 4 && radix <= 10", {0}},
    {"whole", "COMPLEX", "whole[SF_COMPLEX_LINES]", "HAS_WHOLE", {18, 20, 21, 25, 27}},
    {"whole",
     "FROM_REALS",
     "whole[SF_FROM_REALS]",
     "HAS_WHOLE",
     {18, 20, 21, 22, 24, 25, 26, 27, 28, 30, 32}},
    {"whole",
     "TO_REALS",
     "whole[SF_TO_REALS]",
     "HAS_WHOLE",
     {18, 20, 21, 22, 24, 25, 26, 27, 28, 30, 32}}};

static void write_small_codelet(int kind, int radix, sf_text *text, sf_text *table) {
    const char *loop = small_kinds[kind].loop, *condition = small_kinds[kind].condition;
    const bool whole = strcmp(small_kinds[kind].part, "whole") == 0;
    sf_print(text, "#define radix %d\n#if %s\n#undef radix\n", radix, condition);
    sf_print(text, "static void %s_%d(const %s, const void *from, void *to%s) {\n", loop, radix,
             whole ? "void *stage" : "sf_small_stage *s", whole ? "" : ", const char *ahead");
    if (strcmp(loop, "TO_REALS") == 0)
        write_to_reals(radix, text);
    else if (strstr(loop, "_MIDDLE") || strstr(loop, "_LAST"))
        write_split(radix, loop, text);
    else
        write_from_reals(radix, strcmp(loop, "FROM_REALS") != 0, loop, text);
    sf_print(text, "}\n}\n#define HAS_%s_%d\n#endif\n#undef radix\n\n", loop, radix);
    sf_print(table, "#ifdef HAS_%s_%d\n.%s[%d] = %s_%d,\n#endif\n", loop, radix,
             small_kinds[kind].table, radix, loop, radix);
}

/* Whole codelets use 16 bytes of a register, so AVX-512 takes those of AVX2. */
static void write_small(const char *part, sf_text *text) {
    const bool whole = strcmp(part, "whole") == 0;
    sf_text table = {0};
    sf_print(&table, "%s = NULL,\n", whole ? ".whole[0][0]" : ".leaf[0]");
    if (whole)
        sf_print(text, "#if VECTOR_BYTES < 64\n#define HAS_WHOLE 1\n#endif\n#undef "
                       "VECTOR_BYTES\n#define VECTOR_BYTES 16\n");
    sf_print(text, "#include \"cpu/simd/small_split_loops.h\"\n\n");
    for (int kind = 0; kind < SF_COUNT(small_kinds); kind++) {
        const char *loop = small_kinds[kind].loop;
        if (strcmp(small_kinds[kind].part, part) != 0)
            continue;
        sf_print(text,
                 "#define LOAD %s_LOAD\n#define STORE %s_STORE\n#define STORE_BIN %s_STORE_BIN\n"
                 "#define TABLE %s_TABLE\n",
                 loop, loop, loop, loop);
        for (int radix = 2; radix <= 16; radix++)
            write_small_codelet(kind, radix, text, &table);
        for (const int *radix = small_kinds[kind].larger; *radix; radix++)
            write_small_codelet(kind, *radix, text, &table);
        sf_print(text, "#undef LOAD\n#undef STORE\n#undef STORE_BIN\n#undef TABLE\n\n");
    }
    write_table(whole ? "whole_codelets" : "small_codelets", &table, text);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: skipfft_butterflies lines|small|whole OUTPUT.c\n", stderr);
        return EXIT_FAILURE;
    }
    sf_text text = {0};
    sf_print(&text, "/* Written by tools/butterflies.c. */\n");
    if (strcmp(argv[1], "lines") == 0)
        write_for_lines(&text);
    else
        write_small(argv[1], &text);
    FILE *file = text.failed ? NULL : fopen(argv[2], "w");
    bool written = file && fputs(text.chars, file) >= 0;
    written = file && fclose(file) == 0 && written;
    free(text.chars);
    if (!written)
        fprintf(stderr, "skipfft_butterflies: cannot write %s\n", argv[2]);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
