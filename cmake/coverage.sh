#!/usr/bin/env bash
# usage: gnaw coverage [FLAG...] SOURCE... [COMPILER FLAG...]
#        gnaw coverage [FLAG...] PROGRAM
#
# Replays every saved input, prints the lines that none reaches, and writes lcov.info, uncovered.txt
# and index.html. Sources are built with $CLANG, $CC, clang or cc, whichever is found first. A
# compiler flag that starts with two dashes goes after a bare "--". A program must have been built
# by gcc with --coverage -fprofile-abs-path, or by clang with -fprofile-instr-generate
# -fcoverage-mapping.
#
#   --property=NAME  only this property
#   --corpus=DIR     the committed corpus; default corpus
#   --work=DIR       the working corpus; default .gnaw
#   --sample=N       also run N generated cases of each property; default 0
#   --out=DIR        the output directory; default .gnaw/coverage
#
# $LLVM_COV, $LLVM_PROFDATA and $GCOV default to the tools that belong to the compiler. With gcc,
# index.html needs lcov's genhtml.
set -euo pipefail
script_directory=$(realpath "$(dirname "$0")")
# shellcheck source=cmake/common.sh
source "$script_directory/common.sh"
compiler=${CLANG:-${CC:-$(command -v clang || echo cc)}}

corpus=corpus work_directory=.gnaw output_directory=.gnaw/coverage sample_count=0 selected_names=()
compiler_arguments=()
while (($#)); do
  argument=$1 value=${1#*=}
  shift
  case $argument in
  --help | -h) print_help && exit ;;
  --property=*) selected_names+=("$value") ;;
  --corpus=*) require_directory "$value" && corpus=$value ;;
  --work=*) require_directory "$value" && work_directory=$value ;;
  --sample=*)
    [[ $value =~ ^(0|[1-9][0-9]*)$ ]] || raise_usage_error "--sample needs a count, not '$value'"
    sample_count=$value
    ;;
  --out=?*) output_directory=$value ;;
  --) compiler_arguments+=("$@") && break ;;
  # To the compiler, -out=DIR would mean -o ut=DIR.
  --* | -property=* | -corpus=* | -work=* | -sample=* | -out=*)
    raise_usage_error "unknown flag $argument; see gnaw coverage --help." \
      "If it is for the compiler, put it after --"
    ;;
  *) compiler_arguments+=("$argument") ;;
  esac
