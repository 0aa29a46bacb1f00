#include "generators/grammar/antlr_scanner.h"

#include "base/utf8.h"

static bool skip_antlr_comment(struct gnaw_grammar_reader *reader) {
  if (gnaw_accept_grammar_text(reader, "//")) {
    reader->cursor += strcspn(reader->cursor, "\r\n");
    return true;
  }
  uint32_t offset = gnaw_get_reader_offset(reader);
  if (!gnaw_accept_grammar_text(reader, "/*")) return false;
  while (!gnaw_accept_grammar_text(reader, "*/")) {
    if (!*reader->cursor) return gnaw_set_cfg_error(reader->cfg, offset, "a comment is not closed");
    reader->cursor++;
  }
  return true;
}

char gnaw_peek_antlr(struct gnaw_grammar_reader *reader) {
  do gnaw_skip_grammar_space(reader);
  while (skip_antlr_comment(reader));
  return gnaw_peek_grammar(reader);
}

bool gnaw_accept_antlr(struct gnaw_grammar_reader *reader, const char *punctuation) {
  return gnaw_peek_antlr(reader) && gnaw_accept_grammar_text(reader, punctuation);
}

void gnaw_expect_antlr(struct gnaw_grammar_reader *reader, char punctuation) {
  if (!gnaw_accept_antlr(reader, (char[]){punctuation, '\0'}))
    gnaw_report_unexpected_text(reader, (char[]){'\'', punctuation, '\'', '\0'});
}

struct gnaw_slice gnaw_read_antlr_name(struct gnaw_grammar_reader *reader) {
  gnaw_peek_antlr(reader);
  const char *start = reader->cursor;
  while (gnaw_is_word_character((uint8_t)gnaw_peek_grammar(reader)) &&
         !(reader->cursor[0] == '\xc2' && reader->cursor[1] == '\xa0'))
    reader->cursor++;
  return (struct gnaw_slice){(const uint8_t *)start, (size_t)(reader->cursor - start)};
}

struct gnaw_slice gnaw_expect_antlr_name(struct gnaw_grammar_reader *reader) {
  struct gnaw_slice name = gnaw_read_antlr_name(reader);
  if (name.size == 0) gnaw_report_unexpected_text(reader, "a name");
  return name;
}

bool gnaw_is_antlr_word(struct gnaw_slice name, const char *word) {
  return name.size == strlen(word) && gnaw_are_bytes_equal(name.data, word, name.size);
}

bool gnaw_accept_antlr_word(struct gnaw_grammar_reader *reader, const char *word) {
  struct gnaw_grammar_reader ahead = *reader;
  if (!gnaw_is_antlr_word(gnaw_read_antlr_name(&ahead), word)) return false;
  *reader = ahead;
  return true;
}

/* A quote that is not closed on its line is an ordinary character, such as an apostrophe. */
static void skip_code_character(struct gnaw_grammar_reader *reader) {
  char quote = *reader->cursor++;
  if (quote != '"' && quote != '\'') return;
  const char *cursor = reader->cursor;
  for (; *cursor && *cursor != quote && *cursor != '\n'; cursor++)
    cursor += *cursor == '\\' && cursor[1];
  if (*cursor == quote) reader->cursor = cursor + 1;
}

bool gnaw_skip_antlr_code(struct gnaw_grammar_reader *reader, const char brackets[static 2]) {
  if (gnaw_peek_antlr(reader) != brackets[0]) return false;
  uint32_t offset = gnaw_get_reader_offset(reader);
  size_t depth = 0;
  do {
    if (skip_antlr_comment(reader)) continue;
    char character = gnaw_peek_grammar(reader);
    if (!character) return gnaw_set_cfg_error(reader->cfg, offset, "'%c' is not closed", *brackets);
    depth += character == brackets[0];
    depth -= character == brackets[1];
    skip_code_character(reader);
  } while (depth > 0);
  return true;
}

