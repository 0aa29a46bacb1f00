gnaw_example_needs(uthash.h uthash-dev)
gnaw_add_example(uthash SOURCES uthash_props.c ARGUMENTS --cases=1000)
