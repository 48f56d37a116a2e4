#include "draw.h"

#include <math.h>
#include <string.h>

#include "message.h"
#include "random.h"

enum {
    LARGEST_SMOOTH_PRIME = 13,
    /* A class such as the powers of two runs out of new shapes; then draws may repeat. */
    ATTEMPTS_WITHOUT_REPEATS = 200,
    ATTEMPTS = 1000
};

typedef enum length_kind { POWER_OF_TWO, SMOOTH, PRIME, WITH_LARGE_PRIME } length_kind;

static length_kind kind_of(int64_t length) {
    if ((length & (length - 1)) == 0)
        return POWER_OF_TWO;
    int64_t rest = length;
    for (int factor = 2; factor <= LARGEST_SMOOTH_PRIME; factor++)
        while (rest % factor == 0)
            rest /= factor;
    if (rest == 1)
        return SMOOTH;
    for (int64_t factor = 2; factor * factor <= length; factor++)
        if (length % factor == 0)
            return WITH_LARGE_PRIME;
    return PRIME;
}

/* A length of the model's kind, within about `octaves` of it. */
static int64_t draw_length(int64_t model, double octaves, random_stream *stream) {
    double exponent = fmax(1, log2((double)model) + octaves * random_signed(stream));
    length_kind kind = kind_of(model);
    if (kind == POWER_OF_TWO)
        return (int64_t)exp2(round(exponent));
    int64_t length = (int64_t)exp2(exponent);
    while (kind_of(length) != kind)
        length++;
    return length;
}

/* False if the draw is not within a factor of two of the model's size. */
static bool draw_like(const bench_case *model, double octaves, random_stream *stream, problem *p) {
    *p = model->problem;
    integer_list lengths = problem_lengths(p);
    double wanted = (double)problem_elements(p), points = 1;
    for (int i = 0; i < lengths.count; i++) {
        lengths.values[i] = draw_length(lengths.values[i], octaves, stream);
        points *= (double)lengths.values[i];
    }
    bool batched = is_throughput_case(model) || p->batch > 1;
    double batch = batched ? fmax(1, round(wanted / points)) : 1;
    return fabs(log2(batch * points / wanted)) <= 1 &&
           problem_set_shape(p, &lengths, (int64_t)batch);
}

static const bench_case *pick_model(const suite *models, const char *class_name,
                                    random_stream *stream) {
    for (;;) {
        const bench_case *model = &models->cases[random_bits(stream) % (uint64_t)models->count];
        if (strcmp(model->class_name, class_name) == 0)
            return model;
    }
}

static bool draw_case(const suite *models, const suite *seen, const char *class_name,
                      random_stream *stream, suite *drawn) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        double octaves = fmin(1 + attempt / 16.0, 4);
        problem p;
        if (draw_like(pick_model(models, class_name, stream), octaves, stream, &p) &&
            !suite_has_shape(seen, &p) &&
            (attempt >= ATTEMPTS_WITHOUT_REPEATS || !suite_has_shape(drawn, &p)))
            return suite_add(drawn, class_name, &p);
    }
    return fail("found no new shape for the class %s", class_name);
}

bool draw_cases(const suite *models, const suite *seen, int count, uint64_t seed, suite *drawn) {
    random_stream stream = {.seed = seed};
    for (int i = 0; drawn->count < count; i = (i + 1) % models->count)
        if (suite_opens_class(models, i) &&
            !draw_case(models, seen, models->cases[i].class_name, &stream, drawn))
            return false;
    return true;
}
