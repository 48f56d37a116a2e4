/* Generates codelets: straight-line forward DFTs of IR values, in place and in natural order. */
#ifndef SF_MATH_CODELET_H
#define SF_MATH_CODELET_H

#include "math/arithmetic.h"

/* Imaginary parts that are known zeros are exploited, so real input takes about half the work. */
void sf_codelet(sf_ir *ir, int n, sf_complex *x);

/* The real part of the transform of n/2+1 values followed by zeros: the transpose of a real
 * butterfly that keeps half its results. */
void sf_codelet_to_real(sf_ir *ir, int n, sf_complex *x);

/* The DFT of x[j] w^j, for a power of two n, as layers of radix 2. The layer that makes transforms
 * of length m has the twiddles t = w^(n/m) w_m^k, so `powers` only holds w, w^2, w^4... w^(n/2).
 * A pair takes six instructions: four for a + t b, and two for a - t b = 2 a - (a + t b). */
void sf_layered_codelet(sf_ir *ir, int n, sf_complex *x, const sf_complex *powers);

/* Whether the codelet of a complex prime takes Rader's method, which needs 15 to 35% less
 * arithmetic there, and no more registers than a composite. Other primes sum their terms directly.
 */
bool sf_codelet_takes_rader(int n);

/* About how many instructions a complex butterfly takes. */
int sf_codelet_operations(int n);

#endif
