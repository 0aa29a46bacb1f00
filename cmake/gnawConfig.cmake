# find_package(gnaw) gives gnaw::test, gnaw::fuzz, gnaw_add_properties() and gnaw_derive().
include("${CMAKE_CURRENT_LIST_DIR}/gnawTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/GnawProperties.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/GnawDerive.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/GnawProve.cmake")
