/* skipfft: fast Fourier transforms on NVIDIA GPUs and on the CPU.
 *
 *     skipfft_desc desc = {.rank = 2, .shape = (int64_t[]){1080, 1920}};
 *     skipfft_plan *plan;
 *     skipfft_plan_create(&plan, &desc);
 *     skipfft_execute(plan, SKIPFFT_FORWARD, in, out, NULL);
 *     skipfft_plan_destroy(plan);
 *
 * Every function may be called from any thread. In every struct that the caller fills, zero means
 * the default. Structs grow at their end; the functions that take one are macros that also pass
 * its size, so a compiled caller keeps working. Other languages call the `_sized` functions.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef SKIPFFT_H
#define SKIPFFT_H

#include <stddef.h>
#include <stdint.h>

#define SKIPFFT_VERSION_MAJOR 0
#define SKIPFFT_VERSION_MINOR 1
#define SKIPFFT_VERSION_PATCH 0

#define SKIPFFT_MAX_RANK 8

/* On Windows a .def file names the exports, so these declarations serve the DLL and the static
 * library alike. */
#if defined(SKIPFFT_API)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SKIPFFT_API __attribute__((visibility("default")))
#else
#define SKIPFFT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors and version ---- */

typedef enum skipfft_status {
    SKIPFFT_OK = 0,
    SKIPFFT_INVALID_ARGUMENT = 1,  /* NULL, an unknown constant, a bad rank, axis or direction */
    SKIPFFT_INVALID_SIZE = 2,      /* a length below 1, or sizes that overflow */
    SKIPFFT_INVALID_LAYOUT = 3,    /* an output that overlaps itself */
    SKIPFFT_INVALID_POINTER = 4,   /* data that is NULL, misaligned, misplaced or out of reach */
    SKIPFFT_OUT_OF_MEMORY = 5,     /* on the host or on the device */
    SKIPFFT_SCRATCH_TOO_SMALL = 6, /* the scratch of a call, or the limit in a descriptor */
    SKIPFFT_NO_DEVICE = 7,         /* no driver, no such GPU, or a context that is gone */
    SKIPFFT_DEVICE_ERROR = 8,      /* the driver or the simulator reported a fault */
    SKIPFFT_UNSUPPORTED = 9,       /* a valid request that this version cannot serve */
    SKIPFFT_FILE_ERROR = 10        /* the disk cache cannot be cleared */
} skipfft_status;

/* The constant's name, such as "SKIPFFT_INVALID_SIZE". */
SKIPFFT_API const char *skipfft_status_name(skipfft_status status);

/* The cause of this thread's latest failure, valid until its next one; "" before the first. */
SKIPFFT_API const char *skipfft_error_message(void);

/* Sets that text as printf would, so that a library built on this one can fail in the same way. */
SKIPFFT_API void skipfft_set_error_message(const char *format, ...);

/* The version of the library that is running, as "MAJOR.MINOR.PATCH". */
SKIPFFT_API const char *skipfft_version(void);

/* ---- Devices and memory ---- */

typedef int32_t skipfft_device;
enum {
    /* What SKIPFFT_DEVICE (cuda, cpu or sim) names; else the GPU if one is usable; else the CPU. */
    SKIPFFT_DEVICE_AUTO = 0,
    /* With the best vector instructions that it has, or those that SKIPFFT_SIMD names. */
    SKIPFFT_DEVICE_CPU = 1,
    /* Runs the GPU's kernels on the host, slowly, and checks every access. Takes host pointers. */
    SKIPFFT_DEVICE_SIM = 2,
    /* The calling thread's current CUDA context; without one, the primary context of GPU 0. */
    SKIPFFT_DEVICE_CUDA = 3
};
/* The primary context of the GPU with this index. */
#define SKIPFFT_DEVICE_GPU(index) ((skipfft_device)(256 + (index)))

typedef struct skipfft_device_info {
    skipfft_device device; /* SKIPFFT_DEVICE_CPU, _SIM or _CUDA */
    int32_t processors;    /* a GPU's multiprocessors; 0 on the host */
    uint64_t memory_bytes; /* a GPU's memory; 0 on the host */
    char name[128];
    char arch[16];             /* such as "sm_90"; "" for the CPU */
    uint64_t prebuilt_kernels; /* in this build, for this GPU; without any, every plan compiles */
} skipfft_device_info;

