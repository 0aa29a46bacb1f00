gnaw_glob_sources(sources .)
gnaw_glob_sources(thread_sources threads)
list(FILTER sources EXCLUDE REGEX "/threads/[^/]+$")
add_library(gnaw-runtime-objects OBJECT ${sources})
gnaw_use_library_flags(gnaw-runtime-objects)

# For gnaw's own tests and command; users get these objects in gnaw-test and gnaw-fuzz.
add_library(gnaw-runtime STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:gnaw-runtime-objects>)

include(../cmake/drop-in/GnawThreads.cmake)
if(NOT GNAW_SUPPORTS_THREADS)
  return()
endif()
add_library(gnaw-threads STATIC ${thread_sources})
gnaw_use_library_flags(gnaw-threads)
gnaw_configure_threads_library("${CMAKE_CURRENT_SOURCE_DIR}/include")
set_target_properties(gnaw-threads-interface PROPERTIES EXPORT_NAME threads)
# For gnaw-threads.pc.
list(JOIN GNAW_THREADS_FLAGS " " flags)
set(GNAW_THREADS_CFLAGS "${flags}" PARENT_SCOPE)
