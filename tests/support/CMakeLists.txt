add_library(skipfft_test_reference_long OBJECT reference_lines.c)
target_compile_definitions(skipfft_test_reference_long PRIVATE REFERENCE_IN_LONG_DOUBLE)
target_include_directories(skipfft_test_reference_long PRIVATE ${PROJECT_SOURCE_DIR}/include)

# It links neither skipfft nor skipfft_static: a test names the one that it wants after it.
add_library(skipfft_test_support STATIC
  accuracy.c device.c harness.c layout.c problem.c random.c real.c reference.c reference_lines.c
  region.c trial.c verify.c $<TARGET_OBJECTS:skipfft_test_reference_long>)
target_include_directories(skipfft_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(skipfft_test_support PUBLIC Threads::Threads m)

add_executable(verify_one verify_one.c)
target_link_libraries(verify_one PRIVATE skipfft_test_support skipfft)

add_executable(test_reference test_reference.c)
target_link_libraries(test_reference PRIVATE skipfft_test_support)
skipfft_add_test(support.reference test_reference)
