/* What the first plan and run of a 10000-point transform cost, beside the later ones. */
#include <math.h>
#include <time.h>

#include "example.h"

enum { LENGTH = 10000, ROUNDS = 3 };

static double milliseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

int main(void) {
    /* Starting CUDA takes far longer than any plan, so it stays out of the timings. */
    start_gpu();
    array impulse = array_create(LENGTH * sizeof(cufftComplex));
    array spectrum = array_create(impulse.bytes);
    ((cufftComplex *)impulse.host)[0].x = 1;
    array_upload(impulse);

    for (int round = 1; round <= ROUNDS; round++) {
        cufftHandle plan;
        const double start = milliseconds();
        CHECK(cufftPlan1d(&plan, LENGTH, CUFFT_C2C, 1));
        const double planned = milliseconds();
        CHECK(cufftExecC2C(plan, impulse.device, spectrum.device, CUFFT_FORWARD));
        CHECK(cudaDeviceSynchronize());
        const double ran = milliseconds();
        CHECK(cufftDestroy(plan));
        printf("round %d: plan %.3f ms, run %.3f ms, destroy %.3f ms\n", round, planned - start,
               ran - planned, milliseconds() - ran);
    }

    /* An impulse has a flat spectrum. */
    array_download(spectrum);
    const cufftComplex *bins = spectrum.host;
    int wrong = 0;
    for (int i = 0; i < LENGTH; i++)
        wrong += !(hypotf(bins[i].x - 1, bins[i].y) < 1e-5f);
    if (wrong)
        printf("%d bins are wrong\n", wrong);
    array_destroy(impulse);
    array_destroy(spectrum);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
