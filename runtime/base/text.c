#include "base/text.h"

#include <string.h>
#include <strings.h>

bool gnaw_has_prefix(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool gnaw_has_suffix(const char *text, const char *suffix) {
  size_t length = strlen(text), suffix_length = strlen(suffix);
  return length >= suffix_length && strcasecmp(text + length - suffix_length, suffix) == 0;
}

const char *gnaw_get_base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

void gnaw_print_shell_word(struct gnaw_byte_buffer *out, const char *word) {
  static const char safe_characters[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./=:,@";
  if (*word && word[strspn(word, safe_characters)] == '\0') {
    gnaw_append_text(out, word);
    return;
  }
  gnaw_append_text(out, "'");
  for (; *word; word++)
    gnaw_append_bytes(out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
  gnaw_append_text(out, "'");
}
