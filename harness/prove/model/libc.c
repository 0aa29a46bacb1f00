/* The functions of libc that a proof can follow. The user's own definition of one replaces it. This
 * file includes no header of libc, since some of those define the same names as macros. */
#include "prove/model/primitives.h"

#define MODEL [[gnu::weak]]

/* ---- Termination ---------------------------------------------------------------------------- */

MODEL void abort(void) { gnaw_prove_fail("a call of abort"); }
MODEL void exit(int) { gnaw_prove_fail("a call of exit"); }
MODEL void _exit(int) { gnaw_prove_fail("a call of _exit"); }

MODEL void __asan_handle_no_return(void) {}

MODEL void __assert_fail(const char *, const char *, unsigned, const char *) {
  gnaw_prove_fail("an assertion fails");
}

MODEL int *__errno_location(void) {
  /* Other code sets errno before a case runs, so its first value is unknown. */
  static int *error_number;
  if (!error_number) error_number = gnaw_prove_allocate(sizeof(int), false);
  return error_number;
}

/* ---- The heap ------------------------------------------------------------------------------- */

static void *allocate_from_heap(size_t size) {
  gnaw_prove_note_assumption("malloc succeeds");
  return gnaw_prove_allocate(size, true);
}

MODEL void *malloc(size_t size) { return allocate_from_heap(size); }

MODEL void free(void *block) {
  if (block) gnaw_prove_free(block);
}

MODEL void *calloc(size_t count, size_t size) {
  if (__builtin_mul_overflow(count, size, &size)) gnaw_prove_fail("the size of calloc overflows");
  return __builtin_memset(allocate_from_heap(size), 0, size);
}

MODEL void *realloc(void *block, size_t size) {
  if (!block) return allocate_from_heap(size);
  if (size == 0) gnaw_prove_abandon("realloc to the size 0, which C23 leaves undefined");
  const size_t old_size = gnaw_prove_get_block_size(block);
  void *copy = __builtin_memcpy(allocate_from_heap(size), block, size < old_size ? size : old_size);
  gnaw_prove_free(block);
  return copy;
}

/* ---- Memory and strings --------------------------------------------------------------------- */

MODEL void *memcpy(void *to, const void *from, size_t size) {
  if (to == from && size > 0) gnaw_prove_fail("memcpy with overlapping ranges");
  return __builtin_memcpy(to, from, size);
}

MODEL void *memmove(void *to, const void *from, size_t size) {
  return __builtin_memmove(to, from, size);
}

MODEL void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

/* It does not stop at the first difference, so that a comparison does not split the path. */
static int compare_bytes(const uint8_t *a, const uint8_t *b, size_t size) {
  int sign = 0;
  for (size_t i = gnaw_prove_concretize(size); i-- > 0;)
    if (a[i] != b[i]) sign = a[i] < b[i] ? -1 : 1;
  return gnaw_prove_hide_magnitude(sign);
}

static size_t measure_string(const char *text, size_t max_length) {
  size_t length = 0;
  while (length < max_length && text[length]) length++;
  return gnaw_prove_concretize(length);
}

static int compare_strings(const char *a, const char *b, size_t max_length) {
  const size_t length = measure_string(b, measure_string(a, max_length));
  return compare_bytes((const uint8_t *)a, (const uint8_t *)b, length + (length < max_length));
}

static char *find_character(const char *text, int character) {
  for (; *text != (char)character; text++)
    if (!*text) return nullptr;
  return (char *)text;
}

static size_t measure_span(const char *text, const char *characters, bool is_member) {
  size_t length = 0;
  while (text[length] && (find_character(characters, text[length]) != nullptr) == is_member)
    length++;
  return length;
}

static char *copy_string(char *to, const char *from, size_t max_length) {
  const size_t length = measure_string(from, max_length);
  if (to == from) gnaw_prove_fail("a copy of a string to itself");
  __builtin_memcpy(to, from, length + (length < max_length));
  to[length] = '\0';
  return to;
}

MODEL int memcmp(const void *a, const void *b, size_t size) { return compare_bytes(a, b, size); }
MODEL size_t strlen(const char *text) { return measure_string(text, SIZE_MAX); }
MODEL size_t strnlen(const char *text, size_t limit) { return measure_string(text, limit); }
MODEL int strcmp(const char *a, const char *b) { return compare_strings(a, b, SIZE_MAX); }
MODEL int strncmp(const char *a, const char *b, size_t size) { return compare_strings(a, b, size); }
MODEL char *strchr(const char *text, int character) { return find_character(text, character); }
MODEL size_t strspn(const char *text, const char *set) { return measure_span(text, set, true); }
MODEL size_t strcspn(const char *text, const char *set) { return measure_span(text, set, false); }
MODEL char *strcpy(char *to, const char *from) { return copy_string(to, from, SIZE_MAX); }

MODEL void *memchr(const void *data, int byte, size_t size) {
  for (size_t i = 0; i < size; i++)
    if (((const uint8_t *)data)[i] == (uint8_t)byte) return (uint8_t *)data + i;
  return nullptr;
}

