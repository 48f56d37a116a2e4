/* Random cases, which show whether a suite's speeds hold for shapes that nobody tuned for. */
#ifndef CLI_BENCH_DRAW_H
#define CLI_BENCH_DRAW_H

#include "suite.h"

/* Adds `count` cases, from the classes of `models` in turn. Each resembles a model in type, rank,
 * bytes and the kind of its lengths, and none has the type and shape of a case in `seen`. It says
 * why when it returns false. */
bool draw_cases(const suite *models, const suite *seen, int count, uint64_t seed, suite *drawn);

#endif
