# Adds NAME_props.c, which holds properties of gnaw's own code. The sources that match the glob
# patterns in CODE are compiled into the fuzz program, so that it has their coverage. That program is
# built only on request, as the target self_NAME_fuzz, and for OSS-Fuzz.
function(add_self_properties name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "CASES" "CODE")
  list(TRANSFORM arg_CODE PREPEND "${gnaw_SOURCE_DIR}/")
  file(GLOB_RECURSE code_under_test CONFIGURE_DEPENDS ${arg_CODE})
  gnaw_add_properties(self_${name}
    SOURCES ${name}_props.c
    INCLUDE_DIRECTORIES "${gnaw_SOURCE_DIR}/runtime" "${gnaw_SOURCE_DIR}/harness"
    DEFINITIONS _GNU_SOURCE
    ARGUMENTS --cases=${arg_CASES})
  if(TARGET self_${name}_fuzz)
    target_sources(self_${name}_fuzz PRIVATE ${code_under_test})
    set_property(TARGET self_${name}_fuzz PROPERTY EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

set(CMAKE_C_STANDARD 23)
file(GLOB suites CONFIGURE_DEPENDS *.cmake)
foreach(suite IN LISTS suites)
  include("${suite}")
endforeach()
