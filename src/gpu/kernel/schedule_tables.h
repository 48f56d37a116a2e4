/* Lists the tables that a schedule's stages read, and keeps them small enough for the L1. Where the
 * list is full, these return another table and set `lacks_tables`. */
#ifndef SF_GPU_KERNEL_SCHEDULE_TABLES_H
#define SF_GPU_KERNEL_SCHEDULE_TABLES_H

#include "gpu/kernel/schedule.h"

/* In a twisted transform, bin k lies at k + 1/4. That bin is a twiddle's j, or else its column. */
typedef enum { SF_UNTWISTED, SF_TWISTED_ROWS, SF_TWISTED_COLUMNS } sf_twist;

sf_table_digits sf_convolved_digits(const sf_axis *axis);

int16_t sf_schedule_table(sf_schedule *s, sf_table table);
int16_t sf_schedule_chirp(sf_schedule *s, int64_t length);

/* The twiddles w_modulus^((row + j * rows) * column), for j below `count`. */
sf_roots sf_schedule_roots(sf_schedule *s, int64_t modulus, int count, int64_t rows,
                           int64_t columns, sf_twist which);

/* The powers of w = w_(radix * columns)^column that sf_layered_codelet takes. */
sf_roots sf_schedule_squares(sf_schedule *s, int radix, int64_t columns);

/* A long table is split into a fine and a coarse one, and the addend left to the generator. */
void sf_schedule_trig_roots(sf_schedule *s, const sf_trig *trig, int16_t ids[2]);

#endif
