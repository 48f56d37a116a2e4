# skipfft_add_test(NAME COMMAND [ARGUMENT ...]): a test for which exit code 77 means skipped.
function(skipfft_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

add_subdirectory(support)
add_subdirectory(api)
add_subdirectory(internal)
add_subdirectory(cli)
add_subdirectory(cufft)
