option(UUID_BUG "Build properties/uuid with this fault" OFF)
option(UUID_UNCURED "Build properties/uuid with properties that test nothing" OFF)
gnaw_add_example(uuid
  SOURCES uuid.c uuid_props.c
  DEFINITIONS $<$<BOOL:${UUID_BUG}>:UUID_BUG> $<$<BOOL:${UUID_UNCURED}>:UUID_UNCURED>)
