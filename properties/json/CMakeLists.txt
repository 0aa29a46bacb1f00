gnaw_example_needs(jansson.h libjansson-dev)

option(JSON_DUMP_BUG "Build properties/json with this fault" OFF)
option(JSON_LOAD_BUG "Build properties/json with this fault" OFF)
gnaw_add_example(json
  SOURCES document.c json_props.c
  LIBRARIES jansson
  DEFINITIONS $<$<BOOL:${JSON_DUMP_BUG}>:JSON_DUMP_BUG> $<$<BOOL:${JSON_LOAD_BUG}>:JSON_LOAD_BUG>)
