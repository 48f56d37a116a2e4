/* Lets a mixture separate in a periodic box, and draws a slice at four times. It solves the
 * Cahn-Hilliard equation dc/dt = laplacian(c^3 - c - laplacian(c)) semi-implicitly:
 *
 *     (1 + dt (S k^2 + k^4)) C' = C - dt k^2 fft(c^3 - (1 + S) c)
 *
 * The spectrum C is kept, so a step takes two transforms rather than three. S keeps long steps
 * stable. The cube and the sum go through the host; a CUDA program would have a kernel for each. */
#include "support.h"

enum { N = 48, BINS = N / 2 + 1, CELLS = N * N * N, MODES = N * N * BINS };
enum { PANELS = 4, STEPS_PER_PANEL = 20 };
static const double time_step = 4, stabiliser = 1.5;

static float field[N][N][N], spectrum[MODES][2], damping[MODES];

typedef struct solver {
    skipfft_plan *forward, *inverse;
    void *cells, *modes, *gain; /* on the device */
} solver;

/* The eigenvalue of the three-point second difference, negated. */
static double k_squared_along(int index) {
    return 2 - 2 * cos(2 * PI * index / N);
}

static solver create_solver(void) {
    static float gain[MODES];
    for (int i = 0; i < MODES; i++) {
        double k_squared = k_squared_along(i / BINS / N) + k_squared_along(i / BINS % N) +
                           k_squared_along(i % BINS);
        damping[i] = 1 / (1 + time_step * k_squared * (stabiliser + k_squared));
        gain[i] = -time_step * k_squared * damping[i];
    }
    solver s = {.cells = device_memory(field, sizeof field),
                .modes = device_memory(NULL, sizeof spectrum),
                .gain = device_memory(gain, sizeof gain)};

    /* The only time that the field itself is transformed. */
    skipfft_desc desc = {.kind = SKIPFFT_R2C, .rank = 3, .shape = (int64_t[]){N, N, N}};
    skipfft_plan *plain;
    check(skipfft_plan_create(&plain, &desc));
    check(skipfft_execute(plain, SKIPFFT_FORWARD, s.cells, s.modes, NULL));
    copy(spectrum, s.modes, sizeof spectrum);
    skipfft_plan_destroy(plain);

    desc.kind = SKIPFFT_C2R;
    check(skipfft_plan_create(&s.inverse, &desc));

    /* This one multiplies each mode by its gain as it stores it. */
    desc.kind = SKIPFFT_R2C;
    desc.out_factor_strides = (int64_t[]){N * BINS, BINS, 1};
    check(skipfft_plan_create(&s.forward, &desc));
    return s;
}

static void destroy_solver(const solver *s) {
    release(s->cells);
    release(s->modes);
    release(s->gain);
    skipfft_plan_destroy(s->forward);
    skipfft_plan_destroy(s->inverse);
}

static void step(const solver *s) {
    static float potential[CELLS], forcing[MODES][2];
    const float *c = (const float *)field;
    for (int i = 0; i < CELLS; i++)
        potential[i] = c[i] * (c[i] * c[i] - 1 - stabiliser);
    copy(s->cells, potential, sizeof potential);
    const skipfft_call call = {.out_factor = s->gain};
    check(skipfft_execute(s->forward, SKIPFFT_FORWARD, s->cells, s->modes, &call));
    copy(forcing, s->modes, sizeof forcing);

    for (int i = 0; i < MODES; i++)
        for (int part = 0; part < 2; part++)
            spectrum[i][part] = damping[i] * spectrum[i][part] + forcing[i][part];
    copy(s->modes, spectrum, sizeof spectrum);
    check(skipfft_execute(s->inverse, SKIPFFT_INVERSE, s->modes, s->cells, NULL));
    copy(field, s->cells, sizeof field);
}

typedef struct averages {
    double concentration, energy;
} averages;

static averages measure(void) {
    averages mean = {0};
    for (int z = 0; z < N; z++)
        for (int y = 0; y < N; y++)
            for (int x = 0; x < N; x++) {
                double c = field[z][y][x], well = c * c - 1;
                double dz = field[(z + 1) % N][y][x] - c, dy = field[z][(y + 1) % N][x] - c;
                double dx = field[z][y][(x + 1) % N] - c;
                mean.concentration += c / CELLS;
                mean.energy += (well * well / 4 + (dx * dx + dy * dy + dz * dz) / 2) / CELLS;
            }
    return mean;
}

int main(int argc, char **argv) {
    require(argc == 2, "usage: phase_field PICTURE.pgm");
    for (int i = 0; i < CELLS; i++)
        ((float *)field)[i] = rand() / (double)RAND_MAX - 0.5;
    const solver s = create_solver();

    static float picture[N][PANELS][N + 1];
    averages before = measure();
    for (int panel = 0; panel < PANELS; panel++) {
        for (int i = 0; i < STEPS_PER_PANEL; i++) {
            step(&s);
            averages after = measure();
            require(fabs(after.concentration - before.concentration) < 1e-6, "Matter was lost.");
            require(after.energy < before.energy, "The free energy did not fall.");
            before = after;
        }
        printf("After %d steps the free energy is %.4f.\n", (panel + 1) * STEPS_PER_PANEL,
               before.energy);
        for (int y = 0; y < N; y++)
            for (int x = 0; x < N; x++)
                picture[y][panel][x] = (field[0][y][x] + 1) / 2;
    }
    destroy_solver(&s);
    write_picture(argv[1], (const float *)picture, N, PANELS * (N + 1), 5);

    /* An even mixture has the energy 1/4. */
    require(before.energy < 0.2, "The mixture did not separate.");
    return EXIT_SUCCESS;
}
