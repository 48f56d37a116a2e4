/* The caches of libcufft and libcufftw, and forks while threads use those libraries.
 *
 * The cases about memory fill the device, and so run only on the stand-in driver. */
#define _GNU_SOURCE

#include <cufftw.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "library.h"
#include "sample.h"

enum { MIB = 1 << 20, MOST_BLOCKS = 256 };

/* ---- Memory ---- */

static size_t held_bytes(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    int (*query)(size_t *, size_t *) =
        (int (*)(size_t *, size_t *))dlsym(driver, "cuMemGetInfo_v2");
    size_t free_bytes = 0, total_bytes = 0;
    CHECK(query && query(&free_bytes, &total_bytes) == 0);
    return total_bytes - free_bytes;
}

typedef struct ballast {
    void *blocks[MOST_BLOCKS];
    int count;
} ballast;

/* Leaves less than 64 KiB of the device free. */
static void fill_device(ballast *all) {
    for (size_t bytes = 1024 * (size_t)MIB; bytes >= MIB / 16; bytes /= 2)
        while (all->count < MOST_BLOCKS &&
               skipfft_alloc(test_device(), bytes, &all->blocks[all->count]) == SKIPFFT_OK)
            all->count++;
    CHECK(all->count < MOST_BLOCKS);
}

static void empty_device(ballast *all) {
    while (all->count > 0)
        CHECK_OK(skipfft_free(test_device(), all->blocks[--all->count]));
}

/* Makes plans with 512 MiB of work areas in all, and then destroys them. */
static void use_many_work_areas(int length) {
    size_t bytes = 0;
    REQUIRE_DONE(cufftEstimate1d(length, CUFFT_C2C, 1, &bytes));
    REQUIRE(bytes > 0 && bytes <= 4 * (size_t)MIB);
    const size_t count = 512 * (size_t)MIB / bytes;
    cufftHandle *plans = test_calloc(count, sizeof *plans);
    for (size_t i = 0; i < count; i++)
        CHECK_DONE(cufftPlan1d(&plans[i], length, CUFFT_C2C, 1));
    CHECK(held_bytes() >= 500 * (size_t)MIB);
    for (size_t i = 0; i < count; i++)
        CHECK_DONE(cufftDestroy(plans[i]));
    free(plans);
}

static void spare_work_areas_are_bounded(void) {
    use_many_work_areas(1 << 19);
    CHECKF(held_bytes() <= 70 * (size_t)MIB, "%zu bytes stay held", held_bytes());
    skipfft_dropin_release_caches();
    CHECKF(held_bytes() < MIB, "%zu bytes stay held", held_bytes());
}

/* The MiB that stay held once a plan with a work area of `mib` MiB is destroyed. */
static size_t mib_held_after(int mib) {
    cufftHandle plan;
    size_t bytes = 0;
    CHECK_DONE(cufftPlan1d(&plan, 1 << 17, CUFFT_C2C, mib));
    CHECK(cufftGetSize(plan, &bytes) == CUFFT_SUCCESS && bytes == (size_t)mib * MIB);
    CHECK_DONE(cufftDestroy(plan));
    return held_bytes() / MIB;
}

static void a_spare_work_area_leaves_room_for_lesser_ones(void) {
    skipfft_dropin_release_caches();
    CHECK(mib_held_after(33) == 0);
    CHECK(mib_held_after(24) == 24);
    CHECK(mib_held_after(16) == 24); /* it serves again */
    CHECK(mib_held_after(32) == 24); /* this would fit, but leave only 8 */
    CHECK(mib_held_after(4) == 28);
}

/* To free ordinary memory would wait for the GPU. */
static void planning_frees_no_spare_work_area(void) {
    use_many_work_areas(1 << 17);
    const size_t held = held_bytes() / MIB;
    CHECK(held > 48);
    CHECK(mib_held_after(8) == held);
}

static void spare_work_areas_yield_to_a_new_plan(void) {
    cufftHandle plan, kept;
    size_t bytes = 0;
    REQUIRE_DONE(cufftPlan1d(&kept, 1 << 20, CUFFT_C2C, 1));
    use_many_work_areas(1 << 19);
    ballast all = {.count = 0};
    fill_device(&all);
    CHECK_DONE(cufftPlan1d(&plan, 1 << 20, CUFFT_C2C, 1));
    CHECK(cufftGetSize(plan, &bytes) == CUFFT_SUCCESS && bytes > 4 * (size_t)MIB);
    CHECK_DONE(cufftDestroy(plan));
    CHECK_CODE(cufftPlan1d(&plan, 1 << 25, CUFFT_C2C, 1), CUFFT_ALLOC_FAILED);
    empty_device(&all);
    CHECK_DONE(cufftDestroy(kept));
}

