#include "gpu/kernel/kernel.h"

#include <string.h>

#include "base/number.h"
#include "gpu/kernel/hermitian.h"
#include "gpu/kernel/layout.h"
#include "gpu/kernel/open.h"
#include "gpu/kernel/pipeline.h"
#include "gpu/kernel/stages.h"

int sf_first_slot(const sf_kernel *kernel, int pass) {
    int slot = 0;
    for (int i = 0; i < pass; i++)
        slot += sf_slot_count(&kernel->passes[i]);
    return slot;
}

static void emit_specialised(sf_ir *ir, const sf_kernel *kernel) {
    sf_schedule schedules[SF_MAX_PIPELINED];
    const sf_pass *first = &kernel->passes[0];
    ir->threads = first->threads;
    ir->cluster = first->cluster;
    ir->resident_blocks = first->resident_blocks;
    for (int i = 0; i < sf_kernel_passes(kernel); i++) {
        sf_schedule_build(&schedules[i], &kernel->passes[i]);
        sf_layouts_pad(&schedules[i]);
        ir->shared_bytes = (int)sf_max(ir->shared_bytes, schedules[i].shared_bytes);
    }
    if (first->pipelined)
        sf_emit_pipeline(ir, kernel, schedules);
    else
        sf_emit_tile(ir, &schedules[0], 0, sf_ir_special(ir, SF_OP_CLUSTER), 0);
}

skipfft_status sf_kernel_generate(const sf_kernel *kernel, sf_ir *ir) {
    sf_ir_begin(ir);
    if (kernel->passes[0].generic == SF_GENERIC_HERMITIAN)
        sf_emit_hermitian(ir, kernel->passes[0].working);
    else if (kernel->passes[0].generic)
        sf_emit_generic(ir, kernel->passes);
    else
        emit_specialised(ir, kernel);
    return sf_ir_finish(ir);
}

sf_pass sf_generic_key(const sf_pass *pass) {
    return (sf_pass){.cluster = 1,
                     .working = pass->working,
                     .reversed = sf_is_real_kernel(pass->generic) && pass->reversed,
                     .generic = pass->generic};
}

int32_t sf_list_tables(sf_tables *tables, sf_script *script, const sf_pass *pass, sf_grid *grid) {
    if (pass->generic)
        return sf_write_script(script, tables, pass);
    sf_schedule schedule;
    sf_schedule_build(&schedule, pass);
    if (pass->open)
        sf_list_open_tables(tables, grid->open, &schedule);
    else
        memcpy(tables, &schedule.tables, sf_tables_key_bytes(&schedule.tables));
    return 0;
}
