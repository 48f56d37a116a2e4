/* What draft.c and limits.c share. */
#ifndef SF_PLAN_VIEW_H
#define SF_PLAN_VIEW_H

#include "plan/draft.h"

/* A pass's view of its ports: which of the job's arrays each is, or SF_NONE between. */
typedef struct {
    const sf_digits *all;
    int pass;
    int array[3];            /* the third only where it turns */
    int first_dim, last_dim; /* of the axes that it transforms */
    bool ends_real;          /* it is the last of several passes over the real axis */
    bool returning, turns;
    bool spills;
    bool fused;
} sf_view;

/* Whether the job needs the index along a dim, which must then not be cut into chunks. */
bool sf_is_indexed(const sf_job *job, int dim);

/* Sets a digit's steps in the channels from SF_FACTOR on. */
void sf_set_end_steps(int64_t *step, const sf_view *v, const sf_digit *digit);

/* How many of a free digit's `count` values have lines that are neither all zero nor all dropped.
 */
int64_t sf_wanted_count(const sf_view *v, const sf_digit *digit, int64_t count);

/* Sets the pass's ends, and adds to its sides and pointers what these need. */
void sf_draft_ends(sf_pass *pass, sf_pointer *pointers, const sf_view *v);

#endif
