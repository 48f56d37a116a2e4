#include "problem.h"

signature signature_of_type(cufftType type) {
    switch (type) {
    case CUFFT_C2C: return (signature){true, SKIPFFT_C2C, SKIPFFT_F32};
    case CUFFT_R2C: return (signature){true, SKIPFFT_R2C, SKIPFFT_F32};
    case CUFFT_C2R: return (signature){true, SKIPFFT_C2R, SKIPFFT_F32};
    case CUFFT_Z2Z: return (signature){true, SKIPFFT_C2C, SKIPFFT_F64};
    case CUFFT_D2Z: return (signature){true, SKIPFFT_R2C, SKIPFFT_F64};
    case CUFFT_Z2D: return (signature){true, SKIPFFT_C2R, SKIPFFT_F64};
    }
    return (signature){.valid = false};
}

signature signature_of_data(cudaDataType in, cudaDataType out, cudaDataType execution) {
    static const struct {
        skipfft_precision precision;
        cudaDataType real, complex;
    } families[] = {{SKIPFFT_F32, CUDA_R_32F, CUDA_C_32F},
                    {SKIPFFT_F64, CUDA_R_64F, CUDA_C_64F},
                    {SKIPFFT_F16, CUDA_R_16F, CUDA_C_16F},
                    {SKIPFFT_BF16, CUDA_R_16BF, CUDA_C_16BF}};
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        const cudaDataType real = families[i].real, complex = families[i].complex;
        if (execution != complex && execution != real)
            continue;
        if (in == complex && out == complex)
            return (signature){true, SKIPFFT_C2C, families[i].precision};
        if (in == real && out == complex)
            return (signature){true, SKIPFFT_R2C, families[i].precision};
        if (in == complex && out == real)
            return (signature){true, SKIPFFT_C2R, families[i].precision};
    }
    return (signature){.valid = false};
}

const char *signature_name(signature type) {
    static const char *const names[][3] = {
        [SKIPFFT_F32] = {"C2C", "R2C", "C2R"},
        [SKIPFFT_F64] = {"Z2Z", "D2Z", "Z2D"},
        [SKIPFFT_F16] = {"half C2C", "half R2C", "half C2R"},
        [SKIPFFT_BF16] = {"bfloat16 C2C", "bfloat16 R2C", "bfloat16 C2R"}};
    return names[type.precision][type.kind];
}

static problem unusable(cufftResult verdict, const char *cause) {
    return (problem){.verdict = verdict, .cause = cause};
}

static bool rank_is_valid(int rank) {
    return rank >= 1 && rank <= MAX_FFT_RANK;
}

/* embed[0] is no part of any address, and callers pass all manner of values in it. */
static const char *layout_fault(layout64 side, int rank) {
    if (side.stride < 1)
        return "a stride is below 1";
    if (side.dist < 1)
        return "a distance between batch items is below 1";
    for (int i = 1; i < rank; i++)
        if (side.embed[i] < 0)
            return "an embed is negative";
    return NULL;
}

/* Returns false if a stride overflows. */
static bool find_strides(layout64 side, int rank, long long batch, int64_t *strides) {
    strides[0] = batch > 1 ? side.dist : 0;
    strides[rank] = side.stride;
    for (int axis = rank - 1; axis >= 1; axis--)
        if (__builtin_mul_overflow(strides[axis + 1], side.embed[axis], &strides[axis]))
            return false;
    return true;
}

problem problem_many64(signature type, int rank, const long long *n, layout64 in, layout64 out,
                       long long batch) {
    if (!type.valid)
        return unusable(CUFFT_INVALID_TYPE, "the types name no transform");
    if (!rank_is_valid(rank))
        return unusable(CUFFT_INVALID_VALUE, "the rank is not 1, 2 or 3");
    if (!n)
        return unusable(CUFFT_INVALID_VALUE, "the array of lengths is NULL");
    if (batch < 1)
        return unusable(CUFFT_INVALID_SIZE, "the batch is below 1");

    problem fft = {.type = type, .axes = rank + 1, .shape = {batch}};
    for (int i = 0; i < rank; i++) {
        if (n[i] < 1)
            return unusable(CUFFT_INVALID_SIZE, "a length is below 1");
        fft.shape[i + 1] = n[i];
    }
    fft.packed = !in.embed && !out.embed;
    if (fft.packed)
        return fft;

    if (!in.embed || !out.embed)
        return unusable(CUFFT_INVALID_VALUE, "only one of the two embeds is NULL");
    const char *fault = layout_fault(in, rank);
    if (!fault)
        fault = layout_fault(out, rank);
    if (fault)
        return unusable(CUFFT_INVALID_VALUE, fault);
    if (!find_strides(in, rank, batch, fft.in_strides) ||
        !find_strides(out, rank, batch, fft.out_strides))
        return unusable(CUFFT_INVALID_SIZE, "the embeds overflow 64 bits");
    return fft;
}

static const long long *widen(const int *values, int rank, long long *wide) {
    if (!values || !rank_is_valid(rank))
        return NULL;
    for (int i = 0; i < rank; i++)
        wide[i] = values[i];
    return wide;
}

problem problem_many(cufftType type, int rank, const int *n, layout in, layout out, int batch) {
    long long wide[3][MAX_FFT_RANK];
    return problem_many64(signature_of_type(type), rank, widen(n, rank, wide[0]),
                          (layout64){widen(in.embed, rank, wide[1]), in.stride, in.dist},
                          (layout64){widen(out.embed, rank, wide[2]), out.stride, out.dist}, batch);
}

problem problem_packed(cufftType type, int rank, const int *n, int batch) {
    return problem_many(type, rank, n, (layout){0}, (layout){0}, batch);
}

bool problem_rows_coincide(const problem *fft) {
    if (fft->packed)
        return true;
    uint64_t in_reals = fft->type.kind == SKIPFFT_R2C ? 1 : 2;
    uint64_t out_reals = fft->type.kind == SKIPFFT_C2R ? 1 : 2;
    for (int axis = 0; axis < fft->axes - 1; axis++) {
        uint64_t in_step = in_reals * (uint64_t)fft->in_strides[axis];
        uint64_t out_step = out_reals * (uint64_t)fft->out_strides[axis];
        if (fft->shape[axis] > 1 && in_step != out_step)
            return false;
    }
    return true;
}
