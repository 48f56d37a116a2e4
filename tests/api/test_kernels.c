/* The kernel sample without guard zones, for a memory checker:
 *
 *     compute-sanitizer --tool racecheck --error-exitcode 1 test_kernels cuda
 */
#include "device.h"
#include "kernel_sample.h"
#include "verify.h"

int main(int argc, char **argv) {
    test_begin_on_device(argc, argv);
    for (const char *const *text = kernel_sample; *text; text++)
        test_add_problemf(0, "%s tight", *text);
    return test_run();
}
