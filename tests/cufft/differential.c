/* Makes the same calls on our library and on NVIDIA's, and groups the disagreements by kind.
 *
 *     NVIDIA_CUFFT=/path/libcufft.so.12 cufft_differential [SCENARIOS [WORKERS [SECONDS]]]
 *
 * The probes come first, then one scenario for each seed from 0. Workers are processes, because a
 * crash or a device fault in either library must cost only one case.
 */
#define _GNU_SOURCE

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "judge.h"
#include "probes.h"

enum { EXAMPLES_SHOWN = 25, SECONDS_FOR_A_CASE = 30, EXIT_REPLACE_ME = 3 };

typedef enum stage { WAITING, IN_OURS, IN_NVIDIAS, DONE } stage;

typedef struct record {
    stage stage;
    pid_t worker;
    double our_seconds, their_seconds;
    finding found;
} record;

/* Shared by all the processes. */
typedef struct board {
    atomic_int next;
    int count;
    double deadline;
    record records[];
} board;

static library ours, nvidias;

/* ---- Workers ---- */

static finding compare_probe(const probe *which, record *entry) {
    int our_code = probe_run(which, &ours, SKIPFFT_DEVICE_CUDA);
    if (our_code != which->ours)
        return finding_of_kind("%s: we return %d, not %d", which->name, our_code, which->ours);
    if (which->nvidias == NOT_TRIED)
        return (finding){0};
    entry->stage = IN_NVIDIAS;
    int their_code = probe_run(which, &nvidias, SKIPFFT_DEVICE_CUDA);
    if (their_code == our_code && which->nvidias == SAME)
        return (finding){0};
    finding found =
        finding_of_kind("%s: we return %d, cuFFT %d", which->name, our_code, their_code);
    found.documented = which->nvidias != SAME && their_code == which->nvidias;
    return found;
}

static finding compare_scenario(int seed, record *entry) {
    const scenario s = scenario_from_seed(seed);
    double start = test_seconds();
    outcome our_outcome = play(&ours, &s, SKIPFFT_DEVICE_CUDA);
    entry->our_seconds = test_seconds() - start;
    finding found = judge_ours(&s, &our_outcome);
    if (!found.kind[0]) {
        entry->stage = IN_NVIDIAS;
        start = test_seconds();
        outcome their_outcome = play(&nvidias, &s, SKIPFFT_DEVICE_CUDA);
        entry->their_seconds = test_seconds() - start;
        found = judge_difference(&s, &our_outcome, &their_outcome);
        outcome_free(&their_outcome);
    } else if (our_outcome.planned || our_outcome.executed) {
        /* Once more, to put the cause behind our code in the log. */
        setenv("SKIPFFT_LOG", "1", 1);
        fprintf(stderr, "%s\n", scenario_format(&s).text);
        outcome_free(&our_outcome);
        our_outcome = play(&ours, &s, SKIPFFT_DEVICE_CUDA);
        unsetenv("SKIPFFT_LOG");
    }
    outcome_free(&our_outcome);
    return found;
}

static int work(board *shared) {
    for (int i; test_seconds() < shared->deadline && (i = shared->next++) < shared->count;) {
        record *entry = &shared->records[i];
        *entry = (record){.stage = IN_OURS, .worker = getpid()};
        alarm(SECONDS_FOR_A_CASE);
        entry->found = i < probe_count ? compare_probe(&probes[i], entry)
                                       : compare_scenario(i - probe_count, entry);
        entry->stage = DONE;
        /* After a fault, every later call in the process would fail. */
        if (skipfft_wait(SKIPFFT_DEVICE_CUDA, NULL) != SKIPFFT_OK)
            return EXIT_REPLACE_ME;
    }
    return EXIT_SUCCESS;
}

static void start_worker(board *shared) {
    if (fork() == 0)
        _exit(work(shared));
}

static void blame_last_case(board *shared, pid_t worker, int status) {
    for (int i = 0; i < shared->count; i++) {
        record *entry = &shared->records[i];
        if (entry->worker != worker || entry->stage == DONE)
            continue;
        entry->found = finding_of_kind("%s ends the process: %s",
                                       entry->stage == IN_OURS ? "our library" : "cuFFT",
                                       WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "exit");
        entry->stage = DONE;
    }
}

