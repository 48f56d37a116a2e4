/* An open pass has one kernel for a whole family of passes, so that the kernel can be prebuilt. Its
 * radices, threads and shared memory are fixed. These come from sf_grid.open instead:
 *
 *   - in each array, the stride that is not that of adjacent elements: the pitch of rows, or the
 *     distance along a column;
 *   - the length of a Bluestein axis, up to the nominal one, which just fills the padded length;
 *   - N1 of the four-step twiddles, up to the nominal one;
 *   - the stride of a long chirp, and the column that is kept apart as Nyquist's.
 *
 * The nominal values in the sf_pass order the threads, and prove some guards needless. */
#ifndef SF_GPU_KERNEL_OPEN_H
#define SF_GPU_KERNEL_OPEN_H

#include "gpu/kernel/schedule.h"

/* Whether the stride of axis 0 (along a line) or of axis 1 (between lines) is an argument. An array
 * has one such argument, so at most one of the two may be. The Nyquist column has no adjacent
 * elements: any stride but 0 is open. */
static inline bool sf_is_open_stride(const sf_pass *pass, int axis, sf_channel channel) {
    int adjacent = channel == SF_NYQUIST ? 0 : pass->sides[channel].real ? 1 : 2;
    return pass->axes[axis].stride[channel] > adjacent;
}

/* Whether any column may be the one that is kept apart. In rows of a fixed length it is the last
 * or none, so the other values need no test. */
static inline bool sf_is_open_nyquist_column(const sf_pass *pass) {
    return pass->open && (!pass->halved || pass->axes[0].method != SF_DIRECT);
}

/* Whether the sizes of the tables, and so their offsets, depend on the open values. */
static inline bool sf_has_open_tables(const sf_pass *pass) {
    return pass->open && (pass->done_length || pass->chirp_length);
}

/* The twiddles between passes have a column for each k1. */
static inline bool sf_has_open_width(const sf_pass *pass, const sf_table *table) {
    return pass->open && table->kind == SF_TABLE_ROOTS &&
           table->modulus == pass->done_length * pass->axes[0].length;
}

/* Lists the tables of the schedule for the true lengths in `open`, and adds their offsets to it. */
void sf_list_open_tables(sf_tables *tables, int32_t *open, const sf_schedule *schedule);

#endif
