# Converts the output of `gcov --stdout` to lcov's format, and sums the counts of each line.
# Omits the headers of the system and of gnaw, as llvm-cov does.

/^ *-: *0:Source:/ {
  path = $0
  sub(/^ *-: *0:Source:/, "", path)
  is_omitted = path ~ /^\/usr\/(local\/)?include\/|\/include\/c\+\+\/|\/gnaw(\.c|[^\/]*\.h)$/
  if (!is_omitted && !(path in last_line)) {
    paths[++path_count] = path
    last_line[path] = 0
  }
  section++
  next
}

# A line recurs in its section for each instance of a template, after its total.
!is_omitted && /^ *([0-9]+\*?|#####|=====): *[0-9]+:/ {
  split($0, fields, ":")
  line = fields[2] + 0
  if (is_counted[section, line]++) next
  counts[path, line] += fields[1]
  if (line > last_line[path]) last_line[path] = line
}

END {
  for (i = 1; i <= path_count; i++) {
    path = paths[i]
    if (!last_line[path]) continue
    print "SF:" path
    line_count = covered_count = 0
    for (line = 1; line <= last_line[path]; line++) {
      if (!((path, line) in counts)) continue
      printf "DA:%d,%.0f\n", line, counts[path, line]
      line_count++
      covered_count += counts[path, line] > 0
    }
    printf "LF:%d\nLH:%d\nend_of_record\n", line_count, covered_count
  }
}