/* Says what `device` stands for now. For a GPU that is not usable it fails, and the message says
 * why. To list the GPUs, count up from SKIPFFT_DEVICE_GPU(0) to the first failure. */
#define skipfft_device_query(device, info)                                                         \
    skipfft_device_query_sized(device, info, sizeof(skipfft_device_info))
SKIPFFT_API skipfft_status skipfft_device_query_sized(skipfft_device device,
                                                      skipfft_device_info *info, size_t info_size);

/* Memory that `device` can reach, aligned to 256 bytes. Any other such memory serves as well. */
SKIPFFT_API skipfft_status skipfft_alloc(skipfft_device device, size_t bytes, void **memory);
SKIPFFT_API skipfft_status skipfft_free(skipfft_device device, void *memory);

/* Copies between the host and `device` in any direction. It runs after the work queued on the
 * default stream and returns when the copy is complete. */
SKIPFFT_API skipfft_status skipfft_copy(skipfft_device device, void *to, const void *from,
                                        size_t bytes);

/* Queues the same copy on `stream`. */
SKIPFFT_API skipfft_status skipfft_copy_async(skipfft_device device, void *to, const void *from,
                                              size_t bytes, void *stream);

/* Returns when the work queued on `stream` (NULL: the default stream) is complete. */
SKIPFFT_API skipfft_status skipfft_wait(skipfft_device device, void *stream);

/* Frees the kernels, tables and pooled scratch that no plan or graph uses. It may wait for queued
 * work. The caches are bounded, so no program has to call it. */
SKIPFFT_API void skipfft_release_caches(void);

/* ---- Compiled kernels on disk ---- */

/* Tuned plans for a GPU keep their kernels in SKIPFFT_CACHE_DIR, or else in skipfft under the
 * user's cache folder. Nothing that happens to those files can fail a plan or change a result. */
typedef struct skipfft_cache_info {
    uint64_t entries, bytes;
    uint64_t limit_bytes; /* 0 if the cache is off, or its folder is not private to the user */
    char folder[1024];
} skipfft_cache_info;

/* Makes the folder if it is missing. */
#define skipfft_cache_query(info) skipfft_cache_query_sized(info, sizeof(skipfft_cache_info))
SKIPFFT_API skipfft_status skipfft_cache_query_sized(skipfft_cache_info *info, size_t info_size);

/* Removes the kernels, and no other file. Plans and other processes are not disturbed. */
SKIPFFT_API skipfft_status skipfft_cache_clear(void);

/* ---- Plans ---- */

typedef enum skipfft_kind {
    SKIPFFT_C2C = 0,
    SKIPFFT_R2C = 1,
    SKIPFFT_C2R = 2,
    SKIPFFT_R2R = 3 /* cosine and sine transforms; it runs with SKIPFFT_FORWARD only */
} skipfft_kind;

/* SciPy's dct and dst with these types and the descriptor's norm. To invert one, exchange the types
 * 2 and 3, and the norms BACKWARD and FORWARD. */
typedef enum skipfft_r2r {
    SKIPFFT_DCT1 = 1,
    SKIPFFT_DCT2 = 2,
    SKIPFFT_DCT3 = 3,
    SKIPFFT_DCT4 = 4,
    SKIPFFT_DST1 = 5,
    SKIPFFT_DST2 = 6,
    SKIPFFT_DST3 = 7,
    SKIPFFT_DST4 = 8
} skipfft_r2r;

/* The type of the input's reals, or of each half of its complex numbers. */
typedef enum skipfft_input {
    SKIPFFT_INPUT_FLOAT = 0, /* of the plan's precision */
    SKIPFFT_INPUT_INT8 = 1,
    SKIPFFT_INPUT_UINT8 = 2,
    SKIPFFT_INPUT_INT16 = 3,
    SKIPFFT_INPUT_UINT16 = 4,
    SKIPFFT_INPUT_F16 = 5, /* this and the next go with the precision F32 only */
    SKIPFFT_INPUT_BF16 = 6
} skipfft_input;

/* What a frame finds beyond the ends of a signal a b c d. */
typedef enum skipfft_pad {
    SKIPFFT_PAD_ZERO = 0,      /* 0 0 | a b c d | 0 0 */
    SKIPFFT_PAD_REFLECT = 1,   /* c b | a b c d | c b, for less than the signal's length */
    SKIPFFT_PAD_REPLICATE = 2, /* a a | a b c d | d d */
    SKIPFFT_PAD_CIRCULAR = 3   /* c d | a b c d | a b, for at most the signal's length */
} skipfft_pad;

