#include "cpu/small_batch.h"

#include "base/number.h"
#include "cpu/threads.h"

/* The work arrays of all items. Of fewer, longer ones, the calls take too little time to matter. */
enum { WORK_BYTES = 5 << 10, LEAST_ITEMS = 4, ITEMS_AS_ROWS = 16 };
enum { CALL_CYCLES = 10 };

/* Items that are no whole vectors lose it again, since they are not aligned. With AVX-512 it has
 * not been measured, so no choice of a method counts on it. */
double sf_small_batch_saving(const sf_small_choice *choice, int64_t item_bytes,
                             int64_t most_items) {
    const bool batches = !choice->whole && choice->count > 0 && most_items >= LEAST_ITEMS &&
                         item_bytes * LEAST_ITEMS <= WORK_BYTES;
    const int vector = batches ? choice->kernels[0]->pair_bytes / 2 : SF_CACHE_LINE;
    return vector < SF_CACHE_LINE && item_bytes % vector == 0 ? CALL_CYCLES * choice->count : 0;
}

static void repeat_butterflies(sf_arena *arena, const sf_small_batch *batch, sf_small_stage *s) {
    const int64_t count = s->end - s->butterflies;
    sf_butterfly_offsets *list = sf_new_table(arena, count * batch->items, sizeof *list);
    if (!list)
        return;
    for (int64_t item = 0; item < batch->items; item++)
        for (int64_t i = 0; i < count; i++) {
            sf_butterfly_offsets at = s->butterflies[i];
            at.from += (int32_t)(item * batch->strides[s->from_array]);
            at.to += (int32_t)(item * batch->strides[s->to_array]);
            list[item * count + i] = at;
        }
    s->butterflies = list;
    s->end = list + count * batch->items;
    if (s->ahead)
        s->ahead = sf_max(s->ahead, batch->items * batch->strides[s->ahead_array]);
}

/* A lone whole codelet of reals, and its scale, can take the items as their rows. */
static bool takes_items_as_rows(const sf_small *small) {
    return small->choice.whole && small->choice.count == 1 &&
           !(small->directions[0].count && small->directions[1].count);
}

static void repeat_stage(sf_arena *arena, const sf_small_batch *batch, sf_small_stage *s) {
    if (batch->as_rows) {
        s->rows = batch->items;
        s->from_stride = batch->strides[s->from_array];
        s->to_stride = batch->strides[s->to_array];
    } else if (s->butterflies) {
        repeat_butterflies(arena, batch, s);
    }
}

const sf_small_batch *sf_small_batch_create(sf_arena *arena, const sf_small *small,
                                            int64_t most_items, ptrdiff_t from_stride,
                                            ptrdiff_t to_stride) {
    const int64_t work = sf_round_up((int64_t)sf_small_work_bytes(small), SF_CACHE_LINE);
    const bool as_rows = takes_items_as_rows(small);
    const int64_t items = sf_min(most_items, as_rows               ? ITEMS_AS_ROWS
                                             : small->choice.whole ? 1
                                                                   : WORK_BYTES / work);
    sf_small_batch *batch = items >= LEAST_ITEMS ? sf_new_part(arena, sizeof *batch) : NULL;
    if (!batch)
        return NULL;
    *batch = (sf_small_batch){items,
                              as_rows,
                              {from_stride, to_stride, work, work},
                              {small->directions[0], small->directions[1]}};
    for (sf_small_stages *list = batch->directions; list < batch->directions + 2; list++)
        for (sf_small_stage *s = list->stages; s < list->stages + list->count; s++)
            repeat_stage(arena, batch, s);
    return arena->failed ? NULL : batch;
}

void sf_small_batch_run(const sf_small_batch *batch, bool inverse, const char *from, char *to,
                        char *work) {
    const sf_small_stages *list = &batch->directions[inverse];
    char *const arrays[] = {(char *)from, to, work, work + list->copy_offset};
    for (const sf_small_stage *s = list->stages, *end = s + list->count; s < end; s++) {
        const char *ahead = s->prefetches ? arrays[s->ahead_array] + s->ahead : NULL;
        for (int64_t i = 0, calls = s->butterflies || batch->as_rows ? 1 : batch->items; i < calls;
             i++)
            s->run(s, arrays[s->from_array] + i * batch->strides[s->from_array],
                   arrays[s->to_array] + i * batch->strides[s->to_array], ahead);
    }
}
