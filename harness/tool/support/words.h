/* Word matching in identifiers and comments. `patterns` is a space-separated list of words, in
 * which a leading or trailing * matches any prefix or suffix. */
#ifndef GNAW_TOOL_SUPPORT_WORDS_H
#define GNAW_TOOL_SUPPORT_WORDS_H

#include "tool/support/text.h"

bool matches_any(const char *word, const char *patterns);

/* Returns the words of `text` in lower case: parseHTTPDate is parse, http, date. The caller must
 * not modify the list. */
string_list split_words(const char *text);

/* Whether any word of `text` matches `patterns`. */
bool contains_word(const char *text, const char *patterns);

#endif