/* What is stored of each result. The last two are real. */
typedef enum skipfft_output {
    SKIPFFT_OUTPUT_VALUE = 0,
    SKIPFFT_OUTPUT_MAGNITUDE = 1,
    SKIPFFT_OUTPUT_POWER = 2
} skipfft_output;

/* The type of a real number, and of each half of a complex one. F16 and BF16 compute in F32. */
typedef enum skipfft_precision {
    SKIPFFT_F32 = 0,
    SKIPFFT_F64 = 1,
    SKIPFFT_F16 = 2,
    SKIPFFT_BF16 = 3
} skipfft_precision;

/* The first three are NumPy's; n is the product of the transformed lengths. */
typedef enum skipfft_norm {
    SKIPFFT_NORM_BACKWARD = 0, /* the inverse is divided by n */
    SKIPFFT_NORM_ORTHO = 1,    /* both directions are divided by sqrt(n) */
    SKIPFFT_NORM_FORWARD = 2,  /* the forward transform is divided by n */
    SKIPFFT_NORM_NONE = 3      /* neither is scaled, as in cuFFT and FFTW */
} skipfft_norm;

/* The sign of the exponent. R2C runs forward and C2R inverse; see SKIPFFT_REAL_SPECTRUM. */
typedef enum skipfft_direction { SKIPFFT_FORWARD = -1, SKIPFFT_INVERSE = 1 } skipfft_direction;

enum {
    /* The output replaces the input: every call passes one pointer as both. */
    SKIPFFT_IN_PLACE = 1 << 0,
    /* C2R runs forward and R2C inverse, as NumPy's hfft and ihfft do. */
    SKIPFFT_REAL_SPECTRUM = 1 << 1,
    /* Choose the passes but compile and load nothing. Such a plan answers queries only. */
    SKIPFFT_DESCRIBE_ONLY = 1 << 2,
    /* NumPy's ifftshift before the transform, and its fftshift after it, along the transformed
     * axes but the halved one of a complex array. */
    SKIPFFT_SHIFT_INPUT = 1 << 3,
    SKIPFFT_SHIFT_OUTPUT = 1 << 4,
    /* The factor is complex, which only a complex side's may be. */
    SKIPFFT_COMPLEX_IN_FACTOR = 1 << 5,
    SKIPFFT_COMPLEX_OUT_FACTOR = 1 << 6,
    /* For a convolution: all its arrays are complex; it is SciPy's correlate. */
    SKIPFFT_COMPLEX = 1 << 7,
    SKIPFFT_CORRELATE = 1 << 8,
    /* Elements are read or written by the functions in the descriptor's `callbacks`. */
    SKIPFFT_LOAD_CALLBACK = 1 << 9,
    SKIPFFT_STORE_CALLBACK = 1 << 10,
    /* The input of a C2C has real elements, as for NumPy's fft of a real array. */
    SKIPFFT_REAL_INPUT = 1 << 11,
    /* The input is a signal that is cut into frames, or the output one into which they are added;
     * see `hop`. */
    SKIPFFT_FRAME_INPUT = 1 << 12,
    SKIPFFT_OVERLAP_ADD = 1 << 13,
    /* Each sample of an overlap-add is divided by the sum of the squares of the output factors that
     * went into it, unless that is zero. This inverts a short-time transform with that window. */
    SKIPFFT_DIVIDE_BY_ENVELOPE = 1 << 14,
    /* For a convolution in F16 or BF16: its filter is in F32. */
    SKIPFFT_F32_FILTER = 1 << 15
};

/* What planning may spend. A plan's kernels never depend on what is cached, and never change. */
typedef enum skipfft_effort {
    /* What SKIPFFT_EFFORT (instant or tuned) names; else tuned for shapes that are likely to be
     * kept, and instant for the rest.
     */
    SKIPFFT_EFFORT_DEFAULT = 0,
    SKIPFFT_EFFORT_INSTANT = 1, /* only the kernels that come with the library */
    SKIPFFT_EFFORT_TUNED = 2    /* kernels made for the problem, which takes tenths of a second */
} skipfft_effort;

