foreach(name simd threads)
  add_executable(test_${name} test_${name}.c)
  target_include_directories(test_${name} PRIVATE ../api)
  target_link_libraries(test_${name} PRIVATE skipfft_test_api skipfft_test_support skipfft)
endforeach()

add_executable(test_codelets test_codelets.c)
target_include_directories(test_codelets PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_codelets PRIVATE skipfft_test_support skipfft_static)

skipfft_add_test(cpu.threads test_threads cpu)
skipfft_add_test(cpu.codelets test_codelets)

# A set that the processor or the build lacks is skipped. neon.sh has the one of another processor.
foreach(set sse2 avx2 avx512 neon portable)
  skipfft_add_test(cpu.simd.${set} test_simd cpu)
  set_tests_properties(cpu.simd.${set} PROPERTIES ENVIRONMENT SKIPFFT_SIMD=${set})
endforeach()
