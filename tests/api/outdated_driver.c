/* A libcuda.so.1 that lacks nearly everything, as a very old driver would. */
__attribute__((visibility("default"))) int cuInit(unsigned flags) {
    return (int)flags;
}
