option(QUEUE_BUG "Build properties/queue with this fault" OFF)
gnaw_add_example(queue
  SOURCES queue.c queue_props.c
  DEFINITIONS $<$<BOOL:${QUEUE_BUG}>:QUEUE_BUG>)
