/* The reference's inner part, which reference_lines.c provides once for each working type. */
#ifndef TEST_REFERENCE_LINES_H
#define TEST_REFERENCE_LINES_H

#include "reference.h"

/* An array of outer x length x inner, to be transformed along its middle axis. */
typedef struct ref_lines {
    ref_complex *data;
    int64_t outer, length, inner;
    int sign;
} ref_lines;

void ref_lines_in_double(const ref_lines *lines);
void ref_lines_in_long_double(const ref_lines *lines);

#endif
