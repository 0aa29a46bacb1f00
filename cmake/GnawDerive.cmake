# gnaw_derive(NAME HEADER file TAGS tag...
#   [CORRECTIONS file]
#   [LIBRARIES library...]   whose include directories and definitions the header needs
#   [FLAGS flag...])         other compiler flags with which to read the header
#
# Defines the interface library NAME, which provides NAME.h as `gnaw derive` writes it. The build
# regenerates it when the header, a file that it includes, or the corrections change.

include_guard(GLOBAL)

function(gnaw_derive name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;CORRECTIONS" "TAGS;LIBRARIES;FLAGS")
  if(NOT arg_HEADER OR NOT arg_TAGS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: gnaw_derive(NAME HEADER file TAGS tag... [CORRECTIONS file] "
      "[LIBRARIES library...] [FLAGS flag...])")
  endif()
  # A cross build cannot run the target's gnaw, and a vendored gnaw does not build its command.
  if(TARGET gnaw::command AND NOT CMAKE_CROSSCOMPILING)
    set(command "$<TARGET_FILE:gnaw::command>")
  else()
    find_program(GNAW_COMMAND gnaw REQUIRED)
    set(command "${GNAW_COMMAND}")
  endif()

  set(directory "${CMAKE_CURRENT_BINARY_DIR}/gnaw-derived/${name}")
  set(output "${directory}/${name}.h")
  cmake_path(ABSOLUTE_PATH arg_HEADER)
  set(options "")
  if(arg_CORRECTIONS)
    cmake_path(ABSOLUTE_PATH arg_CORRECTIONS)
    set(options "--corrections=${arg_CORRECTIONS}")
  endif()
  set(includes "$<TARGET_PROPERTY:${name},INTERFACE_INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${name},INTERFACE_COMPILE_DEFINITIONS>")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${directory}"
    COMMAND "${command}" derive "${arg_HEADER}" ${arg_TAGS} "--output=${output}" ${options}
      --print-depfile -- "$<LIST:TRANSFORM,${includes},PREPEND,-I>"
      "$<LIST:TRANSFORM,$<FILTER:${definitions},INCLUDE,.>,PREPEND,-D>" ${arg_FLAGS} > "${output}.d"
    DEPENDS "${command}" "${arg_HEADER}" ${arg_CORRECTIONS}
    DEPFILE "${output}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Deriving ${name}.h"
    COMMAND_EXPAND_LISTS VERBATIM)

  # An interface library with a source is a build target, which its users wait for.
  add_library(${name} INTERFACE "${output}")
  target_include_directories(${name} INTERFACE "${directory}")
  target_link_libraries(${name} INTERFACE ${arg_LIBRARIES})
endfunction()
