/* A partition factors a subproblem's axes into digits, and assigns each digit to a pass. */
#ifndef SF_GPU_PLANNER_PARTITION_H
#define SF_GPU_PLANNER_PARTITION_H

#include "gpu/planner/subproblem.h"

enum { SF_MAX_DIGITS = SF_MAX_LOOPS };

typedef struct {
    int dim;
    int pass;
    int64_t length;
} sf_part;

/* Where the data lies between the passes. */
typedef enum {
    SF_BETWEEN_IN_SPECTRUM, /* the first pass does the digit reversal */
    SF_BETWEEN_IN_SIGNAL,   /* the last pass does; the Nyquist column goes to scratch */
    SF_BETWEEN_IN_SCRATCH
} sf_between;

typedef struct {
    sf_part parts[SF_MAX_DIGITS]; /* those of one axis in the order of their passes */
    int part_count, pass_count;
    sf_between between;
    bool padded;    /* the parts factor Bluestein's padded length; the last pass is the core */
    bool convolves; /* the last pass multiplies by the caller's filter */
    /* The generic kernels do a multi-pass Bluestein as a correlation, with other values between the
     * passes. So either all its passes are generic, or all come from the catalogue. */
    bool only_catalogue;
    int pipelined; /* how many passes, from the first on, share a kernel; 0 for none */
    double guess;  /* the rough cost, in microseconds */
} sf_partition;

/* Scratch and counters have to be found for every call, so they must win by this much. */
#define SF_SCRATCH_HANDICAP 1.03

/* The best few partitions. */
enum { SF_KEPT_PARTITIONS = 6 };
typedef struct {
    sf_partition list[SF_KEPT_PARTITIONS]; /* ascending in their guesses */
    int count;
} sf_partitions;

/* Guesses the cost of the partition, and keeps it if that is among the lowest. */
void sf_offer_partition(sf_partitions *partitions, const sf_subproblem *sub,
                        sf_partition partition);

/* Plans the promising partitions in full, and replaces `best` with any that costs less. */
void sf_realise_best(sf_subplan *best, const sf_subproblem *sub, const sf_partitions *partitions);

#endif
