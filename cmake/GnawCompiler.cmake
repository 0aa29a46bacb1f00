# Rejects a C compiler that cannot build gnaw's source.

if(NOT (CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16 OR
    (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22)))
  message(FATAL_ERROR "gnaw needs GCC 16 or clang 22, but ${CMAKE_C_COMPILER} is "
    "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. Set CC and configure a new build "
    "directory, or use an installed gnaw with find_package(gnaw), which works from clang 14.")
endif()
