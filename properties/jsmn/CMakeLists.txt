gnaw_example_needs(jsmn.h libjsmn-dev)
gnaw_add_example(jsmn SOURCES jsmn_props.c)