/* A problem. Planning copies what the pointers point to. */
typedef struct skipfft_desc {
    skipfft_kind kind;
    skipfft_precision precision;
    skipfft_norm norm;
    skipfft_device device;
    uint32_t flags;

    /* The whole array, batch axes included. For R2C and C2R this is the real array; in the complex
     * one the last of `axes` has n/2+1 elements. */
    int32_t rank;
    const int64_t *shape;

    /* Steps between neighbours on each axis, counted in that side's own elements. They may be
     * negative, and on the input zero or overlapping. NULL means packed in row-major order; in
     * place, the real array's halved axis is then padded to 2(n/2+1). */
    const int64_t *in_strides;
    const int64_t *out_strides;

    /* The axes to transform, each at most once; negative ones count from the end. With a count of
     * zero, all axes in order. */
    const int32_t *axes;
    int64_t axis_count;

    /* Multiplies the result, on top of the norm. Zero means 1. */
    double scale;

    /* The most scratch, in bytes, that the plan may need. Zero leaves it to the planner; 1 asks
     * for a plan without any. */
    size_t scratch_limit;

    /* Plan for a typical GPU of this architecture ("sm_75", "sm_80", "sm_86", "sm_89", "sm_90",
     * "sm_100" or "sm_120"). It goes with SKIPFFT_DEVICE_SIM, or with SKIPFFT_DESCRIBE_ONLY, which
     * then needs no device. */
    const char *arch;

    skipfft_effort effort;
    /* How many threads a call may use on the CPU; zero means 1. The result does not depend on it.
     */
    int32_t threads;

    /* The rest is done within the transform's own passes, by tuned kernels only, in this order:
     * convert, in_factor, pad, shift, transform, scale, shift, crop, out_factor, output. */

    /* For SKIPFFT_R2R, the type for each of the transformed axes, in their order. It goes with
     * padding, cropping and conversions, but with no other step. */
    const skipfft_r2r *r2r;

    /* A side's array may hold only a part of that side: so many elements of each axis (NULL: all
     * from the start on), from this index on (NULL: 0). The rest of the input is zero, and the rest
     * of the output is dropped. Only transformed axes may be cut. Packed strides are the part's,
     * but in place a real array's halved axis keeps the whole length's padded room. */
    const int64_t *in_shape, *in_start;
    const int64_t *out_shape, *out_start;

    /* With strides, each element of that array is multiplied by the one with the same index in a
     * factor that the call brings. It has the plan's precision. Zero strides repeat it: {0, 1} is a
     * window for rows. */
    const int64_t *in_factor_strides, *out_factor_strides;

    skipfft_input input;
    skipfft_output output;

    /* For a GPU, F32 or F64, strides that are not negative, and no other step: a PTX module for the
     * device's architecture, with what these device functions compile to for elements of type T.
     *     extern "C" T skipfft_load(void *in, uint64_t offset, void *user);
     *     extern "C" void skipfft_store(void *out, uint64_t offset, T value, void *user);
     * Each is called once for an element, in any order. The offset counts elements. */
    const char *callbacks;

    /* F16 or BF16 makes a plan of precision F32 store its output as that. Zero: as it computes. */
    skipfft_precision out_precision;

    /* With SKIPFFT_FRAME_INPUT or SKIPFFT_OVERLAP_ADD, the last axis alone is transformed and the
     * one before it counts frames. In place of these two, that side's array has one axis of
     * `signal_length` samples, and so its strides have one entry fewer. Element j of frame f is
     * sample f * hop + j - margin. Beyond the signal, an input is padded and an output dropped.
     *
     * That side's factor keeps all the axes, so {0, 1} is a window. It cannot be cut or shifted,
     * and the plan is out of place, in F32 or F64. An overlap-add stores values; its factor is
     * real, and the same for all frames. It writes every sample, and adds the frames in a fixed
     * order. A frame has at least 2 elements, and the padded signal at most 2^30 samples. */
    skipfft_pad pad;
    int64_t hop, margin, signal_length;
} skipfft_desc;

/* A plan is immutable: any number of threads and streams may use it at once. */
typedef struct skipfft_plan skipfft_plan;

/* On failure *plan is NULL. Planning is allowed while a stream is being captured. */
#define skipfft_plan_create(plan, ...)                                                             \
    skipfft_plan_create_sized(plan, __VA_ARGS__, sizeof(skipfft_desc))
SKIPFFT_API skipfft_status skipfft_plan_create_sized(skipfft_plan **plan, const skipfft_desc *desc,
                                                     size_t desc_size);

/* Never waits. Queued work and captured graphs that use the plan stay valid. NULL is ignored. */
SKIPFFT_API void skipfft_plan_destroy(skipfft_plan *plan);

