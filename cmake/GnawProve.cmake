# gnaw_add_proof(NAME SOURCES file...
#   [INCLUDE_DIRECTORIES directory...] [DEFINITIONS macro...]
#   [FLAGS flag...]              other flags for clang, such as -lm
#   [CORPUS directory]           default: corpus/ at the top of the project
#   [ARGUMENTS flag...]          of `gnaw prove`, such as --property=NAME
#   [LABELS label...])
#
# Adds the CTest test NAME, which passes only if `gnaw prove` proves every property of the sources.

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/GnawProperties.cmake")

function(gnaw_add_proof name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CORPUS"
    "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS;FLAGS;ARGUMENTS;LABELS")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: gnaw_add_proof(NAME SOURCES file... [INCLUDE_DIRECTORIES ...] "
      "[DEFINITIONS ...] [FLAGS ...] [CORPUS directory] [ARGUMENTS ...] [LABELS ...])")
  endif()
  if(TARGET gnaw::command AND NOT CMAKE_CROSSCOMPILING)
    set(command "$<TARGET_FILE:gnaw::command>")
  elseif(TARGET gnaw-command AND NOT CMAKE_CROSSCOMPILING)
    set(command "$<TARGET_FILE:gnaw-command>")
  else()
    find_program(GNAW_COMMAND gnaw REQUIRED)
    set(command "${GNAW_COMMAND}")
  endif()
  _gnaw_prepare_corpus()

  # A generator expression may give an empty element.
  foreach(list INCLUDE_DIRECTORIES DEFINITIONS)
    set(${list} "$<FILTER:${arg_${list}},INCLUDE,.>")
  endforeach()
  add_test(NAME ${name}
    COMMAND "${command}" prove "--corpus=${arg_CORPUS}" ${arg_ARGUMENTS} ${arg_SOURCES} --
      "$<LIST:TRANSFORM,${INCLUDE_DIRECTORIES},PREPEND,-I>"
      "$<LIST:TRANSFORM,${DEFINITIONS},PREPEND,-D>" ${arg_FLAGS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_EXPAND_LISTS)
  set_property(TEST ${name} PROPERTY LABELS ${arg_LABELS})
endfunction()
