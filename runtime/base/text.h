/* Operations on NUL-terminated strings and paths. */
#ifndef GNAW_BASE_TEXT_H
#define GNAW_BASE_TEXT_H

#include "base/buffer.h"

bool gnaw_has_prefix(const char *text, const char *prefix);

/* Ignores the case of letters, as is usual for file name extensions. */
bool gnaw_has_suffix(const char *text, const char *suffix);

/* Returns the part of `path` after its last slash. */
const char *gnaw_get_base_name(const char *path);

/* Appends `word`, quoted if necessary, so that a POSIX shell reads it as one argument. */
void gnaw_print_shell_word(struct gnaw_byte_buffer *out, const char *word);

#endif
