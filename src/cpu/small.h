/* A transform of one or two axes that fits the L3 and has unit stride, as a short list of
 * stages that vectorise within it. Running one looks nothing up and borrows nothing. */
#ifndef SF_CPU_SMALL_H
#define SF_CPU_SMALL_H

#include "base/text.h"
#include "cpu/small_cost.h"
#include "cpu/tables.h"

/* `rows` is 1 for one axis. A complex transform is planned for both directions, an R2C forward and
 * a C2R for the inverse. */
typedef struct {
    sf_line_kind kind;
    int64_t rows, length;
    ptrdiff_t from_stride, to_stride; /* between rows */
    ptrdiff_t from_ahead,
        to_ahead;       /* 0, or the distances to a next item that is to be prefetched */
    double scale[2];    /* forward and inverse */
    bool packs_nyquist; /* a tangling finds that bin in place of the imaginary part of DC */
} sf_small_problem;

enum { SF_SMALL_IN, SF_SMALL_OUT, SF_SMALL_BUFFER, SF_SMALL_COPY, SF_SMALL_ARRAYS };

typedef struct {
    size_t bytes, copy_offset; /* of the work array, which holds the buffer and then the copy */
    int count;
    sf_small_stage stages[SF_MOST_SMALL_RADICES + 2];
} sf_small_stages;

typedef struct {
    sf_small_choice choice;
    sf_small_stages directions[2];
} sf_small;

/* The choice must be possible. NULL only if the arena has failed. */
const sf_small *sf_small_create(sf_arena *arena, const sf_small_problem *problem,
                                const sf_small_choice *choice);
void sf_small_describe(const sf_small *small, sf_text *text);

static inline size_t sf_small_work_bytes(const sf_small *small) {
    return small->directions[small->directions[0].count == 0].bytes;
}

/* `work` is aligned to a cache line. `from` and `to` are equal, or do not overlap. */
static inline void sf_small_run(const sf_small_stages *list, const void *from, void *to,
                                char *work) {
    void *const arrays[] = {(void *)from, to, work, work + list->copy_offset};
    for (const sf_small_stage *s = list->stages, *end = s + list->count; s < end; s++)
        s->run(s, arrays[s->from_array], arrays[s->to_array],
               s->prefetches ? (char *)arrays[s->ahead_array] + s->ahead : NULL);
}

/* The same as one function that takes its work array from the stack. Its `run` is NULL if that
 * would be too large, or the direction was not planned. */
skipfft_function sf_small_function_of(const sf_small *small, bool inverse);

#endif
