/* Memory over many plans, and running out of it. The GPU must be otherwise idle. */
#define _GNU_SOURCE

#include <cuda_runtime_api.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "library.h"
#include "sample.h"

enum { PLANS = 10000, THREADS = 16, MIB = 1 << 20, ARRAY_BYTES = 32 * MIB };

/* Every new length costs compiling, so only one plan in NEW_EVERY has one. */
enum { NEW_EVERY = 25, NEW_FROM = 70000, MOST_LATE_GROWTH_MIB = 256 };

typedef struct usage {
    double host, device; /* in MiB */
} usage;

static usage measure(void) {
    size_t free_bytes = 0, total_bytes = 0;
    CHECK_DONE(cudaDeviceSynchronize());
    CHECK_DONE(cudaMemGetInfo(&free_bytes, &total_bytes));
    malloc_trim(0);
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%*d %ld", &pages) == 1);
    if (file)
        fclose(file);
    return (usage){(double)pages * sysconf(_SC_PAGESIZE) / MIB,
                   (double)(total_bytes - free_bytes) / MIB};
}

static int largest_factor(int n) {
    for (int factor = 2; factor * factor <= n; factor++)
        while (n % factor == 0 && n > factor)
            n /= factor;
    return n;
}

/* A prime p with a large factor in p - 1 has big tables of its own, so a few hundred of them
 * overflow the caches several times. */
static int next_awkward_prime(int n) {
    do
        n++;
    while (largest_factor(n) != n || largest_factor(n - 1) < 131);
    return n;
}

static double table_mib(int length) {
    const skipfft_desc desc = {.device = test_device(),
                               .flags = SKIPFFT_DESCRIBE_ONLY,
                               .rank = 1,
                               .shape = (int64_t[]){length}};
    skipfft_plan *plan = NULL;
    skipfft_plan_info info = {0};
    if (CHECK_OK(skipfft_plan_create(&plan, &desc)))
        CHECK_OK(skipfft_plan_query(plan, &info));
    skipfft_plan_destroy(plan);
    return (double)info.table_bytes / MIB;
}

typedef struct churn {
    int lengths[PLANS];
    atomic_int next;
    int end;
    char *arrays;
} churn;

static void make_plans(int thread, void *shared) {
    churn *work = shared;
    char *in = work->arrays + (size_t)thread * ARRAY_BYTES;
    for (int i; (i = work->next++) < work->end;) {
        cufftHandle plan;
        REQUIRE_DONE(
            cufftPlan1d(&plan, work->lengths[i], CUFFT_C2C, i % NEW_EVERY ? 1 + i % 7 : 1));
        CHECK_DONE(cufftXtExec(plan, in, i % 3 ? in + ARRAY_BYTES / 2 : in, CUFFT_FORWARD));
        CHECK_DONE(cufftDestroy(plan));
    }
}

static usage growth_after(churn *work, int begin, int end, usage start) {
    const double began = test_seconds();
    work->next = begin;
    work->end = end;
    test_in_threads(THREADS, make_plans, work);
    const usage now = measure(), growth = {now.host - start.host, now.device - start.device};
    printf("after %5d plans: host %+.0f MiB, device %+.0f MiB (%.1f s)\n", end, growth.host,
           growth.device, test_seconds() - began);
    return growth;
}

static void ten_thousand_plans_leave_memory_bounded(void) {
    static churn work;
    static const int common[] = {64,   100,  127,  256,   360,   1000,
                                 1024, 4096, 6000, 10000, 65536, 262144};
    for (int i = 0, prime = NEW_FROM; i < PLANS; i++) {
        if (i % NEW_EVERY == 0)
            prime = next_awkward_prime(prime);
        work.lengths[i] = i % NEW_EVERY ? common[i % COUNT_OF(common)] : prime;
    }
    const double late_tables = table_mib(work.lengths[PLANS / 2]) * PLANS / 2 / NEW_EVERY;
    printf("the second half makes about %.0f MiB of new tables\n", late_tables);
    CHECKF(late_tables > 1.5 * MOST_LATE_GROWTH_MIB, "a cache that never evicts would pass");
    REQUIRE_DONE(cudaMalloc((void **)&work.arrays, (size_t)THREADS * ARRAY_BYTES));
    CHECK_DONE(cudaMemset(work.arrays, 0, (size_t)THREADS * ARRAY_BYTES));

    const usage start = measure();
    const usage half = growth_after(&work, 0, PLANS / 2, start);
    const usage whole = growth_after(&work, PLANS / 2, PLANS, start);
    CHECK(whole.host - half.host < 128 && whole.host < 1024);
    CHECK(whole.device - half.device < MOST_LATE_GROWTH_MIB && whole.device < 1024);
    skipfft_dropin_release_caches();
    const double left = measure().device - start.device;
    printf("after releasing the caches: device %+.0f MiB\n", left);
    CHECK(left < 128);
    CHECK_DONE(cudaFree(work.arrays));
}

static void a_handle_survives_a_failed_allocation(void) {
    enum { MAX_BLOCKS = 256 };
    void *blocks[MAX_BLOCKS];
    int count = 0, length = 16 * length_with_work_area();
    cufftHandle plan;
    size_t size = 0;
    REQUIRE_DONE(cufftCreate(&plan));
    REQUIRE(cufftGetSize1d(plan, length, CUFFT_C2C, 1, &size) == CUFFT_SUCCESS && size > 0);
    skipfft_dropin_release_caches();
    CHECK_DONE(cudaDeviceSynchronize());

    for (size_t bytes = (size_t)1 << 36; bytes >= MIB && count < MAX_BLOCKS;)
        if (cudaMalloc(&blocks[count], bytes) == cudaSuccess)
            count++;
        else
            bytes /= 2;
    cudaGetLastError();
    CHECK_CODE(cufftMakePlan1d(plan, length, CUFFT_C2C, 1, &size), CUFFT_ALLOC_FAILED);
    while (count > 0)
        CHECK_DONE(cudaFree(blocks[--count]));

    REQUIRE_DONE(cufftMakePlan1d(plan, length, CUFFT_C2C, 1, &size));
    sample signal = sample_create(length);
    CHECK(sample_passes(&signal, plan));
    CHECK_DONE(cufftDestroy(plan));
    sample_destroy(&signal);
}

int main(int argc, char **argv) {
    begin_with_dropin(argc, argv);
    TEST_ADD(a_handle_survives_a_failed_allocation, TEST_ALONE);
    TEST_ADD(ten_thousand_plans_leave_memory_bounded, TEST_ALONE);
    return test_run();
}