static void run_workers(board *shared, long workers) {
    for (long i = 0; i < workers; i++)
        start_worker(shared);
    int status;
    for (pid_t worker; (worker = wait(&status)) > 0;)
        if (status != 0) {
            blame_last_case(shared, worker, status);
            start_worker(shared);
        }
}

/* ---- The report ---- */

static int count_kind(const board *shared, const char *kind, int end) {
    int count = 0;
    for (int i = 0; i < end; i++)
        count += strcmp(shared->records[i].found.kind, kind) == 0;
    return count;
}

static void print_kind(const board *shared, const finding *first) {
    printf("%s (%d): %s\n", first->documented ? "documented" : "DISAGREEMENT",
           count_kind(shared, first->kind, shared->count), first->kind);
    for (int i = 0, shown = 0; !first->documented && i < shared->count; i++) {
        const finding *found = &shared->records[i].found;
        if (strcmp(found->kind, first->kind) != 0 || shown++ >= EXAMPLES_SHOWN)
            continue;
        const scenario s = scenario_from_seed(i - probe_count);
        printf("    %s\n", i < probe_count ? probes[i].name : scenario_format(&s).text);
        if (found->detail[0])
            printf("        %s\n", found->detail);
    }
}

static int report(const board *shared) {
    int agreed = 0, documented = 0, disagreed = 0, unrun = 0;
    double our_seconds = 0, their_seconds = 0;
    for (int i = 0; i < shared->count; i++) {
        const record *entry = &shared->records[i];
        our_seconds += entry->our_seconds;
        their_seconds += entry->their_seconds;
        if (entry->stage != DONE)
            unrun++;
        else if (!entry->found.kind[0])
            agreed++;
        else if (entry->found.documented)
            documented++;
        else
            disagreed++;
        if (entry->found.kind[0] && count_kind(shared, entry->found.kind, i) == 0)
            print_kind(shared, &entry->found);
    }
    printf("the scenarios took %.0f s with our library and %.0f s with cuFFT\n", our_seconds,
           their_seconds);
    printf(
        "%d probes and %d scenarios: %d agree, %d differ as documented, %d disagree, %d not run\n",
        probe_count, shared->count - probe_count, agreed, documented, disagreed, unrun);
    return disagreed || unrun ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* ---- Setting up ---- */

/* Asked in a child, because a process that has started CUDA cannot hand it to its children. */
static bool gpu_is_usable(void) {
    skipfft_device_info info;
    if (fork() == 0)
        _exit(skipfft_device_query(SKIPFFT_DEVICE_CUDA, &info));
    int status = 0;
    wait(&status);
    return !WIFEXITED(status) || WEXITSTATUS(status) != SKIPFFT_NO_DEVICE;
}

static long argument(int argc, char **argv, int position, long fallback) {
    long value = position < argc ? strtol(argv[position], NULL, 10) : fallback;
    if (value >= 1 && value <= 1000000)
        return value;
    fprintf(stderr, "usage: %s [SCENARIOS [WORKERS [SECONDS]]]\n", argv[0]);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    unsetenv("SKIPFFT_DEVICE");
    const int count = probe_count + (int)argument(argc, argv, 1, 2000);
    const long workers = argument(argc, argv, 2, 8), seconds = argument(argc, argv, 3, 1200);
    if (!gpu_is_usable()) {
        puts("SKIP: no GPU is usable");
        return TEST_EXIT_SKIPPED;
    }
    ours = library_ours(12);
    nvidias = library_nvidias();
    int version = 0;
    nvidias.GetVersion(&version);
    printf("ours: %s, which exports skipfft_dropin_version\n", ours.path);
    printf("NVIDIA's: %s, version %d, which does not\n", nvidias.path, version);

    board *shared = mmap(NULL, sizeof *shared + count * sizeof *shared->records,
                         PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        perror("mmap");
        return EXIT_FAILURE;
    }
    shared->count = count;
    shared->deadline = test_seconds() + (double)seconds;
    run_workers(shared, workers);
    return report(shared);
}
