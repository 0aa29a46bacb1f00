# glibc keeps threads and dladdr in libraries of their own before 2.34.
set(GNAW_TEST_LINK_FLAGS -lpthread -ldl)
set(GNAW_FUZZ_LINK_FLAGS ${GNAW_TEST_LINK_FLAGS})
file(GLOB link_flag_files CONFIGURE_DEPENDS "${gnaw_SOURCE_DIR}/cmake/link-flags/*.cmake")
foreach(file IN LISTS link_flag_files)
  include("${file}")
endforeach()

gnaw_glob_sources(shared_sources
  system crash corpus execution worker triage report campaign commands cli)
gnaw_glob_sources(test_sources hooks/test)
gnaw_glob_sources(fuzz_sources hooks/fuzz libfuzzer)
# A fuzz program has its own of these.
foreach(source cli/main.c cli/register.c)
  list(REMOVE_ITEM shared_sources "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
  list(APPEND test_sources "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
endforeach()

add_library(gnaw-harness-objects OBJECT ${shared_sources})
gnaw_use_library_flags(gnaw-harness-objects)

foreach(kind test fuzz)
  string(TOUPPER ${kind} KIND)
  add_library(gnaw-${kind} STATIC ${${kind}_sources}
    $<TARGET_OBJECTS:gnaw-runtime-objects> $<TARGET_OBJECTS:gnaw-harness-objects>)
  add_library(gnaw::${kind} ALIAS gnaw-${kind})
  set_target_properties(gnaw-${kind} PROPERTIES EXPORT_NAME ${kind})
  gnaw_use_library_flags(gnaw-${kind})
  target_include_directories(gnaw-${kind} INTERFACE
    "$<BUILD_INTERFACE:${gnaw_SOURCE_DIR}/runtime/include>")
  target_link_libraries(gnaw-${kind} INTERFACE ${GNAW_${KIND}_LINK_FLAGS})
endforeach()

if(gnaw_IS_TOP_LEVEL OR GNAW_INSTALL)
  include(../cmake/drop-in/DropIn.cmake)
  add_subdirectory(tool)
  add_subdirectory(prove)
endif()
