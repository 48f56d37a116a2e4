#include "run/routes.h"

#include <stdlib.h>
#include <string.h>

#include "base/os.h"

enum { REMEMBERED = 256 };

typedef struct {
    sf_problem problem;
    sf_card card;
    sf_route route;
} entry;

/* The newest replaces the oldest. */
static entry entries[REMEMBERED];
static int oldest;
static sf_mutex mutex = SF_MUTEX_INIT;

static bool copy_route(sf_route *to, const sf_route *from) {
    size_t bytes = (size_t)from->pass_count * sizeof *from->passes;
    *to = *from;
    to->passes = malloc(bytes);
    if (to->passes)
        memcpy(to->passes, from->passes, bytes);
    return to->passes;
}

static bool recall(sf_route *route, const sf_problem *problem, const sf_card *card) {
    bool found = false;
    sf_lock(&mutex);
    for (const entry *e = entries; e < entries + REMEMBERED && !found; e++)
        if (e->route.passes && sf_problems_equal(&e->problem, problem) &&
            memcmp(&e->card, card, sizeof *card) == 0)
            found = copy_route(route, &e->route);
    sf_unlock(&mutex);
    return found;
}

skipfft_status sf_route_for(sf_route *route, const sf_problem *problem, const sf_card *card) {
    if (recall(route, problem, card))
        return SKIPFFT_OK;
    SF_TRY(sf_route_create(route, problem, &(sf_model){card, &sf_fitted_coefficients, 0, 0}));
    sf_lock(&mutex);
    entry *e = &entries[oldest];
    oldest = (oldest + 1) % REMEMBERED;
    sf_route_free(&e->route);
    e->problem = *problem;
    e->card = *card;
    copy_route(&e->route, route);
    sf_unlock(&mutex);
    return SKIPFFT_OK;
}

void sf_routes_forget(void) {
    sf_lock(&mutex);
    for (int i = 0; i < REMEMBERED; i++)
        sf_route_free(&entries[i].route);
    sf_unlock(&mutex);
}
