# Makes share/gnaw/drop-in: gnaw as one source file, with what a project needs to build with it.
# The lists of sources and link flags are those of harness/CMakeLists.txt.

set(drop_in "${gnaw_BINARY_DIR}/share/gnaw/drop-in")
set(input_directory "${CMAKE_CURRENT_LIST_DIR}")

file(MAKE_DIRECTORY "${drop_in}")
list(TRANSFORM GNAW_MODULE_FILES PREPEND "${gnaw_SOURCE_DIR}/" OUTPUT_VARIABLE modules)
foreach(file IN LISTS modules ITEMS "${input_directory}/gnaw.mk" "${gnaw_SOURCE_DIR}/LICENSE"
    "${gnaw_SOURCE_DIR}/cmake/GnawCompiler.cmake" "${input_directory}/GnawThreads.cmake"
    "${input_directory}/threads.flags" "${input_directory}/threads_library.flags"
    "${gnaw_SOURCE_DIR}/runtime/include/gnaw_threads.h")
  configure_file("${file}" "${drop_in}/" COPYONLY)
endforeach()
configure_file("${input_directory}/CMakeLists.txt.in" "${drop_in}/CMakeLists.txt" COPYONLY)

foreach(kind test fuzz)
  get_target_property(flags gnaw-${kind} INTERFACE_LINK_LIBRARIES)
  # GNU ld has this flag from 2.35, and OSS-Fuzz's images have 2.34.
  list(FILTER flags EXCLUDE REGEX export-dynamic-symbol)
  list(JOIN flags "\n" flags)
  file(GENERATE OUTPUT "${drop_in}/${kind}.flags" CONTENT "${flags}\n")
endforeach()

set(entry_points "${gnaw_SOURCE_DIR}/harness/libfuzzer/entry.c")
list(REMOVE_ITEM fuzz_sources "${entry_points}")
get_target_property(runtime_sources gnaw-runtime-objects SOURCES)
add_custom_command(OUTPUT "${drop_in}/gnaw.c"
  COMMAND awk -v "root=${gnaw_SOURCE_DIR}" -v "output=${drop_in}/gnaw.c"
    -v "prologue=${input_directory}/prologue.h.in"
    -v "epilogue=${input_directory}/epilogue.h.in"
    -f "${input_directory}/amalgamate.awk" part=shared ${runtime_sources} ${shared_sources}
    part=test ${test_sources} part=fuzz ${fuzz_sources} part=entry "${entry_points}"
  # The libraries depend on every source and header.
  DEPENDS gnaw-test gnaw-fuzz "${input_directory}/amalgamate.awk"
    "${input_directory}/prologue.h.in" "${input_directory}/epilogue.h.in"
  COMMENT "Generating gnaw.c" VERBATIM)

# A separate file, since it replaces functions of libc in every program that links it.
gnaw_glob_sources(thread_sources "${gnaw_SOURCE_DIR}/runtime/threads")
file(GLOB thread_headers CONFIGURE_DEPENDS "${gnaw_SOURCE_DIR}/runtime/threads/*.h")
add_custom_command(OUTPUT "${drop_in}/gnaw_threads.c"
  COMMAND awk -v "root=${gnaw_SOURCE_DIR}" -v "output=${drop_in}/gnaw_threads.c"
    -v "prologue=${input_directory}/threads_prologue.h.in" -v epilogue=/dev/null
    -f "${input_directory}/amalgamate.awk" ${thread_sources}
  DEPENDS "${drop_in}/gnaw.c" ${thread_sources} ${thread_headers}
    "${input_directory}/threads_prologue.h.in"
  COMMENT "Generating gnaw_threads.c" VERBATIM)

file(GLOB public_headers CONFIGURE_DEPENDS "${gnaw_SOURCE_DIR}/runtime/include/*.h")
add_custom_command(OUTPUT "${drop_in}/gnaw.h"
  COMMAND awk -f "${input_directory}/inline_includes.awk" gnaw.h > "${drop_in}/gnaw.h"
  WORKING_DIRECTORY "${gnaw_SOURCE_DIR}/runtime/include"
  DEPENDS ${public_headers} "${input_directory}/inline_includes.awk"
  COMMENT "Generating gnaw.h" VERBATIM)
add_custom_target(gnaw-drop-in ALL DEPENDS
  "${drop_in}/gnaw.c" "${drop_in}/gnaw.h" "${drop_in}/gnaw_threads.c")
