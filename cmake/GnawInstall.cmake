# Install rules. Every installed file finds the others by relative paths, so the prefix may be
# chosen at install time and the tree may be moved.

set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Libraries, under the prefix")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/gnaw")
install(TARGETS gnaw-test gnaw-fuzz gnaw-command EXPORT gnawTargets
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
if(TARGET gnaw-threads)
  install(TARGETS gnaw-threads gnaw-threads-interface EXPORT gnawTargets
    INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endif()
install(EXPORT gnawTargets NAMESPACE gnaw:: DESTINATION "${package_directory}")
install(DIRECTORY runtime/include/ TYPE INCLUDE)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/gnaw" DESTINATION share)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY docs/ TYPE DOC FILES_MATCHING PATTERN "*.md" PATTERN "*.png" PATTERN "*.svg")
install(FILES docs/gnaw.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")

write_basic_package_version_file(gnawConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/gnawConfig.cmake ${GNAW_MODULE_FILES}
  "${PROJECT_BINARY_DIR}/gnawConfigVersion.cmake" DESTINATION "${package_directory}")

file(RELATIVE_PATH prefix_from_pkgconfig "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" "/")
string(REGEX REPLACE "/$" "" prefix_from_pkgconfig "${prefix_from_pkgconfig}")
foreach(kind test fuzz)
  get_target_property(link_flags gnaw-${kind} INTERFACE_LINK_LIBRARIES)
  set(shared_library_flags ${link_flags})
  list(FILTER shared_library_flags INCLUDE REGEX "--wrap=__sanitizer_cov_")
  list(JOIN shared_library_flags " " shared_library_flags)
  # GNU ld rejects a --defsym between the library and an engine that also defines the symbol.
  set(system_libraries ${link_flags})
  list(FILTER system_libraries INCLUDE REGEX "^-l")
  list(FILTER link_flags EXCLUDE REGEX "^-l")
  string(JOIN " " link_flags ${link_flags} -lgnaw-${kind} ${system_libraries})
  configure_file(cmake/gnaw.pc.in gnaw-${kind}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/gnaw-${kind}.pc"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
if(TARGET gnaw-threads)
  configure_file(cmake/gnaw-threads.pc.in gnaw-threads.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/gnaw-threads.pc"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
