gnaw_example_needs(sqlite3.h libsqlite3-dev)
gnaw_example_needs(jansson.h libjansson-dev)

set(MEETINGS_BUG "" CACHE STRING "A bug from properties/meetings/bugs.h to build in")
gnaw_add_example(meetings
  SOURCES server.c store.c zones.c client.c request_props.c schedule_props.c
  LIBRARIES sqlite3 jansson
  DEFINITIONS _GNU_SOURCE $<$<BOOL:${MEETINGS_BUG}>:MEETINGS_BUG=${MEETINGS_BUG}>
  ARGUMENTS --cases=500)
if(TARGET gnaw-prove)
  gnaw_add_proof(meetings.proof SOURCES overlap_proof.c LABELS once
    DEFINITIONS $<$<BOOL:${MEETINGS_BUG}>:MEETINGS_BUG=${MEETINGS_BUG}>)
endif()
