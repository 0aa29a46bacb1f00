#include "mutator/dictionary.h"

#include <stdlib.h>
#include <string.h>

void gnaw_free_dictionary(struct gnaw_dictionary *dictionary) {
  free(dictionary->manual_tokens.items);
}

static int parse_hex_digit(uint8_t character) {
  if (character >= '0' && character <= '9') return character - '0';
  character |= 0x20;
  return character >= 'a' && character <= 'f' ? character - 'a' + 10 : -1;
}

static bool is_ascii_space(uint8_t byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

/* A line is blank, a comment, or ends in "token", with the escapes \\, \" and \xNN. The token is
 * not empty, and has only printable ASCII and white space. Any text may precede its first quote. */
static bool parse_line(struct gnaw_dictionary *dictionary, const uint8_t *next,
                       const uint8_t *end) {
  while (next < end && is_ascii_space(*next)) next++;
  while (next < end && is_ascii_space(end[-1])) end--;
  if (next == end || *next == '#') return true;
  while (next < end && *next != '"') next++;
  if (end - next < 3 || end[-1] != '"') return false;
  end--;
  struct gnaw_token token = {};
  size_t size = 0;
  for (next++; next < end; size++) {
    uint8_t byte = *next++;
    if ((byte < ' ' || byte > '~') && !is_ascii_space(byte)) return false;
    if (byte == '\\' && next < end && (*next == '\\' || *next == '"')) {
      byte = *next++;
    } else if (byte == '\\') {
      if (end - next < 3 || *next != 'x') return false;
      int high = parse_hex_digit(next[1]), low = parse_hex_digit(next[2]);
      if (high < 0 || low < 0) return false;
      byte = (uint8_t)(high * 16 + low);
      next += 3;
    }
    if (size < GNAW_MAX_TOKEN_SIZE) token.data[size] = byte;
  }
  token.size = (uint8_t)size;
  if (dictionary && size <= GNAW_MAX_TOKEN_SIZE) GNAW_PUSH(&dictionary->manual_tokens, token);
  return true;
}

size_t gnaw_parse_dictionary(struct gnaw_dictionary *dictionary, struct gnaw_slice text) {
  size_t first_bad_line = 0;
  /* libFuzzer would read lines that end in CR alone as one comment or one token. */
  uint8_t line_end = text.size > 0 && memchr(text.data, '\n', text.size) ? '\n' : '\r';
  for (size_t line = 1, start = 0, end = 0; start < text.size; line++, start = ++end) {
    while (end < text.size && text.data[end] != line_end) end++;
    if (!parse_line(dictionary, text.data + start, text.data + end) && !first_bad_line)
      first_bad_line = line;
  }
  return first_bad_line;
}

/* `tags` is a direct-mapped cache of recent hashes. Returns whether `hash` was absent. */
static bool insert_tag(uint32_t *tags, size_t tag_count, uint64_t hash) {
  uint32_t *slot = &tags[hash % tag_count], tag = (uint32_t)(hash >> 32) | 1;
  bool is_new = *slot != tag;
  *slot = tag;
  return is_new;
}

void gnaw_add_ring_token(struct gnaw_token_ring *ring, struct gnaw_slice token) {
  if (token.size == 0 || token.size > GNAW_MAX_TOKEN_SIZE ||
      !insert_tag(ring->tags, GNAW_ARRAY_LENGTH(ring->tags),
                  gnaw_hash_bytes(token.data, token.size)))
    return;
  struct gnaw_token *slot = &ring->tokens[ring->added_count++ % GNAW_MAX_AUTO_TOKENS];
  slot->size = (uint8_t)token.size;
  memmove(slot->data, token.data, token.size);
}

struct gnaw_slice gnaw_select_ring_token(const struct gnaw_token_ring *ring,
                                         struct gnaw_random *random) {
  uint32_t count = ring->added_count;
  if (count == 0) return (struct gnaw_slice){};
  const struct gnaw_token *token =
      &ring->tokens[gnaw_get_random_below(random, GNAW_MIN(count, GNAW_MAX_AUTO_TOKENS))];
  uint8_t size = token->size;
  return (struct gnaw_slice){token->data, GNAW_MIN(size, GNAW_MAX_TOKEN_SIZE)};
}

void gnaw_add_dictionary_number(struct gnaw_dictionary *dictionary, uint64_t number) {
  if (number < 256 && !dictionary->has_byte[number]) {
    dictionary->has_byte[number] = true;
    dictionary->bytes[dictionary->byte_count++] = (uint8_t)number;
  }
  /* The numbers from -2 to 4 are generated often enough without a dictionary. */
  if (number + 2 > 6 &&
      insert_tag(dictionary->number_tags, GNAW_ARRAY_LENGTH(dictionary->number_tags),
                 gnaw_mix_bits(number)))
    dictionary->numbers[dictionary->added_number_count++ % GNAW_MAX_AUTO_NUMBERS] = number;
}

/* Returns a manual token half of the time, or always if there is no alternative; else nullptr. */
static const struct gnaw_token *select_manual_token(const struct gnaw_dictionary *dictionary,
                                                    struct gnaw_random *random,
                                                    bool has_alternative) {
  size_t count = dictionary->manual_tokens.count;
  if (count == 0 || (has_alternative && gnaw_one_in(random, 2))) return nullptr;
  return &dictionary->manual_tokens.items[gnaw_get_random_below(random, count)];
}

struct gnaw_slice gnaw_select_token(const struct gnaw_dictionary *dictionary,
                                    struct gnaw_random *random) {
  const struct gnaw_token *token =
      select_manual_token(dictionary, random, dictionary->auto_tokens.added_count > 0);
  return token ? (struct gnaw_slice){token->data, token->size}
               : gnaw_select_ring_token(&dictionary->auto_tokens, random);
}

bool gnaw_select_dictionary_number(const struct gnaw_dictionary *dictionary,
                                   struct gnaw_random *random, uint64_t *number) {
  uint32_t count = GNAW_MIN(dictionary->added_number_count, GNAW_MAX_AUTO_NUMBERS);
  const struct gnaw_token *token = select_manual_token(dictionary, random, count > 0);
  if (token)
    *number = gnaw_load64(token->data);
  else if (count > 0)
    *number = dictionary->numbers[gnaw_get_random_below(random, count)];
  return token || count > 0;
}
