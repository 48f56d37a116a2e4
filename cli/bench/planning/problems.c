#include "problems.h"

#include <math.h>

#include "bench/random.h"
#include "scalar.h"

enum {
    KINDS = 3,
    TYPES = 2 * KINDS,
    RANKS = 3,
    LEAST_LOG_BYTES = 10,
    LIMIT_LOG_BYTES = 20,
    /* There are only so many smooth lengths; then draws may repeat. */
    ATTEMPTS_WITHOUT_REPEATS = 100,
    SHORTEST_REAL_LENGTH = 2000,
    LONGEST_REAL_LENGTH = 16000,
    REAL_BATCH = 256
};

static bool add_named(suite *s, const char *class_name, const char *type, const char *shape) {
    problem p;
    return problem_parse(&(problem_text){.type = type, .shape = shape}, &p) &&
           suite_add(s, class_name, &p);
}

bool add_headline_problem(suite *s) {
    return add_named(s, "headline", "c2c", "10000");
}

bool add_second_problem(suite *s) {
    return add_named(s, "second", "r2c", "96x126");
}

static double random_between(random_stream *stream, double low, double high) {
    return low + (high - low) * (random_signed(stream) + 1) / 2;
}

/* Shares out the logarithm of the size: up to half to the batch, and about evenly to the axes. */
static bool draw_small_shape(problem *p, int rank, random_stream *stream) {
    size_t element_bytes = scalar_bytes(p->precision) * (p->kind == SKIPFFT_C2C ? 2 : 1);
    double rest =
        random_between(stream, LEAST_LOG_BYTES, LIMIT_LOG_BYTES) - log2((double)element_bytes);
    int64_t batch =
        random_bits(stream) % 2 ? llround(exp2(random_between(stream, 1, rest / 2))) : 1;
    rest -= log2((double)batch);
    integer_list lengths = {.count = rank};
    for (int i = 0; i < rank; i++) {
        double share = i == rank - 1 ? rest : rest / (rank - i) * random_between(stream, 0.6, 1.4);
        lengths.values[i] = skipfft_next_fast_length(llround(exp2(fmax(1, share))));
        rest -= log2((double)lengths.values[i]);
    }
    return problem_set_shape(p, &lengths, batch);
}

static bool add_small_problem(suite *s, int turn, random_stream *stream) {
    problem p = {.kind = (skipfft_kind)(turn % KINDS),
                 .precision = turn % TYPES < KINDS ? SKIPFFT_F32 : SKIPFFT_F64};
    /* The rank shifts against the type with each round, until every pair has come up. */
    int rank = 1 + (turn + turn / TYPES) % RANKS;
    for (int attempt = 0; draw_small_shape(&p, rank, stream); attempt++)
        if (problem_input(&p).bytes < (size_t)1 << LIMIT_LOG_BYTES &&
            (attempt >= ATTEMPTS_WITHOUT_REPEATS || !suite_has_shape(s, &p)))
            return suite_add(s, "random", &p);
    return false;
}

bool add_small_problems(suite *s, int count, uint64_t seed) {
    random_stream stream = {.seed = seed};
    for (int turn = 0; turn < count; turn++)
        if (!add_small_problem(s, turn, &stream))
            return false;
    return true;
}

bool add_real_lengths(suite *s, int count, uint64_t seed) {
    random_stream stream = {.seed = seed};
    for (int end = s->count + count; s->count < end;) {
        uint64_t offset = random_bits(&stream) % (LONGEST_REAL_LENGTH - SHORTEST_REAL_LENGTH + 1);
        integer_list length = {1, {SHORTEST_REAL_LENGTH + (int64_t)offset}};
        problem p = {.kind = SKIPFFT_R2C, .precision = SKIPFFT_F32};
        if (!problem_set_shape(&p, &length, REAL_BATCH) ||
            (!suite_has_shape(s, &p) && !suite_add(s, "lengths", &p)))
            return false;
    }
    return true;
}
