#include "gpu/planner/symmetry.h"

/* SciPy's DC bin is exactly real unless it takes Bluestein's method, as it always does for a prime
 * factor that exceeds both this bound and the length's square root. */
enum { LARGEST_DIRECT_PRIME = 256 };

static bool gives_whole_spectrum(const sf_problem *p) {
    if (!sf_has_real_signal(p) || p->halved != SF_NONE)
        return false;
    int64_t length = p->length[sf_densest_axis(p)], bins = length / 2 + 1;
    return sf_problem_elements(p) / (double)length * (double)bins <= SF_MOST_HERMITIAN_BINS;
}

bool sf_halves_on_gpu(sf_problem *half, const sf_problem *whole) {
    return gives_whole_spectrum(whole) && sf_lower_half_of(half, whole);
}

void sf_mirror_in_last_pass(sf_gpu_plan *plan, const sf_problem *half) {
    sf_pass *last = &plan->passes[plan->pass_count - 1].tiling.pass;
    const bool has_one_axis = half->transformed == 1U << half->halved;
    last->fused.mirrors =
        (has_one_axis || plan->pass_count == 1) && (last->halved || last->real_radix);
    /* Only threads can store a value twice. */
    if (last->fused.mirrors && sf_is_bulk(last, SF_SPECTRUM))
        last->sides[SF_SPECTRUM].buffered = SF_BUFFERED;
}

/* ---- The planes of an R2C ---- */

static int64_t largest_prime_factor(int64_t n) {
    int64_t factor = 1;
    for (; n > 1; n /= factor)
        factor = sf_smallest_factor(n);
    return factor;
}

/* Of the axes that the passes transform as complex. */
typedef struct {
    bool has_twiddles, has_bluestein;
} methods;

static methods methods_of(const sf_gpu_plan *plan) {
    methods m = {false, false};
    for (int i = 0; i < plan->pass_count; i++) {
        const sf_pass *pass = &plan->passes[i].tiling.pass;
        m.has_twiddles = m.has_twiddles || pass->done_length || pass->ahead_length;
        for (int a = pass->halved; a < pass->axis_count; a++) {
            m.has_twiddles = m.has_twiddles || pass->axes[a].radix_count > 1;
            m.has_bluestein = m.has_bluestein || pass->axes[a].method >= SF_BLUESTEIN;
        }
    }
    return m;
}

/* A single codelet is symmetric to the last bit, and every method but Bluestein's gives bin 0 as a
 * plain sum. What the others spoil is mended: in whole planes, or just in the bins that are real.
 */
static bool needs_mending(const sf_gpu_plan *plan, const sf_problem *p, bool *whole_planes) {
    *whole_planes = sf_has_exact_planes(p);
    for (int d = 0; d < p->rank; d++) {
        if (!(p->transformed >> d & 1) || d == p->halved)
            continue;
        const int64_t n = p->length[d], prime = largest_prime_factor(n);
        if (prime > LARGEST_DIRECT_PRIME && prime > n / prime)
            return false;
    }
    const methods m = methods_of(plan);
    return p->transformed != 1U << p->halved &&
           (*whole_planes ? m.has_twiddles : m.has_bluestein) &&
           2 * sf_problem_elements(p) / (double)p->length[p->halved] <= SF_MOST_HERMITIAN_BINS;
}

/* ---- Either ---- */

static void insert_by_stride(sf_symmetry *s, sf_hermitian_axis axis) {
    int at = s->rank++;
    for (; at > 0 && sf_abs(s->axes[at - 1].stride) > sf_abs(axis.stride); at--)
        s->axes[at] = s->axes[at - 1];
    s->axes[at] = axis;
}

sf_symmetry sf_symmetry_after(const sf_gpu_plan *plan, const sf_problem *problem) {
    sf_symmetry s = {.is_pass = gives_whole_spectrum(problem) &&
                                !plan->passes[plan->pass_count - 1].tiling.pass.fused.mirrors};
    bool whole_planes = true;
    if (!s.is_pass && !(sf_has_real_signal(problem) && problem->halved != SF_NONE &&
                        needs_mending(plan, problem, &whole_planes)))
        return s;
    const int halved = s.is_pass ? sf_densest_axis(problem) : problem->halved;
    for (int d = 0; d < problem->rank; d++) {
        const int64_t n = problem->length[d], stride = problem->stride[SF_SPECTRUM][d];
        const bool transformed = problem->transformed >> d & 1;
        sf_hermitian_axis axis = {n, transformed ? n : 0, stride, d == halved};
        if (d == halved && s.is_pass)
            axis.count = n / 2 + 1;
        else if (d == halved || (transformed && !whole_planes)) /* only DC and Nyquist */
            axis = (sf_hermitian_axis){2 - n % 2, 2, stride * (n / 2), d == halved};
        insert_by_stride(&s, axis);
    }
    return s;
}
