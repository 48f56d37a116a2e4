/* Everything that the command needs from the operating system beyond standard C. */
#ifndef CLI_OS_H
#define CLI_OS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { OS_PATH_BYTES = 4096 };

/* A clock that never goes back. */
double os_seconds(void);

/* How many processors this process may use. */
int os_processors(void);

/* Runs `work` on up to `count` threads, the caller's among them, and waits for all. */
void os_run_threads(int count, void (*work)(void *user), void *user);

typedef void (*os_function)(void);

/* A library stays loaded until the process ends. On failure *why is the loader's message. */
void *os_library_open(const char *path, const char **why);
os_function os_library_function(void *library, const char *name);

bool os_file_exists(const char *path);
bool os_is_terminal(FILE *file);

/* False for a pipe or anything else whose size is not known ahead. */
bool os_file_size(FILE *file, uint64_t *bytes);

/* A file that appears under its name only once it is complete. Failures set errno. One may be
 * open at a time, since a signal has to find it to remove it. */
FILE *os_replacement_open(const char *path);
bool os_replacement_commit(FILE *file);
void os_replacement_discard(FILE *file);

/* The folder that holds the running program, with links resolved. */
bool os_program_folder(char folder[OS_PATH_BYTES]);

/* Makes programs started from now on load this library first. On failure *why says why. */
bool os_preload(const char *library, const char **why);

/* Replaces this process. It returns only on failure, with errno set. */
void os_become(char **command);

#endif
