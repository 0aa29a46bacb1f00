# Each kind of library, and each way of giving one its flags.
string(APPEND CMAKE_C_FLAGS " -DQUEUE_BUG")
add_definitions(-DFIRST=0)
set_source_files_properties(reader.c PROPERTIES
  COMPILE_DEFINITIONS "SECOND=0;THIRD=0" COMPILE_OPTIONS -DFOURTH=0 COMPILE_FLAGS -DFIFTH=0)

add_library(linked_objects OBJECT reader.c)
add_library(listed_objects OBJECT reader.c)
add_library(shared_library SHARED reader.c)
foreach(name linked_objects listed_objects shared_library)
  target_compile_definitions(${name} PRIVATE NAME=${name})
endforeach()
target_compile_definitions(linked_objects INTERFACE HAS_LINKED_OBJECTS)

add_library(queue STATIC queue.c $<TARGET_OBJECTS:listed_objects>)
target_include_directories(queue PUBLIC .)
target_link_libraries(queue PUBLIC shared_library)

# Nothing references the properties in this library.
add_library(queue_properties STATIC queue_props.c)
target_link_libraries(queue_properties PUBLIC queue gnaw::test)
