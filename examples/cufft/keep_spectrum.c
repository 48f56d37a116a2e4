/* Is the spectrum intact after a 3-D C2R? With skipfft it is; cuFFT may overwrite it. */
#include <math.h>
#include <string.h>

#include "example.h"

enum { N = 96, POINTS = N * N * N, BINS = N * N * (N / 2 + 1) };

static float field_at(int point) {
    return sinf((float)(point % 1009));
}

int main(void) {
    start_gpu();
    array field = array_create(POINTS * sizeof(cufftReal));
    array spectrum = array_create(BINS * sizeof(cufftComplex));
    cufftReal *values = field.host;
    for (int i = 0; i < POINTS; i++)
        values[i] = field_at(i);
    array_upload(field);

    cufftHandle forward, inverse;
    CHECK(cufftPlan3d(&forward, N, N, N, CUFFT_R2C));
    CHECK(cufftPlan3d(&inverse, N, N, N, CUFFT_C2R));
    CHECK(cufftExecR2C(forward, field.device, spectrum.device));
    array before = array_create(spectrum.bytes);
    CHECK(cudaMemcpy(before.host, spectrum.device, spectrum.bytes, cudaMemcpyDeviceToHost));
    CHECK(cufftExecC2R(inverse, spectrum.device, field.device));
    array_download(spectrum);
    array_download(field);

    /* Neither direction is scaled, so the round trip multiplies by the number of points. */
    int wrong = 0;
    for (int i = 0; i < POINTS; i++)
        wrong += !(fabsf(values[i] / POINTS - field_at(i)) < 1e-4f);
    printf("%d points are wrong after the round trip; the spectrum is %s\n", wrong,
           memcmp(before.host, spectrum.host, spectrum.bytes) ? "overwritten" : "intact");

    CHECK(cufftDestroy(forward));
    CHECK(cufftDestroy(inverse));
    array_destroy(field);
    array_destroy(spectrum);
    array_destroy(before);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
