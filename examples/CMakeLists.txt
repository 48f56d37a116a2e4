add_subdirectory(cufft)
