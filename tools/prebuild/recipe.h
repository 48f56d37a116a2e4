/* How the catalogue's passes are tiled: as was fastest on a GPU of the architecture, or, where none
 * has been measured, as the cost model says. */
#ifndef TOOLS_PREBUILD_RECIPE_H
#define TOOLS_PREBUILD_RECIPE_H

#include "catalogue.h"
#include "gpu/kernel/prebuilt.h"

/* What tiling decides for an open pass; see sf_pass. It has no padding bytes. */
typedef struct {
    int32_t lines, threads, resident_blocks, prefetch_distance, direct_table_bytes;
    uint8_t method, direct_count, radices[SF_MAX_RADICES];
    uint8_t buffered[2], in_time, lines_first, rolled;
} recipe;

typedef struct {
    const char *name; /* of the entry */
    recipe recipe;
    float us[SF_PREBUILT_TIMES]; /* as in sf_prebuilt_kernel */
} measured_kernel;

/* In measured.c, which skipfft_measure_catalogue writes. A name of NULL ends the list. */
extern const int measured_arch;
extern const measured_kernel measured_kernels[];

/* NULL if the entry has not been measured on this architecture. */
const measured_kernel *find_measured(const entry *e, int arch);

/* The tuning planner's choice. False if that is no tiling that an open pass can have. */
bool choose_recipe(recipe *r, const entry *e, const sf_model *model);

/* The pass of the kernel. False if the generator cannot follow the recipe. */
bool follow_recipe(sf_pass *pass, const entry *e, const recipe *r, const sf_gpu *gpu);

/* The cost model's microseconds for a recipe that can be followed, as in sf_prebuilt_kernel. */
void predict_times(float *us, const entry *e, const recipe *r, const sf_model *model);

#endif
