/* Several short transforms at a time. Each stage takes all of them in one call, and so seldom waits
 * for the one before. Every value meets the same instructions as in a transform alone. */
#ifndef SF_CPU_SMALL_BATCH_H
#define SF_CPU_SMALL_BATCH_H

#include "cpu/small.h"

typedef struct {
    int64_t items;
    bool as_rows;                       /* every stage loops over them as its rows */
    ptrdiff_t strides[SF_SMALL_ARRAYS]; /* between items */
    sf_small_stages directions[2];
} sf_small_batch;

/* About how many of a choice's cycles it saves for each item. */
double sf_small_batch_saving(const sf_small_choice *choice, int64_t item_bytes, int64_t most_items);

/* For items that follow each other in both arrays. NULL if it would not pay, or the arena has
 * failed. */
const sf_small_batch *sf_small_batch_create(sf_arena *arena, const sf_small *small,
                                            int64_t most_items, ptrdiff_t from_stride,
                                            ptrdiff_t to_stride);

static inline size_t sf_small_batch_work_bytes(const sf_small_batch *batch) {
    return (size_t)(batch->items * batch->strides[SF_SMALL_BUFFER]);
}

/* As sf_small_run, for `items` transforms. */
void sf_small_batch_run(const sf_small_batch *batch, bool inverse, const char *from, char *to,
                        char *work);

#endif
