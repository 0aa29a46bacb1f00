#include "mutator/text_syntax.h"

/* The limit keeps a mutation of a long text cheap. */
constexpr size_t MAX_ITEM_SIZE = 512;

bool gnaw_is_mostly_text(struct gnaw_slice bytes) {
  size_t size = GNAW_MIN(bytes.size, 64), binary_count = 0;
  for (size_t i = 0; i < size; i++)
    binary_count += (uint8_t)(bytes.data[i] - ' ') >= 95 && (uint8_t)(bytes.data[i] - '\t') >= 5;
  return binary_count * 6 <= size;
}

size_t gnaw_find_word_boundary(struct gnaw_slice text, size_t offset) {
  if (offset >= text.size || !gnaw_is_word_byte(text.data[offset])) return offset;
  size_t limit = offset - GNAW_MIN(offset, 32);
  while (offset > limit && gnaw_is_word_byte(text.data[offset - 1])) offset--;
  return offset;
}

struct gnaw_byte_range gnaw_find_word(struct gnaw_slice text, size_t offset) {
  size_t limit = GNAW_MIN(text.size, offset + MAX_ITEM_SIZE);
  while (offset < limit && !gnaw_is_word_byte(text.data[offset])) offset++;
  size_t start = gnaw_find_word_boundary(text, offset);
  while (offset < limit && gnaw_is_word_byte(text.data[offset])) offset++;
  return (struct gnaw_byte_range){start, offset - start};
}

struct gnaw_byte_range gnaw_find_segment(struct gnaw_slice text, size_t offset, uint8_t delimiter) {
  size_t start = offset, end = offset;
  while (start > 0 && offset - start < MAX_ITEM_SIZE && text.data[start - 1] != delimiter) start--;
  while (end < text.size && end - offset < MAX_ITEM_SIZE && text.data[end] != delimiter) end++;
  end += end < text.size;
  return (struct gnaw_byte_range){start, end - start};
}

static uint8_t get_closing_bracket(uint8_t byte) {
  switch (byte) {
  case '(': return ')';
  case '[': return ']';
  case '{': return '}';
  case '<': return '>';
  case '"':
  case '\'': return byte;
  default: return 0;
  }
}

struct gnaw_byte_range gnaw_find_group(struct gnaw_slice text, size_t offset) {
  size_t limit = GNAW_MIN(text.size, offset + MAX_ITEM_SIZE);
  while (offset < limit && !get_closing_bracket(text.data[offset])) offset++;
  if (offset >= limit) return (struct gnaw_byte_range){};
  uint8_t opening = text.data[offset], closing = get_closing_bracket(opening);
  for (size_t end = offset + 1, depth = 1; end < limit; end++) {
    if (text.data[end] == closing && --depth == 0)
      return (struct gnaw_byte_range){offset, end + 1 - offset};
    depth += text.data[end] == opening;
  }
  return (struct gnaw_byte_range){};
}
