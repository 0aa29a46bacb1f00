option(REVERSE_BUG "Build properties/reverse with this fault" OFF)
gnaw_add_example(reverse
  SOURCES reverse.c reverse_props.c
  DEFINITIONS $<$<BOOL:${REVERSE_BUG}>:REVERSE_BUG>)
if(TARGET gnaw-prove)
  gnaw_add_proof(reverse.proof SOURCES reverse.c reverse_props.c LABELS once
    DEFINITIONS $<$<BOOL:${REVERSE_BUG}>:REVERSE_BUG>)
endif()
