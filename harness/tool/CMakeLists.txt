# The command links the few objects that it needs from this archive.
add_library(gnaw-tool-base STATIC support/error.c
  $<TARGET_OBJECTS:gnaw-harness-objects> $<TARGET_OBJECTS:gnaw-runtime-objects>)
gnaw_use_library_flags(gnaw-tool-base)

add_executable(gnaw-command main.c)
set_target_properties(gnaw-command PROPERTIES OUTPUT_NAME gnaw EXPORT_NAME command
  RUNTIME_OUTPUT_DIRECTORY "${gnaw_BINARY_DIR}/bin")
gnaw_use_tool_flags(gnaw-command)
target_link_libraries(gnaw-command PRIVATE gnaw-tool-base)

# The command looks for these in ../share/gnaw, in the build tree as when installed.
foreach(directory scripts templates)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${directory}/*")
  foreach(file IN LISTS files)
    configure_file("${file}" "${gnaw_BINARY_DIR}/share/gnaw/${file}" COPYONLY)
  endforeach()
endforeach()

# libclang has no version macro, so this accepts a library whose real name has version 22 or later.
function(gnaw_validate_libclang result path)
  file(REAL_PATH "${path}" real_path)
  if(NOT real_path MATCHES "libclang(-|\\.so\\.)([0-9]+)[^/]*$" OR CMAKE_MATCH_2 LESS 22)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Debian installs each version of LLVM in a directory of its own.
file(GLOB llvm_directories /usr/lib/llvm-*/lib)
find_library(GNAW_LIBCLANG_LIBRARY clang HINTS ${llvm_directories} VALIDATOR gnaw_validate_libclang)
cmake_path(GET GNAW_LIBCLANG_LIBRARY PARENT_PATH libclang_directory)
find_path(GNAW_LIBCLANG_HEADERS clang-c/Index.h HINTS "${libclang_directory}/../include"
  NO_DEFAULT_PATH)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(gnaw_glib QUIET IMPORTED_TARGET GLOBAL glib-2.0>=2.68)
  pkg_check_modules(gnaw_jansson QUIET IMPORTED_TARGET GLOBAL jansson>=2.11)
endif()

set(requirements GNAW_LIBCLANG_LIBRARY GNAW_LIBCLANG_HEADERS PKG_CONFIG_FOUND gnaw_glib_FOUND
  gnaw_jansson_FOUND)
set(packages libclang-22-dev libclang-22-dev pkg-config libglib2.0-dev libjansson-dev)
set(missing_packages "")
foreach(requirement package IN ZIP_LISTS requirements packages)
  if(NOT ${requirement})
    list(APPEND missing_packages ${package})
  endif()
endforeach()
if(missing_packages)
  list(REMOVE_DUPLICATES missing_packages)
  list(JOIN missing_packages ", " missing_packages)
  gnaw_skip_part("gnaw scan and gnaw derive" "${missing_packages}")
  target_compile_definitions(gnaw-command PRIVATE GNAW_MISSING_PACKAGES="${missing_packages}")
  return()
endif()

gnaw_glob_sources(sources support c_model emit scan derive)
list(FILTER sources EXCLUDE REGEX "/support/error\\.c$")
add_library(gnaw-tool STATIC ${sources})
gnaw_use_tool_flags(gnaw-tool)
target_include_directories(gnaw-tool SYSTEM PRIVATE "${GNAW_LIBCLANG_HEADERS}")
target_link_libraries(gnaw-tool PUBLIC gnaw-tool-base PkgConfig::gnaw_glib
  PRIVATE PkgConfig::gnaw_jansson "${GNAW_LIBCLANG_LIBRARY}")
target_link_libraries(gnaw-command PRIVATE gnaw-tool)

# Scan finds gnaw.h and the library relative to its executable, so the prefix can be moved.
set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Libraries, under the prefix")
include(GNUInstallDirs)
file(RELATIVE_PATH to_libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN GNAW_TEST_LINK_FLAGS " " link_flags)
set_property(SOURCE scan/run/build.c PROPERTY COMPILE_DEFINITIONS
  GNAW_TO_LIBRARIES="${to_libraries}" GNAW_TO_HEADERS="${to_headers}"
  GNAW_LINK_FLAGS="${link_flags}")
