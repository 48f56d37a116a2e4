/* Draws the spectrogram of a siren and a rising tone. One plan reads the 16-bit samples in
 * overlapping frames, applies the window, transforms them and stores the power. */
#include "support.h"

enum { RATE = 16000, WINDOW = 400, HOP = 160, FRAMES = 500, BINS = WINDOW / 2 + 1 };
enum { SAMPLES = (FRAMES - 1) * HOP + WINDOW };

static int16_t sound[SAMPLES];
static float window[WINDOW], power[FRAMES][BINS];

static double siren_hertz(double seconds) {
    return 3000 + 1500 * sin(PI * seconds);
}

static void record(void) {
    double siren_phase = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double seconds = (double)i / RATE, noise = rand() / (double)RAND_MAX - 0.5;
        double rising_phase = 2 * PI * 100 * pow(seconds, 3);
        siren_phase += 2 * PI * siren_hertz(seconds) / RATE;
        sound[i] = (int16_t)(20000 * sin(siren_phase) + 3000 * sin(rising_phase) + 600 * noise);
    }
}

static void analyse(void) {
    for (int i = 0; i < WINDOW; i++)
        window[i] = 0.5 - 0.5 * cos(2 * PI * i / WINDOW);
    const skipfft_desc desc = {.kind = SKIPFFT_R2C,
                               .rank = 2,
                               .shape = (int64_t[]){FRAMES, WINDOW},
                               .axes = (int32_t[]){1},
                               .axis_count = 1,
                               .input = SKIPFFT_INPUT_INT16,
                               .in_strides = (int64_t[]){HOP, 1},      /* the frames overlap */
                               .in_factor_strides = (int64_t[]){0, 1}, /* and share one window */
                               .scale = 4.0 / WINDOW /
                                        32768, /* a sine wave at full scale has the power 1 */
                               .output = SKIPFFT_OUTPUT_POWER};
    skipfft_plan *plan;
    check(skipfft_plan_create(&plan, &desc));

    void *in = device_memory(sound, sizeof sound), *out = device_memory(NULL, sizeof power);
    void *factor = device_memory(window, sizeof window);
    check(skipfft_execute(plan, SKIPFFT_FORWARD, in, out, &(skipfft_call){.in_factor = factor}));
    copy(power, out, sizeof power);

    release(in);
    release(out);
    release(factor);
    skipfft_plan_destroy(plan);
}

static void check_frame(int frame) {
    int loudest = 0;
    for (int bin = 0; bin < BINS; bin++)
        if (power[frame][bin] > power[frame][loudest])
            loudest = bin;
    double expected_bin = siren_hertz((frame * HOP + WINDOW / 2.0) / RATE) * WINDOW / RATE;
    require(fabs(loudest - expected_bin) < 1.5, "The loudest bin is not the siren's.");
    /* Its amplitude makes 0.37, less what spreads to other bins, more where the tones cross. */
    require(power[frame][loudest] > 0.15 && power[frame][loudest] < 0.5,
            "The siren has the wrong power.");
}

int main(int argc, char **argv) {
    require(argc == 2, "usage: spectrogram PICTURE.pgm");
    record();
    analyse();

    /* Time runs to the right and pitch upwards; black is -70 dB. */
    static float picture[BINS][FRAMES];
    for (int bin = 0; bin < BINS; bin++)
        for (int frame = 0; frame < FRAMES; frame++)
            picture[BINS - 1 - bin][frame] = 1 + 10 * log10f(power[frame][bin]) / 70;
    write_picture(argv[1], (const float *)picture, BINS, FRAMES, 2);

    for (int frame = 0; frame < FRAMES; frame++)
        check_frame(frame);
    printf("In all %d frames, the loudest bin follows the siren.\n", FRAMES);
    return EXIT_SUCCESS;
}
