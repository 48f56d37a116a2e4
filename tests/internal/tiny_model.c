#include "tiny_model.h"

skipfft_status tiny_model_init(tiny_model *tiny, skipfft_device device, uint64_t seed,
                               bool generic) {
    sf_device opened;
    SF_TRY(sf_device_open(&opened, device, NULL));
    sf_card *card = &tiny->card;
    *card = opened.card;
    card->processors = 2;
    card->shared_per_block = (4096 << seed % 3) + (generic ? SF_SCRIPT_BYTES : 0);
    card->shared_per_processor = card->shared_per_block + 2048;
    card->l2_bytes = 128 << 10 << seed % 2;
    card->gigabytes_per_second = seed % 5 < 3 ? 4 : 70;
    tiny->coefficients = sf_fitted_coefficients;
    tiny->model = (sf_model){card, .seed = seed, .generic = generic};
    sf_disturb_model(&tiny->model, &tiny->coefficients);
    return SKIPFFT_OK;
}
