#include "generators/regex/set_parser.h"

#include "base/utf8.h"

/* The result of parsing an element that adds a set, and so cannot be the bound of a range. */
constexpr uint32_t NOT_A_CODE_POINT = UINT32_MAX;

static uint32_t parse_literal_character(struct gnaw_regex_scanner *scanner) {
  uint32_t code_point = 0;
  size_t size = gnaw_read_utf8((const uint8_t *)scanner->cursor,
                               (size_t)(scanner->end - scanner->cursor), &code_point);
  if (size == 0) return gnaw_reject_pattern(scanner, "the pattern is not UTF-8");
  scanner->cursor += size;
  return code_point;
}

static uint32_t parse_hex_escape(struct gnaw_regex_scanner *scanner, size_t unbraced_digit_count) {
  bool is_braced = gnaw_accept_syntax(scanner, "{");
  size_t digit_count = strspn(scanner->cursor, "0123456789abcdefABCDEF");
  if (is_braced ? digit_count < 1 || digit_count > 6 || scanner->cursor[digit_count] != '}'
                : digit_count < unbraced_digit_count)
    return gnaw_reject_pattern(
        scanner,
        "\\x needs two hexadecimal digits, \\u four and \\U eight, or up to six in braces");
  uint32_t value = 0;
  for (size_t i = is_braced ? digit_count : unbraced_digit_count; i > 0; i--, scanner->cursor++)
    value = value * 16 + ((uint8_t)*scanner->cursor & 15U) + (*scanner->cursor > '9' ? 9 : 0);
  scanner->cursor += is_braced;
  if (value > GNAW_MAX_CODE_POINT)
    return gnaw_reject_pattern(scanner, "the last code point is 10FFFF");
  return value;
}

static uint32_t parse_octal_escape(struct gnaw_regex_scanner *scanner) {
  uint32_t value = 0;
  for (int i = 0; i < 3 && gnaw_is_next_one_of(scanner, "01234567"); i++)
    value = value * 8 + (uint32_t)(*scanner->cursor++ - '0');
  return value;
}

static void parse_property(struct gnaw_regex_scanner *scanner, gnaw_range_list *ranges,
                           bool is_negated) {
  bool is_braced = gnaw_accept_syntax(scanner, "{");
  is_negated ^= is_braced && gnaw_accept_syntax(scanner, "^");
  size_t start = ranges->count, size = is_braced ? strcspn(scanner->cursor, "}") : 1;
  if (!scanner->cursor[is_braced ? size : 0] ||
      !gnaw_add_unicode_property(ranges, scanner->cursor, size)) {
    gnaw_reject_pattern(scanner, "unknown Unicode property");
    return;
  }
  scanner->cursor += size + is_braced;
  if (is_negated) gnaw_invert_ranges(ranges, start);
}

/* Parses \d, \w, \s, \h or \p, or its upper-case complement, after the backslash. */
static bool parse_class_escape(struct gnaw_regex_scanner *scanner, gnaw_range_list *ranges) {
  if (!gnaw_is_next_one_of(scanner, "dwshpDWSHP")) return false;
  bool is_negated = *scanner->cursor < 'a';
  int letter = *scanner->cursor++ | 0x20;
  if (letter == 'p') {
    parse_property(scanner, ranges, is_negated);
    return true;
  }
  const char *name = letter == 'd'   ? "digit"
                     : letter == 'w' ? "word"
                     : letter == 's' ? "space"
                                     : "blank";
  size_t start = ranges->count;
  gnaw_add_posix_class(ranges, name, strlen(name));
  if (is_negated) gnaw_invert_ranges(ranges, start);
  return true;
}

