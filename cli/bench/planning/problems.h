/* The problems that `bench --planning` makes up. Each function adds to a suite, and says why when
 * it returns false. */
#ifndef CLI_BENCH_PLANNING_PROBLEMS_H
#define CLI_BENCH_PLANNING_PROBLEMS_H

#include "bench/suite.h"

/* c2c 10000. */
bool add_headline_problem(suite *s);

/* A small problem that shares no length and no type with the headline. */
bool add_second_problem(suite *s);

/* 7-smooth problems with an input from about 1 KiB to under 1 MiB, evenly spread in its logarithm.
 * The six types of f32 and f64 and the ranks 1 to 3 take turns, and about half are batched. */
bool add_small_problems(suite *s, int count, uint64_t seed);

/* r2c of different lengths from 2000 to 16000, in batches of 256; at most 10000 of them. */
bool add_real_lengths(suite *s, int count, uint64_t seed);

#endif
