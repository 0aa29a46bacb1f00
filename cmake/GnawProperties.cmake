# gnaw_add_properties(NAME
#   SOURCES file...              the properties, and the code under test unless it is a library
#   [LIBRARIES library...] [INCLUDE_DIRECTORIES directory...] [DEFINITIONS macro...]
#   [COMPILE_OPTIONS flag...]
#   [SANITIZERS name...]         of the fuzz program; default GNAW_FUZZ_SANITIZERS
#   [CORPUS directory]           default: corpus/ at the top of the project
#   [ARGUMENTS flag...] [LABELS label...]   of each CTest test
#   [DICTIONARY file] [OPTIONS file]        of each OSS-Fuzz target
#   [NO_TESTS])                  neither CTest tests nor OSS-Fuzz targets
#
# Builds the test program NAME and, where the compiler has libFuzzer, the fuzz program NAME_fuzz.
# Each property becomes the CTest test NAME.PROPERTY. The target NAME_coverage reports the lines
# that the properties reach. With GNAW_OSS_FUZZ, the target gnaw-bundle writes a fuzz target for each
# property to $OUT.

include_guard(GLOBAL)
# Not cmake_minimum_required(): the targets keep the policies of the user's project.
if(CMAKE_VERSION VERSION_LESS 3.29)
  message(FATAL_ERROR "gnaw needs CMake 3.29 or later, but this is CMake ${CMAKE_VERSION}")
endif()
include(CheckSourceCompiles)
include("${CMAKE_CURRENT_LIST_DIR}/GnawInstrument.cmake")

option(GNAW_OSS_FUZZ "Link fuzz programs with $CXX and $LIB_FUZZING_ENGINE, and write to $OUT" OFF)
set(GNAW_FUZZ_SANITIZERS "address,undefined" CACHE STRING
  "Sanitizers of fuzz programs, unless CMAKE_C_FLAGS names some")
set(GNAW_COVERAGE_SAMPLES 1000 CACHE STRING
  "Generated cases of each property that a coverage target runs beside the saved inputs")

# The functions that start with an underscore read the variables of gnaw_add_properties.

function(_gnaw_add_program target library)
  add_executable(${target} ${arg_SOURCES})
  target_include_directories(${target} PRIVATE ${arg_INCLUDE_DIRECTORIES})
  target_compile_definitions(${target} PRIVATE ${arg_DEFINITIONS})
  # A tail call would remove the faulty function from the stack, which identifies a bug.
  target_compile_options(${target} PRIVATE -g -fno-optimize-sibling-calls ${arg_COMPILE_OPTIONS})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} ${library})
  # The libraries may be defined later, or gain sources.
  _gnaw_find_top_directory(top_directory)
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${top_directory}]==]
    CALL _gnaw_link_library_properties ${target})")
endfunction()

# Nothing references a property, so the linker would drop one that is in a static library.
function(_gnaw_link_library_properties program)
  get_target_property(pending ${program} LINK_LIBRARIES)
  set(visited "")
  while(NOT "${pending}" STREQUAL "")
    list(POP_FRONT pending library)
    string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" library "${library}")
    if(NOT TARGET "${library}")
      continue()
    endif()
    foreach(property NAME IMPORTED TYPE SOURCES SOURCE_DIR INTERFACE_LINK_LIBRARIES)
      get_property(${property} TARGET ${library} PROPERTY ${property})
    endforeach()
    if(IMPORTED OR NAME MATCHES "^gnaw-" OR NAME IN_LIST visited)
      continue()
    endif()
    list(APPEND visited ${NAME})
    list(APPEND pending ${INTERFACE_LINK_LIBRARIES})
    foreach(source IN LISTS SOURCES)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${SOURCE_DIR}")
      if(TYPE STREQUAL "STATIC_LIBRARY" AND EXISTS "${source}")
        file(STRINGS "${source}" match REGEX "include *[<\"]gnaw\\.h|GNAW_(PROPERTY|CASE)")
        if(NOT match STREQUAL "")
          target_sources(${program} PRIVATE "$<TARGET_OBJECTS:${NAME}>")
          break()
        endif()
      endif()
    endforeach()
  endwhile()
