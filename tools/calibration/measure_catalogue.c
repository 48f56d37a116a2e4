/* Finds the fastest recipe for each open pass of the catalogue, by timing them on the GPU, and
 * prints tools/prebuild/measured.c.
 *
 *     skipfft_measure_catalogue FIRST_VARIANT SECONDS [WORD] > measured.c
 *
 * The recipes that are built in compete, so a run with new variants can only improve on them. The
 * variants come from a disturbed cost model. All entries get one turn before any gets the next.
 * With a WORD, only those that have it in their names get more than one. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/os.h"
#include "fit.h"
#include "gpu/planner/catalogue.h"
#include "stopwatch.h"
#include "tools/prebuild/recipe.h"

enum {
    BATCH = 256,           /* entries whose kernels compile together */
    VARIANTS_IN_TURN = 32, /* most of them repeat a recipe; the first new one is timed */
    MOST_TRIED = 64,
    MOST_BYTES = 600 << 20 /* of a problem that is timed */
};

/* A kernel serves many sizes, so it is timed at these multiples of its typical problem. They are no
 * powers of two apart, so that their last waves differ in fullness. */
static const double scales[] = {1.1, 0.25, 0.53, 2.4};

/* A challenger must win by more than the timing's noise. One that is this far behind is dropped. */
static const double least_gain = 1.005, hopeless = 1.12;

typedef struct {
    recipe recipe;
    sf_executable *kernel;       /* keeps it loaded; NULL if there is no recipe */
    double us[SF_COUNT(scales)]; /* 0 where the problem would be too large */
} contender;

typedef struct {
    const entry *entry;
    contender best, challenger;
    double gain; /* of the best over the first */
    recipe tried[MOST_TRIED];
    int tried_count, next_variant;
} contest;

static catalogue all;
static sf_device device;

/* ---- One kernel ---- */

static int64_t typical_batch(const entry *e) {
    return e->untiled.free[e->untiled.free_count - 1].count;
}

static double bytes_at(const entry *e, int64_t batch) {
    return (double)e->bytes * (double)batch / (double)typical_batch(e);
}

/* A plan of the one pass, for this count of its slowest free axis. NULL if the recipe fails. */
static sf_executable *load(const entry *e, const recipe *r, int64_t batch) {
    sf_executable *made = must(calloc(1, sizeof *made));
    sf_planned_pass *planned = must(calloc(1, sizeof *planned));
    *made =
        (sf_executable){device, .plan = {planned, 1, {{0, 1, batch, batch}}, 1}, .references = 1};
    made->problem = (sf_problem){.reversed = e->reversed, .halved = SF_NONE};
    memcpy(planned->pointers, e->pointers, sizeof e->pointers);
    sf_untiled_pass wanted = e->untiled;
    wanted.free[wanted.free_count - 1].count = batch;
    sf_tiling *tiling = &planned->tiling;
    tiling->us = 2 + bytes_at(e, batch) / 1e6;
    if (follow_recipe(&tiling->pass, e, r, &all.gpu) &&
        sf_lay_out_open_grid(&tiling->grid, &tiling->pass, &wanted) &&
        sf_executable_prepare(made, true) == SKIPFFT_OK)
        return made;
    sf_executable_release(made);
    return NULL;
}

static double time_at(const entry *e, const recipe *r, int64_t batch, int64_t *steps) {
    sf_executable *loaded = load(e, r, batch);
    require(loaded, "a kernel does not load at another size");
    const double us = time_kernel(loaded, loaded->plan.series, 0);
    *steps = sf_steps_on_sm(&all.gpu, &loaded->plan.passes->tiling);
    sf_executable_release(loaded);
    return us;
}

/* ---- The contests ---- */

static bool is_new(const contest *c, const recipe *r) {
    for (int i = 0; i < c->tried_count; i++)
        if (memcmp(&c->tried[i], r, sizeof *r) == 0)
            return false;
    return true;
}

/* The built-in recipe comes first, and then the undisturbed model's. */
static bool propose(recipe *r, contest *c, int attempt) {
    const measured_kernel *measured = find_measured(c->entry, all.gpu.arch);
    if (c->tried_count == 0 && measured && attempt == 0) {
        *r = measured->recipe;
        return true;
    }
    sf_coefficients coefficients = sf_fitted_coefficients;
    sf_model model = {&all.gpu, &coefficients, .noise = 0};
    if (c->tried_count > (measured != NULL) || attempt > 0) {
        const int variant = c->next_variant++;
        model.seed = sf_hash(c->entry->name, sizeof c->entry->name) + (uint64_t)variant;
        sf_disturb_model(&model, &coefficients);
        if (variant % 4) {
            coefficients = sf_fitted_coefficients;
            model.noise += 0.04;
        }
    }
    return choose_recipe(r, c->entry, &model);
}

static void load_challenger(void *contests, int index) {
    contest *c = ((contest **)contests)[index];
    contender *next = &c->challenger;
    *next = (contender){.kernel = NULL};
    for (int i = 0; i < VARIANTS_IN_TURN && !next->kernel && c->tried_count < MOST_TRIED; i++) {
        if (!propose(&next->recipe, c, i) || !is_new(c, &next->recipe))
            continue;
        c->tried[c->tried_count++] = next->recipe;
        next->kernel = load(c->entry, &next->recipe, typical_batch(c->entry));
    }
}

