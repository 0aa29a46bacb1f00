# As part of another project, this directory adds nothing when tests are off or gnaw cannot run.
if(DEFINED PROJECT_NAME AND NOT GNAW_OSS_FUZZ)
  if(DEFINED BUILD_TESTING AND NOT BUILD_TESTING)
    return()
  elseif(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    message(STATUS "Skipping the properties: gnaw needs Linux")
    return()
  endif()
endif()

cmake_minimum_required(VERSION 3.29...4.4)
project(properties C)
enable_testing()

add_subdirectory(gnaw)

gnaw_add_properties(properties
  SOURCES first.c
  # LIBRARIES your_library
  CORPUS ../corpus)
