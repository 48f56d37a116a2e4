/* Pads a generic kernel's tile against bank conflicts, judging by each step's first warp. */
#include "base/card.h"
#include "base/number.h"
#include "kernel/generic/outline.h"

enum { BANK_BYTES = 128, MOST_WALKS = SF_GENERIC_STEPS + 2 };

typedef struct {
    sf_outline outline;
    uint8_t digits[MOST_WALKS][SF_GENERIC_DIMS][SF_WARP];
    int threads[MOST_WALKS], walk_count;
    int banks; /* for whole elements, and so also the threads that are served together */
} search;

static void add_walk(search *s, const sf_generic_step *step) {
    int walk = s->walk_count++;
    s->threads[walk] = (int)sf_min(SF_WARP, step->items);
    for (int thread = 0; thread < s->threads[walk]; thread++)
        for (int i = 0, rest = thread; rest > 0; rest /= step->counts[i++])
            s->digits[walk][step->order[i]][thread] = (uint8_t)(rest % step->counts[i]);
}

static int replays(const search *s) {
    int total = 0;
    for (int walk = 0; walk < s->walk_count; walk++) {
        uint8_t bank[SF_WARP] = {0};
        for (int d = 0; d < s->outline.dim_count; d++)
            for (int thread = 0; thread < SF_WARP; thread++)
                bank[thread] += (uint8_t)(s->digits[walk][d][thread] * s->outline.dims[d].stride);
        for (int first = 0; first < s->threads[walk]; first += s->banks) {
            int hits[BANK_BYTES / 8] = {0}, most = 0;
            for (int thread = first; thread < sf_min(first + s->banks, s->threads[walk]); thread++)
                most = (int)sf_max(most, ++hits[bank[thread] & (s->banks - 1)]);
            total += most - 1;
        }
    }
    return total;
}

void sf_choose_padding(sf_pass *pass) {
    int element_bytes = 2 * sf_format_bytes(pass->working);
    search s = {.banks = BANK_BYTES / element_bytes};
    sf_outline_build(&s.outline, pass);
    for (int i = 0; i < s.outline.step_count; i++)
        add_walk(&s, &s.outline.steps[i]);
    for (int side = SF_SIGNAL; side <= SF_SPECTRUM; side++)
        if (pass->sides[side].staged)
            add_walk(&s, &s.outline.copies[side]);
    int fewest = replays(&s);
    /* The outer dims come first, since their padding costs the least room. */
    for (int i = s.outline.dim_count - 2; i >= 0; i--) {
        uint8_t best = 0;
        for (pass->padding[i] = 1; pass->padding[i] < s.banks && fewest > 0; pass->padding[i]++) {
            sf_outline_lay_out(&s.outline, pass->padding);
            if (s.outline.elements * element_bytes > pass->shared_limit)
                break;
            int count = replays(&s);
            best = count < fewest ? pass->padding[i] : best;
            fewest = (int)sf_min(fewest, count);
        }
        pass->padding[i] = best;
    }
}
