# Rewrites a dictionary or an options file in the form that libFuzzer and OSS-Fuzz parse, or names
# the first line that has no such form and exits with status 2.
#
#   LC_ALL=C name=NAME awk -v format=dict|options -f normalize.awk < FILE

BEGIN {
  RS = "\r\n|\r|\n"
  for (code = 1; code < 256; code++) byte_codes[sprintf("%c", code)] = code
}

NR == 1 { sub(/^\357\273\277/, "") }
{ gsub(/^[ \t]+|[ \t]+$/, "") }
/^(#|$)/ { next }
format == "dict" { print_token($0) }
format == "options" && !/^;/ { print_option($0) }

function reject_line(reason) {
  printf "gnaw bundle: %s:%d: %s\n", ENVIRON["name"], NR, reason > "/dev/stderr"
  exit 2
}

# libFuzzer accepts only printable ASCII, and the escapes \\, \" and \xHH.
function print_token(line,    text, escaped) {
  if (line !~ /".*"$/) reject_line("expected \"TOKEN\" or NAME=\"TOKEN\", alone on its line")
  text = substr(line, index(line, "\"") + 1)
  sub(/"$/, "", text)
  while (text != "") {
    if (match(text, /^([] !#-[^-~]+|\\[\\"]|\\x[0-9A-Fa-f][0-9A-Fa-f])/)) {
      escaped = escaped substr(text, 1, RLENGTH)
      text = substr(text, RLENGTH + 1)
    } else if (text ~ /^\\/) {
      reject_line("invalid escape " substr(text, 1, 2) "; use \\\\, \\\" or \\xHH")
    } else {
      escaped = escaped sprintf("\\x%02x", byte_codes[substr(text, 1, 1)])
      text = substr(text, 2)
    }
  }
  # libFuzzer rejects an empty token, which could not change an input anyway.
  if (escaped != "") print "\"" escaped "\""
}

# OSS-Fuzz parses these with Python's configparser, and ignores the whole file after an error.
function print_option(line,    key) {
  sub(/[ \t]+[#;].*/, "", line)
  if (line ~ /^\[[ \t]*[A-Za-z_]+[ \t]*\]$/) {
    gsub(/[ \t]/, "", line)
    section = tolower(line)
    if (is_defined[section]++) reject_line("duplicate section " section)
    print section
    return
  }
  if (!match(line, /^[A-Za-z_][A-Za-z0-9_]*[ \t]*[=:][ \t]*/))
    reject_line("expected [SECTION] or NAME = VALUE, as in max_len = 100")
  if (section == "") reject_line("expected a section, such as [libfuzzer], before this option")
  key = line
  sub(/[ \t=:].*/, "", key)
  if (section != "[env]") key = tolower(key)
  if (is_defined[section, key]++) reject_line("duplicate option " key " in " section)
  print key " = " substr(line, RLENGTH + 1)
}
