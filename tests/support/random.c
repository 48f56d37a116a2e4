#include "random.h"

#include <math.h>

/* The SplitMix64 algorithm: a counter, scrambled. */
uint64_t rng_bits(rng *random) {
    random->state += 0x9e3779b97f4a7c15U;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

rng rng_from_text(const char *text) {
    rng random = {0};
    for (; *text; text++)
        random.state = rng_bits(&random) + (unsigned char)*text;
    return random;
}

int64_t rng_between(rng *random, int64_t low, int64_t high) {
    return low + (int64_t)(rng_bits(random) % (uint64_t)(high - low + 1));
}

int64_t rng_log_between(rng *random, int64_t low, int64_t high) {
    const double fraction = (rng_signed_unit(random) + 1) / 2;
    const int64_t value = (int64_t)((double)low * pow((double)(high + 1) / (double)low, fraction));
    return value < high ? value : high;
}

bool rng_one_in(rng *random, int64_t count) {
    return rng_between(random, 1, count) == 1;
}

double rng_signed_unit(rng *random) {
    return (double)(rng_bits(random) >> 11) * 0x1p-52 - 1;
}

void rng_permutation(rng *random, int32_t *order, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        const int64_t other = rng_between(random, 0, i);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}
