/* The arithmetic of the reference. Files that include this are compiled once for each width. */
#ifndef CLI_BENCH_WIDE_H
#define CLI_BENCH_WIDE_H

#include <math.h>

#ifdef WIDE_IS_LONG_DOUBLE
typedef long double wide;
#define WIDE_NAME(name) name##_in_long_double
#define WIDE_MATH(function) function##l
#else
typedef double wide;
#define WIDE_NAME(name) name##_in_double
#define WIDE_MATH(function) function
#endif

typedef struct wide_complex {
    wide re, im;
} wide_complex;

static inline wide_complex wide_product(wide_complex a, wide_complex b) {
    return (wide_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

#endif
