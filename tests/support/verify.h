/* The whole check of one problem. */
#ifndef TEST_VERIFY_H
#define TEST_VERIFY_H

#include "harness.h"
#include "problem.h"

/* Runs the problem on random input, first with the caller's scratch and then with the library's.
 * The results must match the reference and, bit for bit, each other; no guard zone or gap may
 * change, nor the input out of place; the plan must report the right sizes. A scratch limit may be
 * refused if the unlimited plan exceeds it. On failure the running case fails, and a command that
 * reproduces it is printed with the plan's summary. */
bool verify_problem(const problem *p);
bool verify_desc(const skipfft_desc *desc, skipfft_direction direction);

/* Adds a case, named by the problem's text, that verifies it. */
void test_add_problem(const problem *p, unsigned flags);

/* The same from text, on the device of test_begin_on_device. */
void test_add_problemf(unsigned flags, const char *format, ...) TEST_PRINTF(2, 3);

#endif
