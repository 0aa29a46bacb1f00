# CTest reads this file. It adds a test for each property that a test program lists.

cmake_policy(VERSION 3.29...4.4)

# Adds a test that runs the remaining arguments to show their output, and always fails.
function(gnaw_add_failing_test name)
  add_test("${name}" ${ARGN})
  set_tests_properties("${name}" PROPERTIES FAIL_REGULAR_EXPRESSION "^" TIMEOUT 60
    LABELS "${labels}")
endfunction()

# `command` is a list: the launcher and emulator, if any, and then the program.
function(gnaw_discover_properties name command corpus directory arguments labels)
  list(REMOVE_ITEM command "")
  execute_process(COMMAND ${command} --list WORKING_DIRECTORY "${directory}" TIMEOUT 60
    RESULT_VARIABLE status OUTPUT_VARIABLE listing ERROR_QUIET)
  string(REGEX MATCHALL "[^\n]+" properties "${listing}")
  if(NOT status EQUAL 0 OR properties STREQUAL "")
    gnaw_add_failing_test("${name}" ${command} --list)
    return()
  endif()
  foreach(property IN LISTS properties)
    add_test("${name}.${property}" ${command} "--property=${property}" "--corpus=${corpus}"
      ${arguments})
    # This must end the output: the code under test may print the same text and then fail.
    set_tests_properties("${name}.${property}" PROPERTIES
      WORKING_DIRECTORY "${directory}" LABELS "${labels}"
      SKIP_REGULAR_EXPRESSION "(^|\n)SKIP ${property}: [^\n]*\n(gnaw: [^\n]*\n)?$")
  endforeach()
endfunction()

# Includes the script for the configuration of `ctest -C`, whose letter case does not matter.
function(gnaw_include_configuration name stem)
  string(TOLOWER "${CTEST_CONFIGURATION_TYPE}" configuration)
  if(EXISTS "${stem}-${configuration}.cmake")
    include("${stem}-${configuration}.cmake")
  else()
    gnaw_add_failing_test("${name}" echo
      "${name} has no configuration '${CTEST_CONFIGURATION_TYPE}'; choose one with ctest -C")
  endif()
endfunction()
