#!/usr/bin/env bash
# usage: gnaw bundle [--corpus=DIR] [--dict=FILE] [--options=FILE] [--out=DIR] PROGRAM
#
# Turns a fuzz program into what OSS-Fuzz and ClusterFuzzLite expect: for each property NAME,
# the executable NAME_fuzzer with its seed zip, dictionary and options.
#
#   --corpus=DIR    DIR/NAME/ holds the seeds; default corpus
#   --dict=FILE     the dictionary of a property that has no DIR/NAME.dict
#   --options=FILE  the options of a property that has no DIR/NAME.options
#   --out=DIR       the output directory; default $OUT
#
# Properties that are skipped or are expected to fail are left out. A plain LLVMFuzzerTestOneInput
# harness becomes one target, named after PROGRAM, and DIR itself holds its seeds.
#
# Each libFuzzer target then runs the four inputs of OSS-Fuzz's build check. The exit status is 1
# if a target fails them.
set -euo pipefail
script_directory=$(dirname "$0")
# shellcheck source=cmake/common.sh
source "$script_directory/common.sh"

corpus=corpus default_dictionary='' default_options='' output_directory=${OUT-} program=''
for argument; do
  value=${argument#*=}
  case $argument in
  --help | -h) print_help && exit ;;
  --corpus=*) require_directory "$value" && corpus=$value ;;
  --dict=*) require_file "$value" && default_dictionary=$value ;;
  --options=*) require_file "$value" && default_options=$value ;;
  --out=*) output_directory=$value ;;
  -*) raise_usage_error "unknown flag $argument; see gnaw bundle --help" ;;
  *)
    [[ -z $program ]] || raise_usage_error "expected one PROGRAM, but got $program and $argument"
    program=$argument
    ;;
  esac
done
[[ -n $output_directory ]] || raise_usage_error "set OUT or give --out=DIR"
[[ -f $program && -x $program ]] || raise_usage_error "PROGRAM '$program' is not an executable file"
grep -qaF 'gnaw: a fuzz program' "$program" ||
  raise_usage_error "$program is not linked with gnaw-fuzz"
output_directory=$(realpath -m -- "$output_directory") program=$(realpath -- "$program")
[[ $program != "$output_directory"/* ]] ||
  raise_usage_error "$program would count as a target; build it outside $output_directory"

temporary_directory=$(realpath "$(mktemp -d)")
trap 'rm -rf "$temporary_directory"' EXIT
staging_directory=$temporary_directory/staging
mkdir "$staging_directory"
export LLVM_PROFILE_FILE=/dev/null

# usage: stage_text_file TARGET dict|options PATH DEFAULT_PATH
stage_text_file() {
  local staged_path=$staging_directory/$1.$2 format=$2 path=$3
  [[ -f $path ]] || path=$4
  [[ -n $path ]] || return 0
  [[ $(tr -cd '\0' <"$path" | wc -c) == 0 ]] ||
    raise_usage_error "$path has NUL bytes; save it as UTF-8, not UTF-16"
  LC_ALL=C name=$path awk -v "format=$format" -f "$script_directory/normalize.awk" \
    <"$path" >"$staged_path"
  # libFuzzer exits if its dictionary is empty.
  [[ -s $staged_path ]] || rm "$staged_path"
}

stage_target() {
  local target=$1 seed_directory=$2
  ln -s "$program" "$staging_directory/$target"
  if [[ -d $seed_directory &&
    -n $(cd -- "$seed_directory" && find -L . -type f ! -path '*/.*' -print -quit) ]]; then
    command -v zip >/dev/null || raise_usage_error "zip is not installed"
    (cd -- "$seed_directory" &&
      zip -qrD "$staging_directory/${target}_seed_corpus.zip" . -x '.*' '*/.*')
  fi
  stage_text_file "$target" dict "$seed_directory.dict" "$default_dictionary"
  stage_text_file "$target" options "$seed_directory.options" "$default_options"
}

# Prints NAME=VALUE for each option of the target $1 in the section $2.
print_options() {
  [[ ! -f $1.options ]] || sed -n "/^\[$2\]/,/^\[/s/ *= */=/p" "$1.options"
}

# Runs the target $1 as OSS-Fuzz's bad_build_check does: with its dictionary and options, no seeds,
# and those of the runner's sanitizer options that decide whether an input fails.
run_build_check() (
  cd "$output_directory"
  local target=$1 flags=() log=$temporary_directory/log
  [[ ! -f $target.dict ]] || flags=("-dict=$target.dict")
  mapfile -tO "${#flags[@]}" flags < <(print_options "$target" libfuzzer | sed 's/^/-/')
  ASAN_OPTIONS=alloc_dealloc_mismatch=0:allocator_may_return_null=1:check_malloc_usable_size=0
  ASAN_OPTIONS+=:detect_odr_violation=0:detect_stack_use_after_return=1:handle_abort=1
  ASAN_OPTIONS+=:strict_memcmp=1:$(print_options "$target" asan)
  MSAN_OPTIONS=$(print_options "$target" msan)
  UBSAN_OPTIONS=silence_unsigned_overflow=1:$(print_options "$target" ubsan)
  export ASAN_OPTIONS MSAN_OPTIONS UBSAN_OPTIONS
  env -u OUT "./$target" -- -rss_limit_mb=2560 -timeout=25 "${flags[@]}" -seed=1337 -runs=4 \
    -artifact_prefix="$temporary_directory/" </dev/null &>"$log" || true
  grep -qa '^Done 4 runs' "$log" || { cat "$log" >&2 && false; }
)

if grep -qaF 'gnaw: a fuzz program of properties' "$program"; then
  is_raw_target=false
  names=$("$program" --list-targets) || raise_usage_error "$program cannot list its properties"
  [[ -n $names ]] || raise_usage_error "$program has no property to fuzz"
else
  is_raw_target=true names=$(sed -E 's/_fuzz(er)?$//; s/[^A-Za-z0-9_-]/_/g' <<<"${program##*/}")
fi

optional_files=()
for name in $names; do
  if $is_raw_target; then seed_directory=${corpus%/}; else seed_directory=$corpus/$name; fi
  stage_target "${name}_fuzzer" "$seed_directory"
  optional_files+=("${name}_fuzzer"{_seed_corpus.zip,.dict,.options})
done
publish_files "$staging_directory" "$output_directory" "${program##*/}" "${optional_files[@]}"
for name in $names; do echo "$output_directory/${name}_fuzzer"; done

# OSS-Fuzz checks other engines with their own drivers, and does not check these two builds.
[[ ${SANITIZER-} != @(coverage|introspector) ]] || exit 0
grep -qa 'Done %[a-z]* runs in' "$program" || exit 0
exit_status=0
for name in $names; do
  run_build_check "${name}_fuzzer" && continue
  echo "gnaw bundle: $name fails OSS-Fuzz's build check, which runs four inputs:" \
    "$output_directory/${name}_fuzzer -seed=1337 -runs=4" >&2
  exit_status=1
done
exit $exit_status
