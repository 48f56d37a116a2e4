/* The header of NumPy's .npy format. */
#ifndef CLI_NPY_HEADER_H
#define CLI_NPY_HEADER_H

#include <stdio.h>

#include "arguments.h"

typedef struct npy_header {
    char kind;      /* NumPy's letter: b(oolean), i(nteger), u(nsigned), f(loat) or c(omplex) */
    int item_bytes; /* of a whole element */
    bool big_endian, fortran_order;
    integer_list shape;
    uint64_t data_offset, data_bytes; /* found by reading */
} npy_header;

bool host_is_big_endian(void);

/* Reads up to the data. It says why when it returns false. */
bool npy_header_read(FILE *file, const char *path, npy_header *header);

/* On failure errno is set. */
bool npy_header_write(FILE *file, const npy_header *header);

#endif
