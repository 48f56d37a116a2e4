/* One rank's part in a route, as a list of steps. Making it touches no device.
 *
 * The data goes from the input to the output in one round, or in two with a rest in the scratch
 * between them. A round does one stage: it gathers, transforms and scatters one chunk after
 * another, so only the resting array holds a rank's whole part. Of three stages, the second is done
 * there, in place. */
#ifndef DECOMPOSITION_SCHEDULE_H
#define DECOMPOSITION_SCHEDULE_H

#include "route.h"

typedef enum area {
    AREA_INPUT,
    AREA_OUTPUT,
    AREA_FACTOR,

    /* The others are scratch. */
    AREA_RESTING,
    AREA_LINES, /* a chunk before its transform */
    AREA_OTHER_LINES,
    AREA_RESULT,
    AREA_OTHER_RESULT,
    AREA_PACKED,
    AREA_RECEIVED,
    AREA_NATIVE, /* for skipfft's plans */
    AREAS
} area;

typedef struct place {
    area within;
    int64_t offset;        /* in bytes */
    int64_t strides[AXES]; /* in elements */
} place;

typedef enum action {
    STEP_TRANSFORM,
    STEP_COPY,
    /* Messages are contiguous. Between two ranks, they match in the order of their steps. */
    STEP_SEND,
    STEP_RECEIVE,
    /* All ranks have the same sequence of these two. A start sets off the messages directly before
     * it, and the next finish awaits them. */
    STEP_START,
    STEP_FINISH
} action;

typedef struct step {
    action what;
    place from, to;

    int64_t count[AXES]; /* of a transform or a copy */
    int element_bytes;   /* of a copy */

    int peer;
    int64_t bytes;

    /* The rest is for a transform. */
    skipfft_kind kind;
    unsigned axes;
    bool scales, in_place;
    place factor; /* if it is within AREA_FACTOR */

    /* These are left for a worker. One plan may do a series of copies at once: so many, from this
     * step on, each so many elements beyond the one before. */
    skipfft_plan *plan;
    int64_t series, from_spacing, to_spacing;
} step;

typedef struct schedule {
    step *steps;
    int64_t count, capacity;
    int64_t area_bytes[AREAS];
    box factor_region; /* what AREA_FACTOR holds, packed */

    int exchanges;
    int64_t sent_bytes;
    int64_t most_messages, most_message_bytes; /* of one start, both ways together */
} schedule;

/* Whatever the outcome, *made is the caller's to destroy. */
skipfft_status schedule_create(schedule *made, const task *t, grain g, int rank);
void schedule_destroy(schedule *s);

/* Where an area begins within the scratch; for AREAS, the size of that. */
int64_t schedule_offset(const schedule *s, area which);

#endif
