/* Strings that are not well-formed UTF-8. */
#include "api/extension.h"
#include "base/utf8.h"

/* Part of the bytes format: NUL becomes 'a', and well-formed text gains the byte 0x80, or ends in
 * 0xff if it is full. `data` is the maximum size. */
static size_t normalize_bad_utf8(const void *data, struct gnaw_slice input, uint8_t *out,
                                 size_t capacity) {
  size_t max = (uintptr_t)data, size = GNAW_MIN(input.size, max);
  bool is_valid = gnaw_measure_valid_utf8(input.data, size) == size,
       should_grow = is_valid && size < max;
  if (size + should_grow > capacity) return size + should_grow;
  for (size_t i = 0; i < size; i++) out[i] = input.data[i] ? input.data[i] : 'a';
  if (is_valid) out[size + should_grow - 1] = should_grow ? 0x80 : 0xff;
  return size + should_grow;
}

/* Each has one minimal encoding error. */
static const char *const utf8_encoding_errors[] = {
    /* A lone continuation or lead byte, and truncated characters. */
    "\x80", "\xbf", "\xc2", "\xdf", "\xe2", "\xe2\x82", "\xf0", "\xf0\x9f", "\xf0\x9f\x98",
    /* Overlong: NUL, '/', '.', and the highest of each length. */
    "\xc0\x80", "\xc0\xaf", "\xc0\xae", "\xc1\xbf", "\xe0\x80\xaf", "\xe0\x9f\xbf",
    "\xf0\x80\x80\xaf", "\xf0\x8f\xbf\xbf",
    /* Surrogates, alone and paired. */
    "\xed\xa0\x80", "\xed\xbf\xbf", "\xed\xa0\xbd\xed\xb8\x80",
    /* Above U+10FFFF. */
    "\xf4\x90\x80\x80", "\xf5\x80\x80\x80", "\xf7\xbf\xbf\xbf", "\xf8\x88\x80\x80\x80",
    "\xfc\x84\x80\x80\x80\x80",
    /* Other encodings. */
    "\xfe", "\xff", "\xff\xfe", "\xe9"};

static void append_valid_text(struct gnaw_random *random, struct gnaw_sample *sample, size_t end) {
  static const uint32_t non_ascii_characters[] = {0xe9, 0x7ff, 0x20ac, 0xfeff, 0x1f600};
  end = sample->size + (size_t)gnaw_get_random_below(random, end - sample->size + 1);
  while (sample->size < end) {
    bool is_non_ascii = end - sample->size >= GNAW_UTF8_MAX && gnaw_one_in(random, 8);
    sample->size +=
        gnaw_write_utf8(sample->data + sample->size,
                        is_non_ascii ? non_ascii_characters[gnaw_get_random_below(
                                           random, GNAW_ARRAY_LENGTH(non_ascii_characters))]
                                     : ' ' + (uint32_t)gnaw_get_random_below(random, 95));
  }
}

/* Random bytes are invalid from the first character, so this puts one error in valid text. */
static bool sample_bad_utf8(const void *, struct gnaw_random *random, const struct gnaw_draw *draw,
                            struct gnaw_sample *sample) {
  const char *encoding_error =
      utf8_encoding_errors[gnaw_get_random_below(random, GNAW_ARRAY_LENGTH(utf8_encoding_errors))];
  size_t capacity = (size_t)GNAW_MIN(draw->max, sample->capacity),
         size = __builtin_strlen(encoding_error);
  if (size > capacity || gnaw_one_in(random, 4)) return false;
  size_t context_size = (size_t)1 << gnaw_get_random_below(random, 8) >> 1;
  sample->size = 0;
  append_valid_text(random, sample, GNAW_MIN(capacity - size, context_size));
  while (*encoding_error) sample->data[sample->size++] = (uint8_t)*encoding_error++;
  append_valid_text(random, sample, GNAW_MIN(capacity, sample->size + context_size));
  return true;
}

char *gnaw_bad_utf8_(const char *location, const char *name, size_t max) {
  struct gnaw_constraints constraints = {.location = location,
                                         .name = name,
                                         .kind = GNAW_STRING,
                                         .min = 1,
                                         .max = max,
                                         .normalize_string = normalize_bad_utf8,
                                         .string_normalizer_data = (const void *)(uintptr_t)max,
                                         .description =
                                             "is not UTF-8, has no NUL and is within its size",
                                         .sample = sample_bad_utf8};
  return (char *)gnaw_draw_string(&constraints).data;
}
