/* Adds files to a directory without replacing any entry that is already there. */
#ifndef GNAW_CORPUS_SAVING_H
#define GNAW_CORPUS_SAVING_H

#include "base/memory.h"

/* Saves `content` as `directory`/`stem``extension`, creating `directory`. If that name is taken by
 * anything but a file with equal content, a hash of `content` is appended to `stem`. Returns the
 * path, to be released with free, or nullptr with the cause in errno. Sets `is_created`, which may
 * be nullptr, only if it writes the file. */
[[nodiscard]] char *gnaw_save_new_file(const char *directory, const char *stem,
                                       const char *extension, struct gnaw_slice content,
                                       bool *is_created);

[[nodiscard]] static inline char *gnaw_save_case(const char *directory, const char *stem,
                                                 struct gnaw_slice text) {
  return gnaw_save_new_file(directory, stem, ".case", text, nullptr);
}

#endif