endfunction()

function(_gnaw_check_for_libfuzzer)
  if(DEFINED GNAW_HAS_LIBFUZZER)
    return()
  endif()
  set(CMAKE_REQUIRED_FLAGS -fsanitize=fuzzer)
  set(signature "int LLVMFuzzerTestOneInput(const char *data, unsigned long size)")
  set(source "${signature}; ${signature} { return data && !size; }")
  if(CMAKE_C_COMPILER_LOADED)
    check_source_compiles(C "${source}" GNAW_HAS_LIBFUZZER)
  else()
    check_source_compiles(CXX "extern \"C\" ${source}" GNAW_HAS_LIBFUZZER)
  endif()
  if(NOT GNAW_HAS_LIBFUZZER)
    message(STATUS "gnaw: building test programs only; fuzz programs need clang and its libFuzzer")
  endif()
endfunction()

function(_gnaw_add_fuzz_program target)
  _gnaw_check_for_libfuzzer()
  if(NOT GNAW_HAS_LIBFUZZER)
    return()
  endif()
  if(NOT DEFINED arg_SANITIZERS AND NOT "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "-fsanitize=")
    set(arg_SANITIZERS "${GNAW_FUZZ_SANITIZERS}")
  endif()
  list(REMOVE_ITEM arg_SANITIZERS none)
  string(JOIN "," sanitizers fuzzer ${arg_SANITIZERS})
  _gnaw_add_program(${target} gnaw::fuzz)
  _gnaw_instrument(${target} ${sanitizers})
endfunction()

# Without a fuzz program, few inputs are saved, so generated cases are run too.
function(_gnaw_add_coverage_target target)
  if(TARGET ${target})
    return()
  endif()
  _gnaw_add_program(${target}_program gnaw::test)
  _gnaw_instrument(${target}_program coverage)
  set(compiler "${CMAKE_C_COMPILER}")
  if(NOT CMAKE_C_COMPILER_LOADED)
    set(compiler "${CMAKE_CXX_COMPILER}")
  endif()
  add_custom_target(${target}
    "${CMAKE_COMMAND}" -E env --unset=CLANG "CC=${compiler}"
    bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/coverage.sh" "--corpus=${arg_CORPUS}"
    "--sample=${GNAW_COVERAGE_SAMPLES}" "--out=${CMAKE_CURRENT_BINARY_DIR}/${target}_report"
    "$<TARGET_FILE:${target}_program>"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM USES_TERMINAL)
  add_dependencies(${target} ${target}_program)
endfunction()

# Here $CFLAGS instruments the whole project, and the engine is OSS-Fuzz's choice.
function(_gnaw_add_oss_fuzz_targets target)
  foreach(variable CXX LIB_FUZZING_ENGINE OUT)
    if("$ENV{${variable}}" STREQUAL "")
      message(FATAL_ERROR "GNAW_OSS_FUZZ needs ${variable} in the environment")
    endif()
  endforeach()
  separate_arguments(engine UNIX_COMMAND "$ENV{LIB_FUZZING_ENGINE}")
  _gnaw_add_program(${target} "gnaw::fuzz;${engine}")

  # OSS-Fuzz requires linking with $CXX. This launcher does so without enabling C++ in the project.
  set(linker "${CMAKE_CURRENT_BINARY_DIR}/${target}-link.sh")
  file(WRITE "${linker}" "shift\nexec $ENV{CXX} $ENV{CXXFLAGS} \"$@\"\n")
  set_property(TARGET ${target} PROPERTY RULE_LAUNCH_LINK "sh \"${linker}\"")

  set(flags "--out=$ENV{OUT}" "--corpus=${arg_CORPUS}")
  if(DEFINED arg_DICTIONARY)
    list(APPEND flags "--dict=${arg_DICTIONARY}")
  endif()
  if(DEFINED arg_OPTIONS)
    list(APPEND flags "--options=${arg_OPTIONS}")
  endif()
  add_custom_target(${target}_bundle
    bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bundle.sh" ${flags} "$<TARGET_FILE:${target}>"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
  add_dependencies(${target}_bundle ${target})
  if(NOT TARGET gnaw-bundle)
    add_custom_target(gnaw-bundle ALL)
  endif()
  add_dependencies(gnaw-bundle ${target}_bundle)
endfunction()

# Writes a script for each configuration, from which CTest discovers the properties.
function(_gnaw_register_tests target)
  # The command starts as that of add_test(NAME) does.
  set(launcher "$<TARGET_PROPERTY:${target},TEST_LAUNCHER>")
  if(CMAKE_CROSSCOMPILING)
    string(APPEND launcher ";$<TARGET_PROPERTY:${target},CROSSCOMPILING_EMULATOR>")
  endif()
  set(command "$<TARGET_GENEX_EVAL:${target},${launcher}>;$<TARGET_FILE:${target}>")
  set(include_discover "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/GnawDiscover.cmake]==])\n")

  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}-tests")
  set(script "${stem}.cmake")
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config)
    file(WRITE "${script}"
      "${include_discover}gnaw_include_configuration(${target} [==[${stem}]==])\n")
    set(script "${stem}-$<LOWER_CASE:$<CONFIG>>.cmake")
  endif()
  file(GENERATE OUTPUT "${script}" CONTENT "${include_discover}\
gnaw_discover_properties(${target} [==[${command}]==] [==[${arg_CORPUS}]==]
  [==[${CMAKE_CURRENT_BINARY_DIR}]==] [==[${arg_ARGUMENTS}]==] [==[${arg_LABELS}]==])
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()

