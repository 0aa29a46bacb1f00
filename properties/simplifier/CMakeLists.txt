option(SIMPLIFIER_BUG "Build properties/simplifier with this fault" OFF)
gnaw_add_example(simplifier
  SOURCES expression.c simplifier_props.c
  DEFINITIONS $<$<BOOL:${SIMPLIFIER_BUG}>:SIMPLIFIER_BUG>)
