#define _GNU_SOURCE

#include "library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device.h"

static _Noreturn void give_up(const char *path, const char *cause) {
    fprintf(stderr, "%s: %s\n", path, cause);
    exit(EXIT_FAILURE);
}

void begin_with_dropin(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    if (test_on_gpu())
        unsetenv("SKIPFFT_DEVICE");
    else
        setenv("SKIPFFT_DEVICE", test_device_name(test_device()), 1);
}

static bool same_file(const char *a, const char *b) {
    char real_a[PATH_MAX], real_b[PATH_MAX];
    return realpath(a, real_a) && realpath(b, real_b) && strcmp(real_a, real_b) == 0;
}

/* The two libraries share a soname, so only an address proves whose function this is. */
static void *find(library *lib, void *handle, const char *path, const char *name) {
    void *symbol = dlsym(handle, name);
    Dl_info home;
    if (!symbol || !dladdr(symbol, &home) || !same_file(home.dli_fname, path)) {
        fprintf(stderr, "%s is not defined in %s\n", name, path);
        exit(EXIT_FAILURE);
    }
    lib->path = home.dli_fname;
    return symbol;
}

static library open_by_path(const char *path) {
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        give_up(path, dlerror());
    library lib = {.is_ours = dlsym(handle, "skipfft_dropin_version") != NULL};
#define FIND_CALL(name) lib.name = (__typeof__(lib.name))find(&lib, handle, path, "cufft" #name);
    LIBRARY_CALLS(FIND_CALL)
#undef FIND_CALL
    return lib;
}

library library_ours(int soname) {
    char folder[PATH_MAX] = "", path[PATH_MAX + 64];
    if (readlink("/proc/self/exe", folder, sizeof folder - 1) < 0)
        give_up("/proc/self/exe", "cannot be read");
    *strrchr(folder, '/') = '\0';
    snprintf(path, sizeof path, "%s/../lib/skipfft/libcufft.so.%d", folder, soname);
    library lib = open_by_path(path);
    if (!lib.is_ours)
        give_up(path, "is not skipfft's");
    return lib;
}

library library_nvidias(void) {
    const char *path = getenv("NVIDIA_CUFFT");
    if (!path || !*path) {
        puts("SKIP: NVIDIA_CUFFT does not name NVIDIA's libcufft");
        exit(TEST_EXIT_SKIPPED);
    }
    library lib = open_by_path(path);
    if (lib.is_ours)
        give_up(path, "is skipfft's, not NVIDIA's");
    return lib;
}
