if(NOT TARGET gnaw::threads)
  return()
endif()
option(STACK_BUG "Build properties/lock_free_stack with this fault" OFF)
gnaw_add_example(lock_free_stack
  SOURCES stack.c stack_props.c
  LIBRARIES gnaw::threads
  DEFINITIONS $<$<BOOL:${STACK_BUG}>:STACK_BUG>)