done
((${#compiler_arguments[@]})) ||
  raise_usage_error "name the sources or a program; see gnaw coverage --help"

temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT
report_directory=$temporary_directory/report
mkdir "$report_directory" "$temporary_directory/profiles"

build_program() {
  local flags gnaw_flags prefix=$script_directory/../../..
  # Like make, this splits $CC into words.
  $compiler --version &>/dev/null || raise_usage_error "$compiler is not installed"
  if [[ $($compiler -dM -E -x c /dev/null) == *__clang__* ]]; then
    # In continuous mode (%c) the counters are mapped to the profile, so they survive a crash.
    flags=(-fprofile-instr-generate -fcoverage-mapping -mllvm -runtime-counter-relocation)
    profile_mode=%c
  else
    flags=(--coverage -fprofile-abs-path)
  fi
  program=$temporary_directory/program
  gnaw_flags=$(PKG_CONFIG_PATH=$(printf '%s:' "$prefix"/lib*/{,*/}pkgconfig) \
    pkg-config --cflags --libs gnaw-test)
  # xargs undoes pkg-config's quoting. The last -o wins.
  # shellcheck disable=SC2086
  xargs $compiler "${flags[@]}" "${compiler_arguments[@]}" -o "$program" <<<"$gnaw_flags" ||
    raise_usage_error "the build failed"
}

program=${compiler_arguments[0]} profile_mode=''
if ((${#compiler_arguments[@]} == 1)) && cmp -sn4 -- "$program" <(printf '\177ELF'); then
  grep -qaE '__llvm_covmap|GCOV_PREFIX' "$program" || raise_usage_error \
    "$program was not built with -fprofile-instr-generate -fcoverage-mapping, or with --coverage"
  program=$(realpath "$program")
else
  build_program
fi

# usage: find_tool NAME PACKAGE [PATH]
find_tool() {
  local path=${3:-$($compiler -print-prog-name="$1" 2>/dev/null || echo "$1")}
  command -v "$path" || raise_usage_error "$path is not installed (Debian's package $2)"
}

if grep -qa __llvm_covmap "$program"; then
  write_report=write_llvm_report
  llvm_cov=$(find_tool llvm-cov llvm "${LLVM_COV-}")
  llvm_profdata=$(find_tool llvm-profdata llvm "${LLVM_PROFDATA-}")
else
  write_report=write_gcov_report
  # The gcov of a compiler such as gcc-16 has the same affixes.
  [[ ${compiler##* } =~ ^(.*)g(cc|\+\+)([^/]*)$ ]] &&
    sibling_gcov=$(command -v "${BASH_REMATCH[1]}gcov${BASH_REMATCH[3]}") || sibling_gcov=gcov
  gcov=$(find_tool gcov gcc "${GCOV:-$sibling_gcov}")
fi

# usage: run_program PROFILE_DIRECTORY TIMEOUT_SECONDS ARGUMENT...
run_program() {
  LLVM_PROFILE_FILE=$1/counts.profraw$profile_mode GCOV_PREFIX=$1 GCOV_PREFIX_STRIP=0 \
    timeout "$2" "$program" "${@:3}"
}

all_names=$(run_program "$temporary_directory/unused" 0 --list) ||
  raise_usage_error "cannot list the properties"
for name in "${selected_names[@]}"; do
  grep -qxF -- "$name" <<<"$all_names" || raise_usage_error "no property is named '$name'"
done
((${#selected_names[@]})) || mapfile -t selected_names <<<"$all_names"

# Replays the given inputs of the property $name. A failing input may end the process, so a failing
# batch is bisected.
replay_inputs() {
  local profile_directory=$temporary_directory/profiles/$((batch_count += 1))
  (run_program "$profile_directory" "$((10 + $#))" --property="$name" "$@" && exit) &>/dev/null &&
    return
  if (($# == 1)); then
    echo "gnaw coverage: $1 fails or is stale; its coverage may be incomplete" >&2
  else
    rm -rf "$profile_directory"
    replay_inputs "${@:1:$#/2}"
    replay_inputs "${@:$#/2+1}"
  fi
}

# Writes each passing sample of the property $name as a file in the directory $1.
write_samples() {
  mkdir "$1"
  run_program "$temporary_directory/unused" 0 --property="$name" --sample="$sample_count" |
    DIRECTORY=$1 awk '
      function write_case(    path) {
        path = ENVIRON["DIRECTORY"] "/" ++count ".case"
        if (text != "" && !has_failed) printf "%s", text > path
        close(path)
        text = has_failed = ""
      }
      /^# gnaw case / { write_case(); is_in_case = 1 }
      /^# this case fails/ { has_failed = 1 }
      is_in_case { text = text $0 "\n" }
      END { write_case() }' || echo "gnaw coverage: cannot generate cases of $name" >&2
}

batch_size=1000 batch_count=0 input_count=0
for name in "${selected_names[@]}"; do
  seed_directory=$corpus/$name sample_directory=$temporary_directory/samples-$name
  # The corpus of a plain harness has no subdirectories.
  [[ $name != LLVMFuzzerTestOneInput ]] || seed_directory=$corpus
  ((sample_count == 0)) || [[ -d $sample_directory ]] || write_samples "$sample_directory"
  mapfile -d '' inputs < <(find "$(realpath -m -- "$seed_directory")/" \
    "$(realpath -m -- "$work_directory/$name")/" "$sample_directory" \
    -xtype f ! -name '.*' -print0 2>/dev/null)
  echo "$name: ${#inputs[@]} inputs"
  input_count=$((input_count + ${#inputs[@]}))
  for ((index = 0; index < ${#inputs[@]}; index += batch_size)); do
    replay_inputs "${inputs[@]:index:batch_size}"
  done
done
((input_count)) || raise_usage_error "no inputs in $corpus/PROPERTY or $work_directory/PROPERTY;" \
  "run the fuzz program first, or add --sample=1000"

write_llvm_report() {
  local merged=$temporary_directory/merged
  "$llvm_profdata" merge -sparse "$temporary_directory"/profiles/*/*.profraw -o "$merged" ||
    raise_usage_error \
      "$llvm_profdata cannot read the profiles; set CLANG to the compiler that built the program"
  local arguments=("$program" -instr-profile="$merged" '-ignore-filename-regex=/gnaw(\.c|[^/]*\.h)$')
  "$llvm_cov" export "${arguments[@]}" -format=lcov >"$report_directory/lcov.info" ||
    raise_usage_error "$llvm_cov failed"
  "$llvm_cov" show "${arguments[@]}" -format=html -show-branches=count \
    -output-dir="$report_directory" || raise_usage_error "$llvm_cov failed"
}

# GCOV_PREFIX has moved each file of counts, and gcov needs the compiler's notes beside it.
print_gcov_counts() {
  local counts original
  while IFS= read -rd '' counts; do
    original=/${counts#"$temporary_directory"/profiles/*/}
    ln -s "${original%.gcda}.gcno" "${counts%.gcda}.gcno"
    "$gcov" --stdout "$counts" || raise_usage_error \
      "$gcov cannot read the counts; set CC to the compiler that built the program"
  done < <(find "$temporary_directory/profiles" -name '*.gcda' -print0)
}

write_gcov_report() {
  print_gcov_counts | awk -f "$script_directory/gcov_to_lcov.awk" >"$report_directory/lcov.info"
  [[ -s $report_directory/lcov.info ]] || raise_usage_error \
    "no line was counted; gcc's counts need an input that does not crash, and -fprofile-abs-path"
  ! command -v genhtml >/dev/null ||
    genhtml --quiet --no-function-coverage -o "$report_directory" "$report_directory/lcov.info" \
      >/dev/null || raise_usage_error "genhtml failed"
}

$write_report
summary=$(UNCOVERED_PATH=$report_directory/uncovered.txt \
  awk -f "$script_directory/summarize_lcov.awk" "$report_directory/lcov.info")
publish_files "$report_directory" "$output_directory" 'gnaw coverage'
printf '\n%s\n\n' "$summary"
for file in index.html lcov.info uncovered.txt; do
  [[ ! -e $report_directory/$file ]] || echo "wrote $output_directory/$file"
done
