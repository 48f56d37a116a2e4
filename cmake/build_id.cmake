# Writes OUTPUT, a C file with a hash of the sources under FOLDER and of the text in COMPILER.
file(GLOB_RECURSE files ${FOLDER}/*.[ch])
set(hashes "${COMPILER}")
foreach(file ${files})
  file(SHA256 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 id "${hashes}")
file(WRITE ${OUTPUT} "const char sf_build_id[] = \"${id}\";\n")
