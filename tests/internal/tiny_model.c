#include "tiny_model.h"

skipfft_status tiny_model_init(tiny_model *tiny, skipfft_device device, uint64_t seed,
                               bool generic) {
    sf_device opened;
    SF_TRY(sf_device_open(&opened, device, NULL));
    sf_gpu *gpu = &tiny->gpu;
    *gpu = opened.gpu;
    gpu->sms = 2;
    gpu->shared_per_block = (4096 << seed % 3) + (generic ? SF_SCRIPT_BYTES : 0);
    gpu->shared_per_sm = gpu->shared_per_block + 2048;
    gpu->l2_bytes = 128 << 10 << seed % 2;
    gpu->gigabytes_per_second = seed % 5 < 3 ? 4 : 70;
    tiny->coefficients = sf_fitted_coefficients;
    /* Any price on code, however low, makes the planner try loops in all passes. */
    tiny->model =
        (sf_model){gpu, .seed = seed, .generic = generic, .code_price = seed % 7 < 3 ? 1e-6 : 0};
    sf_disturb_model(&tiny->model, &tiny->coefficients);
    return SKIPFFT_OK;
}
