#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>

static driver calls;
static bool complete;

static void *find(void *library, const char *name) {
    void *symbol = dlsym(library, name);
    complete = complete && symbol;
    return symbol;
}

static void load(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    complete = true;
#define FIND_CALL(name, ...) calls.name = (int (*)(__VA_ARGS__))find(library, #name);
    DRIVER_CALLS(FIND_CALL)
#undef FIND_CALL
}

const driver *driver_get(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return complete ? &calls : NULL;
}