/* The exact bytes of scratch that one call needs; often 0. */
SKIPFFT_API size_t skipfft_plan_scratch_size(const skipfft_plan *plan);

typedef struct skipfft_plan_info {
    skipfft_device device; /* SKIPFFT_DEVICE_CPU, _SIM or _CUDA */
    int32_t passes;        /* how often the data is read and written */
    uint64_t input_bytes;  /* from the lowest element to the end of the highest */
    uint64_t output_bytes;
    uint64_t scratch_bytes;
    uint64_t table_bytes;  /* all the device memory that the plan holds; plans share tables */
    double predicted_us;   /* the cost model's estimate; no measurement */
    skipfft_effort effort; /* _INSTANT or _TUNED */
} skipfft_plan_info;

#define skipfft_plan_query(plan, info)                                                             \
    skipfft_plan_query_sized(plan, info, sizeof(skipfft_plan_info))
SKIPFFT_API skipfft_status skipfft_plan_query_sized(const skipfft_plan *plan,
                                                    skipfft_plan_info *info, size_t info_size);

typedef enum skipfft_text {
    SKIPFFT_TEXT_SUMMARY = 0, /* passes, radices, scratch and predicted cost */
    SKIPFFT_TEXT_IR = 1,      /* the kernels in skipfft's intermediate form */
    SKIPFFT_TEXT_PTX = 2      /* the kernels as one PTX module */
} skipfft_text;

/* The text is for people and may change between versions. Free it with skipfft_text_free. A plan
 * for the CPU has only a summary. */
SKIPFFT_API skipfft_status skipfft_plan_describe(const skipfft_plan *plan, skipfft_text what,
                                                 char **text);
SKIPFFT_API void skipfft_text_free(char *text);

/* The smallest length of at least `length` with no prime factor above 7. It is 0 if `length` is
 * below 1 or above 2^62. */
SKIPFFT_API int64_t skipfft_next_fast_length(int64_t length);

/* ---- Convolutions ---- */

/* For an input of n and a filter of m elements along an axis. */
typedef enum skipfft_mode {
    SKIPFFT_CIRCULAR = 0, /* n results; m is at most n */
    SKIPFFT_FULL = 1,     /* n+m-1 results; this and the next two are SciPy's */
    SKIPFFT_SAME = 2,     /* the middle n of those */
    SKIPFFT_VALID = 3,    /* the middle |n-m|+1; one array must cover the other on all the axes */
    SKIPFFT_CAUSAL = 4    /* the first n */
} skipfft_mode;

/* The fields that skipfft_desc has too mean the same. A circular correlation is
 * out[k] = sum of in[k + j] * conj(filter[j]). */
typedef struct skipfft_convolution {
    skipfft_mode mode;
    skipfft_precision precision;
    skipfft_device device;
    /* SKIPFFT_COMPLEX, _CORRELATE, _F32_FILTER, _DESCRIBE_ONLY and _IN_PLACE. In place, the output
     * must have the input's shape and strides. */
    uint32_t flags;
    skipfft_effort effort; /* a convolution is always tuned, and refuses to be instant */

    int32_t rank;
    const int64_t *shape; /* of the input */
    /* NULL: the input's. On an axis that is not convolved it is 1, for a filter that the batch
     * shares, or else the input's, for one to each channel. */
    const int64_t *filter_shape;
    const int64_t *in_strides, *out_strides;
    const int32_t *axes;
    int64_t axis_count;

    double scale;
    size_t scratch_limit;
    const char *arch;
    int64_t threads;

    /* The output may hold only a part of the mode's result, as in skipfft_desc. The transforms are
     * then no longer than that part needs. */
    const int64_t *out_shape, *out_start;
} skipfft_convolution;

/* Such a plan runs with SKIPFFT_FORWARD, and each call brings the filter's spectrum. */
#define skipfft_convolution_create(plan, ...)                                                      \
    skipfft_convolution_create_sized(plan, __VA_ARGS__, sizeof(skipfft_convolution))
SKIPFFT_API skipfft_status skipfft_convolution_create_sized(skipfft_plan **plan,
                                                            const skipfft_convolution *desc,
                                                            size_t desc_size);

/* A filter's spectrum is packed and complex, in F64 for that precision and else in F32. For a
 * circular plan it is NumPy's fftn of the filter, padded to the input's shape, or its rfftn if that
 * is real; so a Green's function can be given directly. */
