#include "math/codelet.h"

#include <math.h>

#include "math/terms.h"

/* n = a * b: b DFTs of length a, then a DFTs of length b. This is Cooley-Tukey, or for coprime
 * factors Good-Thomas, which needs no twiddles. A prime has b = 1. */
typedef struct {
    int n, a, b;
    bool coprime;
} split;

static split split_of(int n) {
    int prime = (int)sf_smallest_factor(n), power = prime;
    while (n % (power * prime) == 0)
        power *= prime;
    int a = power < n ? power : prime == 2 && n >= 16 ? 4 : prime;
    return (split){n, a, n / a, power < n};
}

static int signal_index(split s, int n1, int n2) {
    return s.coprime ? (n1 * s.b + n2 * s.a) % s.n : n1 * s.b + n2;
}

static int bin_index(split s, int k1, int k2) {
    if (!s.coprime)
        return k1 + s.a * k2;
    while (k2 % s.a != k1)
        k2 += s.b;
    return k2;
}

static sf_complex twiddle(sf_ir *ir, split s, sf_complex x, int k1, int n2) {
    return s.coprime || k1 * n2 == 0 ? x : sf_rotate(ir, x, sf_root_of_unity(k1 * n2, s.n));
}

/* X[k] and X[n-k] are x[0] + sum((x[j] + x[n-j]) cos t) -+ i sum((x[j] - x[n-j]) sin t), with
 * t = 2 pi j k / n and j from 1 to n/2. */
static void odd_prime(sf_ir *ir, int n, sf_complex *x) {
    sf_complex sums[SF_MAX_RADIX / 2], differences[SF_MAX_RADIX / 2], first = x[0];
    sf_root roots[SF_MAX_RADIX];
    for (int j = 0; j < n; j++)
        roots[j] = sf_root_of_unity(j, n);
    for (int j = 1; j <= n / 2; j++) {
        sums[j] = sf_add(ir, x[j], x[n - j]);
        differences[j] = sf_subtract(ir, x[j], x[n - j]);
        x[0] = sf_add(ir, x[0], sums[j]);
    }
    for (int k = 1; k <= n / 2; k++) {
        sf_complex even = first, odd = {0};
        for (int j = 1; j <= n / 2; j++) {
            even = sf_add(ir, even, sf_complex_scale(sums[j], roots[j * k % n].re));
            odd = sf_add(ir, odd, sf_complex_scale(differences[j], roots[j * k % n].im));
        }
        odd = sf_rotate(ir, odd, (sf_root){0, 1});
        x[k] = sf_add(ir, even, odd);
        x[n - k] = sf_subtract(ir, even, odd);
    }
}

/* Bin k of the inverse DFT of b[t] = w_n^(g^t), with the roots of unity of its length. */
static sf_root rader_filter(const sf_root *b, const sf_root *roots, int length, int k) {
    sf_root sum = {0, 0};
    for (int t = 0; t < length; t++) {
        const sf_root w = roots[t * k % length];
        sum.re += (b[t].re * w.re + b[t].im * w.im) / length;
        sum.im += (b[t].im * w.re - b[t].re * w.im) / length;
    }
    /* Bins 0 and length / 2 lie on an axis. */
    return (sf_root){fabsl(sum.re) < 1e-12L ? 0 : sum.re, fabsl(sum.im) < 1e-12L ? 0 : sum.im};
}

/* With a generator g, X[g^m] = x[0] + sum(x[g^j] b[j + m]) over j < n - 1. That correlation is the
 * DFT of the product of the DFT of x[g^j] and the inverse DFT of b. */
static void rader(sf_ir *ir, int n, sf_complex *x) {
    const int length = n - 1, generator = (int)sf_primitive_root(n);
    int powers[SF_MAX_RADIX];
    sf_root b[SF_MAX_RADIX], roots[SF_MAX_RADIX];
    sf_complex line[SF_MAX_RADIX] = {0};
    for (int j = 0; j < length; j++) {
        powers[j] = j ? powers[j - 1] * generator % n : 1;
        b[j] = sf_root_of_unity(powers[j], n);
        roots[j] = sf_root_of_unity(j, length);
        line[j] = x[powers[j]];
    }
    sf_codelet(ir, length, line);
    const sf_complex first = x[0];
    x[0] = sf_add(ir, first, line[0]);
    for (int k = 0; k < length; k++)
        line[k] = sf_rotate(ir, line[k], rader_filter(b, roots, length, k));
    line[0] = sf_add(ir, line[0], first);
    sf_codelet(ir, length, line);
    for (int m = 0; m < length; m++)
        x[powers[m]] = line[m];
}

bool sf_codelet_takes_rader(int n) {
    return n == 29 || n == 31 || n == 37 || n == 41 || n == 43;
}

/* Rader's method gains nothing from zeros, such as the imaginary parts of real data. */
static bool has_zeros(int n, const sf_complex *x) {
    for (int i = 0; i < n; i++)
        if (!x[i].re.ref || !x[i].im.ref)
            return true;
    return false;
}

