#!/usr/bin/env bash
# usage: gnaw init [--no-workflows] [--installed] [DIR]
#
# Adds to the project in DIR (default: here) a first property, the files that build it with CMake
# or else Make, a copy of gnaw, .clusterfuzzlite/, and GitHub workflows that fuzz pull requests,
# fuzz in batches, prune the corpus and report coverage. A file that exists is never changed.
#
#   --no-workflows  omit .github/ and .clusterfuzzlite/
#   --installed     build with the installed gnaw, and make no copy. Implies --no-workflows, since
#                   ClusterFuzzLite's container has no gnaw
set -euo pipefail
share_directory=$(realpath "$(dirname "$0")/..")
# shellcheck source=cmake/common.sh
source "$share_directory/drop-in/common.sh"

adds_workflows=true uses_installed_gnaw=false project_directory=''
for argument; do
  case $argument in
  --help | -h) print_help && exit ;;
  --no-workflows) adds_workflows=false ;;
  --installed) adds_workflows=false uses_installed_gnaw=true ;;
  -*) raise_usage_error "unknown flag $argument; see gnaw init --help" ;;
  *)
    [[ -z $project_directory ]] ||
      raise_usage_error "expected one DIR, but got $project_directory and $argument"
    require_directory "$argument"
    project_directory=$argument
    ;;
  esac
done
CDPATH='' cd "${project_directory:-.}"

# ClusterFuzzLite maps changed files to targets only if the source is in /src/REPOSITORY_NAME.
print_repository_name() {
  local url
  url=$(git config --get remote.origin.url 2>/dev/null) || url=$PWD
  printf '%s' "$url" | LC_ALL=C sed -zE 's,/*$,,; s,.*[/:],,; s,\.git$,,; s,[^A-Za-z0-9._-]+,-,g'
}

# usage: add_files SOURCE_DIRECTORY PATH_PREFIX [SED_SCRIPT]
add_files() {
  local file path
  while IFS= read -r file; do
    path=$2$file
    if [[ $path == .@(github|clusterfuzzlite)/* ]] && ! $adds_workflows; then
      continue
    elif [[ -e $path || -L $path ]]; then
      echo "kept     $path"
    else
      (set -o noclobber && mkdir -p "$(dirname "$path")" && sed "${3-}" "$1/$file" >"$path") ||
        raise_usage_error "cannot write $path"
      [[ $path != *.sh ]] || chmod +x "$path"
      echo "created  $path"
    fi
  done < <(find "$1" -type f -printf '%P\n' | LC_ALL=C sort)
}

if [[ -f CMakeLists.txt ]]; then build_system=cmake; else build_system='make'; fi
substitutions="s/@REPOSITORY_NAME@/$(print_repository_name)/"
if $uses_installed_gnaw; then
  # shellcheck disable=SC2016 # Make expands $(shell).
  substitutions+='
    s/^add_subdirectory(gnaw)/find_package(gnaw 1 REQUIRED)/
    s,^include gnaw/,GNAW_INSTALLED = 1\ninclude $(shell pkg-config --variable=drop_in gnaw-test)/,'
fi
add_files "$share_directory/templates/all" '' "$substitutions"
add_files "$share_directory/templates/$build_system" '' "$substitutions"

if $uses_installed_gnaw; then
  :
elif [[ -e properties/gnaw/gnaw.c ]] &&
  ! cmp -s properties/gnaw/gnaw.c "$share_directory/drop-in/gnaw.c"; then
  # Files of two versions do not work together.
  echo "kept     properties/gnaw/, which differs from this gnaw; to upgrade, delete it and rerun"
else
  # With a copy, ClusterFuzzLite's container and every checkout build with nothing installed.
  add_files "$share_directory/drop-in" properties/gnaw/
fi

echo
if [[ $build_system == cmake ]]; then
  cat <<'END'
Add these lines to the end of CMakeLists.txt:

  enable_testing()
  add_subdirectory(properties)

Then name your library in properties/CMakeLists.txt, and run:

  CC=clang-22 CXX=clang++-22 cmake -B build-clang && cmake --build build-clang
  ctest --test-dir build-clang              # replay the corpus and search briefly
  build-clang/properties/properties_fuzz    # fuzz
END
else
  cat <<'END'
Name your sources in properties/Makefile, and run:

  make -C properties test    # replay the corpus and search briefly
  make -C properties fuzz    # fuzz
END
fi
echo
echo "Write your properties in properties/first.c."
! $adds_workflows || echo "Once you push these files to GitHub, every pull request is fuzzed."
