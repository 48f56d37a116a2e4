/* A plan in words. */
#include <inttypes.h>

#include "gpu/kernel/layout.h"
#include "gpu/planner/plan.h"

static void describe_axis(const sf_axis *axis, bool real, sf_text *text) {
    static const char *const methods[] = {[SF_RADER] = "Rader", [SF_BLUESTEIN] = "Bluestein"};
    sf_print(text, "%s%d = ", real ? "real " : "", axis->length);
    for (int i = 0; i < axis->radix_count; i++) {
        sf_print(text, "%s", i > 0 ? "x" : "");
        if (i == axis->direct_count)
            sf_print(text, "%s(", methods[axis->method]);
        sf_print(text, "%d", axis->radices[i]);
    }
    sf_print(text, "%s",
             axis->direct_count < axis->radix_count ? ")"
             : axis->method == SF_CONVOLVE          ? " and back"
                                                    : "");
}

static int32_t shared_bytes(const sf_pass *pass) {
    if (pass->generic) {
        sf_generic_schedule schedule;
        sf_generic_schedule_build(&schedule, pass);
        return schedule.elements * 2 * sf_format_bytes(pass->working);
    }
    sf_schedule schedule;
    sf_schedule_build(&schedule, pass);
    sf_layouts_pad(&schedule);
    return schedule.shared_bytes;
}

void sf_describe_pass(const sf_pass *pass, const sf_grid *grid, sf_text *text) {
    int64_t lines = 1;
    for (int a = 0; a < pass->axis_count; a++) {
        if (pass->axes[a].method == SF_PASSIVE) {
            lines *= pass->axes[a].length;
            continue;
        }
        sf_print(text, "%s", a > 0 ? ", " : "");
        sf_axis axis = pass->axes[a];
        if (pass->open && axis.method == SF_BLUESTEIN)
            axis.length = grid->open[SF_OPEN_BOUND + SF_SIGNAL];
        describe_axis(&axis, a == 0 && pass->halved, text);
    }
    sf_print(text, "%s; %" PRId64 " line%s", pass->axes[0].method == SF_PASSIVE ? "copy" : "",
             lines, lines == 1 ? "" : "s");
    if (pass->sides[sf_read_side(pass)].buffered)
        sf_print(text, sf_is_bulk(pass, sf_read_side(pass)) ? ", bulk in" : ", buffered in");
    if (pass->sides[sf_written_side(pass)].buffered)
        sf_print(text, sf_is_bulk(pass, sf_written_side(pass)) ? ", bulk out" : ", buffered out");
    if (sf_is_zipped(pass))
        sf_print(text, ", zipped");
    if (pass->in_time)
        sf_print(text, ", DIT");
    if (pass->lines_first)
        sf_print(text, ", lines first");
    if (pass->rolled)
        sf_print(text, ", looped");
    if (pass->fused.twisted_length)
        sf_print(text, ", twisted");
    if (pass->fused.convolves)
        sf_print(text, ", filtered and back");
    if (pass->fused.frames.role)
        sf_print(text, pass->fused.frames.role == SF_FRAMES_CUT ? ", framed" : ", overlap-added");
    if (pass->prefetch_distance)
        sf_print(text, ", prefetched");
    sf_print(text, "; %" PRId64 " x ", sf_tile_count(pass, grid));
    if (pass->cluster > 1)
        sf_print(text, "%d blocks x ", pass->cluster);
    sf_print(text, "%d threads, %.1f KB shared, %d resident", pass->threads,
             shared_bytes(pass) / 1024.0, pass->resident_blocks);
    if (pass->generic || pass->open)
        sf_print(text, "; %s", pass->open ? "prebuilt" : "generic");
}

void sf_describe_gpu_plan(const sf_gpu_plan *plan, sf_text *text) {
    sf_print(text, "%d pass%s, %" PRId64 " bytes of scratch, about %.1f us\n", plan->pass_count,
             plan->pass_count == 1 ? "" : "es", plan->scratch_bytes, plan->us);
    for (const sf_series *series = plan->series; series < plan->series + plan->series_count;
         series++) {
        if (series->chunk < series->batch)
            sf_print(text, "  in chunks of %" PRId64 " out of %" PRId64 ":\n", series->chunk,
                     series->batch);
        for (int i = series->first; i < series->first + series->count; i++) {
            const sf_tiling *tiling = &plan->passes[i].tiling;
            sf_print(text, "  pass %d: ", i + 1);
            sf_describe_pass(&tiling->pass, &tiling->grid, text);
            sf_print(text, "%s; %.1f us\n",
                     tiling->pass.pipelined ? "; pipelined through the L2" : "", tiling->us);
        }
    }
}
