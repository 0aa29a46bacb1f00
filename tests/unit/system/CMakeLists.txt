include_directories(../corpus)
gnaw_add_unit_tests("${CMAKE_CURRENT_SOURCE_DIR}")
target_sources(unit_system_files_test PRIVATE ../corpus/temporary_files.c)
