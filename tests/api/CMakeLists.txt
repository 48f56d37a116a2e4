add_library(skipfft_test_api STATIC draw.c kernel_sample.c)
target_link_libraries(skipfft_test_api PUBLIC skipfft_test_support ${CMAKE_DL_LIBS})

# Builds test_NAME.c, and runs it on each of the devices as the test api.NAME.DEVICE.
function(add_api_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "LIBRARY" "DEVICES")
  if(NOT test_LIBRARY)
    set(test_LIBRARY skipfft)
  endif()
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE skipfft_test_api skipfft_test_support ${test_LIBRARY})
  foreach(device ${test_DEVICES})
    skipfft_add_test(api.${name}.${device} test_${name} ${device})
    if(device STREQUAL cuda)
      # Some of them measure the GPU's free memory, or take most of it.
      set_tests_properties(api.${name}.cuda PROPERTIES RUN_SERIAL ON)
    endif()
  endforeach()
endfunction()

foreach(name lengths layouts options kernels)
  add_api_test(${name} DEVICES cpu sim cuda)
endforeach()
add_api_test(architectures DEVICES sim)