/* How many times as fast as the best the challenger is, in the geometric mean. */
static double race(contest *c) {
    double logs = 0, gain = 1;
    for (int i = 0, count = 0; i < SF_COUNT(scales) && gain * hopeless > 1; i++) {
        int64_t steps, batch = (int64_t)ceil(scales[i] * (double)typical_batch(c->entry));
        if (bytes_at(c->entry, batch) > MOST_BYTES)
            continue;
        c->challenger.us[i] = time_at(c->entry, &c->challenger.recipe, batch, &steps);
        logs += c->best.kernel ? log(c->best.us[i] / c->challenger.us[i]) : 0;
        gain = exp(logs / ++count);
    }
    return gain;
}

static void judge_challenger(contest *c) {
    if (!c->challenger.kernel)
        return;
    const double gain = race(c);
    const bool wins = !c->best.kernel || gain > least_gain;
    sf_executable_release(wins ? c->best.kernel : c->challenger.kernel);
    if (wins) {
        c->best = c->challenger;
        c->gain *= gain;
    }
}

static void play_turn(contest **contests, int count, double end) {
    for (int first = 0; first < count && sf_seconds() < end; first += BATCH) {
        const int batch = (int)sf_min(BATCH, count - first);
        sf_run_together(batch, load_challenger, contests + first);
        for (int i = first; i < first + batch; i++)
            judge_challenger(contests[i]);
    }
}

/* ---- The result ---- */

/* For 2^i steps on each SM. The batch that comes nearest from below is timed, with room for a
 * ragged tile, and its time is scaled if it has other steps. Beyond the largest problem, the time
 * doubles. */
static void print_times(const contest *c) {
    const entry *e = c->entry;
    const sf_tiling *typical = &c->best.kernel->plan.passes->tiling;
    const double lines =
        (double)sf_tile_count(&typical->pass, &typical->grid) * c->best.recipe.lines;
    const double batch_in_step =
        (double)typical_batch(e) / lines * all.gpu.sms * sf_lines_in_step(&typical->pass);
    double us = 0;
    for (int i = 0; i < SF_PREBUILT_TIMES; i++) {
        int64_t steps, batch = sf_max(1, (int64_t)(0.98 * batch_in_step * (1 << i)));
        if (i > 0 && bytes_at(e, batch) > MOST_BYTES) {
            us *= 2;
        } else {
            const double measured = time_at(e, &c->best.recipe, batch, &steps);
            us = fmax(us, measured * (1 << i) / (double)steps);
        }
        printf("%s%.*f", i ? ", " : "", us < 10 ? 2 : us < 100, us);
    }
}

static void print_kernel(const contest *c) {
    const recipe *r = &c->best.recipe;
    printf("{\"%s\", {%d, %d, %d, %d, %d, %d, %d, {", c->entry->name, r->lines, r->threads,
           r->resident_blocks, r->prefetch_distance, r->direct_table_bytes, r->method,
           r->direct_count);
    for (int i = 0; i < SF_MAX_RADICES && r->radices[i]; i++)
        printf("%s%d", i ? ", " : "", r->radices[i]);
    printf("}, {%d, %d}, %d, %d, %d}, {", r->buffered[0], r->buffered[1], r->in_time,
           r->lines_first, r->rolled);
    print_times(c);
    printf("}},\n");
}

static void print_file(const contest *contests, int count) {
    printf("/* Written by skipfft_measure_catalogue, on a GPU with %d SMs and %d GB/s. */\n"
           "#include \"recipe.h\"\n\nconst int measured_arch = %d;\n\n/* clang-format off */\n"
           "const measured_kernel measured_kernels[] = {\n",
           device.gpu.sms, device.gpu.gigabytes_per_second, all.gpu.arch);
    double logs = 0;
    int tried = 0;
    for (const contest *c = contests; c < contests + count; c++) {
        require(c->best.kernel, "no recipe of an entry loads");
        print_kernel(c);
        logs += log(c->gain);
        tried += c->tried_count;
    }
    printf("{0}};\n");
    fprintf(stderr, "%d recipes for %d kernels; the best are %.3f times as fast as the first\n",
            tried, count, exp(logs / count));
}

int main(int argc, char **argv) {
    static contest contests[MOST_KERNELS], *all_contests[MOST_KERNELS], *chosen[MOST_KERNELS];
    if (argc < 3 || argc > 4 || !start_stopwatch(&device)) {
        fprintf(stderr,
                "usage: skipfft_measure_catalogue FIRST_VARIANT SECONDS [WORD] > measured.c\n%s\n",
                sf_message());
        return EXIT_FAILURE;
    }
    list_catalogue(&all, device.gpu.arch);
    int count = 0, chosen_count = 0;
    for (const entry *e = all.entries; e < all.entries + all.count; e++) {
        if (!e->untiled.pass.open)
            continue;
        contest *c = all_contests[count] = &contests[count];
        *c = (contest){e, .gain = 1, .next_variant = atoi(argv[1])};
        count++;
        if (argc < 4 || strstr(e->name, argv[3]))
            chosen[chosen_count++] = c;
    }
    const double end = sf_seconds() + atof(argv[2]);
    play_turn(all_contests, count, INFINITY);
    while (chosen_count > 0 && sf_seconds() < end)
        play_turn(chosen, chosen_count, end);
    print_file(contests, count);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
