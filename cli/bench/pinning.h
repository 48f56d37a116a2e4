/* A GPU copies to and from pinned host memory several times faster. Failure only loses that. */
#ifndef CLI_BENCH_PINNING_H
#define CLI_BENCH_PINNING_H

#include <skipfft.h>

void pin_memory(skipfft_device device, void *memory, size_t bytes);
void unpin_memory(skipfft_device device, void *memory);

#endif
