#include "tool/support/text.h"

#include "base/text.h"
#include "tool/support/error.h"

/* Disables the leak check in a sanitized build, because the command frees nothing. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) { return 1; }

const char *copy_text(const char *text, size_t size) {
  static GStringChunk *strings;
  if (!strings) strings = g_string_chunk_new(1 << 16);
  return g_string_chunk_insert_len(strings, text, (gssize)size);
}

const char *finish_text(GString *builder) {
  const char *text = copy_text(builder->str, builder->len);
  g_string_free(builder, true);
  return text;
}

const char *format_text(const char *format, ...) {
  GString *builder = g_string_new("");
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(builder, format, arguments);
  va_end(arguments);
  return finish_text(builder);
}

void append_strings(string_list *list, string_list suffix) {
  FOR_EACH(text, suffix) GNAW_PUSH(list, *text);
}

bool contains_string(string_list list, const char *text) {
  FOR_EACH(item, list) {
    if (g_str_equal(*item, text)) return true;
  }
  return false;
}

const char *join_strings(string_list list, const char *separator) {
  GString *joined = g_string_new("");
  FOR_EACH(text, list)
    g_string_append_printf(joined, "%s%s", text == list.items ? "" : separator, *text);
  return finish_text(joined);
}

string_list split_text(const char *text, const char *delimiters) {
  string_list parts = {};
  for (char **part = g_strsplit_set(text, delimiters, -1); *part; part++)
    if (**part) GNAW_PUSH(&parts, *part);
  return parts;
}

string_list split_shell_words(const char *command, const char *origin) {
  string_list words = {};
  char **argv = nullptr;
  GError *error = nullptr;
  if (!g_shell_parse_argv(command, nullptr, &argv, &error) &&
      error->code != G_SHELL_ERROR_EMPTY_STRING)
    raise_error("%s: unmatched quote or trailing backslash in: %s", origin, command);
  for (; argv && *argv; argv++) GNAW_PUSH(&words, *argv);
  return words;
}

const char *format_shell_command(string_list words) {
  struct gnaw_byte_buffer command = {};
  FOR_EACH(word, words) {
    if (word != words.items) gnaw_append_text(&command, " ");
    gnaw_print_shell_word(&command, *word);
  }
  return gnaw_get_buffer_text(&command);
}
