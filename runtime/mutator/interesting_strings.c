#include "mutator/interesting_strings.h"

#include "base/bits.h"
#include "base/utf8.h"
#include "mutator/interesting_numbers.h"
#include "mutator/unicode_scripts.h"

#include <string.h>

#define SELECT_FROM(random, array) (array)[gnaw_get_random_below(random, GNAW_ARRAY_LENGTH(array))]

static uint32_t generate_interesting_code_point(struct gnaw_random *random) {
  static const uint32_t interesting[] = {
      /* The limits of each UTF-8 length, the surrogates' neighbors, and noncharacters. */
      0x7f, 0x80, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xfffd, 0xfffe, 0xffff, 0x10000, 0x10ffff,
      /* Invisible: byte order mark, spaces, line ends, joiners, direction and variation marks. */
      0xfeff, 0xfeff, 0x85, 0xa0, 0xad, 0x2028, 0x2029, 0x3000, 0x200b, 0x200d, 0x202e, 0xfe0f,
      /* Those whose upper case, lower case or normal form has another length. */
      0xdf, 0xe9, 0xff, 0x130, 0x131, 0x149, 0x17f, 0x1f0, 0x23a, 0x23f, 0x250, 0x26b, 0x390, 0x3c2,
      0x1c80, 0x1e9e, 0x1fbe, 0x2126, 0x212a, 0x2c62, 0x2c65, 0xa7aa, 0xfb01, 0xfdfa,
      /* Title case, cased letters outside the BMP, non-ASCII digits, a quote and a currency sign.
       */
      0x1c5, 0x10400, 0x10428, 0x660, 0xff11, 0x201c, 0x20ac};
  static const uint32_t blocks[][2] = {{0x80, 0x17f},      {0x180, 0x2ff},  {0x1e00, 0x2dff},
                                       {0x300, 0x36f},     {0x370, 0x6ff},  {0x4e00, 0x9fff},
                                       {0xac00, 0xd7a3},   {0x800, 0xd7ff}, {0x1f300, 0x1f64f},
                                       {0x10000, 0x10ffff}};
  if (gnaw_one_in(random, 2)) return SELECT_FROM(random, interesting);
  const uint32_t *block = SELECT_FROM(random, blocks);
  return block[0] + (uint32_t)gnaw_get_random_below(random, block[1] - block[0] + 1);
}

static bool is_in_alphabet(const char *alphabet, uint8_t byte) {
  while (*alphabet && (uint8_t)*alphabet != byte) alphabet++;
  return *alphabet != '\0';
}

size_t gnaw_generate_character(struct gnaw_mutation_context *context,
                               const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                               uint8_t out[4]) {
  static const char punctuation[] = "\"\"''\\\\  \n\n\r\t,,;:./=&%#-+_*?<>()[]{}$@|`0019\x1b\x7f";
  static const uint8_t extremes[] = {0, 0, 0, 1, 0x7f, 0x80, 0xfe, 0xff, 0xff, 0xc0, 0xed, 0xf4};
  struct gnaw_random *random = &context->random;
  const struct gnaw_dictionary *dictionary = context->dictionary;
  const char *alphabet = gnaw_get_draw_text(trace, draw);
  uint64_t bits = gnaw_get_random_bits(random);
  unsigned strategy = bits & 7;
  uint8_t byte;
  if (strategy <= 2 && dictionary->byte_count > 0 && bits & 24)
    byte = dictionary->bytes[gnaw_reduce_to_range(bits, dictionary->byte_count)];
  else if (strategy <= 1)
    byte = (uint8_t)punctuation[gnaw_reduce_to_range(bits, sizeof punctuation - 1)];
  else if (strategy <= 4 && draw->kind == GNAW_TEXT)
    return gnaw_write_utf8(out, generate_interesting_code_point(random));
  else if (alphabet)
    byte = 0;
  else if (strategy == 3)
    byte = extremes[gnaw_reduce_to_range(bits, sizeof extremes)];
  else if (strategy == 5)
    byte = (uint8_t)('a' + gnaw_reduce_to_range(bits, 26));
  else if (strategy == 6)
    byte = (uint8_t)(' ' + gnaw_reduce_to_range(bits, 95));
  else
    byte = (uint8_t)(bits >> 56);
  if (alphabet && !is_in_alphabet(alphabet, byte))
    byte = (uint8_t)alphabet[gnaw_get_random_below(random, strlen(alphabet))];
  if (byte == 0 && draw->kind != GNAW_BYTES) byte = 1;
  if (draw->kind == GNAW_TEXT) return gnaw_write_utf8(out, byte);
  out[0] = byte;
  return 1;
}

