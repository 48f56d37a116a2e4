# These reach into the library, so they link the static one.
add_library(skipfft_calibration STATIC fit_formula.c fit_network.c judge.c kernels.c priors.c samples.c)
target_include_directories(skipfft_calibration PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_options(skipfft_calibration PRIVATE -ffp-contract=off)
target_link_libraries(skipfft_calibration PUBLIC skipfft_static)

add_executable(skipfft_fit main.c)
target_link_libraries(skipfft_fit PRIVATE skipfft_calibration)

add_library(skipfft_stopwatch STATIC stopwatch.c ${PROJECT_SOURCE_DIR}/bench/command/gpu_work.c)
target_include_directories(skipfft_stopwatch PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(skipfft_stopwatch PUBLIC skipfft_calibration)

add_executable(skipfft_sample sample.c)
target_link_libraries(skipfft_sample PRIVATE skipfft_stopwatch skipfft_suite)

add_executable(skipfft_measure_catalogue measure_catalogue.c
  ../prebuild/catalogue.c ../prebuild/measured.c ../prebuild/recipe.c)
target_link_libraries(skipfft_measure_catalogue PRIVATE skipfft_stopwatch)
