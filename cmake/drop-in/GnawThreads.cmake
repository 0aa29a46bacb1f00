# What gnaw's own build and the drop-in share about the library gnaw-threads.

# The scheduler switches threads with x86-64 instructions.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(GNAW_SUPPORTS_THREADS ON)
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  "${CMAKE_CURRENT_LIST_DIR}/threads.flags" "${CMAKE_CURRENT_LIST_DIR}/threads_library.flags")
# The flags of the code under test. -Wp bypasses the compiler's driver, which would link TSan's
# runtime, and reject ASan beside it.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/threads.flags" GNAW_THREADS_FLAGS)
# The flags of the library. A sanitizer calls some of its functions before it has initialized
# itself. A fiber changes the thread pointer, which holds the stack protector's value, and has no
# shadow stack. The initializer of a pthread_once may throw, but a thread must end
# through the setjmp form of pthread_cleanup_push.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/threads_library.flags" GNAW_THREADS_LIBRARY_FLAGS)

# Sets the flags of the static library gnaw-threads, and adds gnaw::threads, which users link. Only
# a program gets the library itself: a second copy in a shared library would call the first.
function(gnaw_configure_threads_library include_directory)
  target_compile_options(gnaw-threads PRIVATE ${GNAW_THREADS_LIBRARY_FLAGS})
  add_library(gnaw-threads-interface INTERFACE)
  add_library(gnaw::threads ALIAS gnaw-threads-interface)
  target_include_directories(gnaw-threads-interface INTERFACE
    "$<BUILD_INTERFACE:${include_directory}>")
  # GCC cannot apply ASan too, so the library checks accesses to the heap in its place.
  target_compile_options(gnaw-threads-interface INTERFACE
    "$<$<COMPILE_LANGUAGE:C,CXX>:${GNAW_THREADS_FLAGS}>"
    "$<$<OR:$<COMPILE_LANG_AND_ID:C,GNU>,$<COMPILE_LANG_AND_ID:CXX,GNU>>:-fno-sanitize=address>")
  set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
  target_link_libraries(gnaw-threads-interface INTERFACE
    "$<${is_program}:$<TARGET_NAME:gnaw-threads>>")
  # Every object replaces functions of libc, which only a shared library may call.
  set(archive "$<TARGET_FILE:$<TARGET_NAME:gnaw-threads>>")
  target_link_options(gnaw-threads-interface INTERFACE
    "$<${is_program}:LINKER:--export-dynamic,--whole-archive,${archive},--no-whole-archive>")
endfunction()
