#!/usr/bin/env bash
# A compiler launcher for a project that fetches gnaw. It compiles the project's files and gnaw's
# hooks, which depend most on their flags. Other objects are copied from the build under test, since
# compiling all of them again takes half a minute.
set -eu
if [[ $* =~ \ -o\ (_deps/gnaw-build/([^ ]+\.o))\  && ${BASH_REMATCH[2]} != */hooks/* ]]; then
  exec cp "$PREFIX/../${BASH_REMATCH[2]}" "${BASH_REMATCH[1]}"
fi
exec "$@"