size_t gnaw_generate_token(struct gnaw_mutation_context *context, const struct gnaw_draw *draw,
                           uint8_t out[GNAW_MAX_TOKEN_SIZE]) {
  static const char *const interesting[] = {
      "\r\n", "\\\"",  "\\\\",    "\"\"",  "%s",   "%n",   "%00",       "../",
      "//",   "/*",    "\\u0000", "&amp;", "null", "true", "NaN",       "-0",
      "0x",   "1e999", "0.5",     "  ",    "\n\n", "--",   "e\xcc\x81", "\xef\xbb\xbf"};
  struct gnaw_random *random = &context->random;
  uint64_t bits = gnaw_get_random_bits(random);
  struct gnaw_slice token = {0};
  if (bits & 3) token = gnaw_select_token(context->dictionary, random);
  if (token.size == 0 && bits & 4) {
    const char *text = SELECT_FROM(random, interesting);
    token = (struct gnaw_slice){(const uint8_t *)text, strlen(text)};
  }
  if (token.size > 0) {
    memcpy(out, token.data, token.size);
    return token.size;
  }
  uint64_t top = bits & 8 ? INT64_MAX : UINT16_MAX + 1;
  struct gnaw_draw any = {
      .site = draw->site, .min = bits & 48 ? 0 : ~top, .max = top, .kind = GNAW_INT};
  uint64_t number = gnaw_generate_number(context, &(struct gnaw_trace){0}, &any);
  if (draw->kind != GNAW_BYTES || (bits & 192) == 0)
    return gnaw_format_numeral(out, number, true, 10);
  unsigned size = 1U << (bits >> 8 & 3);
  gnaw_store64(out, bits & 1024 ? number : gnaw_swap_bytes(number) >> (64 - 8 * size));
  return size;
}

static void fill_uniformly(struct gnaw_random *random, const char *alphabet, size_t length,
                           struct gnaw_byte_writer *writer) {
  size_t count = alphabet ? strlen(alphabet) : 0, offset = 0;
  uint8_t *data = writer->data;
  writer->size = length;
  for (; !alphabet && offset + 8 <= length; offset += 8)
    gnaw_store64(data + offset, gnaw_get_random_bits(random));
  for (uint64_t bits = 0; offset < length; offset++, bits >>= 16) {
    if (offset % 4 == 0) bits = gnaw_get_random_bits(random);
    data[offset] = alphabet ? (uint8_t)alphabet[(bits & 0xffff) * count >> 16] : (uint8_t)bits;
  }
}

/* Few distinct characters, shuffled or in runs, make repeats, nesting and long tokens likely. */
static void fill_from_small_alphabet(struct gnaw_mutation_context *context,
                                     const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                                     size_t length, struct gnaw_byte_writer *writer) {
  struct gnaw_random *random = &context->random;
  uint8_t characters[16][GNAW_UTF8_MAX];
  size_t sizes[16], count = (size_t)gnaw_get_random_magnitude(random, GNAW_MIN(length, 16));
  for (size_t i = 0; i < count; i++)
    sizes[i] = gnaw_generate_character(context, trace, draw, characters[i]);
  size_t max_run_length =
      gnaw_one_in(random, 3) ? (size_t)gnaw_get_random_magnitude(random, length) : 1;
  while (length > 0) {
    uint64_t bits = gnaw_get_random_bits(random);
    size_t which = (size_t)gnaw_reduce_to_range(bits, count);
    size_t run = 1 + (size_t)gnaw_reduce_to_range(bits << 32, max_run_length);
    for (; run > 0 && length > 0; run--, length--)
      gnaw_write_bytes(writer, characters[which], sizes[which]);
  }
}