static void composite(sf_ir *ir, split s, sf_complex *x) {
    sf_complex line[SF_MAX_RADIX] = {0}, between[SF_MAX_RADIX] = {0};
    bool real = true;
    for (int i = 0; i < s.n; i++)
        real = real && !x[i].im.ref;
    int columns = real ? s.a / 2 + 1 : s.a;
    for (int n2 = 0; n2 < s.b; n2++) {
        for (int n1 = 0; n1 < s.a; n1++)
            line[n1] = x[signal_index(s, n1, n2)];
        sf_codelet(ir, s.a, line);
        for (int k1 = 0; k1 < columns; k1++)
            between[k1 * s.b + n2] = twiddle(ir, s, line[k1], k1, n2);
    }
    for (int k1 = 0; k1 < columns; k1++) {
        sf_codelet(ir, s.b, &between[k1 * s.b]);
        for (int k2 = 0; k2 < s.b; k2++)
            x[bin_index(s, k1, k2)] = between[k1 * s.b + k2];
    }
    for (int k = 1; k < s.n; k++)
        if (k % s.a >= columns)
            x[k] = sf_conjugate(x[s.n - k]);
}

void sf_codelet(sf_ir *ir, int n, sf_complex *x) {
    if (n == 2) {
        sf_complex sum = sf_add(ir, x[0], x[1]);
        x[1] = sf_subtract(ir, x[0], x[1]);
        x[0] = sum;
    } else if (n > 2 && split_of(n).b == 1) {
        (sf_codelet_takes_rader(n) && !has_zeros(n, x) ? rader : odd_prime)(ir, n, x);
    } else if (n > 2) {
        composite(ir, split_of(n), x);
    }
}

void sf_layered_codelet(sf_ir *ir, int n, sf_complex *x, const sf_complex *powers) {
    if (n == 1)
        return;
    sf_complex halves[2][SF_MAX_RADIX / 2] = {0};
    for (int j = 0; j < n; j++)
        halves[j % 2][j / 2] = x[j];
    for (int i = 0; i < 2; i++)
        sf_layered_codelet(ir, n / 2, halves[i], powers + 1);
    for (int k = 0; k < n / 2; k++) {
        /* The second quarter of the circle shares its products with the first. */
        const int quarter = n > 2 && k >= n / 4 ? n / 4 : 0;
        sf_complex twiddle = sf_rotate(ir, powers[0], sf_root_of_unity(k - quarter, n));
        twiddle = sf_rotate(ir, sf_settle(ir, twiddle), sf_root_of_unity(quarter, n));
        x[k] = sf_multiply_add(ir, halves[1][k], twiddle, halves[0][k]);
        x[k + n / 2] = sf_reflect(ir, x[k], halves[0][k]);
    }
}

static void composite_to_real(sf_ir *ir, split s, sf_complex *x) {
    sf_complex line[SF_MAX_RADIX] = {0}, between[SF_MAX_RADIX] = {0};
    for (int k1 = 0; k1 <= s.a / 2; k1++) {
        sf_complex *column = &between[k1 * s.b];
        bool own_mirror = k1 == 0 || 2 * k1 == s.a;
        bool real = own_mirror && (k1 == 0 || s.coprime);
        for (int k2 = 0; k2 < s.b; k2++) {
            int k = bin_index(s, k1, k2);
            column[k2] = 2 * k <= s.n          ? x[k]
                         : own_mirror && !real ? (sf_complex){0}
                                               : sf_conjugate(x[s.n - k]);
        }
        (real ? sf_codelet_to_real : sf_codelet)(ir, s.b, column);
    }
    for (int n2 = 0; n2 < s.b; n2++) {
        for (int k1 = 0; k1 <= s.a / 2; k1++)
            line[k1] = twiddle(ir, s, between[k1 * s.b + n2], k1, n2);
        sf_codelet_to_real(ir, s.a, line);
        for (int n1 = 0; n1 < s.a; n1++)
            x[signal_index(s, n1, n2)] = line[n1];
    }
}

void sf_codelet_to_real(sf_ir *ir, int n, sf_complex *x) {
    if (n > 2 && split_of(n).b > 1) {
        composite_to_real(ir, split_of(n), x);
        return;
    }
    for (int k = n / 2 + 1; k < n; k++)
        x[k] = (sf_complex){0};
    sf_codelet(ir, n, x);
    for (int i = 0; i < n; i++)
        x[i].im = (sf_term){0};
}

int sf_codelet_operations(int n) {
    if (n <= 2)
        return 4 * (n - 1);
    split s = split_of(n);
    if (s.b == 1)
        return sf_codelet_takes_rader(n) ? 2 * sf_codelet_operations(n - 1) + 2 * n
                                         : (n - 1) * (n + 3);
    int twiddles = s.coprime ? 0 : (s.a - 1) * (s.b - 1) - (n % 4 == 0);
    return s.b * sf_codelet_operations(s.a) + s.a * sf_codelet_operations(s.b) + 2 * twiddles;
}
