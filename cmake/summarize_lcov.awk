# Reads lcov's format. Prints a summary with each file's uncovered lines as ranges, and writes them
# as "FILE:LINE: TEXT" to the file that the environment variable UNCOVERED_PATH names.

BEGIN {
  uncovered_path = ENVIRON["UNCOVERED_PATH"]
  directory = ENVIRON["PWD"] "/"
  max_range_count = 12
  printf "" > uncovered_path
}

/^SF:/ {
  path = substr($0, 4)
  name = index(path, directory) == 1 ? substr(path, length(directory) + 1) : path
  line_count = covered_count = range_count = range_start = read_count = 0
  ranges = ""
}

/^DA:/ {
  split(substr($0, 4), fields, ",")
  line_count++
  if (fields[2] > 0) {
    covered_count++
    end_range()
    next
  }
  range_end = fields[1] + 0
  if (!range_start) range_start = range_end
  for (text = ""; read_count < range_end && (getline text < path) > 0;) read_count++
  print name ":" range_end ": " text > uncovered_path
}

/^end_of_record/ {
  end_range()
  close(path)
  if (line_count) print_row(covered_count, line_count, name ranges)
  total_covered_count += covered_count
  total_line_count += line_count
}

END { if (total_line_count) print_row(total_covered_count, total_line_count, "lines in all") }

function end_range() {
  if (range_start && ++range_count <= max_range_count)
    ranges = ranges (range_count > 1 ? ", " : "; not covered: ") range_start \
        (range_end > range_start ? "-" range_end : "")
  if (range_start && range_count == max_range_count + 1) ranges = ranges ", ..."
  range_start = 0
}

# The percentage is rounded down, so that 100% means every line.
function print_row(covered, total, description) {
  printf "%3d%% %13s  %s\n", int(100 * covered / total), covered "/" total, description
}