typedef struct skipfft_convolution_info {
    int64_t out_shape[SKIPFFT_MAX_RANK];
    int64_t spectrum_shape[SKIPFFT_MAX_RANK];
    uint64_t spectrum_bytes;
} skipfft_convolution_info;

#define skipfft_convolution_query(plan, info)                                                      \
    skipfft_convolution_query_sized(plan, info, sizeof(skipfft_convolution_info))
SKIPFFT_API skipfft_status skipfft_convolution_query_sized(const skipfft_plan *plan,
                                                           skipfft_convolution_info *info,
                                                           size_t info_size);

/* Queues the making of a spectrum from a packed filter of the plan's precision (or see
 * SKIPFFT_F32_FILTER). Both are memory of the plan's device. It takes any scratch in stream order.
 */
SKIPFFT_API skipfft_status skipfft_filter_prepare(const skipfft_plan *plan, const void *filter,
                                                  void *spectrum, void *stream);

/* ---- Execution ---- */

/* What may differ from call to call. */
typedef struct skipfft_call {
    /* A CUstream or cudaStream_t of the plan's context; NULL is the legacy default stream. The
     * host devices ignore it and finish before they return. */
    void *stream;
    /* Memory on the plan's device, aligned to 16 bytes for F64 and else to 8, that only this call
     * uses until it has run. Without it the library takes scratch in stream order. */
    void *scratch;
    size_t scratch_bytes;

    /* Memory of the plan's device, each only if the plan has it. They are never written. */
    const void *in_factor, *out_factor;
    const void *filter_spectrum;

    void *load_user, *store_user; /* for the callbacks */
} skipfft_call;

/* Queues the transform; `call` may be NULL. `in` and `out` point to the element with index zero
 * on every axis, and each is aligned to its own element. They are equal if and only if the plan is
 * in place; otherwise the two arrays must share no element. It never compiles or waits. */
#define skipfft_execute(plan, direction, in, out, ...)                                             \
    skipfft_execute_sized(plan, direction, in, out, __VA_ARGS__, sizeof(skipfft_call))
SKIPFFT_API skipfft_status skipfft_execute_sized(const skipfft_plan *plan,
                                                 skipfft_direction direction, const void *in,
                                                 void *out, const skipfft_call *call,
                                                 size_t call_size);

/* A plan's execution as a plain function: run(data, in, out) does what skipfft_execute does, but
 * checks nothing, and needs its arrays aligned only to their reals. It lives as long as the plan.
 */
typedef struct skipfft_function {
    void (*run)(const void *data, const void *in, void *out);
    const void *data;
} skipfft_function;

/* For loops in which nanoseconds count. Small bare transforms on the CPU have such a function; for
 * any other plan, for NULL and for a direction that the plan lacks, its `run` is NULL. */
SKIPFFT_API skipfft_function skipfft_plan_function(const skipfft_plan *plan,
                                                   skipfft_direction direction);

/* ---- Timing ---- */

/* After a warm-up, each sample queues enough calls to outlast the clock's tick, between two
 * device events, and waits for them. Times are for one call. */
typedef struct skipfft_timing {
    int32_t samples;          /* in: how many to take; zero means 7 */
    int32_t calls_per_sample; /* in: zero lets the library choose; out: what it used */
    double median_us, min_us, max_us;
} skipfft_timing;

/* Times a plan. It runs it many times, so in place the data is transformed again and again. */
#define skipfft_time(plan, direction, in, out, call, timing)                                       \
    skipfft_time_sized(plan, direction, in, out, call, sizeof(skipfft_call), timing,               \
                       sizeof(skipfft_timing))
SKIPFFT_API skipfft_status skipfft_time_sized(const skipfft_plan *plan, skipfft_direction direction,
                                              const void *in, void *out, const skipfft_call *call,
                                              size_t call_size, skipfft_timing *timing,
                                              size_t timing_size);

/* Times, in the same way, any work that `queue` puts on `stream`. A status other than SKIPFFT_OK
 * from `queue` ends the timing and is returned. */
typedef skipfft_status (*skipfft_work)(void *user);
#define skipfft_time_work(device, stream, queue, user, timing)                                     \
    skipfft_time_work_sized(device, stream, queue, user, timing, sizeof(skipfft_timing))
SKIPFFT_API skipfft_status skipfft_time_work_sized(skipfft_device device, void *stream,
                                                   skipfft_work queue, void *user,
                                                   skipfft_timing *timing, size_t timing_size);

#ifdef __cplusplus
}
#endif

#endif
