/* Blurs a noisy volume with a convolution plan, and draws its middle slice before and after. */
#include "support.h"

enum { N = 80, RADIUS = 5, WIDTH = 2 * RADIUS + 1 };

static float volume[N][N][N], blurred[N][N][N], gaussian[WIDTH][WIDTH][WIDTH];

/* A hollow ball around a cube, under noise. */
static void make_volume(void) {
    for (int z = -N / 2; z < N / 2; z++)
        for (int y = -N / 2; y < N / 2; y++)
            for (int x = -N / 2; x < N / 2; x++) {
                bool shell = fabs(sqrt(x * x + y * y + z * z) - 0.36 * N) < 0.05 * N;
                bool cube = abs(x) < N / 8 && abs(y) < N / 8 && abs(z) < N / 8;
                double noise = 3 * (rand() / (double)RAND_MAX - 0.5);
                volume[z + N / 2][y + N / 2][x + N / 2] = (shell || cube ? 0.9 : 0.15) + noise;
            }
}

/* Returns the sum of the weights. */
static double make_gaussian(double sigma) {
    double sum = 0;
    for (int z = -RADIUS; z <= RADIUS; z++)
        for (int y = -RADIUS; y <= RADIUS; y++)
            for (int x = -RADIUS; x <= RADIUS; x++) {
                double weight = exp(-(x * x + y * y + z * z) / (2 * sigma * sigma));
                gaussian[z + RADIUS][y + RADIUS][x + RADIUS] = weight;
                sum += weight;
            }
    return sum;
}

static void blur(double scale) {
    const skipfft_convolution desc = {.mode = SKIPFFT_SAME,
                                      .rank = 3,
                                      .shape = (int64_t[]){N, N, N},
                                      .filter_shape = (int64_t[]){WIDTH, WIDTH, WIDTH},
                                      .scale = scale};
    skipfft_plan *plan;
    skipfft_convolution_info info;
    check(skipfft_convolution_create(&plan, &desc));
    check(skipfft_convolution_query(plan, &info));

    /* The spectrum would serve any number of volumes. */
    void *filter = device_memory(gaussian, sizeof gaussian);
    void *spectrum = device_memory(NULL, info.spectrum_bytes);
    check(skipfft_filter_prepare(plan, filter, spectrum, NULL));

    void *in = device_memory(volume, sizeof volume), *out = device_memory(NULL, sizeof blurred);
    const skipfft_call call = {.filter_spectrum = spectrum};
    check(skipfft_execute(plan, SKIPFFT_FORWARD, in, out, &call));
    copy(blurred, out, sizeof blurred);

    release(filter);
    release(spectrum);
    release(in);
    release(out);
    skipfft_plan_destroy(plan);
}

static bool is_inside(int index) {
    return index >= 0 && index < N;
}

static double direct_sum(int z, int y, int x) {
    double sum = 0;
    for (int k = 0; k < WIDTH; k++)
        for (int j = 0; j < WIDTH; j++)
            for (int i = 0; i < WIDTH; i++) {
                int from_z = z + RADIUS - k, from_y = y + RADIUS - j, from_x = x + RADIUS - i;
                if (is_inside(from_z) && is_inside(from_y) && is_inside(from_x))
                    sum += gaussian[k][j][i] * volume[from_z][from_y][from_x];
            }
    return sum;
}

int main(int argc, char **argv) {
    require(argc == 2, "usage: blur PICTURE.pgm");
    make_volume();
    double scale = 1 / make_gaussian(1.6);
    blur(scale);

    static float picture[N][2][N];
    for (int y = 0; y < N; y++)
        for (int x = 0; x < N; x++) {
            picture[y][0][x] = volume[N / 2][y][x];
            picture[y][1][x] = blurred[N / 2][y][x];
        }
    write_picture(argv[1], (const float *)picture, N, 2 * N, 4);

    for (int i = 0; i < N; i++)
        require(fabs(blurred[i][i][i] - scale * direct_sum(i, i, i)) < 1e-5,
                "The blur differs from a direct sum.");
    printf("From corner to corner, the blur agrees with direct sums.\n");
    return EXIT_SUCCESS;
}
