/* Properties of the regex engine and the TZif parser. */
#include "base/buffer.h"
#include "generators/regex/match_writer.h"
#include "generators/time/calendar.h"
#include "generators/time/tzif.h"

#include <gnaw.h>
#include <stdlib.h>
#include <string.h>

static struct gnaw_dfa *compile_for_case(const char *pattern, const char **error) {
  struct gnaw_regex_tree tree = gnaw_parse_regex(pattern);
  *error = tree.error;
  struct gnaw_dfa *dfa = tree.error ? nullptr : gnaw_create_dfa(&tree, error);
  gnaw_free_regex_tree(&tree);
  if (dfa) GNAW_DEFER(gnaw_free_dfa, dfa);
  GNAW_CHECK_LE(tree.error_offset, strlen(pattern));
  return dfa;
}

static char *decode_for_case(struct gnaw_dfa *dfa, const void *data, size_t size) {
  struct gnaw_slice input = {data, size};
  size_t text_size = gnaw_normalize_match(dfa, input, nullptr, 0);
  char *text = gnaw_alloc(text_size + 1);
  GNAW_CHECK_EQ(gnaw_normalize_match(dfa, input, (uint8_t *)text, text_size), text_size);
  return text;
}

GNAW_PROPERTY(regex_decoding_is_idempotent_for_any_pattern, .timeout_ms = 20000) {
  const char *error, *pattern = gnaw_string("pattern", 0, 24,
                                            "a()|*+?[]^$.\\{},12-:=!<>ixmsbdwpPLQEu#' \n\xc3\xa9");
  struct gnaw_dfa *dfa = compile_for_case(pattern, &error);
  GNAW_CHECK_NE(dfa == nullptr, error == nullptr);
  GNAW_COVER("valid", 5, dfa);
  if (!dfa) return;
  gnaw_buffer input = gnaw_bytes("input", 0, 16);
  const char *text = decode_for_case(dfa, input.data, input.size);
  GNAW_CHECK_UTF8(text, strlen(text));
  GNAW_CHECK_EQ(decode_for_case(dfa, text, strlen(text)), text);
}

/* A reference matcher over texts of up to MAX_TEXT_LENGTH characters. A pattern is drawn together
 * with its relation on each text: `ends[start]` has a bit for each offset at which it can end. */
constexpr size_t MAX_TEXT_LENGTH = 6;

struct reference_pattern {
  const char *syntax;
  unsigned ends[MAX_TEXT_LENGTH + 1];
};

static const char *concatenate(const char *prefix, const char *a, const char *separator,
                               const char *b, const char *suffix) {
  char *text = gnaw_format_text("%s%s%s%s%s", prefix, a, separator, b, suffix);
  GNAW_DEFER(free, text);
  return text;
}

static struct reference_pattern draw_atom(const char *text) {
  static const char *const atoms[] = {"a", "b", "-", ".", "[^a]", "", "^", "$", "\\b", "\\B"};
  size_t atom = gnaw_pick("atom", atoms, GNAW_ARRAY_LENGTH(atoms)), length = strlen(text);
  struct reference_pattern pattern = {.syntax = atoms[atom]};
  for (size_t i = 0; i <= length; i++) {
    char c = text[i];
    bool is_boundary = (i > 0 && text[i - 1] != '-') != (c && c != '-');
    const bool results[] = {c == 'a', c == 'b', c == '-',    c,           c && c != 'a',
                            true,     i == 0,   i == length, is_boundary, !is_boundary};
    pattern.ends[i] = (unsigned)results[atom] << (i + (atom < 5));
  }
  return pattern;
}

static unsigned apply_relation(const struct reference_pattern *pattern, unsigned starts) {
  unsigned ends = 0;
  for (size_t i = 0; i <= MAX_TEXT_LENGTH; i++)
    if (starts >> i & 1) ends |= pattern->ends[i];
  return ends;
}

static struct reference_pattern draw_reference_pattern(const char *text, size_t *budget) {
  enum { SEQUENCE, ALTERNATION, STAR, AHEAD, NOT_AHEAD, BEHIND, NOT_BEHIND };
  static const char *const prefixes[] = {"(", "(", "(", "(?=", "(?!", "(?<=", "(?<!"};
  GNAW_GROUP("pattern");
  if (!gnaw_recurse("compound", budget)) return draw_atom(text);
  size_t form = GNAW_WEIGHTED("form", {"sequence", 6}, {"alternation", 2}, {"star", 3},
                              {"ahead", 1}, {"not_ahead", 1}, {"behind", 1}, {"not_behind", 1});
  struct reference_pattern a = draw_reference_pattern(text, budget), b = {.syntax = ""};
  if (form <= ALTERNATION) b = draw_reference_pattern(text, budget);
  struct reference_pattern result = {.syntax = concatenate(prefixes[form], a.syntax,
                                                           form == ALTERNATION ? "|" : "", b.syntax,
                                                           form == STAR ? ")*" : ")")};
  for (size_t i = 0; i <= strlen(text); i++) {
    unsigned start = 1U << i, closure = start;
    for (size_t k = 0; k < MAX_TEXT_LENGTH; k++) closure |= apply_relation(&a, closure);
    unsigned ahead = a.ends[i] ? start : 0, behind = apply_relation(&a, ~0U) & start;
    const unsigned ends[] = {apply_relation(&b, a.ends[i]),
                             a.ends[i] | b.ends[i],
                             closure,
                             ahead,
                             start ^ ahead,
                             behind,
                             start ^ behind};
    result.ends[i] = ends[form];
  }
  return result;
}

