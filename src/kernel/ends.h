/* What a pass does at the caller's arrays besides reading and writing them. */
#ifndef SF_KERNEL_ENDS_H
#define SF_KERNEL_ENDS_H

#include <stdint.h>

#include "skipfft.h"

/* A convolution's third array: where its results go. */
enum { SF_RETURN = 2 };

enum { SF_MAX_LIMITS = 2 * SKIPFFT_MAX_RANK + 2 };

/* At a port, only the values from `first` up to `end` along an axis of the problem have a place.
 * The index is first turned by `shift`, and then `hop` times that of the axis `partner` is added.
 */
typedef struct {
    int64_t first, end;
    int64_t shift, length;
    int64_t step, factor_step; /* by which addresses follow the turned index */
    int64_t hop;
    int16_t port, axis, partner, unused;
} sf_limit;

/* One of a value's two parts lies at offset + slope * index, in one piece below `split` and in
 * another from there on. */
typedef struct {
    int64_t split;
    struct {
        int64_t offset, slope, sign;
    } pieces[2];
} sf_trig_part;

/* How a side of a Fourier transform lies in the real array of a cosine or sine transform. A value
 * is multiplied by a root, and then its parts are stored apart. Reading is the transpose of that.
 */
typedef struct {
    sf_trig_part parts[2];
    int64_t first, end; /* the places that the array has; none if there is no such transform */
    int64_t step, last;
    double first_weight, last_weight; /* of the places 0 and `last` */
    /* The root of `modulus` to the power multiplier * index + addend, if there is a modulus. */
    int64_t modulus, multiplier, addend, count;
    int64_t axis;
} sf_trig;

typedef struct {
    int64_t index_counts[SKIPFFT_MAX_RANK]; /* the bounds of the tiles' first indices */
    uint64_t callbacks[2];                  /* hashes of their text, if a side has one */
    sf_trig trigs[2];                       /* by side */
    int32_t limit_count;
    uint8_t used; /* the pass has the channels from SF_FACTOR on */
    /* The spectrum is a filter. The pass multiplies by it and then runs backwards, to an array
     * whose addresses are SF_SPILL. Its results are the conjugates of the inverse transform's. */
    uint8_t turns, conjugates_filter;
    uint8_t factor_format;
    sf_limit limits[SF_MAX_LIMITS];
} sf_ends;

#endif
