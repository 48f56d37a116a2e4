/* Checks one problem given as text: verify_one sim 'r2c f64 35x35x35 in_shift=1' */
#include <stdio.h>
#include <stdlib.h>

#include "device.h"
#include "verify.h"

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s cpu|sim|cuda 'KIND PRECISION SHAPE [OPTION ...]'\n", argv[0]);
        return EXIT_FAILURE;
    }
    test_begin_on_device(3, (char *[]){argv[0], argv[1], "--verbose"});
    test_add_problemf(TEST_ALONE, "%s", argv[2]);
    return test_run();
}
