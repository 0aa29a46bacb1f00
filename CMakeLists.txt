cmake_minimum_required(VERSION 4.4)
project(gnaw VERSION 1.1.0 LANGUAGES C
  DESCRIPTION "A coverage-guided fuzzer and property runner for C")

option(GNAW_INSTALL "Add gnaw's install rules" ${gnaw_IS_TOP_LEVEL})

# The files behind gnaw_add_properties(), which users get in one directory. They must work with
# CMake 3.29.
set(GNAW_MODULE_FILES cmake/GnawProperties.cmake cmake/GnawInstrument.cmake
  cmake/GnawDerive.cmake cmake/GnawDiscover.cmake cmake/bundle.sh cmake/common.sh cmake/normalize.awk
  cmake/coverage.sh cmake/gcov_to_lcov.awk cmake/summarize_lcov.awk)

include(cmake/GnawCompiler.cmake)
include(cmake/GnawBuild.cmake)
include(cmake/GnawProperties.cmake)
include(cmake/GnawDerive.cmake)

add_subdirectory(runtime)
add_subdirectory(harness)

if(GNAW_INSTALL)
  include(cmake/GnawInstall.cmake)
endif()

if(gnaw_IS_TOP_LEVEL)
  include(cmake/GnawPackage.cmake)
  option(BUILD_TESTING "Build gnaw's tests and examples" ON)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(properties)
    add_subdirectory(tests)
  endif()
endif()
