# The command on a library that goes wrong on request, to show that `bench` notices.
add_executable(skipfft_with_faults ${PROJECT_SOURCE_DIR}/cli/main.c planted_faults.c)
target_link_libraries(skipfft_with_faults PRIVATE skipfft_cli_parts)
target_link_options(skipfft_with_faults PRIVATE LINKER:--wrap=skipfft_execute_sized)

foreach(device cpu sim cuda)
  skipfft_add_test(cli.${device}
    ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${device} $<TARGET_FILE_DIR:skipfft_cli>)
endforeach()
set_tests_properties(cli.cuda PROPERTIES RUN_SERIAL ON)