GNAW_PROPERTY(regex_agrees_with_a_reference_matcher) {
  const char *error, *text = gnaw_string("text", 0, MAX_TEXT_LENGTH, "ab-");
  struct reference_pattern pattern = draw_reference_pattern(text, &(size_t){10});
  /* With .* around it, a pattern is tried at every offset. */
  bool is_search = gnaw_bool("search");
  bool is_expected =
      is_search ? apply_relation(&pattern, ~0U) : pattern.ends[0] >> strlen(text) & 1;
  const char *syntax = is_search ? concatenate(".*", pattern.syntax, "", "", ".*") : pattern.syntax;
  gnaw_note("/%s/", syntax);
  struct gnaw_dfa *dfa = compile_for_case(syntax, &error);
  GNAW_CHECK(dfa || strstr(error, "matches no"));
  GNAW_CHECK_EQ(dfa && strcmp(decode_for_case(dfa, text, strlen(text)), text) == 0, is_expected);
  GNAW_COVER("match", 10, is_expected);
}

static void append_big_endian(struct gnaw_byte_buffer *file, uint64_t value, size_t size) {
  while (size-- > 0) gnaw_append_bytes(file, &(uint8_t){(uint8_t)(value >> 8 * size)}, 1);
}

/* A well-formed version 1 block, then drawn counts, times, types and footer. */
static struct gnaw_slice draw_tzif_file(void) {
  struct gnaw_byte_buffer *file = gnaw_alloc(sizeof *file);
  GNAW_DEFER(gnaw_free_buffer, file);
  uint8_t header[44 + 6] = "TZif2";
  header[39] = 1;
  gnaw_append_bytes(file, header, sizeof header);
  uint8_t time_count = header[35] = gnaw_uint8("time_count", 0, 3);
  uint8_t type_count = header[39] = gnaw_uint8("type_count", 1, 3);
  gnaw_append_bytes(file, header, 44);
  int64_t time = INT64_MIN;
  for (size_t i = 0; i < time_count; i++) {
    time = gnaw_int("time", time, INT64_MAX);
    append_big_endian(file, (uint64_t)time, 8);
  }
  for (size_t i = 0; i < time_count; i++)
    append_big_endian(file, gnaw_index("type", type_count), 1);
  for (size_t i = 0; i < type_count; i++)
    append_big_endian(file, (uint64_t)gnaw_int("offset", -93601, 93601) << 16, 6);
  gnaw_append_text(file,
                   gnaw_regex("footer", "\n(<.>|A)-?\\d{1,4}(:\\d\\d)?B(-?\\d+)?"
                                        "(,(M\\d\\d?\\.\\d\\.\\d|J?\\d{1,4})(/-?\\d{1,4})?){2}"));
  struct gnaw_slice bytes = gnaw_get_buffer_slice(file);
  GNAW_OPTIONAL("corruption") {
    gnaw_buffer corrupted = gnaw_near_bytes("bytes", bytes.data, bytes.size);
    bytes = (struct gnaw_slice){corrupted.data, corrupted.size};
  }
  return bytes;
}

GNAW_PROPERTY(tzif_transitions_are_in_range) {
  struct gnaw_slice file = draw_tzif_file();
  struct gnaw_time_zone zone = {};
  bool is_valid = gnaw_parse_tzif(file, &zone);
  GNAW_DEFER(free, zone.transitions.items);
  int64_t min = gnaw_int("min", GNAW_MIN_TIME, GNAW_MAX_TIME);
  int64_t max = gnaw_int("max", min, GNAW_MAX_TIME);
  struct gnaw_random random = {gnaw_uint("seed", 0, UINT64_MAX)};
  struct gnaw_zone_transition transition;
  bool is_found = is_valid && gnaw_get_random_transition(&zone, &random, min, max, &transition);
  GNAW_COVER("found", 1, is_found);
  if (!is_found) return;
  GNAW_CHECK(transition.instant >= min && transition.instant <= max);
  GNAW_CHECK_NE(transition.offset_before, transition.offset_after);
}
