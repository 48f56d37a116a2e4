#include <stdlib.h>
#include <string.h>

#include "accuracy.h"
#include "device.h"
#include "trial.h"

static bool same_shape(const layout *side, const int64_t *shape) {
    return memcmp(side->shape, shape, (size_t)side->rank * sizeof *shape) == 0;
}

static bool check_shapes(const trial *t, const skipfft_convolution_info *info, const layout *side) {
    const layout circular = expected_spectrum_layout(&t->problem);
    return CHECK(same_shape(&t->out_layout, info->out_shape)) &&
           CHECK(t->problem.mode != SKIPFFT_CIRCULAR ||
                 same_shape(&circular, info->spectrum_shape)) &&
           CHECK(info->spectrum_bytes == (uint64_t)layout_end(side));
}

/* Leaves the spectrum where each later upload takes it from. */
static bool prepare(const trial *t, const layout *side) {
    const region *filter = &t->filter, *spectrum = &t->spectrum;
    if (!region_upload(filter) || !region_upload(spectrum) ||
        !CHECK_OK(skipfft_filter_prepare(t->plan, filter->memory + filter->origin,
                                         spectrum->memory + spectrum->origin, NULL)) ||
        !region_download(filter) || !region_download(spectrum) ||
        !region_check_untouched("filter", filter, NULL, 0) ||
        !region_check_untouched("prepared spectrum", spectrum, side, 1))
        return false;
    memcpy(spectrum->before, spectrum->after, spectrum->bytes);
    return true;
}

static bool check_prepared(const expectation *want, const layout *side, const void *spectrum) {
    const double error = error_against(want, side, spectrum);
    const double bound = error_bound(&(problem){.precision = side->precision}, 1);
    return CHECKF(error <= bound, "the spectrum's relative error is %.3g, above %.3g", error,
                  bound);
}

bool trial_open_spectrum(trial *t) {
    const problem *p = &t->problem;
    skipfft_convolution_info info;
    if (!CHECK_OK(skipfft_convolution_query(t->plan, &info)))
        return false;
    const layout side = layout_of_spectrum(p, info.spectrum_shape);
    const int64_t guard = p->tight ? 0 : GUARD_BYTES;
    if (!check_shapes(t, &info, &side) ||
        !region_open(&t->spectrum, p->device, 0, layout_end(&side),
                     guard + p->out_shift * side.element_bytes, guard, POISON_OUTPUT))
        return false;
    if (p->mode != SKIPFFT_CIRCULAR)
        return prepare(t, &side);

    void *spectrum = t->spectrum.before + t->spectrum.origin;
    const expectation want = expected_spectrum(p, t->filter.before + t->filter.origin);
    for (int64_t i = 0; p->given_spectrum && i < layout_count(&side); i++)
        layout_store(&side, spectrum, i, want.values[i]);
    const bool right =
        p->given_spectrum || (prepare(t, &side) && check_prepared(&want, &side, spectrum));
    free(want.values);
    return right;
}
