# Skips the current example unless a Debian package has installed this header.
macro(gnaw_example_needs header package)
  string(MAKE_C_IDENTIFIER "GNAW_HAS_${header}" has_header)
  find_path(${has_header} "${header}")
  if(NOT ${has_header})
    gnaw_skip_part("the properties of ${header}" ${package})
    return()
  endif()
endmacro()

# gnaw_add_properties() with the project's warnings.
function(gnaw_add_example name)
  gnaw_add_properties(${name} ${ARGN})
  # The sanitize preset runs no fuzz program from its build tree.
  if(TARGET ${name}_fuzz AND CMAKE_C_FLAGS MATCHES "-fsanitize=" AND NOT GNAW_OSS_FUZZ)
    set_property(TARGET ${name}_fuzz PROPERTY EXCLUDE_FROM_ALL ON)
  endif()
  foreach(target ${name} ${name}_fuzz)
    if(TARGET ${target})
      gnaw_use_strict_warnings(${target})
    endif()
  endforeach()
endfunction()

file(GLOB examples CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(example IN LISTS examples)
  get_filename_component(directory "${example}" DIRECTORY)
  add_subdirectory("${directory}")
endforeach()
