/* A pass: one trip of the data from global memory through registers and shared memory, and back.
 *
 * Each block (or cluster) computes a multi-dimensional FFT of one tile. A pass is described from
 * the signal side to the spectrum side; a reversed pass runs the transposed flow graph, which is
 * how C2R comes from R2C. sf_pass has no padding bytes and determines the kernel and its tables, so
 * its bytes are their cache key.
 *
 * Several passes over one axis are the four-step algorithm. With N = N1 N2, n = n1 N2 + n2 and
 * k = k1 + N1 k2, the earlier pass takes n1 to k1, the later takes n2 to k2, and between them comes
 * the twiddle w_N^(k1 n2). */
#ifndef SF_GPU_KERNEL_PASS_H
#define SF_GPU_KERNEL_PASS_H

#include <stdbool.h>
#include <string.h>

#include "gpu/kernel/fused_steps.h"

enum { SF_MAX_AXES = 10, SF_MAX_LOOPS = 16 };

/* A channel is an address or index that is linear in an element's coordinates: every axis of the
 * tile and every loop of the grid has one stride per channel. Addresses count real scalars. */
typedef int sf_channel;
enum {
    /* Channels 0 and 1, SF_SIGNAL and SF_SPECTRUM, are the addresses on those sides. The next is
     * that of a Nyquist column kept apart, or of a convolution's output. */
    SF_NYQUIST = SF_RETURN,
    SF_DONE,   /* k1, from earlier passes over axis 0 */
    SF_AHEAD,  /* n2, for later passes over the last transformed axis */
    SF_PLACE,  /* the index in a long chirp, or the column to compare with nyquist_column */
    SF_LINE,   /* the index along the free axis that is cut into tile batches */
    SF_FACTOR, /* the addresses of the two sides' pointwise factors */
    SF_INDEX = SF_FACTOR + 2, /* the index along each axis of the problem, for fused steps */
    SF_CHANNELS = SF_INDEX + SKIPFFT_MAX_RANK
};

typedef enum {
    SF_PASSIVE,   /* not transformed: part of the tile batch */
    SF_DIRECT,    /* Cooley-Tukey stages only */
    SF_RADER,     /* such stages, then a prime factor as a cyclic convolution */
    SF_BLUESTEIN, /* such stages, then any factor as a padded convolution */
    SF_CONVOLVE   /* FFT, filter and inverse FFT: the core of a multi-pass Bluestein */
} sf_method;

typedef struct {
    int64_t stride[SF_CHANNELS];
    int32_t length;
    uint8_t method;       /* an sf_method */
    uint8_t direct_count; /* the radices after these belong to the convolution */
    uint8_t radix_count;
    uint8_t radices[SF_MAX_RADICES];
} sf_axis;

/* A buffered side is copied through shared memory in address order, so that accesses coalesce. An
 * aligned copy also starts every warp on a cache line. For a bulk copy, see bulk.h. */
typedef enum { SF_UNBUFFERED, SF_BUFFERED, SF_BUFFERED_ALIGNED, SF_BULK } sf_buffering;

/* An array in global memory that the pass reads or writes. */
typedef struct {
    uint8_t format;
    uint8_t real;
    uint8_t reuse;    /* an sf_reuse */
    uint8_t buffered; /* an sf_buffering */
    /* Complex values in a real array, which has no room for the Nyquist column. */
    uint8_t nyquist_apart;
    uint8_t real_bins; /* a Hermitian half spectrum, whose DC and Nyquist bins are real */
    uint8_t signs;     /* takes the call's conjugation and, if written, its scale */
    uint8_t ring;      /* a ring buffer between pipelined passes */
    uint8_t narrow;    /* stored as single reals even if the values are complex */
    uint8_t factor_scalars, output; /* reals per pointwise factor; a skipfft_output */
    uint8_t callback;
} sf_side;

