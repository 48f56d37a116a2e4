/* Convolutions and correlations in every mode. */
#include "device.h"
#include "draw_steps.h"
#include "verify.h"

static const char *const corners[] = {
    "conv f32 131072 filter=33 mode=same in_place", /* each block overwrites its neighbour's halo */
    "conv f32 2x40000 axes=1 filter=2x100 mode=causal correlate",
    "conv f64 50001 filter=2 mode=valid complex in=-1",
    "conv f16 30011 filter=64 mode=full in_shift=1 out_shift=1",
    "conv f32 20123 filter=7",
    "conv f32 20000x3 axes=0 filter=17x1 mode=same",
    "conv f32 17 filter=30000 mode=valid correlate",
    "conv f32 12x6000 filter=3x5 mode=same",
    "conv f32 2x32768 axes=1 filter=1x32768 mode=causal",
    /* Twisted on a GPU: the upper half is in the input, the filter, the result, or in none. */
    "conv f32 3x900 axes=1 filter=1x120 mode=same",
    "conv f64 3x20 axes=1 filter=3x1000 mode=valid correlate",
    "conv f32 300x3 axes=0 filter=300x1 mode=full out=-3,1",
    "conv f16 3x1024 axes=1 filter=1x1024 mode=causal in_place",
    "conv f32 3x1024 axes=1 filter=1x1024 mode=causal scale=-1",
    "conv f64 3x100 axes=1 filter=1x7 mode=full scale=0.3",
    "conv f64 150000 filter=150000 mode=full",
    "conv f32 65536 complex in_place",
    "conv f64 20123 complex correlate",
    "conv f32 40246 given_spectrum",
    "conv f32 2x3x2048 axes=2 filter=1x3x2048 mode=causal",
    "conv f32 32x32x32 given_spectrum in_place",
    "conv f32 25x25x25 filter=7x7x7 mode=full",
    "conv f64 9x10 axes=1,0 given_spectrum correlate", /* the first axis is the halved one */
    "conv f32 6x1 given_spectrum",
    "conv f32 1x1x1 mode=full scale=-2",
    "conv f32 5x1 axes=1 filter=5x1 complex correlate",
    "conv f32 8x9 filter=1x1 mode=valid in_place",
    "conv f32 8x9 filter=1x1 mode=full in_place",
    "conv f32 4x30 filter=11x5 mode=same correlate",
    "conv f32 4x5 filter=4x9 mode=valid",
    "conv f32 40x100 axes=1 filter=1x20 mode=valid in=30,1",
    "conv bf16 3x2x3x2x3x2x3x2 filter=2x2x1x2x3x1x2x2 mode=same",
    "conv f32 20x64 axes=1 filter=1x9 scratch_limit=1",
};

static void add_every_mode(int length, int taps) {
    static const char *const modes[] = {"circular", "full", "same", "valid", "causal"};
    for (size_t mode = taps > length ? 1 : 0; mode < COUNT_OF(modes); mode++) {
        test_add_problemf(TEST_SAMPLED, "conv f32 3x%d axes=1 filter=1x%d mode=%s%s", length, taps,
                          modes[mode], taps % 2 ? "" : " correlate");
        test_add_problemf(TEST_SAMPLED, "conv f64 2x%d axes=1 filter=2x%d mode=%s complex%s",
                          length, taps, modes[mode], taps % 2 ? " correlate" : "");
    }
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        test_add_problemf(0, "%s", corners[i]);
    test_add_drawn(draw_convolution, 1, test_by_device(8, 6, 30), 30000,
                   test_by_device(100000, 70000, 1000000));
    test_add_drawn(draw_filtering, 3, test_by_device(20, 15, 30), 100,
                   test_by_device(10000, 10000, 300000));
    test_add_drawn(draw_convolution, 2, test_by_device(150, 120, 80), 4, 8000);
    static const int lengths[][2] = {{257, 40}, {47, 47}, {16, 5}, {5, 12}, {2, 2}, {1, 3}, {1, 1}};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        add_every_mode(lengths[i][0], lengths[i][1]);
    return test_run();
}
