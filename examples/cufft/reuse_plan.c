/* One plan serves any number of arrays. Each holds another tone, which its spectrum must show. */
#include <math.h>

#include "example.h"

enum { LENGTH = 4800, BINS = LENGTH / 2 + 1, ARRAYS = 100 };

static int tone_of(int index) {
    return 5 + 23 * index;
}

static int loudest_bin(const cufftComplex *spectrum) {
    int loudest = 0;
    for (int bin = 1; bin < BINS; bin++)
        if (cuCabsf(spectrum[bin]) > cuCabsf(spectrum[loudest]))
            loudest = bin;
    return loudest;
}

int main(void) {
    start_gpu();
    const double turn = 2 * acos(-1);
    array signals[ARRAYS], spectra[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        signals[i] = array_create(LENGTH * sizeof(cufftReal));
        spectra[i] = array_create(BINS * sizeof(cufftComplex));
        cufftReal *samples = signals[i].host;
        for (int t = 0; t < LENGTH; t++)
            samples[t] = (cufftReal)sin(turn * tone_of(i) * t / LENGTH);
        array_upload(signals[i]);
    }

    cufftHandle plan;
    CHECK(cufftPlan1d(&plan, LENGTH, CUFFT_R2C, 1));
    for (int i = 0; i < ARRAYS; i++)
        CHECK(cufftExecR2C(plan, signals[i].device, spectra[i].device));
    CHECK(cufftDestroy(plan));

    int found = 0;
    for (int i = 0; i < ARRAYS; i++) {
        array_download(spectra[i]);
        found += loudest_bin(spectra[i].host) == tone_of(i);
        array_destroy(signals[i]);
        array_destroy(spectra[i]);
    }
    printf("one plan found the tone in %d of %d arrays\n", found, ARRAYS);
    return found == ARRAYS ? EXIT_SUCCESS : EXIT_FAILURE;
}
