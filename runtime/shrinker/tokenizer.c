#include "shrinker/tokenizer.h"

#include "trace/decimal_number.h"

#include <stdlib.h>

constexpr size_t MAX_TOKENIZED_SIZE = 1 << 16;
constexpr size_t MAX_WORD_SIZE = 32;

enum character_class { LOWERCASE, UPPERCASE, DIGIT, WHITESPACE, PUNCTUATION, NON_ASCII, CONTROL };

static enum character_class classify_byte(uint8_t byte) {
  if (byte >= 'a' && byte <= 'z') return LOWERCASE;
  if (byte >= 'A' && byte <= 'Z') return UPPERCASE;
  if (gnaw_is_decimal_digit(byte)) return DIGIT;
  if (byte == ' ' || (byte >= '\t' && byte <= '\r')) return WHITESPACE;
  return byte >= 0x80 ? NON_ASCII : byte < ' ' || byte == 0x7f ? CONTROL : PUNCTUATION;
}

static size_t find_run_end(struct gnaw_slice text, size_t offset) {
  enum character_class class = classify_byte(text.data[offset++]);
  while (class != PUNCTUATION && offset < text.size && classify_byte(text.data[offset]) == class)
    offset++;
  return offset;
}

struct gnaw_slice gnaw_get_source_text(const struct gnaw_trace *trace,
                                       const struct gnaw_draw *draw) {
  if (!gnaw_is_string(draw) || draw->value > MAX_TOKENIZED_SIZE) return (struct gnaw_slice){};
  struct gnaw_slice text = gnaw_get_draw_content(trace, draw);
  size_t printable_count = 0;
  for (size_t i = 0; i < text.size; i++)
    printable_count += classify_byte(text.data[i]) <= PUNCTUATION;
  return 2 * printable_count >= text.size ? text : (struct gnaw_slice){};
}

void gnaw_learn_words(struct gnaw_hash_map *words, const struct gnaw_trace *trace) {
  for (uint32_t i = 0; i < trace->draw_count; i++) {
    struct gnaw_slice text = gnaw_get_source_text(trace, &trace->draws[i]);
    for (size_t offset = 0, end; offset < text.size; offset = end) {
      end = find_run_end(text, offset);
      if (end - offset >= 2 && classify_byte(text.data[offset]) <= UPPERCASE)
        gnaw_set_map_value(words, gnaw_hash_bytes(text.data + offset, end - offset), 1);
    }
  }
}

/* The end of the first token in the letters [offset, end): after a known word, or before one that
 * reaches `end`. Deleting whitespace joins words, as in "endelse". */
static size_t find_word_end(const struct gnaw_hash_map *words, const uint8_t *text, size_t offset,
                            size_t end) {
  if (end - offset > MAX_WORD_SIZE) return end;
  for (size_t split = end - 1; split > offset; split--)
    if (gnaw_get_map_value(words, gnaw_hash_bytes(text + offset, split - offset))) return split;
  for (size_t split = offset + 1; split < end; split++)
    if (gnaw_get_map_value(words, gnaw_hash_bytes(text + split, end - split))) return split;
  return end;
}

static void match_brackets(gnaw_text_tokens *tokens, const uint8_t *text) {
  gnaw_index_vector open = {};
  for (uint32_t i = 0; i < tokens->count; i++) {
    uint8_t byte = text[tokens->items[i].offset];
    if (byte == '(' || byte == '[' || byte == '{') GNAW_PUSH(&open, i);
    if (open.count == 0) continue;
    uint32_t last = open.items[open.count - 1];
    uint8_t opening = text[tokens->items[last].offset];
    if (byte != (opening == '(' ? ')' : opening == '[' ? ']' : '}')) continue;
    tokens->items[i].match = last;
    tokens->items[last].match = i;
    open.count--;
  }
  free(open.items);
}

void gnaw_tokenize_text(gnaw_text_tokens *tokens, struct gnaw_slice text,
                        const struct gnaw_hash_map *words) {
  tokens->count = 0;
  for (size_t offset = 0, end; offset < text.size; offset = end) {
    enum character_class class = classify_byte(text.data[offset]);
    end = class <= UPPERCASE && !words ? offset + 1 : find_run_end(text, offset);
    if (class <= UPPERCASE && words) end = find_word_end(words, text.data, offset, end);
    if (class != WHITESPACE) {
      struct gnaw_text_token token = {(uint32_t)offset, (uint32_t)end, (uint32_t)tokens->count};
      GNAW_PUSH(tokens, token);
    }
  }
  match_brackets(tokens, text.data);
}
