/* The release of cuFFT that this library stands in for. */
#ifndef SKIPFFT_CUFFT_VERSION_H
#define SKIPFFT_CUFFT_VERSION_H

typedef struct release {
    int major, minor, patch;
} release;

extern const release interface_version;

#endif
