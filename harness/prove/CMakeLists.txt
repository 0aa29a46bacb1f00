# gnaw-prove, which `gnaw prove` starts. Nothing else links LLVM or Z3.

set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Libraries, under the prefix")
include(GNUInstallDirs)
include("${gnaw_SOURCE_DIR}/cmake/GnawProve.cmake")
if(GNAW_INSTALL)
  install(FILES "${gnaw_SOURCE_DIR}/cmake/GnawProve.cmake"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/gnaw")
endif()

find_program(GNAW_LLVM_LINK llvm-link HINTS /usr/lib/llvm-22/bin)
file(REAL_PATH "${GNAW_LLVM_LINK}" llvm_link)
cmake_path(GET llvm_link PARENT_PATH llvm_programs)
# The library must read the bitcode that this clang writes, so all come from one installation.
find_program(GNAW_LLVM_CLANG clang-22 HINTS "${llvm_programs}")
find_library(GNAW_LLVM_LIBRARY LLVM-22 HINTS "${llvm_programs}/../lib")
find_path(GNAW_LLVM_HEADERS llvm-c/Core.h HINTS "${llvm_programs}/../include" NO_DEFAULT_PATH)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(gnaw_z3 QUIET IMPORTED_TARGET GLOBAL z3>=4.8.12)
endif()
if(NOT (GNAW_LLVM_LINK AND GNAW_LLVM_CLANG AND GNAW_LLVM_LIBRARY AND GNAW_LLVM_HEADERS
    AND gnaw_z3_FOUND AND TARGET gnaw-tool))
  gnaw_skip_part("gnaw prove" "clang-22, llvm-22-dev, libz3-dev and those of gnaw scan")
  return()
endif()
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
endif()

set(directory libexec/gnaw)
set(model "${gnaw_BINARY_DIR}/${directory}/model.bc")

# The model, and the parts of the runtime that the prover interprets as they are.
gnaw_glob_sources(model_sources model)
foreach(name bad_utf8 choices collections fault_injection near_misses numbers object_pool
    state_machine weighted_choices time/calendar time/times time/zones ../base/utf8 ../trace/sites
    ../trace/values)
  list(APPEND model_sources "${gnaw_SOURCE_DIR}/runtime/generators/${name}.c")
endforeach()
set(model_parts "")
foreach(source IN LISTS model_sources)
  cmake_path(GET source STEM name)
  set(part "${CMAKE_CURRENT_BINARY_DIR}/${name}.bc")
  add_custom_command(OUTPUT "${part}"
    COMMAND "${GNAW_LLVM_CLANG}" -std=gnu23 -D_GNU_SOURCE -O0 -fno-builtin -Wall -Wextra
      -Wno-invalid-noreturn -emit-llvm -c "${source}" -o "${part}" -MD -MF "${part}.d"
      "-I${gnaw_SOURCE_DIR}/runtime/include" "-I${gnaw_SOURCE_DIR}/runtime"
      "-I${gnaw_SOURCE_DIR}/harness"
    DEPENDS "${source}" DEPFILE "${part}.d" VERBATIM)
  list(APPEND model_parts "${part}")
endforeach()
add_custom_command(OUTPUT "${model}"
  COMMAND "${GNAW_LLVM_LINK}" ${model_parts} -o "${model}" DEPENDS ${model_parts} VERBATIM)

gnaw_glob_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/model/[^/]+$|/main\\.c$")
add_library(gnaw-prover STATIC ${sources})
gnaw_use_tool_flags(gnaw-prover)
# These spend their time in other programs and libraries, and build faster without optimization.
file(GLOB cold_sources *.c bitcode/*.c solver/z3_*.c machine/native_call.c)
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -O0)
target_include_directories(gnaw-prover SYSTEM PUBLIC "${GNAW_LLVM_HEADERS}")
target_link_libraries(gnaw-prover PUBLIC gnaw-tool
  PRIVATE PkgConfig::gnaw_jansson PkgConfig::gnaw_z3 "${GNAW_LLVM_LIBRARY}" m)

add_executable(gnaw-prove main.c "${model}")
gnaw_use_tool_flags(gnaw-prove)
target_link_libraries(gnaw-prove PRIVATE gnaw-prover)
set_target_properties(gnaw-prove PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${gnaw_BINARY_DIR}/${directory}" INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(gnaw-prove gnaw-test)

# It finds gnaw.h and the library relative to itself, in the build tree as when installed.
set(own_directory "${CMAKE_INSTALL_PREFIX}/${directory}")
file(RELATIVE_PATH to_libraries "${own_directory}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH to_headers "${own_directory}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN GNAW_TEST_LINK_FLAGS " " link_flags)
set_property(SOURCE compiler.c PROPERTY COMPILE_DEFINITIONS
  GNAW_TO_LIBRARIES="${to_libraries}" GNAW_TO_HEADERS="${to_headers}"
  GNAW_LINK_FLAGS="${link_flags}" GNAW_CLANG_PATH="${GNAW_LLVM_CLANG}")
file(MAKE_DIRECTORY "${gnaw_BINARY_DIR}/${directory}")
if(NOT IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}" AND NOT IS_ABSOLUTE "${CMAKE_INSTALL_INCLUDEDIR}")
  set(libraries "${gnaw_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
  set(headers "${gnaw_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR}")
  file(MAKE_DIRECTORY "${libraries}" "${headers}")
  file(CREATE_LINK "${gnaw_BINARY_DIR}/harness/libgnaw-test.a" "${libraries}/libgnaw-test.a"
    SYMBOLIC)
  file(GLOB names RELATIVE "${gnaw_SOURCE_DIR}/runtime/include"
    "${gnaw_SOURCE_DIR}/runtime/include/*")
  foreach(name IN LISTS names)
    file(CREATE_LINK "${gnaw_SOURCE_DIR}/runtime/include/${name}" "${headers}/${name}" SYMBOLIC)
  endforeach()
endif()

if(GNAW_INSTALL)
  install(TARGETS gnaw-prove DESTINATION "${directory}")
  install(FILES "${model}" DESTINATION "${directory}")
endif()
