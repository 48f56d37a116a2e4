/* What the examples share. Each is plain cuFFT C and builds against either library. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <cuda_runtime_api.h>
#include <cufft.h>
#include <stdio.h>
#include <stdlib.h>

/* CUDA and cuFFT both return 0 for success. */
#define CHECK(call) check((int)(call), #call)

static inline void check(int code, const char *call) {
    if (code == 0)
        return;
    fprintf(stderr, "%s returned %d\n", call, code);
    exit(EXIT_FAILURE);
}

/* Without a GPU, exits with the status that test runners read as "skipped". */
static inline void start_gpu(void) {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) {
        puts("skipped: no GPU");
        exit(77);
    }
    CHECK(cudaFree(NULL));
}

/* The caller fills or reads `host`, and moves it to and from `device`. */
typedef struct array {
    void *host, *device;
    size_t bytes;
} array;

static inline array array_create(size_t bytes) {
    array made = {.host = calloc(bytes, 1), .bytes = bytes};
    CHECK(made.host == NULL);
    CHECK(cudaMalloc(&made.device, bytes));
    return made;
}

static inline void array_upload(array data) {
    CHECK(cudaMemcpy(data.device, data.host, data.bytes, cudaMemcpyHostToDevice));
}

static inline void array_download(array data) {
    CHECK(cudaMemcpy(data.host, data.device, data.bytes, cudaMemcpyDeviceToHost));
}

static inline void array_destroy(array data) {
    CHECK(cudaFree(data.device));
    free(data.host);
}

#endif
