# The shrinker, run in the tests' own process.
add_library(shrink-problems OBJECT
  fixture.c checksum_format.c challenges.c value_problems.c shape_problems.c step_problems.c
  ../../bench/workloads/workloads.c)
gnaw_use_internals(shrink-problems)
target_compile_options(shrink-problems PRIVATE -O1)

add_executable(shrink-survey EXCLUDE_FROM_ALL survey.c)
gnaw_use_internals(shrink-survey)
target_link_libraries(shrink-survey PRIVATE shrink-problems gnaw-test)

file(GLOB sources CONFIGURE_DEPENDS "*_test.c")
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(shrink_${name} "${source}")
  gnaw_use_internals(shrink_${name})
  target_link_libraries(shrink_${name} PRIVATE shrink-problems gnaw-test PkgConfig::cmocka)
  add_test(NAME unit.shrinker.${name} COMMAND shrink_${name})
endforeach()
