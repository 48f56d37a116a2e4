/* What the benchmark asks of the CUDA driver itself. On other devices these do nothing. */
#ifndef CLI_BENCH_DRIVER_H
#define CLI_BENCH_DRIVER_H

#include <skipfft.h>

/* Gives this thread the first GPU's primary context for good. cuFFT binds a thread to a context
 * only once, and fails later if that was one which a call of ours had merely borrowed. */
void keep_context_current(skipfft_device device);

/* A GPU copies to and from pinned host memory several times faster. Failure only loses that. */
void pin_memory(skipfft_device device, void *memory, size_t bytes);
void unpin_memory(skipfft_device device, void *memory);

#endif
