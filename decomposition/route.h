/* The way of a grid through its ranks: stages that each transform the axes which their boxes hold
 * whole, with an exchange between one and the next. Every rank finds the same route by itself. */
#ifndef DECOMPOSITION_ROUTE_H
#define DECOMPOSITION_ROUTE_H

#include <skipfft.h>

#include "box.h"

/* What one rank brings. */
typedef struct party {
    holding in, out;
} party;

/* The input boxes must tile their grid, and so must the output boxes. */
typedef struct task {
    skipfft_kind kind;
    skipfft_precision precision; /* F32 or F64 */
    int64_t shape[AXES];         /* of the real grid, if there is one */
    bool in_place;               /* the input and the output may share memory */
    /* Axis 1 is transformed first and alone, and then multiplied by a factor. With the right one,
     * the result is the transposed transform of one long axis. */
    bool twiddled;
    bool loopback; /* all data goes through exchanges, even from a rank to itself */
    int ranks;
    const party *parties;
} task;

/* How finely the work is cut. It must be the same for every rank. */
typedef struct grain {
    int chunks;              /* the most that a stage is cut into */
    bool splits_stages;      /* whether to take a further local pass where that allows more */
    int64_t least_run_bytes; /* shorter runs of memory are packed, and not sent one by one */
} grain;

typedef enum stage_boxes { INPUT_BOXES, OUTPUT_BOXES, EVEN_BOXES } stage_boxes;

typedef struct stage {
    stage_boxes boxes;
    int parts[AXES];  /* even boxes have so many slices across each axis */
    bool last_varies; /* whether neighbouring ranks differ along the last sliced axis */
    unsigned axes;    /* a bit for each one that it transforms */
    bool whole_rows;  /* its boxes hold the last axis whole, whether that is real or halved */
    bool real_before, real_after;
    bool swapped; /* the order in memory of what it passes on */
} stage;

/* One for each axis, and one at either end. */
enum { MOST_STAGES = AXES + 2 };

/* The first stage has the input boxes and the last the output boxes. Either may have no axes. */
typedef struct route {
    int count;
    stage stages[MOST_STAGES];
    int resting; /* the stage whose data lies whole in the scratch; 0 if there is none */
} route;

route route_find(const task *t, grain g);

box task_grid(const task *t, bool real);
int task_element_bytes(const task *t, bool real);

/* The bytes of the rank's input or output box. */
int64_t task_box_bytes(const task *t, int rank, bool output);

/* The bytes of the rank's input, of its output, or of an even part of either grid: the largest. */
int64_t task_share(const task *t, int rank);

box stage_box(const task *t, const stage *s, int rank, bool real);

static inline bool stage_transforms(const stage *s, int axis) {
    return s->axes >> axis & 1;
}

/* The index of the first stage that has axes. */
static inline int route_first_transform(const route *way) {
    return way->stages[0].axes ? 0 : 1;
}

static inline bool route_transforms_at(const route *way, int index) {
    return index < way->count && way->stages[index].axes;
}

#endif
