/* The only file that is compiled once for each soname. */
#include "version.h"

#include <cufftXt.h>

#include "callbacks.h"
#include "report.h"

#if SONAME_VERSION == 11
/* The last release for CUDA 12: frameworks refuse a library older than the one they were built
 * with. */
const release interface_version = {11, 4, 1};

/* NOLINTBEGIN(bugprone-reserved-identifier): CUDA 12's header renames the call to this. */
CUFFTAPI cufftResult __cufftXtSetJITCallback_12_7(cufftHandle handle, const char *name,
                                                  const void *code, size_t code_size,
                                                  cufftXtCallbackType type, void **user) {
    return callbacks_set(__func__, handle, name, code, code_size, type, user);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* There, the plain name is an older form that takes no name. */
CUFFTAPI cufftResult set_unnamed_callback(cufftHandle handle, const void *code, size_t code_size,
                                          cufftXtCallbackType type,
                                          void **user) __asm__("cufftXtSetJITCallback");

cufftResult set_unnamed_callback(cufftHandle handle, const void *code, size_t code_size,
                                 cufftXtCallbackType type, void **user) {
    return callbacks_set("cufftXtSetJITCallback", handle, NULL, code, code_size, type, user);
}
#else
const release interface_version = {CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH};

cufftResult cufftXtSetJITCallback(cufftHandle handle, const char *name, const void *code,
                                  size_t code_size, cufftXtCallbackType type, void **user) {
    return callbacks_set(__func__, handle, name, code, code_size, type, user);
}
#endif

cufftResult cufftGetVersion(int *version) {
    if (version)
        *version = 1000 * interface_version.major + 100 * interface_version.minor +
                   interface_version.patch;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType which, int *value) {
    if (!value)
        return refuse(__func__, CUFFT_INVALID_VALUE, "the result pointer is NULL");
    switch (which) {
    case MAJOR_VERSION: *value = interface_version.major; return CUFFT_SUCCESS;
    case MINOR_VERSION: *value = interface_version.minor; return CUFFT_SUCCESS;
    case PATCH_LEVEL: *value = interface_version.patch; return CUFFT_SUCCESS;
    }
    return refuse(__func__, CUFFT_INVALID_TYPE, "there is no library property %d", (int)which);
}

const char *skipfft_dropin_version(void) {
    return skipfft_version();
}
