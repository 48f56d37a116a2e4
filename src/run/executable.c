#include "run/executable.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/os.h"

static int passes_from(const sf_route *route, int pass) {
    return (int)sf_max(1, route->passes[pass].tiling.pass.fused);
}

void sf_route_kernel(const sf_route *route, int pass, sf_kernel *kernel) {
    memset(kernel, 0, sizeof *kernel);
    for (int i = 0; i < passes_from(route, pass); i++)
        kernel->passes[i] = route->passes[pass + i].tiling.pass;
}

/* ---- Loading ---- */

static void prepare_slots(sf_stage *stage, const sf_planned_pass *passes) {
    const sf_kernel *kernel = &stage->loaded->kernel;
    const sf_grid *grids[SF_MAX_FUSED];
    int count = sf_kernel_passes(kernel);
    for (int i = 0; i < count; i++) {
        sf_slot *slots = stage->slots + sf_first_slot(kernel, i);
        grids[i] = &passes[i].tiling.grid;
        sf_set_grid(slots, &kernel->passes[i], grids[i]);
        slots[SF_SLOT_TABLES].pointer = stage->loaded->tables + sf_table_offset(kernel, i);
        slots[SF_SLOT_TABLES_AGAIN] = slots[SF_SLOT_TABLES];
    }
    stage->slot_count = sf_first_slot(kernel, count) + (count > 1 ? SF_FUSED_SLOTS : 0);
    stage->clusters = count > 1 ? sf_set_pipeline(stage->slots, kernel, grids, &passes->pipeline)
                                : sf_tile_count(&kernel->passes[0], &passes->tiling.grid);
}

typedef struct {
    sf_executable *executable;
    int first_pass[(SKIPFFT_MAX_RANK + 1) * SF_MAX_JOB_PASSES];
    sf_mutex mutex;
    skipfft_status status;
    char message[SF_MESSAGE_BYTES];
} loading;

static void load_stage(void *shared, int index) {
    loading *l = shared;
    int pass = l->first_pass[index];
    sf_stage *stage = &l->executable->stages[pass];
    sf_kernel kernel;
    sf_route_kernel(&l->executable->route, pass, &kernel);
    skipfft_status status = sf_cache_acquire(&stage->loaded, &l->executable->device, &kernel);
    if (status == SKIPFFT_OK) {
        prepare_slots(stage, &l->executable->route.passes[pass]);
        return;
    }
    sf_lock(&l->mutex);
    l->status = status;
    memcpy(l->message, sf_message(), sizeof l->message);
    sf_unlock(&l->mutex);
}

skipfft_status sf_executable_load(sf_executable *executable) {
    const sf_route *route = &executable->route;
    executable->stages = calloc((size_t)route->pass_count, sizeof *executable->stages);
    if (!executable->stages)
        return sf_out_of_memory("a plan");
    loading l = {executable, .mutex = SF_MUTEX_INIT};
    int count = 0;
    for (int pass = 0; pass < route->pass_count; pass += passes_from(route, pass))
        l.first_pass[count++] = pass;
    sf_run_together(count, load_stage, &l);
    sf_cache_trim(false);
    return l.status == SKIPFFT_OK ? SKIPFFT_OK : sf_fail(l.status, "%s", l.message);
}

void sf_executable_free(sf_executable *executable) {
    for (int i = 0; executable->stages && i < executable->route.pass_count; i++)
        if (executable->stages[i].loaded)
            sf_cache_release(executable->stages[i].loaded);
    free(executable->stages);
    sf_route_free(&executable->route);
}

/* ---- Running ---- */

/* The part of the scale that the passes before `end` have applied. A pass that writes 16-bit values
 * takes its share, so that they stay in range; as a power of two, that costs no accuracy. */
static double scale_before(const sf_executable *e, double scale, int end) {
    if (end == e->route.pass_count)
        return scale;
    if (sf_format_bytes(e->problem.format) > 2)
        return 1;
    double points = 1, scaled_points = 1;
    for (int i = 0; i < end; i++) {
        const sf_pass *pass = &e->route.passes[i].tiling.pass;
        points *= e->route.passes[i].points;
        scaled_points = pass->sides[sf_written_side(pass)].signs ? points : scaled_points;
    }
    if (scaled_points == 1 || !(fabs(scale) < 1))
        return 1;
    return exp2(
        round(log2(fabs(scale)) * log(scaled_points) / log(sf_problem_points(&e->problem))));
}

