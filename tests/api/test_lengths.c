/* One-dimensional transforms: every short length, and a seeded sample of long ones. */
#include <inttypes.h>

#include "device.h"
#include "draw.h"
#include "verify.h"

enum { EVERY_LENGTH_TO = 1024, EVERY_GPU_LENGTH_TO = 4096 };

static const char *const types[] = {"c2c f32", "r2c f32", "c2r f32",
                                    "c2c f64", "r2c f64", "c2r f64"};
enum { TYPES = COUNT_OF(types) };

static void add_length(const char *type, int64_t batch, int64_t length, rng *random) {
    const bool inverse = type[0] == type[2] && rng_one_in(random, 2);
    const bool in_place = rng_one_in(random, 4);
    test_add_problemf(TEST_SAMPLED, "%s %" PRId64 "x%" PRId64 " axes=1%s%s", type, batch, length,
                      inverse ? " inverse" : "", in_place ? " in_place" : "");
}

/* Where a kernel is dear, a length gets the first type and one of the others in turn. */
static void add_every_length(void) {
    rng random = {1};
    const bool all_types = test_device() == SKIPFFT_DEVICE_CPU;
    for (int64_t length = test_on_gpu() ? EVERY_GPU_LENGTH_TO : EVERY_LENGTH_TO; length; length--) {
        const int64_t turn = 1 + (length + length / 5) % (TYPES - 1);
        for (int64_t type = 0; type < TYPES; type++) {
            const int64_t batch = rng_log_between(&random, 1, test_by_device(3, 3, 40));
            if (type == 0 || all_types || length <= 32 ||
                (type == turn && length <= EVERY_LENGTH_TO))
                add_length(types[type], batch, length, &random);
        }
    }
}

static int64_t draw_long_length(rng *random, int64_t longest) {
    switch (rng_between(random, 0, 4)) {
    case 0: return draw_prime(random, EVERY_LENGTH_TO, longest);
    case 1: return rng_log_between(random, EVERY_LENGTH_TO, longest);
    case 2: {
        const int64_t prime = draw_prime(random, 17, 400);
        return prime * draw_smooth(random, EVERY_LENGTH_TO / prime, longest / prime);
    }
    default: return draw_smooth(random, EVERY_LENGTH_TO, longest);
    }
}

static void add_long_lengths(void) {
    rng random = {2};
    for (int64_t i = 0; i < test_by_device(90, 48, 180); i++) {
        const int64_t length = draw_long_length(&random, test_by_device(100000, 50000, 3000000));
        const int64_t batch = rng_between(&random, 1, length < 20000 ? 3 : 1);
        add_length(types[i % TYPES], batch, length, &random);
    }
}

static void add_powers_of_two(void) {
    rng random = {3};
    for (int64_t length = (int64_t)1 << test_by_device(17, 16, 22); length > EVERY_LENGTH_TO;
         length /= 2)
        for (int type = 0; type < TYPES; type++)
            add_length(types[type], 1, length, &random);
}

/* A plan that fills the device may use other kernels than one for a few rows. */
static void add_large_batches(void) {
    rng random = {4};
    for (int64_t i = 0; i < test_by_device(18, 12, 90); i++) {
        const int64_t points = test_by_device(50000, 50000, 3000000);
        const int64_t length = rng_log_between(&random, 2, points / 40);
        add_length(types[i % TYPES], points / length, length, &random);
    }
}

/* The slow cases come first, so that no thread is left with one at the end. */
int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    add_powers_of_two();
    add_long_lengths();
    add_large_batches();
    add_every_length();
    return test_run();
}
