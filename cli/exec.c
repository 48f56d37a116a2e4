/* `skipfft exec`: runs a program with the cuFFT drop-in preloaded. */
#include <errno.h>
#include <string.h>

#include "arguments.h"
#include "commands.h"
#include "drop_in.h"
#include "message.h"
#include "os.h"

/* As env(1) has them, so that they differ from what most programs return. */
enum { EXIT_CANNOT_PRELOAD = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* Both, since the program's version of CUDA decides which one it asks for. */
static const char *const drop_ins[] = {"libcufft.so.12", "libcufft.so.11"};

static bool preload(const char *name) {
    char path[OS_PATH_BYTES];
    const char *why;
    return find_drop_in(name, path) &&
           (os_preload(path, &why) || fail("cannot preload %s: %s", path, why));
}

int exec_command(int argc, char **argv) {
    bool has_dashes = argc > 1 && strcmp(argv[1], "--") == 0;
    char **command = argv + 1 + has_dashes;
    if (!command[0] || (!has_dashes && command[0][0] == '-')) {
        say("exec needs a command, as in: skipfft exec -- python train.py");
        return EXIT_USAGE;
    }
    for (int i = 0; i < COUNT_OF(drop_ins); i++)
        if (!preload(drop_ins[i]))
            return EXIT_CANNOT_PRELOAD;
    os_become(command);
    int cause = errno;
    say("cannot run %s: %s", command[0], strerror(cause));
    return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
