option(LRU_CACHE_BUG "Build properties/lru_cache with this fault" OFF)
gnaw_add_example(lru_cache
  SOURCES cache.c cache_props.c
  DEFINITIONS $<$<BOOL:${LRU_CACHE_BUG}>:LRU_CACHE_BUG>
  ARGUMENTS --cases=2000)
