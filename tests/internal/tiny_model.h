/* A disturbed cost model of a tiny card, on which small problems take clusters, several passes and
 * fused kernels. */
#ifndef TEST_TINY_MODEL_H
#define TEST_TINY_MODEL_H

#include "api/api.h"

typedef struct tiny_model {
    sf_model model; /* points to the other two */
    sf_card card;
    sf_coefficients coefficients;
} tiny_model;

skipfft_status tiny_model_init(tiny_model *tiny, skipfft_device device, uint64_t seed,
                               bool generic);

#endif
