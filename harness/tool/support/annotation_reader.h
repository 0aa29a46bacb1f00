/* The syntax of a corrections file, which scan and derive share: `SUBJECT[.MEMBER]: WORD...` on
 * each line. `#` starts a comment. */
#ifndef GNAW_TOOL_SUPPORT_ANNOTATION_READER_H
#define GNAW_TOOL_SUPPORT_ANNOTATION_READER_H

#include "tool/support/text.h"

struct annotation_line {
  const char *location; /* "file:line" */
  const char *subject;
  const char *member; /* the text after the first dot, or nullptr */
  string_list words;  /* words.items[0] is the subject and member as written */
  size_t next_index;
};
typedef GNAW_VECTOR(struct annotation_line) annotation_lines;

annotation_lines read_annotation_lines(const char *path);

static inline bool has_more_words(const struct annotation_line *line) {
  return line->next_index < line->words.count;
}

/* These raise an error that names the line if the next word is missing or is not as expected. */
const char *take_word(struct annotation_line *line);
void take_keyword(struct annotation_line *line, const char *keyword);

/* Saturates at LLONG_MIN and LLONG_MAX. */
long long parse_annotation_integer(const struct annotation_line *line, const char *word);

/* Reads "N to M". */
void take_range(struct annotation_line *line, long long *min, long long *max);

/* Raises the error `LOCATION: PROBLEM "WORD"`. */
[[noreturn]] void reject_word(const struct annotation_line *line, const char *problem,
                              const char *word);

#endif
