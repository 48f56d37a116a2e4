/* Four identical loops of 500 D2Z/Z2D pairs should take the same time.
 *
 * Three things make them seem not to. A host clock measures how fast calls are queued, which drops
 * once the queue is full, so time with events. These calls take the host longer than the GPU, and
 * the host's speed varies, so queue them once, into a graph. And each direction needs a plan of its
 * own type. */
#include <math.h>

#include "example.h"

enum { LENGTH = 2048, BATCH = 96, BINS = LENGTH / 2 + 1, PAIRS = 500, LOOPS = 4, WARM_UPS = 20 };

typedef struct pipeline {
    cufftHandle forward, inverse;
    array signal, spectrum, result;
    cudaEvent_t start, stop;
    cudaGraphExec_t loop;
} pipeline;

static void capture_loop(pipeline *run) {
    cudaGraph_t graph;
    CHECK(cufftSetStream(run->forward, cudaStreamPerThread));
    CHECK(cufftSetStream(run->inverse, cudaStreamPerThread));
    CHECK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < PAIRS; i++) {
        CHECK(cufftExecD2Z(run->forward, run->signal.device, run->spectrum.device));
        CHECK(cufftExecZ2D(run->inverse, run->spectrum.device, run->result.device));
    }
    CHECK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    CHECK(cudaGraphInstantiateWithFlags(&run->loop, graph, 0));
    CHECK(cudaGraphDestroy(graph));
}

static float time_loop(const pipeline *run) {
    float milliseconds;
    CHECK(cudaEventRecord(run->start, NULL));
    CHECK(cudaGraphLaunch(run->loop, NULL));
    CHECK(cudaEventRecord(run->stop, NULL));
    CHECK(cudaEventSynchronize(run->stop));
    CHECK(cudaEventElapsedTime(&milliseconds, run->start, run->stop));
    return milliseconds;
}

int main(void) {
    start_gpu();
    pipeline run = {.signal = array_create(sizeof(cufftDoubleReal) * BATCH * LENGTH),
                    .spectrum = array_create(sizeof(cufftDoubleComplex) * BATCH * BINS),
                    .result = array_create(sizeof(cufftDoubleReal) * BATCH * LENGTH)};
    double *signal = run.signal.host, *result = run.result.host;
    for (int i = 0; i < BATCH * LENGTH; i++)
        signal[i] = sin(i);
    array_upload(run.signal);
    CHECK(cufftPlan1d(&run.forward, LENGTH, CUFFT_D2Z, BATCH));
    CHECK(cufftPlan1d(&run.inverse, LENGTH, CUFFT_Z2D, BATCH));
    CHECK(cudaEventCreate(&run.start));
    CHECK(cudaEventCreate(&run.stop));
    capture_loop(&run);

    /* An idle GPU needs a moment to raise its clocks. */
    for (int i = 0; i < WARM_UPS; i++)
        time_loop(&run);
    float fastest = INFINITY, slowest = 0;
    for (int loop = 1; loop <= LOOPS; loop++) {
        const float milliseconds = time_loop(&run);
        printf("loop %d: %.3f ms\n", loop, milliseconds);
        fastest = fminf(fastest, milliseconds);
        slowest = fmaxf(slowest, milliseconds);
    }

    array_download(run.result);
    int wrong = 0;
    for (int i = 0; i < BATCH * LENGTH; i++)
        wrong += !(fabs(result[i] / LENGTH - signal[i]) < 1e-12);
    const float spread = slowest / fastest - 1;
    printf("the loops agree within %.1f%%; %d points are wrong\n", 100 * spread, wrong);

    CHECK(cudaGraphExecDestroy(run.loop));
    CHECK(cufftDestroy(run.forward));
    CHECK(cufftDestroy(run.inverse));
    CHECK(cudaEventDestroy(run.start));
    CHECK(cudaEventDestroy(run.stop));
    array_destroy(run.signal);
    array_destroy(run.spectrum);
    array_destroy(run.result);
    return wrong || spread > 0.05f ? EXIT_FAILURE : EXIT_SUCCESS;
}