static bool is_ascii_alphanumeric(char c) {
  return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static uint32_t parse_regex_escape(struct gnaw_regex_scanner *scanner, gnaw_range_list *ranges,
                                   bool is_in_brackets) {
  static const char control_letters[] = "abtnvfr"; /* from '\a' */
  if (!*scanner->cursor) return gnaw_reject_pattern(scanner, "a backslash ends the pattern");
  if (parse_class_escape(scanner, ranges)) return NOT_A_CODE_POINT;
  if (gnaw_accept_syntax(scanner, "x")) return parse_hex_escape(scanner, 2);
  if (gnaw_accept_syntax(scanner, "u")) return parse_hex_escape(scanner, 4);
  if (gnaw_accept_syntax(scanner, "U")) return parse_hex_escape(scanner, 8);
  if (gnaw_accept_syntax(scanner, "e")) return 0x1b;
  if (gnaw_is_next_one_of(scanner, control_letters))
    return '\a' + (uint32_t)(strchr(control_letters, *scanner->cursor++) - control_letters);
  if (*scanner->cursor == 'c' && scanner->cursor[1] >= '@' && scanner->cursor[1] <= 'z') {
    scanner->cursor += 2;
    return (uint8_t)scanner->cursor[-1] & 31U;
  }
  size_t octal_count = strspn(scanner->cursor, "01234567");
  if (*scanner->cursor == '0' || octal_count >= (is_in_brackets ? 1 : 3))
    return parse_octal_escape(scanner);
  if (!is_in_brackets && gnaw_is_next_one_of(scanner, "123456789gk"))
    return gnaw_reject_pattern(scanner, "backreferences are not supported");
  if (!is_in_brackets && gnaw_is_next_one_of(scanner, "<>"))
    return gnaw_reject_pattern(scanner,
                               "\\< and \\> are word boundaries in GNU syntax and literals "
                               "in Perl's; write \\b, or remove the backslash");
  if (is_ascii_alphanumeric(*scanner->cursor))
    return gnaw_reject_pattern(scanner, "this escape is not supported");
  return parse_literal_character(scanner);
}

/* Parses [:name:] after its first two characters. */
static uint32_t parse_posix_class(struct gnaw_regex_scanner *scanner, gnaw_range_list *ranges) {
  bool is_negated = gnaw_accept_syntax(scanner, "^");
  size_t start = ranges->count, size = strcspn(scanner->cursor, ":]");
  if (scanner->cursor[size] != ':' || scanner->cursor[size + 1] != ']' ||
      !gnaw_add_posix_class(ranges, scanner->cursor, size))
    return gnaw_reject_pattern(scanner, "unknown class name");
  scanner->cursor += size + 2;
  if (is_negated) gnaw_invert_ranges(ranges, start);
  return NOT_A_CODE_POINT;
}

/* Whether [.x.] or [=x=] is next. Without its terminator, the [ is a literal. */
static bool is_collating_element(const char *text) {
  if (text[0] != '[' || (text[1] != '.' && text[1] != '=') || !text[2]) return false;
  const char *close = strchr(text + 3, ']');
  return close && close > text + 3 && close[-1] == text[1] && (text[2] != ']' || close == text + 4);
}

static uint32_t parse_bracket_element(struct gnaw_regex_scanner *scanner, gnaw_range_list *ranges) {
  if (gnaw_accept_syntax(scanner, "\\")) return parse_regex_escape(scanner, ranges, true);
  if (gnaw_accept_syntax(scanner, "[:")) return parse_posix_class(scanner, ranges);
  if (!is_collating_element(scanner->cursor)) return parse_literal_character(scanner);
  const char *terminator = scanner->cursor[1] == '.' ? ".]" : "=]";
  scanner->cursor += 2;
  uint32_t code_point = parse_literal_character(scanner);
  if (gnaw_accept_syntax(scanner, terminator)) return code_point;
  return gnaw_reject_pattern(scanner, "[. .] and [= =] must contain one character");
}

static void parse_bracket_item(struct gnaw_regex_scanner *scanner, gnaw_range_list *ranges) {
  uint32_t first = parse_bracket_element(scanner, ranges), last = first;
  if (first == NOT_A_CODE_POINT) return;
  if (scanner->cursor[0] == '-' && scanner->cursor[1] && scanner->cursor[1] != ']') {
    scanner->cursor++;
    last = parse_bracket_element(scanner, ranges);
  }
  if (last == NOT_A_CODE_POINT || last < first)
    gnaw_reject_pattern(scanner, "a range needs two characters in ascending order");
  else
    gnaw_add_range(ranges, first, last);
}

/* Inverting twice sorts and merges. */
static void normalize_ranges(gnaw_range_list *ranges, size_t start) {
  gnaw_invert_ranges(ranges, start);
  gnaw_invert_ranges(ranges, start);
}

static void parse_bracket_items(struct gnaw_regex_scanner *scanner, gnaw_range_list *ranges) {
  constexpr size_t MAX_UNMERGED_RANGES = 1 << 16;
  size_t start = ranges->count;
  do {
    if (!*scanner->cursor) {
      gnaw_reject_pattern(scanner, "a [ is not closed");
      return;
    }
    parse_bracket_item(scanner, ranges);
    if (ranges->count - start > MAX_UNMERGED_RANGES) normalize_ranges(ranges, start);
  } while (!gnaw_accept_syntax(scanner, "]"));
}

void gnaw_parse_character_set(struct gnaw_regex_scanner *scanner, struct gnaw_regex_flags flags,
                              gnaw_range_list *ranges) {
  size_t start = ranges->count;
  bool is_negated = false;
  if (!flags.is_quoted && gnaw_accept_syntax(scanner, ".")) {
    is_negated = true;
    if (!flags.dot_matches_newline) gnaw_add_range(ranges, '\n', '\n');
  } else if (!flags.is_quoted && gnaw_accept_syntax(scanner, "[")) {
    is_negated = gnaw_accept_syntax(scanner, "^");
    parse_bracket_items(scanner, ranges);
  } else {
    uint32_t code_point = !flags.is_quoted && gnaw_accept_syntax(scanner, "\\")
                              ? parse_regex_escape(scanner, ranges, false)
                              : parse_literal_character(scanner);
    if (code_point != NOT_A_CODE_POINT) gnaw_add_range(ranges, code_point, code_point);
  }
  if (flags.ignores_case) {
    normalize_ranges(ranges, start);
    gnaw_add_case_variants(ranges, start);
  }
  if (is_negated)
    gnaw_invert_ranges(ranges, start);
  else
    normalize_ranges(ranges, start);
}
