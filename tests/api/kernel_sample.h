/* A short list of problems that between them need every kind of kernel. */
#ifndef TEST_KERNEL_SAMPLE_H
#define TEST_KERNEL_SAMPLE_H

/* In the form of problem_parse; the last entry is NULL. */
extern const char *const kernel_sample[];

#endif
