# `cpack` in the build directory writes a .deb and a tarball.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The gnaw authors" CACHE STRING "The maintainer of the packages")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "/\\\\.gnaw/" "^${PROJECT_SOURCE_DIR}/build/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang, libclang-rt-dev, llvm, pkg-config, zip")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A property draws named, typed values and checks something about them. gnaw runs it
as a quick test or as a libFuzzer target, and shrinks a failure to a readable case.")

include(CPack)
