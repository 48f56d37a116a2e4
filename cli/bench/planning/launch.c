#include "launch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "os.h"

enum { INNER_PATH_BYTES = OS_PATH_BYTES + 16, NUMBER_BYTES = 16 };

/* What a temporary folder holds. */
typedef struct paths {
    char cases[INNER_PATH_BYTES], trials[INNER_PATH_BYTES];
    char skipfft_cache[INNER_PATH_BYTES], cuda_cache[INNER_PATH_BYTES];
} paths;

static paths paths_in(const char *folder) {
    paths p;
    snprintf(p.cases, sizeof p.cases, "%s/cases.tsv", folder);
    snprintf(p.trials, sizeof p.trials, "%s/trials", folder);
    snprintf(p.skipfft_cache, sizeof p.skipfft_cache, "%s/skipfft", folder);
    snprintf(p.cuda_cache, sizeof p.cuda_cache, "%s/cuda", folder);
    return p;
}

static bool fill_folder(const paths *in, const suite *cases) {
    if (!os_make_private_folder(in->skipfft_cache) || !os_make_private_folder(in->cuda_cache))
        return false;
    FILE *file = fopen(in->cases, "w");
    if (!file)
        return false;
    suite_write(cases, file);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

/* NVIDIA's library looks for its compiler in LD_LIBRARY_PATH. NULL without memory. */
static char *search_path_from(const char *library) {
    const char *earlier = getenv("LD_LIBRARY_PATH");
    if (!earlier)
        earlier = "";
    size_t bytes = strlen(library) + strlen(earlier) + sizeof ":";
    char *list = malloc(bytes);
    if (list)
        snprintf(list, bytes, "%.*s%s%s", (int)(strrchr(library, '/') - library), library,
                 earlier[0] ? ":" : "", earlier);
    return list;
}

static bool run_child(const launch *how, task what, const paths *in, char why[OS_REASON_BYTES]) {
    char task_text[NUMBER_BYTES], samples[NUMBER_BYTES];
    snprintf(task_text, sizeof task_text, "%d", (int)what);
    snprintf(samples, sizeof samples, "%d", how->samples);
    const char *const arguments[] = {"skipfft",   PLANNING_CHILD_NAME, in->cases,   in->trials,
                                     "--task",    task_text,           "--samples", samples,
                                     "--library", how->library,        NULL};
    char *search_path = how->is_nvidias ? search_path_from(how->library) : NULL;
    bool has_effort = how->effort != SKIPFFT_EFFORT_DEFAULT;
    const os_variable changes[] = {
        {"SKIPFFT_DEVICE", device_name(how->device)},
        {"SKIPFFT_EFFORT", has_effort ? effort_name(how->effort) : NULL},
        {"SKIPFFT_CACHE_DIR", in->skipfft_cache},
        {"CUDA_CACHE_PATH", in->cuda_cache},
        {"SKIPFFT_CACHE_MIB", NULL},
        {"CUDA_CACHE_DISABLE", NULL},
        {"CUDA_CACHE_MAXSIZE", NULL},
        {"LD_PRELOAD", NULL}, /* a library that is already loaded would seem to load in no time */
        {"LD_LIBRARY_PATH", search_path ? search_path : getenv("LD_LIBRARY_PATH")},
        {0}};
    bool finished = os_run_self(arguments, changes, why);
    free(search_path);
    return finished;
}

static void mark_failed(trial *trials, int first, int end, const char *what, const char *why) {
    for (int i = first; i < end; i++) {
        trials[i] = empty_trial();
        set_verdict(&trials[i].result, FAILED, "%s %s", what, why);
    }
}

static void run_and_collect(const launch *how, task what, const paths *in, int count,
                            trial *trials) {
    char why[OS_REASON_BYTES];
    bool finished = run_child(how, what, in, why);
    FILE *file = fopen(in->trials, "rb");
    int answered = file ? (int)fread(trials, sizeof *trials, (size_t)count, file) : 0;
    if (file)
        fclose(file);
    remove(in->trials);
    /* A process that fails after its last answer must not go unnoticed. */
    if (!finished && answered == count)
        answered--;
    mark_failed(trials, answered, count, "its process", why);
}

void launch_children(const launch *how, task what, const suite *cases, int processes,
                     trial *trials) {
    int count = cases->count;
    char folder[OS_PATH_BYTES];
    if (!os_temporary_folder_create(folder)) {
        mark_failed(trials, 0, processes * count,
                    "cannot make a temporary folder:", strerror(errno));
        return;
    }
    paths in = paths_in(folder);
    if (fill_folder(&in, cases))
        for (int i = 0; i < processes; i++)
            run_and_collect(how, what, &in, count, trials + i * count);
    else
        mark_failed(trials, 0, processes * count,
                    "cannot fill a temporary folder:", strerror(errno));
    os_temporary_folder_remove(folder);
}
