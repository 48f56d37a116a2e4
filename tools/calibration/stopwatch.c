#include "stopwatch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "bench/command/gpu_work.h"

/* The input, the output and the scratch. */
static char *buffers[3];

/* Random bits draw more power than zeros, and so may lower the clock. */
static bool prepare_buffers(void) {
    enum { PATTERN = 1 << 22 };
    static float pattern[PATTERN];
    for (size_t i = 0; i < PATTERN; i++)
        pattern[i] = (float)(sf_hash(&i, sizeof i) >> 40) / (1 << 23) - 1;
    for (int i = 0; i < 3; i++)
        if (skipfft_alloc(SKIPFFT_DEVICE_AUTO, ARRAY_BYTES, (void **)&buffers[i]) != SKIPFFT_OK)
            return false;
    for (int64_t at = 0; at < ARRAY_BYTES; at += sizeof pattern)
        skipfft_copy(SKIPFFT_DEVICE_AUTO, buffers[0] + at, at ? (void *)buffers[0] : pattern,
                     sizeof pattern);
    return true;
}

bool start_stopwatch(sf_device *device) {
    static sf_visit visit;
    return sf_device_open(device, SKIPFFT_DEVICE_CUDA, NULL) == SKIPFFT_OK &&
           device->ops->enter(device, false, &visit) == SKIPFFT_OK && prepare_buffers();
}

typedef struct {
    const sf_executable *executable;
    const sf_series *series; /* NULL for the whole plan */
    int pass;
    int calls;
} work;

static skipfft_status queue_on(const work *w, void *stream) {
    const sf_problem *p = &w->executable->problem;
    sf_call call = {.counters = buffers[2] + ARRAY_BYTES / 2,
                    .stream = stream,
                    .capturing = stream != NULL,
                    .scale = 1};
    /* The input also serves as any filter or factor. */
    for (int i = 0; i < SF_COUNT(call.buffers); i++)
        call.buffers[i] = buffers[i == SF_BUFFER_SCRATCH ? 2 : i == sf_output_side(p)];
    return w->series ? sf_executable_launch(w->executable, &call, w->series, w->pass, 0)
                     : sf_executable_run(w->executable, call);
}

static skipfft_status queue_once(void *user) {
    return queue_on(user, NULL);
}

static skipfft_status queue_calls(void *user, void *stream) {
    const work *w = user;
    for (int i = 0; i < w->calls; i++)
        SF_TRY(queue_on(w, stream));
    return SKIPFFT_OK;
}

static double least_time(skipfft_work what, void *user, int samples, int calls) {
    skipfft_timing timing = {.samples = samples, .calls_per_sample = calls};
    if (skipfft_time_work(SKIPFFT_DEVICE_AUTO, NULL, what, user, &timing) == SKIPFFT_OK)
        return timing.min_us;
    fprintf(stderr, "%s\n", sf_message());
    exit(EXIT_FAILURE);
}

/* Short work runs in a graph, so that the host does not hide its time. */
static double time_of(work w, double predicted_us) {
    w.calls = (int)fmin(32, ceil(250 / predicted_us));
    if (predicted_us > 40)
        return least_time(queue_once, &w, 2, w.calls);
    void *graph = NULL;
    if (graph_capture(queue_calls, &w, &graph) != SKIPFFT_OK) {
        fprintf(stderr, "%s\n", sf_message());
        exit(EXIT_FAILURE);
    }
    double us = least_time(graph_launch, graph, 2, 2) / w.calls;
    graph_destroy(graph);
    return us;
}

double time_plan(const sf_executable *e) {
    return time_of((work){.executable = e}, e->plan.us);
}

double time_kernel(const sf_executable *e, const sf_series *series, int pass) {
    const sf_tiling *tiling = &e->plan.passes[pass].tiling;
    return time_of((work){e, series, .pass = pass},
                   tiling->us * (double)sf_max(1, tiling->pass.pipelined));
}
