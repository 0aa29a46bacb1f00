# The suites symbolize their own stacks.
add_compile_options(-g -O0)
gnaw_add_unit_tests("${CMAKE_CURRENT_SOURCE_DIR}")
