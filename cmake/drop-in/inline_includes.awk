# Prints the header ARGV[1], with each `#include "FILE"` replaced by FILE the first time, and
# dropped after that.

BEGIN { print_header(ARGV[1]) }

function print_header(path,    line, parts, status) {
  if (is_printed[path]++) return
  while ((status = getline line < path) > 0) {
    if (line ~ /^#include "/ && split(line, parts, "\"")) print_header(parts[2])
    else print line
  }
  if (status < 0) {
    print "cannot read " path > "/dev/stderr"
    exit 1
  }
}
