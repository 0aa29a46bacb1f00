option(INTERPRETER_BUG "Build properties/interpreter with this fault" OFF)
gnaw_add_example(interpreter
  SOURCES interpreter.c interpreter_props.c
  DEFINITIONS $<$<BOOL:${INTERPRETER_BUG}>:INTERPRETER_BUG>)
