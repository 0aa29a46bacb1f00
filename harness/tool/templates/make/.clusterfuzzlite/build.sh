#!/bin/bash -eu
# Writes one fuzz target for each property to $OUT.

make -C properties bundle BUILD="$WORK/build"