static void fill_with_mixture(struct gnaw_mutation_context *context, const struct gnaw_trace *trace,
                              const struct gnaw_draw *draw, size_t length, unsigned token_odds,
                              struct gnaw_byte_writer *writer) {
  uint8_t part[GNAW_MAX_TOKEN_SIZE];
  for (size_t count = 0; count < length;) {
    bool is_token = gnaw_one_in(&context->random, token_odds);
    size_t size = is_token ? gnaw_generate_token(context, draw, part)
                           : gnaw_generate_character(context, trace, draw, part);
    gnaw_write_bytes(writer, part, size);
    count += is_token ? size : 1;
  }
  if (draw->kind != GNAW_TEXT && gnaw_one_in(&context->random, 2)) writer->size = length;
}

static bool copy_compatible_string(struct gnaw_mutation_context *context,
                                   const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                                   struct gnaw_byte_writer *writer) {
  const struct gnaw_trace *source = trace;
  const struct gnaw_draw *compatible = gnaw_find_compatible_draw(context, &source, draw);
  if (!compatible) return false;
  struct gnaw_slice content = gnaw_get_draw_content(source, compatible);
  uint64_t bits = gnaw_get_random_bits(&context->random);
  if ((bits & 7) == 0) content.size = (size_t)gnaw_reduce_to_range(bits, content.size + 1);
  gnaw_write_bytes(writer, content.data, content.size);
  uint8_t character[GNAW_UTF8_MAX];
  if ((bits & 7) == 1)
    gnaw_write_bytes(writer, character, gnaw_generate_character(context, trace, draw, character));
  return true;
}

void gnaw_generate_string(struct gnaw_mutation_context *context, const struct gnaw_trace *trace,
                          const struct gnaw_draw *draw, size_t length,
                          struct gnaw_byte_writer *writer) {
  enum { COSTLY_LENGTH = 4096 };
  struct gnaw_random *random = &context->random;
  struct gnaw_sample sample = {.data = writer->data, .capacity = writer->capacity};
  uint64_t bits = gnaw_get_random_bits(random);
  writer->size = 0;
  if (length < COSTLY_LENGTH && (bits & 0x70) == 0 &&
      copy_compatible_string(context, trace, draw, writer))
    return;
  if (gnaw_sample_draw(trace, draw, random, &sample)) {
    writer->size = GNAW_MIN(sample.size, writer->capacity);
    return;
  }
  length = GNAW_MIN(length, writer->capacity);
  if (length == 0) return;
  const char *alphabet = gnaw_get_draw_text(trace, draw);
  unsigned style = bits & 7;
  if (style == 1 && draw->kind == GNAW_TEXT) {
    gnaw_generate_script_text(random, length, writer);
  } else if (style == 0 || (style <= 2 && draw->kind != GNAW_TEXT) ||
             (style >= 6 && length >= COSTLY_LENGTH)) {
    if (draw->kind == GNAW_TEXT) alphabet = "abcdefghijklmnopqrstuvwxyzABCXYZ0123456789   .,-";
    fill_uniformly(random, alphabet, length, writer);
  } else if (style >= 3 && style <= 5) {
    fill_from_small_alphabet(context, trace, draw, length, writer);
  } else {
    fill_with_mixture(context, trace, draw, length, style == 7 ? 2 : 32, writer);
  }
}
