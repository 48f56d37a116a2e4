/* A job whose axes are cut into digits, each assigned to a pass. It gives the passes' drafts. */
#ifndef SF_PLAN_SKETCH_H
#define SF_PLAN_SKETCH_H

#include "plan/job.h"

enum { SF_MAX_DIGITS = SF_MAX_LOOPS };

typedef struct {
    int dim;
    int pass;
    int64_t length;
} sf_part;

/* Where the data lies between the passes. */
typedef enum {
    SF_BETWEEN_IN_SPECTRUM, /* the first pass moves every digit to its final place */
    SF_BETWEEN_IN_SIGNAL,   /* the last pass does; a column that has no room spills into scratch */
    SF_BETWEEN_IN_SCRATCH
} sf_between;

typedef struct {
    sf_part parts[SF_MAX_DIGITS]; /* those of one axis in the order of their passes */
    int part_count, pass_count;
    sf_between between;
    bool padded; /* the parts make Bluestein's padded length, and the last pass convolves */
    bool turns;  /* the last pass meets a filter */
    int fused;   /* how many passes, from the first on, share a kernel; 0 for none */
    double guess;
} sf_sketch;

/* The best few sketches. */
enum { SF_KEPT_SKETCHES = 6 };
typedef struct {
    sf_sketch list[SF_KEPT_SKETCHES]; /* ascending in their guesses */
    int count;
} sf_sketches;

/* Guesses the cost of the sketch, and keeps it if that is among the lowest. */
void sf_offer_sketch(sf_sketches *sketches, const sf_job *job, sf_sketch sketch);

/* Plans the promising sketches in full, and replaces `best` with any that costs less. */
void sf_realise_best(sf_planned_job *best, const sf_job *job, const sf_sketches *sketches);

#endif
