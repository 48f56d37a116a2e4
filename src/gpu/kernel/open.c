#include "gpu/kernel/open.h"

void sf_list_open_tables(sf_tables *tables, int32_t *open, const sf_schedule *schedule) {
    const sf_pass *pass = schedule->pass;
    sf_begin_tables(tables, pass->working);
    for (int t = 0; t < schedule->tables.count; t++) {
        sf_table table = schedule->tables.list[t];
        if (sf_has_open_width(pass, &table)) {
            table.modulus = (int64_t)open[SF_OPEN_DONE_LENGTH] * pass->axes[0].length;
            table.columns = open[SF_OPEN_DONE_COUNT];
        } else if (table.kind == SF_TABLE_CHIRP) {
            table.modulus = open[SF_OPEN_LENGTH];
            table.columns = pass->chirp_bound ? open[SF_OPEN_BOUND + SF_SIGNAL] : table.columns;
        } else if (table.kind == SF_TABLE_RAMP) {
            table.modulus = 2 * (int64_t)open[SF_OPEN_LENGTH];
        } else if (table.kind == SF_TABLE_FILTER) {
            table.modulus = open[SF_OPEN_LENGTH];
            table.multiplier = open[SF_OPEN_OUTPUTS];
            table.done_length = pass->done_length ? open[SF_OPEN_DONE_LENGTH] : 1;
            table.rows = pass->done_length ? open[SF_OPEN_DONE_COUNT] : 1;
        }
        int added = sf_add_table(tables, table);
        if (sf_has_open_tables(pass))
            open[SF_OPEN_TABLES + t] = (int32_t)tables->list[added].offset;
    }
}
