# Joins gnaw's sources into one file.
#
#   awk -v root=DIR -v output=FILE -v prologue=FILE -v epilogue=FILE -f amalgamate.awk \
#     FILE... [part=NAME FILE...]...
#
# Private headers come first, each once. A name with internal linkage gets a numeric suffix if a
# header or an earlier source declares it too. A source file's macros are undefined at its end.
# Tags are not renamed: tests/structure checks that they are unique. A line
# `#embed "FILE" suffix(, 0)` becomes string literals, so FILE must be text.

BEGIN {
  print_file(prologue)
  for (argument = 1; argument < ARGC; argument++)
    if (ARGV[argument] !~ /^part=/) print_included_headers(ARGV[argument])
  for (argument = 1; argument < ARGC; argument++) {
    if (ARGV[argument] !~ /^part=/) {
      print_source(ARGV[argument], "_" argument)
      continue
    }
    if (is_in_part++) emit("#endif\n")
    emit("#if GNAW_PARTS & GNAW_PART_" substr(ARGV[argument], length("part=") + 1) "\n")
  }
  if (is_in_part) emit("#endif\n")
  print_file(epilogue)
  exit
}

function emit(text) { printf "%s", text > output }

function print_file(path,    line) {
  while ((getline line < path) > 0) emit(line "\n")
}

function is_readable(path,    line, status) {
  status = (getline line < path)
  close(path)
  return status >= 0
}

# Fills `lines` from index 1, and returns the line count.
function read_lines(path, lines,    line_count, line) {
  while ((getline line < path) > 0) lines[++line_count] = line
  close(path)
  return line_count
}

