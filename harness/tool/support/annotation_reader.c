#include "tool/support/annotation_reader.h"

#include "base/value_syntax.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"

annotation_lines read_annotation_lines(const char *path) {
  annotation_lines lines = {};
  GString *content = g_string_new(read_text_file(path));
  g_string_replace(content, "\r\n", "\n", 0);
  g_string_replace(content, "\xc2\xa0", " ", 0); /* a no-break space */
  char **texts = g_strsplit_set(finish_text(content), "\r\n", -1);
  for (size_t i = 0; texts[i]; i++) {
    struct annotation_line line = {.location = format_text("%s:%zu", path, i + 1), .next_index = 1};
    char *text = texts[i];
    text[strcspn(text, "#")] = '\0';
    /* Spaces around the colon are optional. */
    if (strchr(text, ':')) *strchr(text, ':') = ' ';
    line.words = split_shell_words(g_strstrip(text), line.location);
    if (!line.words.count) continue;
    const char *name = line.words.items[0], *dot = strchr(name, '.');
    line.subject = copy_text(name, strcspn(name, "."));
    line.member = dot ? dot + 1 : nullptr;
    GNAW_PUSH(&lines, line);
  }
  return lines;
}

void reject_word(const struct annotation_line *line, const char *problem, const char *word) {
  raise_error("%s: %s \"%s\"", line->location, problem, word);
}

const char *take_word(struct annotation_line *line) {
  if (!has_more_words(line))
    reject_word(line, "expected another word after", line->words.items[line->next_index - 1]);
  return line->words.items[line->next_index++];
}

void take_keyword(struct annotation_line *line, const char *keyword) {
  const char *word = take_word(line);
  if (!g_str_equal(word, keyword))
    reject_word(line, format_text("expected \"%s\", not", keyword), word);
}

long long parse_annotation_integer(const struct annotation_line *line, const char *word) {
  bool is_negative;
  uint64_t magnitude;
  if (!gnaw_parse_integer(word, &is_negative, &magnitude))
    reject_word(line, "expected an integer, not", word);
  if (magnitude > LLONG_MAX) return is_negative ? LLONG_MIN : LLONG_MAX;
  return is_negative ? -(long long)magnitude : (long long)magnitude;
}

void take_range(struct annotation_line *line, long long *min, long long *max) {
  *min = parse_annotation_integer(line, take_word(line));
  take_keyword(line, "to");
  const char *word = take_word(line);
  *max = parse_annotation_integer(line, word);
  if (*min > *max) reject_word(line, "the minimum is greater than the maximum", word);
}
