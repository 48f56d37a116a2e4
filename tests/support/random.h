/* A seeded generator that gives the same numbers on every platform. */
#ifndef TEST_RANDOM_H
#define TEST_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

/* Any state is a good seed: rng random = {42}. */
typedef struct rng {
    uint64_t state;
} rng;

rng rng_from_text(const char *text);
uint64_t rng_bits(rng *random);

/* Both ends are included. */
int64_t rng_between(rng *random, int64_t low, int64_t high);

/* The same range, with every octave equally likely; `low` is at least 1. */
int64_t rng_log_between(rng *random, int64_t low, int64_t high);

bool rng_one_in(rng *random, int64_t count);

/* Uniform in [-1, 1). */
double rng_signed_unit(rng *random);

/* Fills `order` with 0 .. count-1, shuffled. */
void rng_permutation(rng *random, int32_t *order, int32_t count);

#endif
