option(FLASH_STORE_BUG "Build properties/flash_store with this fault" OFF)
gnaw_add_example(flash_store
  SOURCES flash.c store.c flash_store_props.c
  DEFINITIONS $<$<BOOL:${FLASH_STORE_BUG}>:FLASH_STORE_BUG>)
