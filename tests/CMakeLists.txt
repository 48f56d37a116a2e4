add_subdirectory(api)
add_subdirectory(internal)
add_subdirectory(cli)
add_subdirectory(cufft)
