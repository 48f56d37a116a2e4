add_executable(demo demo.c)
target_link_libraries(demo PRIVATE skipfft m)
add_test(NAME example.demo COMMAND demo)
set_tests_properties(example.demo PROPERTIES PASS_REGULAR_EXPRESSION "The chord is C4 E4 G4\\.")

add_subdirectory(cufft)
