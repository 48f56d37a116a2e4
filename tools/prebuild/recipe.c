#include "recipe.h"

#include <math.h>

#include "base/number.h"
#include "gpu/kernel/layout.h"
#include "gpu/kernel/open.h"
#include "gpu/planner/catalogue.h"
#include "gpu/planner/threads.h"
#include "gpu/planner/tile_batch.h"

/* The bound on N1 of the four-step twiddles; beyond that their tables are split. */
enum { MOST_DONE = 4096 };

const measured_kernel *find_measured(const entry *e, int arch) {
    for (const measured_kernel *k = measured_kernels; arch == measured_arch && k->name; k++)
        if (strcmp(k->name, e->name) == 0)
            return k;
    return NULL;
}

bool choose_recipe(recipe *r, const entry *e, const sf_model *model) {
    sf_tiling tiling;
    sf_find_tiling(&tiling, model, &e->untiled, INFINITY);
    const sf_pass *pass = &tiling.pass;
    if (!isfinite(tiling.us) || pass->axis_count > 2)
        return false;
    /* A prefetch follows the nominal strides, which are near the true ones only in rows. */
    const bool may_prefetch = !sf_is_open_stride(pass, 0, sf_read_side(pass));
    *r = (recipe){sf_cut_width(pass),
                  pass->threads,
                  pass->resident_blocks,
                  may_prefetch ? pass->prefetch_distance : 0,
                  pass->direct_table_bytes,
                  pass->axes[0].method,
                  pass->axes[0].direct_count,
                  .buffered = {pass->sides[SF_SIGNAL].buffered, pass->sides[SF_SPECTRUM].buffered},
                  pass->in_time,
                  pass->lines_first,
                  pass->rolled};
    memcpy(r->radices, pass->axes[0].radices, pass->axes[0].radix_count);
    return true;
}

/* The tiling of the typical problem. */
static bool tile(sf_tiling *tiling, const entry *e, const recipe *r, const sf_gpu *gpu) {
    sf_pass *pass = &tiling->pass;
    const sf_tile_batch batch = {0, r->lines > 1 ? 0 : SF_NONE, r->lines};
    if (!sf_apply_tile_batch(pass, &tiling->grid, &e->untiled, batch))
        return false;
    sf_axis *axis = pass->axes;
    axis->method = r->method;
    axis->direct_count = r->direct_count;
    memcpy(axis->radices, r->radices, sizeof axis->radices);
    for (axis->radix_count = 0;
         axis->radix_count < SF_MAX_RADICES && r->radices[axis->radix_count];)
        axis->radix_count++;
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++)
        pass->sides[side].buffered = r->buffered[side];
    pass->threads = r->threads;
    pass->resident_blocks = r->resident_blocks;
    pass->shared_limit = sf_shared_limit(gpu, r->resident_blocks);
    pass->prefetch_distance = r->prefetch_distance;
    pass->direct_table_bytes = r->direct_table_bytes;
    pass->in_time = r->in_time;
    pass->lines_first = r->lines_first;
    pass->rolled = r->rolled;
    pass->cluster = 1;
    pass->ragged = r->lines > 1;
    return true;
}

bool follow_recipe(sf_pass *pass, const entry *e, const recipe *r, const sf_gpu *gpu) {
    sf_tiling tiling;
    if (!tile(&tiling, e, r, gpu))
        return false;
    *pass = tiling.pass;
    pass->loop_count = pass->halved || pass->axes[0].method == SF_CONVOLVE ? 2 : 3;
    pass->done_count = pass->done_length ? MOST_DONE : 1;
    pass->place_count =
        pass->chirp_bound || (pass->nyquist_column && !pass->halved) ? INT32_MAX / 2 : 1;
    sf_schedule schedule;
    return sf_schedule_build(&schedule, pass) && schedule.shared_bytes <= gpu->shared_per_block &&
           (schedule.tables.count <= SF_OPEN_VALUES - SF_OPEN_TABLES || !sf_has_open_tables(pass));
}

void predict_times(float *us, const entry *e, const recipe *r, const sf_model *model) {
    sf_tiling tiling;
    tile(&tiling, e, r, model->gpu);
    sf_schedule schedule;
    sf_schedule_build(&schedule, &tiling.pass);
    sf_layouts_pad(&schedule);
    for (int i = 1; i < tiling.pass.loop_count; i++)
        tiling.grid.loops[i].count = 1;
    for (int i = 0; i < SF_PREBUILT_TIMES; i++) {
        sf_work work;
        tiling.grid.loops[0].count =
            ((int64_t)model->gpu->sms << i) * sf_lines_in_step(&tiling.pass) / r->lines;
        tiling.grid.line_count = tiling.grid.loops[0].count * tiling.grid.loops[0].stride[SF_LINE];
        sf_count_work(&work, &schedule, &tiling.grid);
        us[i] = (float)fmax(i ? us[i - 1] : 0, sf_predict(model, &schedule, &work, INFINITY));
    }
}
