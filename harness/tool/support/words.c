#include "tool/support/words.h"

bool matches_any(const char *word, const char *patterns) {
  const size_t length = strlen(word);
  for (const char *pattern = patterns; *pattern; pattern += *pattern == ' ') {
    const size_t size = strcspn(pattern, " ");
    const bool has_any_prefix = size > 1 && pattern[0] == '*' && g_ascii_isalnum(pattern[1]);
    const bool has_any_suffix = size > 1 && pattern[size - 1] == '*';
    const size_t literal_size = size - has_any_prefix - has_any_suffix;
    if (literal_size <= length) {
      const size_t slack = length - literal_size;
      for (size_t i = has_any_suffix ? 0 : slack; i <= (has_any_prefix ? slack : 0); i++)
        if (memcmp(word + i, pattern + has_any_prefix, literal_size) == 0) return true;
    }
    pattern += size;
  }
  return false;
}

/* `letter` is not the first of its word. */
static bool starts_camel_case_word(const char *letter) {
  return g_ascii_isupper(*letter) && (!g_ascii_isupper(letter[-1]) || g_ascii_islower(letter[1]));
}

string_list split_words(const char *text) {
  static GHashTable *cache;
  if (!cache) cache = create_string_table();
  string_list *words = g_hash_table_lookup(cache, text);
  if (words) return *words;
  words = g_new0(string_list, 1);
  for (const char *start = text; *start;) {
    gssize size = 1;
    if (g_ascii_isalnum(*start)) {
      while (g_ascii_isalnum(start[size]) && !starts_camel_case_word(start + size)) size++;
      GNAW_PUSH(words, g_ascii_strdown(start, size));
    }
    start += size;
  }
  g_hash_table_insert(cache, g_strdup(text), words);
  return *words;
}

bool contains_word(const char *text, const char *patterns) {
  const string_list words = split_words(text);
  FOR_EACH(word, words) {
    if (matches_any(*word, patterns)) return true;
  }
  return false;
}
