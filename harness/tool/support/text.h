/* Strings and lists of strings. The command is short-lived: its strings, vectors, hash tables and
 * model objects are never freed. */
#ifndef GNAW_TOOL_SUPPORT_TEXT_H
#define GNAW_TOOL_SUPPORT_TEXT_H

#include "base/memory.h"

#include <glib.h>
#include <string.h>

/* Iterates over a GNAW_VECTOR; `item` points to each element. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH(item, vector)                                                                     \
  for (typeof(&*(vector).items) item = (vector).items;                                             \
       item && item < (vector).items + (vector).count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef GNAW_VECTOR(const char *) string_list;

[[gnu::format(printf, 1, 2), gnu::returns_nonnull]] const char *format_text(const char *format,
                                                                            ...);
[[gnu::returns_nonnull]] const char *copy_text(const char *text, size_t size);

/* Frees `builder`, and returns its content. */
[[gnu::returns_nonnull]] const char *finish_text(GString *builder);

static inline struct gnaw_slice make_slice(const char *text) {
  return (struct gnaw_slice){(const uint8_t *)text, strlen(text)};
}

void append_strings(string_list *list, string_list suffix);
bool contains_string(string_list list, const char *text);
const char *join_strings(string_list list, const char *separator);

/* Splits `text` at each byte in `delimiters`, and omits empty strings. */
string_list split_text(const char *text, const char *delimiters);

/* Splits `command` as a shell does. `origin` names it in the error for an unmatched quote. */
string_list split_shell_words(const char *command, const char *origin);
const char *format_shell_command(string_list words);

static inline GHashTable *create_string_table(void) {
  return g_hash_table_new(g_str_hash, g_str_equal);
}

/* Returns false if `key` was already in `set`. */
static inline bool add_to_set(GHashTable *set, const char *key) {
  return g_hash_table_add(set, (char *)key);
}

#endif
