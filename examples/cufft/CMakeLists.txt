find_package(CUDAToolkit QUIET)
if(NOT TARGET CUDA::cudart_static)
  return()
endif()

# cufft_NAME uses skipfft's header and library, and cufft_NAME_nvidia NVIDIA's.
foreach(name first_plan keep_spectrum reuse_plan steady_loops)
  add_executable(cufft_${name} ${name}.c)
  target_link_libraries(cufft_${name} PRIVATE cufft12 CUDA::cudart_static m)
  if(TARGET CUDA::cufft)
    add_executable(cufft_${name}_nvidia ${name}.c)
    target_link_libraries(cufft_${name}_nvidia PRIVATE CUDA::cufft CUDA::cudart_static m)
  endif()
endforeach()
