# Both reach into the library, so they link its static form.
foreach(tool sample fit)
  add_executable(skipfft_${tool} ${tool}.c samples.c)
  target_include_directories(skipfft_${tool} PRIVATE ../src)
  target_link_libraries(skipfft_${tool} PRIVATE skipfft_static m)
endforeach()
