find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(cmocka IMPORTED_TARGET GLOBAL cmocka)
endif()
if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
  set(GNAW_CLANG "${CMAKE_C_COMPILER}")
else()
  find_program(GNAW_CLANG clang-22)
endif()
# ./run installs the oldest CMake that users' projects may have. Without it, its tests are skipped.
find_program(GNAW_OLDEST_CMAKE cmake PATHS "${gnaw_SOURCE_DIR}/build/tools/cmake-3.29/bin"
  NO_DEFAULT_PATH)
find_program(GNAW_ANY_CXX NAMES c++ clang++)
if(NOT cmocka_FOUND OR NOT GNAW_CLANG OR NOT GNAW_ANY_CXX)
  gnaw_skip_part("the tests" "pkg-config, libcmocka-dev, clang-22 and g++")
  return()
endif()
enable_language(CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

add_library(test-support STATIC support/build.c support/shell.c)
gnaw_use_internals(test-support)
target_include_directories(test-support PUBLIC support)
target_link_libraries(test-support PUBLIC PkgConfig::cmocka)

set(GNAW_TEST_PREFIX "${CMAKE_BINARY_DIR}/installed")
add_test(NAME install
  COMMAND "${CMAKE_COMMAND}" --install "${CMAKE_BINARY_DIR}" --prefix "${GNAW_TEST_PREFIX}")
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed COST 3)

# Makes a cmocka suite of each *_test.c in the current directory. They use the installed gnaw
# through support/shell.h. The suites named after ONCE run only in the gcc preset.
function(gnaw_add_user_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "ONCE")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME group)
  file(GLOB sources CONFIGURE_DEPENDS "*_test.c")
  set(environment
    "SOURCE=${gnaw_SOURCE_DIR}" "PREFIX=${GNAW_TEST_PREFIX}"
    "PATH=${GNAW_TEST_PREFIX}/bin:$ENV{PATH}" "PKG_CONFIG_PATH=${GNAW_TEST_PREFIX}/lib/pkgconfig"
    "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}" "CLANG=${GNAW_CLANG}"
    "CFLAGS=${CMAKE_C_FLAGS}" "GITHUB_ACTIONS=" "GITHUB_STEP_SUMMARY="
    "OLDEST_CMAKE=$<$<BOOL:${GNAW_OLDEST_CMAKE}>:${GNAW_OLDEST_CMAKE}>")
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${group}_${name} "${source}")
    gnaw_use_internals(${group}_${name})
    target_link_libraries(${group}_${name} PRIVATE test-support)
    add_test(NAME ${group}.${name} COMMAND ${group}_${name})
    # COST starts these before the short in-process suites, so that no core is idle at the end.
    set_tests_properties(${group}.${name} PROPERTIES
      FIXTURES_REQUIRED installed ENVIRONMENT "${environment}" COST 1)
    if(name IN_LIST arg_ONCE)
      set_tests_properties(${group}.${name} PROPERTIES LABELS once COST 2)
    endif()
  endforeach()
endfunction()

# Makes a cmocka suite of each *_test.c in `directory`, to test gnaw's code in process. The other C
# files of the directory are linked into each suite.
function(gnaw_add_unit_tests directory)
  cmake_path(GET directory FILENAME group)
  file(GLOB suites CONFIGURE_DEPENDS "${directory}/*_test.c")
  file(GLOB helpers CONFIGURE_DEPENDS "${directory}/*.c")
  list(REMOVE_ITEM helpers ${suites})
  foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    add_executable(unit_${group}_${name} "${suite}" ${helpers})
    gnaw_use_internals(unit_${group}_${name})
    target_link_libraries(unit_${group}_${name} PRIVATE gnaw-test PkgConfig::cmocka m)
    add_test(NAME unit.${group}.${name} COMMAND unit_${group}_${name})
  endforeach()
endfunction()

file(GLOB directories CONFIGURE_DEPENDS LIST_DIRECTORIES true * e2e/* unit/*)
foreach(directory IN LISTS directories)
  if(EXISTS "${directory}/CMakeLists.txt")
    add_subdirectory("${directory}")
  elseif(directory MATCHES "/unit/[^/]+$")
    gnaw_add_unit_tests("${directory}")
  endif()
endforeach()
