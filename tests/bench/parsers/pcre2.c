/* Compiles the first line of the input as a regular expression, and matches the rest against it. */
#include <pcre2.h>
#include <string.h>

enum { MAX_SUBJECT_BYTES = 200, MATCH_LIMIT = 200 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const uint8_t *newline = memchr(data, '\n', size);
  const size_t pattern_size = newline ? (size_t)(newline - data) : size;
  const uint8_t *subject = newline ? newline + 1 : data;
  const size_t subject_size = size - (size_t)(subject - data);
  int error;
  PCRE2_SIZE error_offset;
  pcre2_code *code =
      pcre2_compile(data, pattern_size, PCRE2_NEVER_BACKSLASH_C, &error, &error_offset, NULL);
  if (!code) return 0;
  pcre2_match_data *match = pcre2_match_data_create_from_pattern(code, NULL);
  pcre2_match_context *context = pcre2_match_context_create(NULL);
  pcre2_set_match_limit(context, MATCH_LIMIT);
  pcre2_match(code, subject, subject_size < MAX_SUBJECT_BYTES ? subject_size : MAX_SUBJECT_BYTES, 0,
              0, match, context);
  pcre2_match_context_free(context);
  pcre2_match_data_free(match);
  pcre2_code_free(code);
  return 0;
}
