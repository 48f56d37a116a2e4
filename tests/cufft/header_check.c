/* Compiled against our headers and, where they exist, against NVIDIA's: both must agree with these
 * values. */
#include <cufftXt.h>

#define HOLDS(condition) _Static_assert(condition, #condition)

HOLDS(CUFFT_C2C == 0x29 && CUFFT_R2C == 0x2a && CUFFT_C2R == 0x2c);
HOLDS(CUFFT_Z2Z == 0x69 && CUFFT_D2Z == 0x6a && CUFFT_Z2D == 0x6c);
HOLDS(CUFFT_FORWARD + CUFFT_INVERSE == 0 && CUFFT_INVERSE == 1);
HOLDS(CUFFT_INVALID_PLAN == 1 && CUFFT_ALLOC_FAILED == 2 && CUFFT_INVALID_TYPE == 3);
HOLDS(CUFFT_INVALID_VALUE == 4 && CUFFT_INTERNAL_ERROR == 5 && CUFFT_EXEC_FAILED == 6);
HOLDS(CUFFT_INVALID_SIZE == 8 && CUFFT_NO_WORKSPACE == 13 && CUFFT_NOT_IMPLEMENTED == 14);
HOLDS(CUFFT_NOT_SUPPORTED == 16);
HOLDS(CUDA_R_32F == 0 && CUDA_C_32F == 4 && CUDA_R_64F == 1 && CUDA_C_64F == 5);
HOLDS(CUDA_R_16F == 2 && CUDA_C_16F == 6 && CUDA_R_16BF == 14 && CUDA_C_16BF == 15);
HOLDS(MAJOR_VERSION == 0 && MINOR_VERSION == 1 && PATCH_LEVEL == 2);
HOLDS(CUFFT_WORKAREA_MINIMAL == 0 && CUFFT_CB_ST_REAL_DOUBLE == 7);
HOLDS(CUFFT_XT_FORMAT_INPLACE_SHUFFLED == 3 && CUFFT_COPY_DEVICE_TO_DEVICE == 2);
HOLDS(sizeof(cufftHandle) == 4 && sizeof(cufftXt1dFactors) == 96);
HOLDS(sizeof(cudaXtDesc) == 1296 && sizeof(cudaLibXtDesc) == 32);
HOLDS(_Alignof(cufftComplex) == 8 && _Alignof(cufftDoubleComplex) == 16);

#ifndef _CUFFT_H_
#error "programs test for this guard"
#endif
