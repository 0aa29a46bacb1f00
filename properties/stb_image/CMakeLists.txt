gnaw_example_needs(stb/stb_image.h libstb-dev)
gnaw_add_example(stb_image SOURCES stb.c stb_image_props.c LIBRARIES m ARGUMENTS --cases=1000)
