/* A whole problem as a value, and as one line of text that reproduces it:
 *
 *     KIND PRECISION SHAPE [OPTION ...]       c2r f64 5x12x9 axes=2,0 in_place norm=ortho
 *
 * The options are forward, inverse, in_place, real_spectrum, real_input, tight, axes=A,B, in=S,T
 * and out=S,T (strides), norm=backward|ortho|forward|none, scale=X, scratch_limit=N, threads=N,
 * arch=sm_NN, in_shift=N and out_shift=N. The direction defaults to the one that the kind allows,
 * or else to forward.
 *
 * The steps are in_shape=AxB, in_start=I,J, in_factor=S,T (strides), complex_in_factor, the same
 * four with out, ifftshift, fftshift, input=int8|uint8|int16|uint16 and output=magnitude|power.
 * The kind r2r takes types=dct1,dst4. The kind conv, a convolution, takes filter=AxB,
 * mode=circular|full|same|valid|causal, complex, correlate and given_spectrum.
 */
#ifndef TEST_PROBLEM_H
#define TEST_PROBLEM_H

#include <skipfft.h>
#include <stdbool.h>

/* A descriptor's array with an entry for each axis, or its NULL. */
typedef struct axis_list {
    bool given;
    int64_t at[SKIPFFT_MAX_RANK];
} axis_list;

typedef struct side_steps {
    axis_list shape, start, factor_strides;
} side_steps;

typedef struct problem {
    skipfft_kind kind;
    skipfft_precision precision;
    skipfft_norm norm;
    skipfft_direction direction;
    skipfft_device device;
    uint32_t flags;
    int32_t rank, axis_count;
    int64_t shape[SKIPFFT_MAX_RANK];
    int32_t axes[SKIPFFT_MAX_RANK];
    bool has_in_strides, has_out_strides;
    int64_t in_strides[SKIPFFT_MAX_RANK], out_strides[SKIPFFT_MAX_RANK];
    double scale;
    size_t scratch_limit;
    int32_t threads;
    char arch[16];
    /* How many elements past a well aligned address each array starts. In place, in_shift counts
     * complex elements and moves both. */
    int in_shift, out_shift;
    /* No guard zones, so that a memory checker sees an access just outside an array. */
    bool tight;

    skipfft_r2r r2r[SKIPFFT_MAX_RANK];
    side_steps in_steps, out_steps;
    skipfft_input input;
    skipfft_output output;

    /* A convolution's kind is C2C, even if it is real. */
    bool convolves;
    skipfft_mode mode;
    axis_list filter_shape;
    /* The reference makes the filter's spectrum, which only a circular plan defines. */
    bool given_spectrum;
} problem;

typedef struct problem_text {
    char text[1536];
} problem_text;

/* It leaves out the steps. */
problem problem_from_desc(const skipfft_desc *desc, skipfft_direction direction);

/* The results point into `p`. */
skipfft_desc problem_desc(const problem *p);
skipfft_convolution problem_convolution(const problem *p);

/* Ends the program if the text is malformed. The device is not part of the text. */
problem problem_parse(skipfft_device device, const char *text);
problem_text problem_format(const problem *p);

skipfft_direction problem_default_direction(const problem *p);

/* The problem that undoes `p`, if that is packed and has no scale and a norm other than NONE. */
problem problem_inverse(const problem *p);

/* How many axes are transformed, and the i-th of them, counted from the front. */
int32_t problem_axis_count(const problem *p);
int32_t problem_axis(const problem *p, int32_t i);

bool problem_transforms(const problem *p, int32_t axis);

/* The axis that a real transform halves. */
int32_t problem_last_axis(const problem *p);

/* The period of the sequence that the i-th transform implies: for R2R, about twice the length. */
int64_t problem_period(const problem *p, int32_t i);

/* The product of the periods. */
int64_t problem_length(const problem *p);

/* What the norm and the scale together multiply the result by. */
long double problem_factor(const problem *p);

#endif
