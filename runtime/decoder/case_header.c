#include "decoder/case_header.h"

size_t gnaw_skip_blanks(struct gnaw_slice text, size_t offset) {
  for (;;) {
    size_t remaining = text.size - offset;
    int byte = remaining ? text.data[offset] : 0;
    if (byte == ' ' || byte == '\t' || byte == '\f' || byte == '\v')
      offset++;
    else if (byte == 0xc2 && remaining >= 2 && text.data[offset + 1] == 0xa0)
      offset += 2;
    else if (byte > 0xc2 && remaining >= 3 &&
             (gnaw_are_bytes_equal(text.data + offset, "\xef\xbb\xbf", 3) ||
              gnaw_are_bytes_equal(text.data + offset, "\xe2\x80\x8b", 3)))
      offset += 3;
    else
      return offset;
  }
}

static bool skip_word(struct gnaw_slice text, size_t *offset, const char *word) {
  for (*offset = gnaw_skip_blanks(text, *offset); *word; word++, ++*offset)
    if (*offset == text.size || text.data[*offset] != (uint8_t)*word) return false;
  return true;
}

static bool skip_header_words(struct gnaw_slice text, size_t *offset) {
  return skip_word(text, offset, "gnaw") && skip_word(text, offset, "case") &&
         skip_word(text, offset, "v");
}

bool gnaw_is_case_header(struct gnaw_slice text, size_t offset) {
  return skip_word(text, &offset, "#") && skip_header_words(text, &offset);
}

static bool is_line_break(uint8_t byte) { return byte == '\n' || byte == '\r'; }

bool gnaw_starts_with_case_header(struct gnaw_slice text) {
  for (size_t offset = 0; (offset = gnaw_skip_blanks(text, offset)) < text.size;) {
    if (is_line_break(text.data[offset])) {
      offset++;
      continue;
    }
    if (text.data[offset] != '#') return false;
    if (gnaw_is_case_header(text, offset)) return true;
    while (offset < text.size && !is_line_break(text.data[offset])) offset++;
  }
  return false;
}

size_t gnaw_find_case_header(struct gnaw_slice text) {
  for (size_t start = 0; start < text.size; start++) {
    size_t end = start;
    if (text.data[start] == 'g' && skip_header_words(text, &end) && end < text.size &&
        text.data[end] >= '0' && text.data[end] <= '9')
      return start;
  }
  return SIZE_MAX;
}
