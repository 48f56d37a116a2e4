/* Padding, cropping, factors, integers, magnitudes and shifts around a transform. */
#include "device.h"
#include "draw_steps.h"
#include "verify.h"

static const char *const corners[] = {
    "c2c f32 1 in_factor=0 out_factor=0 complex_in_factor output=power",
    "r2c f64 1 input=int8 output=magnitude",
    "c2r f32 1 output=magnitude fftshift",
    "c2c f32 60 output=magnitude scale=1e30", /* the squares are out of range */
    "r2c f32 60 output=magnitude scale=1e-30",
    "c2r f64 60 output=magnitude scale=1e250",
    "c2c f64 60 output=magnitude scale=1e-250",
    "c2c f32 2 in_start=1 out_start=1 ifftshift fftshift",
    "c2r f64 2 in_start=1",
    "c2c f32 5x1 axes=1 in_factor=1,0 out_factor=-1,0 complex_out_factor",
    "r2c f32 6x1 ifftshift fftshift",
    "c2r f32 7x1 in_shape=3x1 in_start=2,0 output=power",
    "c2c f32 64x64 in_shape=1x1 in_start=63,63",
    "c2c f32 64x64 out_shape=1x1 out_start=63,63",
    "c2c f32 64x64 in_shape=64x64 out_start=0,0", /* a cut that keeps everything */
    "c2c f64 9x15 ifftshift fftshift inverse",
    "r2c f32 9x15 axes=1,0 ifftshift fftshift",
    "c2r f32 9x15 ifftshift fftshift in_place",
    "c2c f32 24x40 fftshift in_place",
    "c2c f32 50x50 in_shape=20x21 in_start=15,15 ifftshift fftshift out_shape=9x9 out_start=21,21",
    "r2c f32 48x48x48 in_shape=24x24x24",
    "c2r f32 48x48x48 out_shape=24x24x24 out_start=12,12,12",
    "r2c f32 3x64 axes=1 in_shape=3x31 in_start=0,1", /* it splits pairs of reals at both ends */
    "c2r f32 3x64 axes=1 out_shape=3x30 out_start=0,1",
    "c2r f64 3x64 axes=1 in_start=0,32", /* only the last bin */
    "r2c f32 50x400 axes=1 in=160,1 in_factor=0,1 output=power",
    "r2c f32 50x512 axes=1 in=160,1 in_shape=50x400 in_factor=0,1 input=int16 output=magnitude",
    "r2c f32 51x401 axes=1 in=-161,1 in_factor=0,-1 input=uint8 out=1,51 output=power in_shift=1",
    "c2c f32 6x256 axes=1 input=uint8 fftshift output=power in_shift=1",
    "c2c f32 40x64 axes=1 input=int8 in_place", /* the output outgrows the input */
    "c2c f32 40x64 axes=1 in_shape=40x20 in_place",
    "c2c f32 40x64 axes=1 output=power in_place",
    "c2c bf16 3x100 axes=1 input=uint16",
    "c2c f16 3x100 axes=1 input=int16 scale=0.0009765625",
    "c2c f32 2x3x2x3x2x3x2x3 in_start=1,1,0,1,0,0,1,2 out_start=0,1,1,0,0,2,0,1 fftshift",
};

/* Each has a step on every side of the transform, so that one length shows them all. */
static void add_all_steps(int length) {
    const int kept = (2 * length + 2) / 3, start = (length - kept) / 2, bins = length / 4 + 1;
    test_add_problemf(
        TEST_SAMPLED,
        "c2c f32 2x%d axes=1 in_shape=2x%d in_start=0,%d in_factor=0,1 complex_in_factor ifftshift "
        "fftshift out_start=0,%d out_factor=0,1 complex_out_factor",
        length, kept, start, start);
    test_add_problemf(TEST_SAMPLED,
                      "r2c f32 2x%d axes=1 input=int16 in_shape=2x%d in_start=0,%d in_factor=0,1 "
                      "ifftshift out_start=0,%d out_factor=0,1 output=power",
                      length, kept, start, bins - 1);
    test_add_problemf(TEST_SAMPLED,
                      "c2r f64 2x%d axes=1 in_shape=2x%d in_start=0,%d in_factor=0,1 "
                      "complex_in_factor fftshift out_shape=2x%d out_start=0,%d out_factor=0,1",
                      length, bins, bins / 2, kept, start);
}

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    static const int lengths[] = {65536, 20123, 40246, 50625, 4096, 1009, 257,
                                  94,    47,    15,    4,     3,    2,    1};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        add_all_steps(lengths[i]);
    test_add_drawn(draw_steps, 1, test_by_device(12, 8, 40), 30000,
                   test_by_device(150000, 100000, 2000000));
    test_add_drawn(draw_steps, 2, test_by_device(300, 250, 150), 4, 10000);
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        test_add_problemf(0, "%s", corners[i]);
    return test_run();
}
