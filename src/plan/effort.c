#include "plan/effort.h"

#include "kernel/prebuilt.h"

/* A generic pass loses about half a copy of the data to one with its own kernel. That kernel has to
 * earn its compiling back within so many calls. */
static const double saved_copies = 0.5, compile_us = 1e5, calls = 1e4;

bool sf_tuning_pays(const sf_problem *problem, const sf_card *card) {
    double bytes =
        sf_problem_elements(problem) * sf_format_bytes(problem->format) * (problem->real ? 2 : 4);
    double copy_us = bytes / card->gigabytes_per_second / 1000;
    return calls * saved_copies * copy_us > compile_us;
}

bool sf_is_common(const sf_route *instant, const sf_card *card) {
    const sf_pass *pass = &instant->passes->tiling.pass;
    return instant->pass_count == 1 && !pass->generic && !pass->any_stride &&
           sf_prebuilt_for(card->arch)->arch == card->arch;
}

bool sf_may_be_common(const sf_problem *problem, const sf_card *card) {
    const sf_prebuilt *all = sf_prebuilt_for(card->arch);
    double points = sf_problem_points(problem);
    for (int i = 0; i < all->count; i++)
        if (all->kernels[i].length == points)
            return true;
    return false;
}
