#include "cpu/symmetry.h"

#include <string.h>

#include "base/number.h"

sf_cpu_symmetry sf_cpu_symmetry_of(const sf_problem *p, bool exact) {
    const bool whole = p->halved == SF_NONE;
    sf_cpu_symmetry s = {.scalar_bytes = sf_format_bytes(p->operands[SF_SPECTRUM].format)};
    if (!sf_has_real_signal(p) || (exact && !whole))
        return s;
    const int halved = whole ? sf_densest_axis(p) : p->halved;
    const bool every_bin = whole || sf_has_exact_planes(p);
    for (int d = 0; d < p->rank; d++) {
        const bool transformed = p->transformed >> d & 1;
        const bool ends_only = d == halved ? !whole : transformed && !every_bin;
        const int64_t n = p->length[d], count = ends_only ? 2 - n % 2 : d == halved ? n / 2 + 1 : n;
        const ptrdiff_t stride =
            p->stride[SF_SPECTRUM][d] * s.scalar_bytes * (ends_only ? n / 2 : 1);
        int at = s.rank++;
        for (; at > 0 && sf_abs(s.axes[at - 1].stride) > sf_abs(stride); at--)
            s.axes[at] = s.axes[at - 1];
        s.axes[at].count = count;
        s.axes[at].period = ends_only ? 2 : transformed ? n : 0;
        s.axes[at].stride = stride;
        s.halved = d == halved ? at : s.halved + (d > halved && at <= s.halved);
    }
    return s;
}

static int64_t mirror_of(int64_t index, int64_t period) {
    return period && index ? period - index : index;
}

/* Every format has its sign in the highest bit. If the mirror image is among the bins to visit too,
 * the one at the lower address decides, so threads never write what another reads. */
static inline void mirror_bin(char *bin, char *mirror, bool visits_both, int bytes) {
    if (bin == mirror) {
        memset(bin + bytes, 0, (size_t)bytes);
    } else if (!visits_both || bin < mirror) {
        uint64_t im = 0;
        memcpy(&im, bin + bytes, (size_t)bytes);
        im ^= (uint64_t)1 << (8 * bytes - 1);
        memcpy(mirror, bin, (size_t)bytes);
        memcpy(mirror + bytes, &im, (size_t)bytes);
    }
}

typedef struct {
    const sf_cpu_symmetry *symmetry;
    char *out;
} context;

/* Some bins and their mirror images. `in_plane` says whether those are among the bins to visit too.
 */
typedef struct {
    char *bins, *mirrors;
    bool in_plane;
} place;

static inline place moved_along(const sf_cpu_symmetry *s, place at, int axis, int64_t index) {
    const int64_t mirror = mirror_of(index, s->axes[axis].period);
    return (place){at.bins + index * s->axes[axis].stride,
                   at.mirrors + mirror * s->axes[axis].stride,
                   axis == s->halved ? index == mirror : at.in_plane};
}

/* A row may have only two bins, so the outer axes are looked up once for many rows. */
static inline void mirror_range(sf_cpu_symmetry s, char *out, int64_t begin, int64_t end,
                                int bytes) {
    const int64_t rows = s.rank > 1 ? s.axes[1].count : 1;
    for (int64_t first = begin - begin % rows; first < end; first += rows) {
        place plane = {out, out, true};
        for (int64_t d = 2, rest = first / rows; d < s.rank; rest /= s.axes[d++].count)
            plane = moved_along(&s, plane, (int)d, rest % s.axes[d].count);
        for (int64_t row = sf_max(begin - first, 0); row < sf_min(end - first, rows); row++) {
            const place line = s.rank > 1 ? moved_along(&s, plane, 1, row) : plane;
            for (int64_t i = 0; i < s.axes[0].count; i++) {
                const place at = moved_along(&s, line, 0, i);
                mirror_bin(at.bins, at.mirrors, at.in_plane, bytes);
            }
        }
    }
}

static void mirror_rows(const void *shared, const sf_threads *alone, int64_t begin, int64_t end) {
    const context *c = shared;
    switch (c->symmetry->scalar_bytes) {
    case 2: mirror_range(*c->symmetry, c->out, begin, end, 2); break;
    case 4: mirror_range(*c->symmetry, c->out, begin, end, 4); break;
    default: mirror_range(*c->symmetry, c->out, begin, end, 8);
    }
    (void)alone;
}

void sf_restore_symmetry(const sf_cpu_symmetry *s, const sf_threads *threads, char *out) {
    enum { LEAST_SHARED_BINS = 1 << 14 };
    int64_t rows = 1;
    for (int d = 1; d < s->rank; d++)
        rows *= s->axes[d].count;
    if (rows * s->axes->count < LEAST_SHARED_BINS)
        mirror_rows(&(context){s, out}, threads, 0, rows);
    else
        sf_share(threads, rows, 0, mirror_rows, &(context){s, out});
}