static uint32_t read_unicode_escape(struct gnaw_grammar_reader *reader) {
  bool is_braced = gnaw_accept_grammar_text(reader, "{");
  const char *start = reader->cursor;
  uint32_t value = gnaw_read_grammar_number(reader, 16, is_braced ? SIZE_MAX : 4);
  if (value <= GNAW_MAX_CODE_POINT &&
      (is_braced ? gnaw_accept_grammar_text(reader, "}") : reader->cursor == start + 4))
    return value;
  reader->cursor = start;
  gnaw_report_unexpected_text(reader, "four hexadecimal digits, or a code point in braces");
  return 0;
}

static uint32_t read_antlr_character(struct gnaw_grammar_reader *reader, const char *closer) {
  static const char control_letters[] = "btn-fr"; /* from '\b' */
  if (gnaw_accept_grammar_text(reader, "\\")) {
    if (gnaw_accept_grammar_text(reader, "u")) return read_unicode_escape(reader);
    if (gnaw_is_grammar_at(reader, "btnfr"))
      return '\b' + (uint32_t)(strchr(control_letters, *reader->cursor++) - control_letters);
    if (gnaw_is_word_character((uint8_t)*reader->cursor))
      gnaw_report_unexpected_text(reader, "b, t, n, f, r, u or punctuation after a backslash");
  }
  uint32_t character = 0;
  size_t size = gnaw_read_utf8((const uint8_t *)reader->cursor,
                               strnlen(reader->cursor, GNAW_UTF8_MAX), &character);
  if (size == 0 || character == '\n' || character == '\r')
    gnaw_report_unexpected_text(reader, closer);
  else
    reader->cursor += size;
  return character;
}

void gnaw_read_antlr_literal(struct gnaw_grammar_reader *reader, gnaw_index_list *characters) {
  characters->count = 0;
  gnaw_expect_antlr(reader, '\'');
  do {
    if (gnaw_peek_grammar(reader) == '\'')
      gnaw_set_cfg_error(reader->cfg, gnaw_get_reader_offset(reader), "a literal is empty");
    uint32_t character = read_antlr_character(reader, "a closing quote");
    GNAW_PUSH(characters, character);
  } while (!reader->cfg->error && !gnaw_accept_grammar_text(reader, "'"));
}

static void read_antlr_property(struct gnaw_grammar_reader *reader, bool is_negated) {
  struct gnaw_cfg *cfg = reader->cfg;
  size_t start = cfg->ranges.count, size = strcspn(reader->cursor, "}\r\n");
  if (!gnaw_add_unicode_property(&cfg->ranges, reader->cursor, size))
    gnaw_set_cfg_error(cfg, gnaw_get_reader_offset(reader), "unknown Unicode property '%.*s'",
                       (int)GNAW_MIN(size, 100), reader->cursor);
  reader->cursor += size;
  gnaw_expect_antlr(reader, '}');
  if (is_negated) gnaw_invert_ranges(&cfg->ranges, start);
}

void gnaw_read_antlr_set(struct gnaw_grammar_reader *reader) {
  struct gnaw_cfg *cfg = reader->cfg;
  for (size_t start = cfg->ranges.count; !cfg->error && !gnaw_accept_grammar_text(reader, "]");) {
    bool is_negated = gnaw_accept_grammar_text(reader, "\\P{");
    if (is_negated || gnaw_accept_grammar_text(reader, "\\p{")) {
      read_antlr_property(reader, is_negated);
      /* Merging keeps a repeated property from multiplying the ranges. */
      gnaw_invert_ranges(&cfg->ranges, start);
      gnaw_invert_ranges(&cfg->ranges, start);
      continue;
    }
    uint32_t first = read_antlr_character(reader, "']'"), last = first;
    if (reader->cursor[0] == '-' && reader->cursor[1] != ']') {
      reader->cursor++;
      last = read_antlr_character(reader, "']'");
    }
    if (last < first)
      gnaw_set_cfg_error(cfg, gnaw_get_reader_offset(reader), "a range ends below its start");
    gnaw_add_range(&cfg->ranges, first, GNAW_MAX(first, last));
  }
}
