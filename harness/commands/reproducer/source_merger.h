/* Joins translation units into one source, without the code that only other properties use. */
#ifndef GNAW_COMMANDS_REPRODUCER_SOURCE_MERGER_H
#define GNAW_COMMANDS_REPRODUCER_SOURCE_MERGER_H

#include "commands/reproducer/source_units.h"

/* `statements`, unless nullptr, replace the body of `property`. Returns false if they cannot, since
 * a macro defines the property; the body is then kept. */
bool gnaw_merge_source_units(struct gnaw_byte_buffer *out, const struct gnaw_source_units *sources,
                             const char *property, const char *statements);

#endif
