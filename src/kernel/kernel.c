#include "kernel/kernel.h"

#include <stdlib.h>

#include "base/number.h"
#include "kernel/layout.h"
#include "kernel/pipeline.h"
#include "kernel/steps.h"
#include "kernel/tables.h"

int sf_first_slot(const sf_kernel *kernel, int pass) {
    int slot = 0;
    for (int i = 0; i < pass; i++)
        slot += sf_slot_count(&kernel->passes[i]);
    return slot;
}

skipfft_status sf_kernel_generate(const sf_kernel *kernel, sf_ir *ir) {
    sf_schedule schedules[SF_MAX_FUSED];
    const sf_pass *first = &kernel->passes[0];
    sf_ir_begin(ir);
    ir->threads = first->threads;
    ir->cluster = first->cluster;
    ir->resident_blocks = first->resident_blocks;
    for (int i = 0; i < sf_kernel_passes(kernel); i++) {
        sf_schedule_build(&schedules[i], &kernel->passes[i]);
        sf_layouts_pad(&schedules[i]);
        ir->shared_bytes = (int)sf_max(ir->shared_bytes, schedules[i].shared_bytes);
    }
    /* The next kernel's blocks may get ready at once, as this one's did. */
    sf_ir_sync(ir, SF_OP_GRID_RELEASE, 0);
    if (first->fused)
        sf_emit_pipeline(ir, kernel, schedules);
    else
        sf_emit_tile(ir, &schedules[0], 0, sf_ir_special(ir, SF_OP_CLUSTER), 0);
    return sf_ir_finish(ir);
}

int64_t sf_table_offset(const sf_kernel *kernel, int pass) {
    int64_t offset = 0;
    for (int i = 0; i < pass; i++) {
        sf_schedule schedule;
        sf_schedule_build(&schedule, &kernel->passes[i]);
        offset += schedule.table_bytes;
    }
    return offset;
}

skipfft_status sf_kernel_tables(const sf_kernel *kernel, void **tables) {
    int count = sf_kernel_passes(kernel);
    char *memory = calloc((size_t)sf_table_offset(kernel, count) + 1, 1);
    skipfft_status status = memory ? SKIPFFT_OK : sf_out_of_memory("a kernel's tables");
    for (int i = 0; i < count && status == SKIPFFT_OK; i++) {
        sf_schedule schedule;
        sf_schedule_build(&schedule, &kernel->passes[i]);
        status = sf_tables_fill(&schedule, memory + sf_table_offset(kernel, i));
    }
    if (status != SKIPFFT_OK)
        free(memory);
    *tables = status == SKIPFFT_OK ? memory : NULL;
    return status;
}
