# A user's project, which imports gnaw with find_package, or else from the repository GNAW_URL.
cmake_minimum_required(VERSION 3.29...4.4)
project(user C)

if(NOT DEFINED GNAW_URL)
  find_package(gnaw 1 REQUIRED)
else()
  include(FetchContent)
  FetchContent_Declare(gnaw GIT_REPOSITORY "${GNAW_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(gnaw)
endif()

enable_testing()
gnaw_add_properties(props SOURCES others.c LIBRARIES queue_properties linked_objects)
add_subdirectory(lib)
