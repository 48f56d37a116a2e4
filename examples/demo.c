/* Hides a chord in noise that is far louder, and finds its notes with one real transform. */
#include <math.h>
#include <skipfft.h>
#include <stdio.h>
#include <stdlib.h>

/* One second of sound, so that bin k of the spectrum is k hertz. */
enum { SAMPLES = 44100, BINS = SAMPLES / 2 + 1, NOTES = 13, BAR_WIDTH = 40 };

static const char *const note_names[NOTES] = {"C4", "C#4", "D4", "D#4", "E4", "F4", "F#4",
                                              "G4", "G#4", "A4", "A#4", "B4", "C5"};

static int hertz(int note) {
    return (int)lround(440 * pow(2, (note - 9) / 12.0));
}

static void record(float *sound) {
    const int chord[] = {0, 4, 7};
    const double two_pi = 2 * acos(-1);
    for (int i = 0; i < SAMPLES; i++) {
        double sample = 20 * (rand() / (double)RAND_MAX - 0.5);
        for (int voice = 0; voice < 3; voice++)
            sample += sin(two_pi * hertz(chord[voice]) * i / SAMPLES);
        sound[i] = (float)sample;
    }
}

static void check(skipfft_status status) {
    if (status != SKIPFFT_OK) {
        fprintf(stderr, "%s: %s\n", skipfft_status_name(status), skipfft_error_message());
        exit(EXIT_FAILURE);
    }
}

/* The scale makes each bin the amplitude of its sine wave. */
static void transform(const float *sound, float (*spectrum)[2]) {
    const skipfft_device device = SKIPFFT_DEVICE_AUTO;
    const size_t in_bytes = SAMPLES * sizeof *sound, out_bytes = BINS * sizeof *spectrum;
    const skipfft_desc desc = {
        .kind = SKIPFFT_R2C, .rank = 1, .shape = (int64_t[]){SAMPLES}, .scale = 2.0 / SAMPLES};
    skipfft_plan *plan;
    void *in, *out;
    check(skipfft_plan_create(&plan, &desc));
    check(skipfft_alloc(device, in_bytes, &in));
    check(skipfft_alloc(device, out_bytes, &out));

    check(skipfft_copy(device, in, sound, in_bytes));
    check(skipfft_execute(plan, SKIPFFT_FORWARD, in, out, NULL));
    check(skipfft_copy(device, spectrum, out, out_bytes));

    check(skipfft_free(device, in));
    check(skipfft_free(device, out));
    skipfft_plan_destroy(plan);
}

static void show(float (*spectrum)[2]) {
    float amplitudes[NOTES];
    for (int note = 0; note < NOTES; note++) {
        amplitudes[note] = hypotf(spectrum[hertz(note)][0], spectrum[hertz(note)][1]);
        printf("  %-3s %3d Hz %5.2f |", note_names[note], hertz(note), amplitudes[note]);
        for (int i = 0; i < BAR_WIDTH * fminf(amplitudes[note], 1.5F); i++)
            putchar('#');
        putchar('\n');
    }
    printf("\nThe chord is");
    for (int note = 0; note < NOTES; note++)
        if (amplitudes[note] > 0.5F)
            printf(" %s", note_names[note]);
    printf(".\n");
}

int main(void) {
    static float sound[SAMPLES], spectrum[BINS][2];
    skipfft_device_info device;
    check(skipfft_device_query(SKIPFFT_DEVICE_AUTO, &device));
    printf("skipfft %s on %s\n", skipfft_version(), device.name);
    printf("One second of a C major chord under noise with 22 times its power:\n\n");
    record(sound);
    transform(sound, spectrum);
    show(spectrum);
    return EXIT_SUCCESS;
}
