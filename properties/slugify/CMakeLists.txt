option(SLUGIFY_BUG "Build properties/slugify with this fault" OFF)
gnaw_add_example(slugify
  SOURCES slugify.c slugify_props.c
  DEFINITIONS $<$<BOOL:${SLUGIFY_BUG}>:SLUGIFY_BUG>)
