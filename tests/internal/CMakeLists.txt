# Builds test_NAME.c and any further sources, which may include the headers of src/.
function(add_internal_program name)
  add_executable(test_${name} test_${name}.c ${ARGN})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ../api)
  target_link_libraries(test_${name} PRIVATE skipfft_test_api skipfft_test_support skipfft_static)
endfunction()

add_internal_program(simulator)
skipfft_add_test(internal.simulator test_simulator)

add_internal_program(calibration)
target_link_libraries(test_calibration PRIVATE skipfft_calibration)
skipfft_add_test(internal.calibration test_calibration)

add_internal_program(store)
target_link_options(test_store PRIVATE LINKER:--wrap=write)
skipfft_add_test(internal.store test_store)

add_internal_program(variants tiny_model.c)
target_link_options(test_variants PRIVATE
  LINKER:--wrap=skipfft_plan_create_sized,--wrap=sf_find_tiling)
add_internal_program(step_variants tiny_model.c)
target_link_options(test_step_variants PRIVATE
  LINKER:--wrap=skipfft_plan_create_sized,--wrap=skipfft_convolution_create_sized)
add_internal_program(catalogue)
target_link_options(test_catalogue PRIVATE
  LINKER:--wrap=skipfft_plan_create_sized,--wrap=sf_prebuilt_for)
add_executable(test_frame_variants ../api/test_frames.c tiny_frames.c tiny_model.c)
target_include_directories(test_frame_variants PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_frame_variants PRIVATE skipfft_test_api skipfft_test_support skipfft_static)
target_link_options(test_frame_variants PRIVATE LINKER:--wrap=skipfft_plan_create_sized)
foreach(device sim cuda)
  skipfft_add_test(internal.frame_variants.${device} test_frame_variants ${device} random)
  skipfft_add_test(internal.catalogue.${device} test_catalogue ${device})
  skipfft_add_test(internal.step_variants.${device} test_step_variants ${device})
  skipfft_add_test(internal.variants.${device} test_variants ${device})
endforeach()

find_package(CUDAToolkit QUIET)

add_internal_program(assembly)
skipfft_add_test(internal.assembly test_assembly)
add_internal_program(guards)
skipfft_add_test(internal.guards test_guards)
if(SKIPFFT_PTXAS)
  set_tests_properties(internal.assembly internal.guards PROPERTIES ENVIRONMENT PTXAS=${SKIPFFT_PTXAS})
endif()

# Compiling it is the test, so that another toolkit's header cannot break the build.
find_program(SKIPFFT_CXX NAMES c++ g++ clang++)
if(SKIPFFT_CXX AND CUDAToolkit_FOUND AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE toolkit_headers)
  skipfft_add_test(internal.driver_header ${SKIPFFT_CXX} -std=c++17 -fsyntax-only ${toolkit_headers}
    -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/compat
    ${CMAKE_CURRENT_SOURCE_DIR}/driver_header.cpp)
else()
  skipfft_add_test(internal.driver_header
    sh -c "echo 'SKIP: it needs cuda.h of CUDA 12 or later, and a C++ compiler' && exit 77")
endif()
