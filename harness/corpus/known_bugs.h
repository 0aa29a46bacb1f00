/* Reads known-bugs.txt, which has one "PROPERTY: BUG" entry on each line. */
#ifndef GNAW_CORPUS_KNOWN_BUGS_H
#define GNAW_CORPUS_KNOWN_BUGS_H

#include "base/buffer.h"
#include "system/error.h"

struct gnaw_known_bug {
  char *property; /* for gnaw scan, a function */
  char *id;       /* for gnaw scan, a rule, which a " # comment" may follow */
  size_t line_number;
  size_t offset, id_offset, id_size; /* within the file's text */
  bool is_claimed;
};

/* Empty when zeroed. */
struct gnaw_known_bugs {
  char *path;
  struct gnaw_byte_buffer text; /* the file's bytes */
  GNAW_VECTOR(struct gnaw_known_bug) entries;
};

/* Unless `is_required`, a missing file is an empty list. Free `known_bugs` after an error too. */
[[nodiscard]] bool gnaw_load_known_bugs(struct gnaw_known_bugs *known_bugs, const char *path,
                                        bool is_required, struct gnaw_error *error);
void gnaw_free_known_bugs(struct gnaw_known_bugs *known_bugs);

/* Returns the first entry that no bug has claimed, for `property` and `id`, or nullptr. A nullptr
 * `id` matches any. */
struct gnaw_known_bug *gnaw_find_unclaimed_bug(const struct gnaw_known_bugs *known_bugs,
                                               const char *property, const char *id);

/* Returns whether an entry lists the bug, and claims that entry: each accepts only one bug. Call it
 * once for each distinct bug, with the results of gnaw_print_bug_id and gnaw_print_legacy_bug_id.
 * If an entry has only `legacy_id`, appends a line about it to `note`, and claims it only if it
 * cannot denote another bug. */
bool gnaw_match_known_bug(struct gnaw_known_bugs *known_bugs, const char *property, const char *id,
                          const char *legacy_id, struct gnaw_byte_buffer *note);

#endif
