add_executable(demo demo.c)
target_link_libraries(demo PRIVATE skipfft m)
add_test(NAME example.demo COMMAND demo)
set_tests_properties(example.demo PROPERTIES PASS_REGULAR_EXPRESSION "The chord is C4 E4 G4\\.")

# Each of these writes a picture, and fails unless its result passes a check of its own.
foreach(example blur spectrogram phase_field)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE skipfft m)
  add_test(NAME example.${example} COMMAND ${example} ${example}.pgm)
endforeach()

add_subdirectory(cufft)
