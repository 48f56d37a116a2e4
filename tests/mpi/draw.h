/* Seeded ways to divide a grid among ranks. */
#ifndef TEST_MPI_DRAW_H
#define TEST_MPI_DRAW_H

#include "box.h"
#include "random.h"

enum { MOST_TEST_RANKS = 8 };

/* Slabs, pencils, even bricks, or uneven boxes of which some may be empty, in any order. */
void draw_boxes(rng *random, box grid, int ranks, box *boxes);

/* Whether docs/distributed.md promises the bound on memory for this complex grid. */
bool has_enough_lines(box grid, int ranks);

#endif