# Makes the caller's arg_CORPUS an absolute path, and creates that directory.
function(_gnaw_prepare_corpus)
  if("${arg_CORPUS}" STREQUAL "")
    set(arg_CORPUS "${PROJECT_SOURCE_DIR}/corpus")
  endif()
  cmake_path(ABSOLUTE_PATH arg_CORPUS NORMALIZE)
  # Git does not store empty directories, and the programs reject a corpus that does not exist.
  # Unlike file(MAKE_DIRECTORY), this is not fatal in a read-only source tree.
  execute_process(COMMAND "${CMAKE_COMMAND}" -E make_directory "${arg_CORPUS}")
  set(arg_CORPUS "${arg_CORPUS}" PARENT_SCOPE)
endfunction()

function(gnaw_add_properties name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_TESTS" "CORPUS;DICTIONARY;OPTIONS"
    "SOURCES;LIBRARIES;INCLUDE_DIRECTORIES;DEFINITIONS;COMPILE_OPTIONS;SANITIZERS;ARGUMENTS;LABELS")
  list(APPEND arg_SOURCES ${arg_UNPARSED_ARGUMENTS})
  if("${arg_SOURCES}" STREQUAL "")
    message(FATAL_ERROR "gnaw_add_properties(${name}) needs SOURCES")
  endif()
  _gnaw_prepare_corpus()

  _gnaw_add_program(${name} gnaw::test)
  if(GNAW_OSS_FUZZ)
    set_property(TARGET ${name} PROPERTY EXCLUDE_FROM_ALL ON)
    if(NOT arg_NO_TESTS)
      _gnaw_add_oss_fuzz_targets(${name}_fuzz)
    endif()
    return()
  endif()
  _gnaw_add_fuzz_program(${name}_fuzz)
  _gnaw_add_coverage_target(${name}_coverage)
  if(NOT arg_NO_TESTS)
    _gnaw_register_tests(${name})
  endif()
endfunction()