/* Which of the generic kernels runs a pass, if it has none of its own. The last only stands for the
 * kernel of hermitian.h. */
typedef enum {
    SF_SPECIALISED,
    SF_GENERIC_COMPLEX,
    SF_GENERIC_REAL,
    SF_GENERIC_WIDE,
    SF_GENERIC_WIDE_REAL,
    SF_GENERIC_HERMITIAN
} sf_generic;

typedef struct {
    sf_axis axes[SF_MAX_AXES]; /* transformed in this order */
    sf_side sides[2];          /* by SF_SIGNAL and SF_SPECTRUM */

    /* For the twiddles between passes. If this pass starts with them: N1, and a bound on SF_DONE.
     * If it finishes with them: N2, and a bound on SF_AHEAD. The lengths are otherwise 0. */
    int64_t done_length, done_count;
    int64_t ahead_length, ahead_count;
    /* In the last of several passes over a real axis: the length of the first of them. */
    int64_t real_radix;
    /* In a multi-pass Bluestein: the length before padding, and how many bins are wanted. */
    int64_t chirp_length, chirp_outputs;
    /* If the signal is multiplied by its chirp: the index from which it is zero or dropped, and a
     * bound on SF_PLACE at the start of a tile. */
    int64_t chirp_bound, place_count;
    int64_t nyquist_column;

    int32_t axis_count, loop_count;
    int32_t threads, resident_blocks, shared_limit; /* per block; per SM; bytes per block */
    int16_t cluster;                                /* blocks that share a tile */
    /* Its Cooley-Tukey axes decimate in time: see schedule.h. Not for reversed passes, which do so
     * anyway, nor for convolving ones. */
    uint8_t in_time;
    /* A later stage than `exchange` moves the data, on its signal side. In a reversed pass that is
     * a store, which is faster than a load from another block. */
    uint8_t exchanges_late;
    uint8_t exchange; /* the stage whose results move between the cluster's blocks */
    uint8_t rolled;   /* the stages that may do so loop over their rounds: see sf_stage_may_roll */
    uint8_t open;     /* its strides and lengths are nominal: see open.h */
    /* In Rader's and Bluestein's stages, neighbouring threads differ in their line. They then share
     * their table entries, and Rader's permutation causes no bank conflicts among them. */
    uint8_t lines_first;
    int32_t prefetch_distance;  /* in tiles; 0 for no prefetch */
    int32_t direct_table_bytes; /* larger twiddle tables are split into factors */

    uint8_t working; /* the format of the arithmetic */
    uint8_t reversed;
    uint8_t halved;     /* axis 0 is real, and only half its spectrum is kept */
    uint8_t swaps;      /* swap real and imaginary parts after the chirp, for an inverse FFT */
    uint8_t ragged;     /* the last tile batch may not be full */
    uint8_t pipelined;  /* the number of passes in its launch; 0 if it is alone */
    uint8_t generic;    /* an sf_generic */
    uint8_t padding[5]; /* of a generic kernel's tile, after each dim but the outermost */

    sf_fused_steps fused;
} sf_pass;

/* The true values of what an open pass has only nominal ones for. */
enum {
    SF_OPEN_STRIDE, /* in bytes, for each of the three address channels */
    /* By side: along a Bluestein axis, the index from which values are zero or dropped. */
    SF_OPEN_BOUND = SF_OPEN_STRIDE + SF_NYQUIST + 1,
    SF_OPEN_LENGTH = SF_OPEN_BOUND + 2, /* of that axis; half of it if it is zipped */
    SF_OPEN_OUTPUTS,                    /* how many of its bins are wanted */
    SF_OPEN_NYQUIST_BIN,                /* half that length if it is even, else 0 */
    SF_OPEN_NYQUIST_COLUMN,             /* negative if none is kept apart */
    SF_OPEN_PLACE_STRIDE,               /* along axis 0, in a long chirp */
    SF_OPEN_DONE_LENGTH,
    SF_OPEN_DONE_COUNT,
    SF_OPEN_TABLES, /* the byte offset of each table, if their sizes vary */
    SF_OPEN_VALUES = SF_OPEN_TABLES + 10
};

