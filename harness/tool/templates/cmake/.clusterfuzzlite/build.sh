#!/bin/bash -eu
# Writes one fuzz target for each property to $OUT.

# properties/ builds on its own until the top CMakeLists.txt adds it.
source_directory=properties
if grep -qi '^[^#]*add_subdirectory *(.*properties' CMakeLists.txt; then source_directory=.; fi

# $WORK may hold the cache of a build with another sanitizer.
cmake --fresh -S "$source_directory" -B "$WORK/build" -DGNAW_OSS_FUZZ=ON -DBUILD_SHARED_LIBS=OFF
cmake --build "$WORK/build" --target gnaw-bundle --parallel "$(nproc)"
