# shellcheck shell=bash
# Functions for the scripts of the gnaw command.

# Prints the comment at the top of the script.
print_help() {
  sed -n '2,/^[^#]/s/^# \?//p' "$0"
}

raise_usage_error() {
  echo "gnaw $(basename "$0" .sh): $*" >&2
  exit 2
}

require_directory() {
  [[ -d $1 ]] || raise_usage_error "no such directory: $1"
}

require_file() {
  [[ -f $1 ]] || raise_usage_error "no such file: $1"
}

# usage: publish_files STAGING_DIRECTORY OUTPUT_DIRECTORY OWNER [OBSOLETE_FILE...]
#
# Copies the files of STAGING_DIRECTORY to OUTPUT_DIRECTORY, and deletes the OBSOLETE_FILEs there
# that OWNER wrote. The manifest in OUTPUT_DIRECTORY has the checksum and owner of each file. If a
# file in the way is not as OWNER last wrote it, this exits with status 2 and changes nothing.
publish_files() {
  local staging_directory=$1 output_directory=$2 owner=$3 obsolete_files=("${@:4}")
  local manifest=$output_directory/.gnaw-manifest.tsv header='# The files that gnaw wrote here'
  local files file checksum file_owner
  local -A checksums=() owners=() new_checksums=()

  mkdir -p -- "$output_directory" || raise_usage_error "cannot create $output_directory"
  # A parallel build may publish several programs at once.
  exec 9<"$output_directory" && flock 9
  if [[ -e $manifest || -L $manifest ]]; then
    [[ ! -L $manifest && $(head -n1 "$manifest") == "$header" ]] ||
      raise_usage_error "$manifest was not written by gnaw; move it away"
    while IFS=$'\t' read -r checksum file_owner file; do
      checksums[$file]=$checksum owners[$file]=$file_owner
    done < <(tail -n+2 "$manifest")
  fi

  mapfile -d '' files < <(find "$staging_directory" ! -type d -printf '%P\0' | LC_ALL=C sort -z)
  for file in "${files[@]}"; do
    new_checksums[$file]=$(compute_checksum "$staging_directory/$file")
    [[ -e $output_directory/$file || -L $output_directory/$file ]] || continue
    [[ ${owners[$file]-$owner} == "$owner" ]] ||
      raise_usage_error "${owners[$file]} and $owner both write $output_directory/$file;" \
        "rename one's property, or choose another --out"
    has_checksum "$output_directory/$file" "${checksums[$file]-${new_checksums[$file]}}" ||
      raise_usage_error "$output_directory/$file exists, and is not as gnaw wrote it;" \
        "delete it, or choose another --out"
  done

  for file in "${obsolete_files[@]}"; do
    if [[ ${owners[$file]-} == "$owner" ]] &&
      has_checksum "$output_directory/$file" "${checksums[$file]}"; then
      rm -- "$output_directory/$file"
    fi
  done
  for file in "${files[@]}"; do
    checksums[$file]=${new_checksums[$file]} owners[$file]=$owner
  done
  # --remove-destination leaves the other hard links of a file unchanged.
  cp -RL --remove-destination -- "$staging_directory/." "$output_directory" ||
    raise_usage_error "cannot write to $output_directory"
  {
    echo "$header"
    for file in "${!checksums[@]}"; do
      printf '%s\t%s\t%s\n' "${checksums[$file]}" "${owners[$file]}" "$file"
    done
  } >"$manifest"
  exec 9<&-
}

compute_checksum() {
  sha256sum <"$1" | cut -d' ' -f1
}

# Succeeds if $1 is a regular file, not a symbolic link, with the checksum $2.
has_checksum() {
  [[ -f $1 && ! -L $1 && $(compute_checksum "$1") == "$2" ]]
}