/* The nested loops that enumerate a pass's tiles. They are kernel arguments, so one kernel serves
 * every batch size. */
typedef struct {
    struct {
        int64_t count;
        int64_t stride[SF_CHANNELS];
    } loops[SF_MAX_LOOPS]; /* the fastest first */
    int64_t line_count;    /* the bound of SF_LINE */
    int64_t outer;         /* the loop whose count may change from launch to launch */
    int32_t open[SF_OPEN_VALUES];
    /* The pass has the planner's signal as its spectrum, and the reverse. The DFT matrix is
     * symmetric, so a plain complex pass computes the same in either direction. */
    int32_t exchanges_sides;
} sf_grid;

static inline bool sf_is_same_pass(const sf_pass *a, const sf_pass *b) {
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}

static inline int sf_read_side(const sf_pass *pass) {
    return pass->reversed ? SF_SPECTRUM : SF_SIGNAL;
}

static inline int sf_written_side(const sf_pass *pass) {
    return pass->reversed ? SF_SIGNAL : SF_SPECTRUM;
}

static inline bool sf_is_bulk(const sf_pass *pass, int side) {
    return pass->sides[side].buffered == SF_BULK;
}

static inline int32_t sf_axis_length(const sf_pass *pass, int axis, int side) {
    int32_t length = pass->axes[axis].length;
    return axis == 0 && side == SF_SPECTRUM && pass->halved ? length / 2 + 1 : length;
}

static inline int64_t sf_tile_count(const sf_pass *pass, const sf_grid *grid) {
    int64_t tiles = 1;
    for (int i = 0; i < pass->loop_count; i++)
        tiles *= grid->loops[i].count;
    return tiles;
}

/* The axis that is cut into tile batches, if there is one, is the last. */
static inline int32_t sf_cut_width(const sf_pass *pass) {
    const sf_axis *last = &pass->axes[pass->axis_count - 1];
    return last->stride[SF_LINE] ? last->length : 1;
}

static inline int64_t sf_frames_in_tile(const sf_pass *pass) {
    int64_t frames = 1;
    for (int a = 0; a < pass->axis_count; a++)
        frames +=
            (pass->axes[a].length - 1) * pass->axes[a].stride[SF_INDEX + pass->fused.frames.axis];
    return frames;
}

/* The product of an axis's radices from `first` up to `end`. */
static inline int32_t sf_radix_product(const sf_axis *axis, int first, int end) {
    int32_t product = 1;
    for (int i = first; i < end; i++)
        product *= axis->radices[i];
    return product;
}

/* Bluestein's convolution of N reals takes a padded length of 3N/2. For even N, about N is enough
 * if the reals are zipped as z[n] = x[2n] + i x[2n+1]. With h = N/2 and Z = DFT_h(z), one more
 * stage then unzips the bins in pairs:
 *
 *     S = Z[k] + conj(Z[h-k]),       D = Z[k] - conj(Z[h-k]),
 *     X[k] = (S - i w_N^k D) / 2,    X[h-k] = conj(S + i w_N^k D) / 2.
 *
 * In reverse, i becomes -i. A pass is zipped if its radices are too short for anything else. */
static inline bool sf_is_zipped(const sf_pass *pass) {
    const sf_axis *axis = pass->axes;
    return pass->halved && axis->method == SF_BLUESTEIN && axis->direct_count == 0 &&
           sf_radix_product(axis, 0, axis->radix_count) < axis->length + axis->length / 2;
}

/* Whether an access on this side takes two reals as one complex value. */
static inline bool sf_moves_pairs(const sf_pass *pass, int side) {
    return side == SF_SIGNAL && sf_is_zipped(pass);
}

#endif
