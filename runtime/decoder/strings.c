#include "decoder/strings.h"

#include "base/utf8.h"
#include "decoder/raw_input.h"

#include <string.h>

/* A size that fits in the remaining input is used even if it is out of bounds, so that a bound
 * that depends on an earlier draw never shifts the offsets of later draws. */
static struct gnaw_slice read_size_prefixed(struct gnaw_decoder *decoder,
                                            const struct gnaw_draw *draw) {
  uint64_t size = gnaw_read_bits(decoder, GNAW_SIZE_PREFIX);
  size_t remaining = (size_t)(decoder->end - decoder->next);
  if (size > remaining && size > draw->max) size = draw->min + size % (draw->max - draw->min + 1);
  struct gnaw_slice content = {decoder->next, (size_t)GNAW_MIN(size, remaining)};
  decoder->next += content.size;
  return content;
}

static struct gnaw_slice read_whole_file(struct gnaw_decoder *decoder) {
  struct gnaw_slice raw = {decoder->next, (size_t)(decoder->end - decoder->next)}, file, rest;
  gnaw_split_raw_input(raw, &file, &rest);
  decoder->next = rest.data;
  decoder->end = rest.data + rest.size;
  return file;
}

static const uint8_t *get_normalization_table(struct gnaw_decoder *decoder, const char *alphabet) {
  uint8_t *table = decoder->normalized_bytes;
  if (alphabet == decoder->normalized_alphabet) return table;
  decoder->normalized_alphabet = nullptr;
  for (size_t byte = 0, offset = 0; byte < 256;
       byte++, offset = alphabet[offset + 1] ? offset + 1 : 0)
    table[byte] = (uint8_t)alphabet[offset];
  for (const char *character = alphabet; *character; character++)
    table[(uint8_t)*character] = (uint8_t)*character;
  if (gnaw_is_literal(alphabet)) decoder->normalized_alphabet = alphabet;
  return table;
}

/* Each of these writes at most `capacity` bytes, and returns the size that the value needs. */

static size_t normalize_bytes(struct gnaw_decoder *decoder,
                              const struct gnaw_constraints *constraints, struct gnaw_slice raw,
                              uint8_t *out, size_t capacity) {
  size_t copied_size = (size_t)GNAW_MIN(raw.size, constraints->max);
  size_t size = (size_t)GNAW_MAX(copied_size, constraints->min);
  if (size > capacity) return size;
  if (constraints->alphabet) {
    const uint8_t *table = get_normalization_table(decoder, constraints->alphabet);
    for (size_t i = 0; i < copied_size; i++) out[i] = table[raw.data[i]];
  } else if (constraints->kind == GNAW_STRING) {
    for (size_t i = 0; i < copied_size; i++) out[i] = raw.data[i] ? raw.data[i] : 'a';
  } else if (copied_size > 0) {
    memcpy(out, raw.data, copied_size);
  }
  if (size > copied_size)
    memset(out + copied_size,
           (int)gnaw_get_character_by_rank(constraints->kind, constraints->alphabet, 0),
           size - copied_size);
  return size;
}

/* A byte that starts no character is read as Latin-1, and NUL as the simplest character. */
static size_t normalize_text(const struct gnaw_constraints *constraints, struct gnaw_slice raw,
                             uint8_t *out, size_t capacity) {
  size_t size = 0, count = 0;
  for (size_t offset = 0; offset < raw.size && count < constraints->max; count++) {
    if (capacity - size < GNAW_UTF8_MAX) return SIZE_MAX;
    uint32_t character = raw.data[offset];
    if (character < 0x80) {
      out[size++] = character ? (uint8_t)character : 'a';
      offset++;
      continue;
    }
    size_t length = gnaw_read_utf8(raw.data + offset, raw.size - offset, &character);
    offset += GNAW_MAX(length, 1);
    size += gnaw_write_utf8(out + size, character);
  }
  if (count >= constraints->min) return size;
  size_t padding_size = (size_t)constraints->min - count;
  if (padding_size > capacity - size) return SIZE_MAX;
  memset(out + size, 'a', padding_size);
  return size + padding_size;
}

struct gnaw_slice gnaw_decode_string(struct gnaw_decoder *decoder,
                                     const struct gnaw_constraints *constraints) {
  struct gnaw_trace *trace = &decoder->trace;
  bool is_file = constraints->flags & GNAW_WHOLE_FILE;
  if (is_file && trace->draw_count > 0)
    gnaw_reject_draw(decoder, GNAW_BAD_DRAW, constraints->location, constraints->name,
                     "gnaw_file must be the first draw of its property");
  const struct gnaw_site *site =
      gnaw_intern_decoder_site(decoder, constraints->location, constraints->name);
  struct gnaw_draw *draw =
      gnaw_begin_draw(decoder, site, constraints->kind, constraints->min, constraints->max);
  draw->flags = constraints->flags;
  gnaw_add_draw_metadata(decoder, draw, constraints, constraints->alphabet);

  struct gnaw_provider *provider = decoder->provider;
  struct gnaw_slice raw = provider ? provider->provide_string(provider, trace, draw, constraints)
                          : is_file && decoder->is_raw ? read_whole_file(decoder)
                                                       : read_size_prefixed(decoder, draw);
  uint8_t *out = trace->choices + draw->offset + GNAW_SIZE_PREFIX;
  size_t capacity = GNAW_MAX_CHOICES_SIZE - GNAW_MIN(draw->offset, GNAW_MAX_CHOICES_SIZE);
  size_t size =
      constraints->normalize_string
          ? constraints->normalize_string(constraints->string_normalizer_data, raw, out, capacity)
      : constraints->kind == GNAW_TEXT ? normalize_text(constraints, raw, out, capacity)
                                       : normalize_bytes(decoder, constraints, raw, out, capacity);
  if (size > capacity)
    gnaw_reject_draw(decoder, GNAW_TOO_LARGE, constraints->location, constraints->name, nullptr);
  draw->value = size;
  gnaw_store32(trace->choices + draw->offset, (uint32_t)size);
  gnaw_commit_draw(decoder, GNAW_SIZE_PREFIX + size);
  return (struct gnaw_slice){out, size};
}
