/* The kernels that tools/prebuild compiles into the library: the generic ones, and a catalogue of
 * open passes (open.h). */
#ifndef SF_GPU_KERNEL_PREBUILT_H
#define SF_GPU_KERNEL_PREBUILT_H

#include "gpu/kernel/pass.h"

/* A pass is mostly zeros, so only its other words are kept. */
typedef struct {
    uint32_t index, value;
} sf_prebuilt_word;

enum { SF_PREBUILT_TIMES = 11 };

/* These hold offsets into the data, not pointers, so that loading the library touches none. */
typedef struct {
    uint32_t family; /* sf_family_of its pass */
    int32_t length;  /* of the pass's first axis */
    int32_t shared_bytes, module;
    uint32_t pass;               /* a list of words that ends with a zero value */
    float us[SF_PREBUILT_TIMES]; /* on a typical GPU, for 2^i times as many lines as the first */
} sf_prebuilt_kernel;

/* A cubin with the kernels of one length and precision, which tend to be wanted together. The time
 * to load a module grows with its size, and so they are small. */
typedef struct {
    uint32_t packed, bytes;
} sf_prebuilt_module;

typedef struct {
    int32_t arch, count, module_count;
    const sf_prebuilt_kernel *kernels;
    const sf_prebuilt_module *modules;
    const char *data;
} sf_prebuilt;

/* The name of the kernel with some index, in its module. */
#define SF_PREBUILT_NAME "skipfft_%d"

/* One for each architecture that the build has chosen, in ascending order, and then NULL. */
extern const sf_prebuilt *const sf_prebuilts[];

/* Those that a GPU of this architecture can run; there may be none. */
const sf_prebuilt *sf_prebuilt_for(int arch);

/* Passes of one family differ only in lengths, strides, tiling, and what they do about signs and
 * the Nyquist column. */
uint32_t sf_family_of(const sf_pass *pass);

/* Whether a family's length is only the nominal one of a Bluestein axis. */
enum { SF_FAMILY_BLUESTEIN = 1 };

void sf_prebuilt_pass(sf_pass *pass, const sf_prebuilt *all, int index);

/* The index of this pass's kernel, or a negative number. */
int sf_find_prebuilt(const sf_prebuilt *all, const sf_pass *pass);

/* Machine code has 16-byte instructions, most of which resemble an earlier one, their model.
 * Packed, it begins with a list of common masks, of two bytes each. Each instruction then has:
 *
 *   - a byte: twice the number of its mask, plus 1 if its distance is not that of the one before;
 *   - if that number is SF_LISTED_MASKS, the mask itself;
 *   - if it is new, the distance to its model, or 0 for a model of zeros. From SF_NEAR_MODELS on,
 *     the excess has a second, lower byte;
 *   - the bytes in which it differs from the model, which are those that the mask names.
 *
 * Two bytes of padding follow. `bytes` is a multiple of 16. */
enum {
    SF_INSTRUCTION_BYTES = 16,
    SF_LISTED_MASKS = 127,
    SF_NEAR_MODELS = 224,
    SF_FARTHEST_MODEL = SF_NEAR_MODELS + (256 - SF_NEAR_MODELS) * 256 - 1
};
void sf_unpack_code(uint8_t *code, const uint8_t *packed, size_t bytes);

#endif
