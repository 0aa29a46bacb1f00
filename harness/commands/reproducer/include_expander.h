/* Rewrites the #include and #embed lines of a source file, so that it compiles without gnaw's
 * header and in another directory. */
#ifndef GNAW_COMMANDS_REPRODUCER_INCLUDE_EXPANDER_H
#define GNAW_COMMANDS_REPRODUCER_INCLUDE_EXPANDER_H

#include "base/buffer.h"
#include "commands/reproducer/source_paths.h"

/* It is ready when `paths` and `unit_paths` are set and the rest is zeroed. */
struct gnaw_include_expander {
  const struct gnaw_source_paths *paths;
  const struct gnaw_string_list *unit_paths; /* of all the units that use gnaw */
  struct gnaw_string_list copied_paths;      /* of the files whose text is in the output */
  struct gnaw_hash_map header_states;
};

/* Appends the file at the canonical `path`. A header that uses gnaw is expanded, and only once if
 * it has an include guard. Returns whether the file was read and uses gnaw. */
bool gnaw_expand_includes(struct gnaw_include_expander *expander, const char *path,
                          struct gnaw_byte_buffer *out);

void gnaw_free_include_expander(struct gnaw_include_expander *expander);

#endif