# Returns the path of the private header that `line` of the file `path` includes, or "".
function find_private_header(path, line,    parts) {
  if (line !~ /^#include "/) return ""
  split(line, parts, "\"")
  sub(/[^\/]*$/, "", path)
  if (is_readable(path parts[2])) return path parts[2]
  if (is_readable(root "/runtime/" parts[2])) return root "/runtime/" parts[2]
  if (is_readable(root "/harness/" parts[2])) return root "/harness/" parts[2]
  return ""
}

function print_included_headers(path,    lines, line_count, i, header) {
  line_count = read_lines(path, lines)
  for (i = 1; i <= line_count; i++) {
    header = find_private_header(path, lines[i])
    if (header == "" || is_printed[header]++) continue
    print_included_headers(header)
    print_source(header, "")
  }
}

# Appends the tokens of `line` to token[1..token_count]. gap[i] holds the whitespace and comments
# before token[i].
function tokenize(line,    size, is_directive) {
  is_directive = line ~ /^#/ || continues_directive
  continues_directive = is_directive && line ~ /\\$/
  while (line != "") {
    if (in_comment) {
      size = index(line, "*/")
      in_comment = !size
      size = in_comment ? length(line) : size + 1
    } else if (substr(line, 1, 2) == "/*") {
      in_comment = 1
      size = 2
    } else if (match(line, /^([ \t]+|\/\/.*|#include.*)/)) {
      size = RLENGTH
    } else {
      # A number may have digit separators.
      match(line, /^([0-9]('?[A-Za-z0-9_.])*|[A-Za-z0-9_]+|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'|->|.)/)
      token[++token_count] = substr(line, 1, RLENGTH)
      in_directive[token_count] = is_directive
      gap[token_count + 1] = ""
      line = substr(line, RLENGTH + 1)
      continue
    }
    gap[token_count + 1] = gap[token_count + 1] substr(line, 1, size)
    line = substr(line, size + 1)
  }
  gap[token_count + 1] = gap[token_count + 1] "\n"
}

# Returns the index of the bracket that closes the one at index `i`.
function find_closing_bracket(i,    depth) {
  for (; i < token_count; i++) {
    depth += (token[i] ~ /^[[(]$/) - (token[i] ~ /^[])]$/)
    if (!depth) break
  }
  return i
}

# Copies the tokens to code[1..], without directives, attributes and the underlying types of enums.
# token_index[] maps each back to token[]. Returns their count.
function filter_code(code, token_index,    i, count) {
  for (i = 1; i <= token_count; i++) {
    if (in_directive[i]) continue
    if (token[i] == "[" && token[i + 1] == "[") {
      i = find_closing_bracket(i)
    } else if (token[i] == "__attribute__") {
      i = find_closing_bracket(i + 1)
    } else if (token[i] == ":" && (code[count] == "enum" || code[count - 1] == "enum") &&
        token[i + 2] ~ /^([{;]|[a-z]+)$/) {
      while (token[i + 1] !~ /^[{;]$/ && i < token_count) i++
    } else {
      code[++count] = token[i]
      token_index[count] = i
    }
  }
  return count
}

# Fills `declared` with the ordinary identifiers that have file scope and no external linkage, and
# sets is_member[i] where token[i] declares a member.
function find_internal_names(declared, is_member,    code, token_index, count, i, text, previous,
    following, brace_depth, brace_kind, bracket_depth, is_internal, in_initializer) {
  count = filter_code(code, token_index)
  for (i = 1; i <= count; i++) {
    text = code[i]; previous = code[i - 1]; following = code[i + 1]
    if (text == "{") {
      brace_kind[++brace_depth] = previous ~ /^(struct|union|enum)$/ ? previous : \
          code[i - 2] ~ /^(struct|union|enum)$/ ? code[i - 2] : "block"
    } else if (text == "}") {
      if (brace_kind[brace_depth--] == "block" && !brace_depth && !in_initializer) is_internal = 0
    } else if (text == "(" || text == "[") {
      bracket_depth++
    } else if (text == ")" || text == "]") {
      bracket_depth--
    } else if (!brace_depth && !bracket_depth && text ~ /^[=;,]$/) {
      in_initializer = text == "="
      if (text == ";") is_internal = 0
    } else if (!brace_depth && !bracket_depth && text ~ /^(static|typedef|constexpr)$/) {
      is_internal = 1
    } else if (text !~ /^[A-Za-z]/ || previous ~ /^(struct|union|enum)$/) {
      continue
    } else if (brace_depth && brace_kind[brace_depth] == "enum") {
      if (brace_kind[1] != "block" && !bracket_depth && previous ~ /^[{,]$/) declared[text]
    } else if (brace_depth && brace_kind[brace_depth] != "block") {
      if (following ~ /^[;,:[]$/ || previous == "*" && following == ")")
        is_member[token_index[i]] = 1
    } else if (!brace_depth && is_internal && !in_initializer) {
      # These names start a type, as in `static GNAW_VECTOR(int) numbers`.
      if (following == "(" && text ~ /^(typeof|typeof_unqual|alignas|[A-Z0-9_]+)$/) continue
      if (!bracket_depth && following ~ /^[(=;,[]$/ && following code[i + 2] != "(*") declared[text]
      if (bracket_depth == 1 && code[i - 2] previous == "(*") declared[text]
    }
  }
}

# Tokenizes the file that the #embed directive `line` of the file `path` names, as string literals.
function tokenize_embedded_file(path, line,    parts, lines, line_count, i) {
  split(line, parts, "\"")
  sub(/[^\/]*$/, "", path)
  line_count = read_lines(path parts[2], lines)
  for (i = 1; i <= line_count; i++) {
    gsub(/["?\\]/, "\\\\&", lines[i])
    tokenize("\"" lines[i] "\\n\"")
  }
}

# Prints the file `path`. A name that is already taken gets `suffix`, which is "" for a header.
function print_source(path, suffix,    lines, line_count, i, declared, is_member, is_renamed, name,
    undefinitions) {
  token_count = 0
  gap[1] = ""
  line_count = read_lines(path, lines)
  for (i = 1; i <= line_count; i++)
    if (lines[i] ~ /^#embed "/) tokenize_embedded_file(path, lines[i])
    else if (find_private_header(path, lines[i]) == "") tokenize(lines[i])
  token[token_count + 1] = token[token_count + 2] = ""
  find_internal_names(declared, is_member)
  for (name in declared)
    if (is_taken[name]++) is_renamed[name]

  emit("\n/* ---- " substr(path, length(root) + 2) " ---- */\n")
  for (i = 1; i <= token_count; i++) {
    emit(gap[i] token[i])
    if (token[i] in is_renamed && !(i in is_member) &&
        token[i - 1] !~ /^(\.|->|struct|union|enum)$/) emit(suffix)
    if (suffix != "" && token[i - 2] token[i - 1] == "#define")
      undefinitions = undefinitions "#undef " token[i] "\n"
  }
  emit(gap[token_count + 1] undefinitions)
}