static void set_call(sf_slot *slots, const sf_executable *e, const sf_call *call, int pass,
                     int64_t chunk) {
    const sf_planned_pass *planned = &e->route.passes[pass];
    for (int channel = SF_SIGNAL; channel <= SF_SPILL; channel++) {
        const sf_pointer *from = &planned->pointers[channel];
        slots[channel].integer = (uintptr_t)call->buffers[from->buffer] +
                                 (uint64_t)(from->offset + chunk * from->chunk_step);
    }
    /* The kernels transform forward only: the inverse is the conjugate of the conjugate's. */
    int sign = call->conjugates ? -1 : 1;
    sf_set_factors(slots, &planned->tiling.pass, pass == 0 ? sign : 1,
                   pass == e->route.pass_count - 1 ? sign : 1,
                   scale_before(e, call->scale, pass + 1) / scale_before(e, call->scale, pass));
}

static void set_ranges(sf_range *ranges, const sf_executable *e, const sf_call *call,
                       const sf_loaded *loaded) {
    const sf_problem *p = &e->problem;
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++)
        ranges[side] =
            (sf_range){call->buffers[side] - p->extent[side].below, (size_t)p->extent[side].bytes,
                       p->in_place || side != p->reversed};
    ranges[2] = (sf_range){call->buffers[SF_BUFFER_SCRATCH], (size_t)e->route.scratch_bytes, true};
    ranges[3] = (sf_range){loaded->tables, loaded->table_bytes, false};
}

skipfft_status sf_executable_launch(const sf_executable *executable, const sf_call *call,
                                    const sf_series *series, int pass, int64_t chunk) {
    const sf_stage *stage = &executable->stages[pass];
    const sf_kernel *kernel = &stage->loaded->kernel;
    const sf_planned_pass *planned = &executable->route.passes[pass];
    const sf_device *device = &executable->device;
    sf_slot slots[SF_MAX_SLOTS];
    memcpy(slots, stage->slots, (size_t)stage->slot_count * sizeof *slots);
    sf_launch launch = {stage->loaded->program, stage->clusters, slots, call->stream,
                        .capturing = call->capturing};
    set_ranges(launch.ranges, executable, call, stage->loaded);
    int count = sf_kernel_passes(kernel);
    for (int i = 0; i < count; i++)
        set_call(slots + sf_first_slot(kernel, i), executable, call, pass + i, chunk);
    if ((chunk + 1) * series->chunk > series->batch) {
        sf_grid grid = planned->tiling.grid;
        sf_set_outer_count(&grid, &planned->tiling.pass, series->batch % series->chunk);
        sf_set_grid(slots, &planned->tiling.pass, &grid);
        launch.clusters = sf_tile_count(&planned->tiling.pass, &grid);
    }
    if (count > 1) {
        char *counters = call->buffers[SF_BUFFER_SCRATCH] + planned->counters_offset;
        slots[sf_first_slot(kernel, count) + SF_FUSED_COUNTERS].pointer = counters;
        SF_TRY(device->ops->clear(counters, (size_t)sf_counter_bytes(&planned->pipeline, count),
                                  call->stream));
    }
    return device->ops->launch(device, &launch);
}

static skipfft_status launch_all(const sf_executable *e, const sf_call *call) {
    const sf_route *route = &e->route;
    for (const sf_series *series = route->series; series < route->series + route->series_count;
         series++)
        for (int64_t chunk = 0; chunk * series->chunk < series->batch; chunk++)
            for (int pass = series->first; pass < series->first + series->count;
                 pass += passes_from(route, pass))
                SF_TRY(sf_executable_launch(e, call, series, pass, chunk));
    return SKIPFFT_OK;
}

skipfft_status sf_executable_run(const sf_executable *executable, sf_call call) {
    const sf_device *device = &executable->device;
    if (executable->route.scratch_bytes == 0 || call.buffers[SF_BUFFER_SCRATCH])
        return launch_all(executable, &call);
    void *scratch;
    SF_TRY(device->ops->take_scratch(device, (size_t)executable->route.scratch_bytes, call.stream,
                                     &scratch));
    call.buffers[SF_BUFFER_SCRATCH] = scratch;
    skipfft_status status = launch_all(executable, &call);
    device->ops->give_scratch(scratch, call.stream);
    return status;
}
