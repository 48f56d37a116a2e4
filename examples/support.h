/* What the examples that make a picture share. Any failure ends the program. */
#ifndef EXAMPLES_SUPPORT_H
#define EXAMPLES_SUPPORT_H

#include <math.h>
#include <skipfft.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define PI 3.14159265358979323846

static inline void require(bool condition, const char *complaint) {
    if (!condition) {
        fprintf(stderr, "%s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static inline void check(skipfft_status status) {
    require(status == SKIPFFT_OK, skipfft_error_message());
}

static inline void copy(void *to, const void *from, size_t bytes) {
    check(skipfft_copy(SKIPFFT_DEVICE_AUTO, to, from, bytes));
}

/* Memory on the device, filled from `contents` unless that is NULL. */
static inline void *device_memory(const void *contents, size_t bytes) {
    void *memory;
    check(skipfft_alloc(SKIPFFT_DEVICE_AUTO, bytes, &memory));
    if (contents)
        copy(memory, contents, bytes);
    return memory;
}

static inline void release(void *memory) {
    check(skipfft_free(SKIPFFT_DEVICE_AUTO, memory));
}

/* Writes a PGM file in which each value, from 0 for black to 1 for white, is `zoom` pixels wide. */
static inline void write_picture(const char *path, const float *values, int rows, int columns,
                                 int zoom) {
    FILE *file = fopen(path, "wb");
    if (file) {
        fprintf(file, "P5\n%d %d\n255\n", columns * zoom, rows * zoom);
        for (int y = 0; y < rows * zoom; y++)
            for (int x = 0; x < columns * zoom; x++) {
                float value = values[y / zoom * columns + x / zoom];
                fputc((int)lroundf(255 * fminf(fmaxf(value, 0), 1)), file);
            }
        bool written = !ferror(file);
        if (fclose(file) == 0 && written)
            return;
    }
    perror(path);
    exit(EXIT_FAILURE);
}

#endif
