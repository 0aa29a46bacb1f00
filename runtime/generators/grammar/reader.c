#include "generators/grammar/reader.h"

#include "base/utf8.h"

bool gnaw_accept_grammar_text(struct gnaw_grammar_reader *reader, const char *text) {
  size_t size = 0;
  for (; text[size]; size++)
    if (reader->cursor[size] != text[size]) return false;
  if (!reader->cfg->error) reader->cursor += size;
  return !reader->cfg->error;
}

void gnaw_skip_grammar_space(struct gnaw_grammar_reader *reader) {
  do
    while (gnaw_is_grammar_at(reader, " \t\r\n\f")) reader->cursor++;
  while (gnaw_accept_grammar_text(reader, "\xef\xbb\xbf") ||
         gnaw_accept_grammar_text(reader, "\xc2\xa0"));
}

void gnaw_report_unexpected_text(struct gnaw_grammar_reader *reader, const char *expected) {
  if (reader->cfg->error) return;
  size_t size = strcspn(reader->cursor, "\r\n");
  size = gnaw_measure_valid_utf8((const uint8_t *)reader->cursor, GNAW_MIN(size, 24));
  uint32_t offset = gnaw_get_reader_offset(reader);
  if (size > 0)
    gnaw_set_cfg_error(reader->cfg, offset, "expected %s, found '%.*s'", expected, (int)size,
                       reader->cursor);
  else
    gnaw_set_cfg_error(reader->cfg, offset, "expected %s, found %s", expected,
                       !*reader->cursor                   ? "the end of the grammar"
                       : (uint8_t)*reader->cursor >= 0x80 ? "text that is not UTF-8"
                                                          : "the end of the line");
}

void gnaw_enter_grammar_group(struct gnaw_grammar_reader *reader) {
  if (++reader->depth > GNAW_MAX_GROUP_DEPTH)
    gnaw_set_cfg_error(reader->cfg, gnaw_get_reader_offset(reader),
                       "groups are nested more than %u deep", GNAW_MAX_GROUP_DEPTH);
}

uint32_t gnaw_read_grammar_number(struct gnaw_grammar_reader *reader, uint32_t base,
                                  size_t max_digits) {
  const char *digits = base == 2 ? "01" : base == 10 ? "0123456789" : "0123456789abcdefABCDEF";
  if (!gnaw_is_grammar_at(reader, digits)) gnaw_report_unexpected_text(reader, "a digit");
  uint64_t value = 0;
  for (size_t i = 0; i < max_digits && gnaw_is_grammar_at(reader, digits); i++, reader->cursor++) {
    value = value * base + ((uint8_t)*reader->cursor & 15U) + (*reader->cursor > '9' ? 9 : 0);
    value = GNAW_MIN(value, 1 << 28);
  }
  return (uint32_t)value;
}