MODEL char *strrchr(const char *text, int character) {
  for (size_t i = measure_string(text, SIZE_MAX) + 1; i-- > 0;)
    if (text[i] == (char)character) return (char *)text + i;
  return nullptr;
}

MODEL char *strstr(const char *text, const char *part) {
  const size_t text_length = measure_string(text, SIZE_MAX);
  const size_t length = measure_string(part, SIZE_MAX);
  for (size_t i = 0; i + length <= text_length; i++)
    if (compare_bytes((const uint8_t *)text + i, (const uint8_t *)part, length) == 0)
      return (char *)text + i;
  return nullptr;
}

MODEL char *strncpy(char *to, const char *from, size_t size) {
  const size_t length = measure_string(from, size);
  if (size > 0 && to == from) gnaw_prove_fail("a copy of a string to itself");
  __builtin_memcpy(to, from, length + (length < size));
  __builtin_memset(to + length, 0, size - length);
  return to;
}

MODEL char *strcat(char *to, const char *from) {
  copy_string(to + measure_string(to, SIZE_MAX), from, SIZE_MAX);
  return to;
}

static char *duplicate_string(const char *text, size_t max_length) {
  return copy_string(allocate_from_heap(measure_string(text, max_length) + 1), text, max_length);
}

MODEL char *strdup(const char *text) { return duplicate_string(text, SIZE_MAX); }
MODEL char *strndup(const char *text, size_t limit) { return duplicate_string(text, limit); }

/* An insertion sort. C does not specify the order of equal elements, so they must be identical. */
MODEL void qsort(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *)) {
  gnaw_prove_note_assumption("the comparison function of qsort is a total order");
  gnaw_prove_check_readable(items, count * size);
  uint8_t *bytes = items, *saved = gnaw_prove_allocate(size, false);
  for (size_t i = 1; i < count; i++) {
    for (uint8_t *item = bytes + i * size; item > bytes; item -= size) {
      const int order = compare(item - size, item);
      if (order == 0 && compare_bytes(item - size, item, size) != 0)
        gnaw_prove_abandon("qsort has equal elements that differ, whose order is unspecified");
      if (order <= 0) break;
      __builtin_memcpy(saved, item, size);
      __builtin_memcpy(item, item - size, size);
      __builtin_memcpy(item - size, saved, size);
    }
  }
  /* libc may compare any two elements, and `compare` may fail on those, as by an overflow. */
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < count; j++) compare(bytes + i * size, bytes + j * size);
}

/* ---- Numbers and characters ----------------------------------------------------------------- */

MODEL int abs(int value) { return __builtin_abs(value); }
MODEL long labs(long value) { return __builtin_labs(value); }
MODEL long long llabs(long long value) { return __builtin_llabs(value); }
MODEL uint32_t htonl(uint32_t value) { return __builtin_bswap32(value); }
MODEL uint32_t ntohl(uint32_t value) { return __builtin_bswap32(value); }
MODEL uint16_t htons(uint16_t value) { return __builtin_bswap16(value); }
MODEL uint16_t ntohs(uint16_t value) { return __builtin_bswap16(value); }

/* The classes of glibc's <ctype.h>, on a little-endian target. */
enum : uint16_t {
  BLANK = 0x1,
  CONTROL = 0x2,
  PUNCTUATION = 0xc004,
  SPACE = 0x2000,
  PRINTABLE = 0x4000,
  HEXADECIMAL = 0x1000,
  DIGIT = 0xd808,
  UPPER = 0xc508,
  LOWER = 0xc608,
};

/* The table starts at the character -128. */
#define RANGE(first, last) [128 + (first)... 128 + (last)]

MODEL const uint16_t **__ctype_b_loc(void) {
  static const uint16_t classes[384] = {
      RANGE(0, 8) = CONTROL,
      RANGE('\t', '\t') = CONTROL | SPACE | BLANK,
      RANGE('\n', '\r') = CONTROL | SPACE,
      RANGE(14, 31) = CONTROL,
      RANGE(' ', ' ') = SPACE | BLANK | PRINTABLE,
      RANGE('!', '/') = PUNCTUATION,
      RANGE('0', '9') = DIGIT,
      RANGE(':', '@') = PUNCTUATION,
      RANGE('A', 'F') = UPPER | HEXADECIMAL,
      RANGE('G', 'Z') = UPPER,
      RANGE('[', '`') = PUNCTUATION,
      RANGE('a', 'f') = LOWER | HEXADECIMAL,
      RANGE('g', 'z') = LOWER,
      RANGE('{', '~') = PUNCTUATION,
      RANGE(127, 127) = CONTROL,
  };
  static const uint16_t *table = classes + 128;
  gnaw_prove_note_assumption("the locale is C");
  return &table;
}

/* As in glibc, a negative char other than EOF becomes the unsigned char. */
static int convert_case(int character, int first, int distance) {
  gnaw_prove_note_assumption("the locale is C");
  if (character >= -128 && character < -1) return character + 256;
  return character >= first && character < first + 26 ? character + distance : character;
}

MODEL int tolower(int character) { return convert_case(character, 'A', 'a' - 'A'); }
MODEL int toupper(int character) { return convert_case(character, 'a', 'A' - 'a'); }