static void mirrors_are_bounded_and_yield(void) {
    enum { PLANS = 12, ROW = 64, ROWS = 32 << 10, BYTES = ROW * ROWS * sizeof(fftw_complex) };
    fftw_complex *host = test_calloc(2, BYTES);
    fftw_plan plans[PLANS + 1];
    skipfft_dropin_release_caches();
    for (int i = 0; i <= PLANS; i++)
        plans[i] = fftw_plan_many_dft(1, (int[]){ROW}, ROWS + i, host, NULL, 1, ROW, host, NULL, 1,
                                      ROW, FFTW_FORWARD, 0);
    for (int i = 0; i < PLANS; i++)
        fftw_execute(plans[i]);
    CHECKF(held_bytes() > 200 * (size_t)MIB && held_bytes() <= 257 * (size_t)MIB,
           "%zu bytes stay held", held_bytes());
    ballast all = {.count = 0};
    fill_device(&all);
    fftw_execute(plans[PLANS]);
    empty_device(&all);
    CHECKF(held_bytes() >= BYTES && held_bytes() < 2 * (size_t)BYTES,
           "%zu bytes stay held, which is not the last plan's mirror alone", held_bytes());
    for (int i = 0; i <= PLANS; i++)
        fftw_destroy_plan(plans[i]);
    CHECK(held_bytes() < MIB);
    free(host);
}

/* ---- Forks ---- */

typedef struct race {
    cufftHandle shared;
    atomic_bool over;
} race;

static bool plans_and_runs(void) {
    cufftComplex data[64] = {{1, 0}};
    fftw_complex twice[64] = {{1, 0}};
    cufftHandle plan;
    const bool ran = cufftPlan1d(&plan, 64, CUFFT_C2C, 1) == CUFFT_SUCCESS &&
                     cufftExecC2C(plan, data, data, CUFFT_FORWARD) == CUFFT_SUCCESS &&
                     cufftDestroy(plan) == CUFFT_SUCCESS;
    fftw_plan other = fftw_plan_dft_1d(64, twice, twice, FFTW_FORWARD, 0);
    fftw_execute(other);
    fftw_destroy_plan(other);
    return ran && data[63].x == 1 && twice[63][0] == 1;
}

/* Each of these calls does little but take one of the drop-ins' locks. */
static bool takes_lock(const race *r, int which) {
    if (which == 0)
        return cufftSetStream(r->shared, NULL) == CUFFT_SUCCESS;
    if (which == 1)
        skipfft_dropin_release_caches();
    else
        fftw_cleanup();
    return true;
}

static void lock_or_fork(int index, void *shared) {
    race *r = shared;
    for (int turn = 0; index > 0 && !r->over; turn++)
        CHECK(turn % 4096 ? takes_lock(r, index == 1 ? 0 : 1 + turn % 2) : plans_and_runs());
    for (int forks = 0; !r->over; r->over = r->over || ++forks == 40) {
        const pid_t child = fork();
        int status = -1;
        if (child == 0) {
            alarm(30);
            _exit(!(takes_lock(r, 0) && takes_lock(r, 1) && takes_lock(r, 2) && plans_and_runs()));
        }
        r->over = !CHECKF(child > 0 && waitpid(child, &status, 0) == child && status == 0,
                          "a child ended with status %d", status);
    }
}

static void the_child_of_a_fork_plans(void) {
#ifdef __SANITIZE_ADDRESS__
    test_skip("the sanitizer's own allocator may be locked in a child");
    return;
#endif
    race r = {.over = false};
    REQUIRE_DONE(cufftCreate(&r.shared));
    test_in_threads(3, lock_or_fork, &r);
    CHECK_DONE(cufftDestroy(r.shared));
}

int main(int argc, char **argv) {
    begin_with_dropin(argc, argv);
    if (test_on_gpu()) {
        TEST_ADD(spare_work_areas_are_bounded, TEST_ALONE);
        TEST_ADD(a_spare_work_area_leaves_room_for_lesser_ones, TEST_ALONE);
        TEST_ADD(planning_frees_no_spare_work_area, TEST_ALONE);
        TEST_ADD(spare_work_areas_yield_to_a_new_plan, TEST_ALONE);
        TEST_ADD(mirrors_are_bounded_and_yield, TEST_ALONE);
    } else {
        TEST_ADD(the_child_of_a_fork_plans, TEST_ALONE);
    }
    return test_run();
}
