#include "kernel_sample.h"

#include <stddef.h>

const char *const kernel_sample[] = {
    /* Too long for one block: clusters where the card has them, else several passes. */
    "c2c f32 2x32768 axes=1",
    "c2c f32 65536 inverse",
    "c2c f32 2x32x32x32 axes=1,2,3",
    "c2c f64 128x128 in_place",
    "c2c f32 100000 in_place",
    "r2c f32 131072",
    "c2r f64 60000",
    "r2c f32 59049",
    /* Bluestein, long and short. */
    "c2c f32 20123",
    "c2r f64 10007",
    "c2c f32 5x1019 axes=1",
    "c2c f64 7x167 axes=1 in_place",
    "r2c f32 3x526 axes=1",
    "c2c f32 263x9 axes=0",
    /* Rader, alone and as a factor. */
    "c2c f32 37x127 axes=1",
    "c2c f64 353x10 axes=0 inverse",
    "c2c f32 3x1552 axes=1",
    "r2c f32 5x257 axes=1",
    "c2r f32 94x94",
    /* Direct radices, with a last block that is not full. */
    "c2c f32 301x8 axes=1",
    "c2c f64 75x13 axes=1",
    "c2c f32 13x360 axes=1",
    "c2c f32 3x4096 axes=1",
    "c2c f64 2x1001 axes=1 in_place",
    "c2c f32 10000",
    /* Real, of even and odd length. */
    "r2c f32 9x1024 axes=1",
    "c2r f32 9x1000 axes=1 in_place",
    "r2c f64 7x243 axes=1 in_place",
    "c2r f32 7x105 axes=1 real_spectrum",
    /* Several axes. */
    "c2c f32 3x64x64 axes=1,2",
    "c2c f32 270x240",
    "r2c f64 512x24",
    "c2r f64 512x96",
    "r2c f32 36x40x42 in_place",
    "c2r f32 35x36x45",
    "c2c f32 5x6x7x8x3 axes=0,2,3",
    /* Strides. */
    "c2c f32 6x256x21 axes=1",
    "c2c f32 48x50 in=-103,2 out=1,49",
    "r2c f32 30x400 axes=1 in=161,1 in_shift=1",
    "c2r f64 60x11 axes=0 out=-23,2 out_shift=1",
    /* Storage in 16 bits. */
    "c2c f16 5x600 axes=1 norm=ortho",
    "r2c bf16 20x20x10",
    /* Steps around a transform. */
    "r2c f32 30x512 axes=1 in=160,1 in_shape=30x400 in_factor=0,1 input=int16 output=power",
    "c2c f64 5x127 axes=1 input=int8 ifftshift fftshift output=magnitude",
    "c2c f16 20x30 input=uint8 out_factor=30,1 complex_out_factor norm=forward",
    "c2r f32 36x40 input=uint16 in_start=3,2 out_shape=18x20 output=magnitude",
    /* Cosine and sine transforms. */
    "r2r f32 48x50 types=dct2,dst3 norm=ortho",
    "r2r f64 17x24 types=dct1,dst4 in_place",
    /* Convolutions: in one kernel, in several passes, and by overlap-save. */
    "conv f32 5x1000 axes=1 filter=5x1000 mode=causal",
    "conv f64 3x167 axes=1 filter=1x9 complex correlate",
    "conv f32 36x40x42 given_spectrum",
    "conv bf16 20000 filter=31 mode=same",
    NULL,
};
