/* What the benchmark asks of the CUDA driver itself. On other devices these do nothing. */
#ifndef CLI_BENCH_DRIVER_H
#define CLI_BENCH_DRIVER_H

#include <stdbool.h>

#include <skipfft.h>

/* Gives this thread the first GPU's primary context for good. cuFFT binds a thread to a context
 * only once, and fails later if that was one which a call of ours had merely borrowed. */
void keep_context_current(skipfft_device device);

/* A stream that the default stream does not wait for. It lasts as long as the process. */
bool create_side_stream(skipfft_device device, void **stream);

/* A GPU copies to and from pinned host memory several times faster. Failure only loses that. */
void pin_memory(skipfft_device device, void *memory, size_t bytes);
void unpin_memory(skipfft_device device, void *memory);

#endif
