/* The pointwise steps between cuFFT's plans, for fused_peer.py. It defines one step's name and its
 * sizes as macros, so that no division is left for run time. Every thread loads UNROLL elements
 * before it stores any: with fewer loads in flight, a step would not reach the memory's speed. */

typedef unsigned long long offset;

__device__ inline offset element(int turn) {
    return ((offset)blockIdx.x * UNROLL + turn) * THREADS + threadIdx.x;
}

#ifdef COPY_BOX
/* Pads, crops, or cuts and windows frames. Lengths and strides count packs. */
struct alignas(4 * WIDTH) pack {
    float reals[WIDTH];
};

__device__ inline offset locate(unsigned index, offset item, offset plane, offset row) {
    unsigned rows = index / COLUMNS, planes = rows / ROWS;
    return planes / PLANES * item + planes % PLANES * plane + rows % ROWS * row + index % COLUMNS;
}

extern "C" __global__ void copy_box(const pack *__restrict__ source, pack *__restrict__ target
#if WINDOWED
                                    ,
                                    const pack *__restrict__ window
#endif
) {
    pack values[UNROLL];
#pragma unroll
    for (int turn = 0; turn < UNROLL; turn++)
        if (element(turn) < COUNT)
            values[turn] = source[locate(element(turn), SOURCE_STRIDES)];
#pragma unroll
    for (int turn = 0; turn < UNROLL; turn++)
        if (element(turn) < COUNT) {
#if WINDOWED
            pack weights = window[(unsigned)element(turn) % COLUMNS];
            for (int i = 0; i < WIDTH; i++)
                values[turn].reals[i] *= weights.reals[i];
#endif
            target[locate(element(turn), TARGET_STRIDES)] = values[turn];
        }
}
#endif

#ifdef MULTIPLY
/* A thread serves one bin of UNROLL items, since a large filter does not stay in the cache. */
extern "C" __global__ void multiply(float2 *__restrict__ spectra,
                                    const float2 *__restrict__ filter) {
    offset thread = (offset)blockIdx.x * THREADS + threadIdx.x;
    offset bin = thread % BINS, first = thread / BINS * UNROLL;
    float2 weight = filter[bin], values[UNROLL];
#pragma unroll
    for (int turn = 0; turn < UNROLL; turn++)
        if (first + turn < BATCH)
            values[turn] = spectra[(first + turn) * BINS + bin];
#pragma unroll
    for (int turn = 0; turn < UNROLL; turn++)
        if (first + turn < BATCH) {
            float2 value = values[turn];
            float2 product = {value.x * weight.x - value.y * weight.y,
                              value.x * weight.y + value.y * weight.x};
            spectra[(first + turn) * BINS + bin] = product;
        }
}
#endif

#ifdef POWER
extern "C" __global__ void power(const float2 *__restrict__ spectra, float *__restrict__ powers) {
    float2 values[UNROLL];
#pragma unroll
    for (int turn = 0; turn < UNROLL; turn++)
        if (element(turn) < COUNT)
            values[turn] = spectra[element(turn)];
#pragma unroll
    for (int turn = 0; turn < UNROLL; turn++)
        if (element(turn) < COUNT) {
            float2 value = values[turn];
            powers[element(turn)] = value.x * value.x + value.y * value.y;
        }
}
#endif
