/* Reads the translation units of this program that a reproducer must contain. */
#ifndef GNAW_COMMANDS_REPRODUCER_SOURCE_UNITS_H
#define GNAW_COMMANDS_REPRODUCER_SOURCE_UNITS_H

#include "base/buffer.h"
#include "commands/reproducer/source_paths.h"
#include "system/error.h"

/* In `text`, gnaw's header is not included, each header that uses gnaw is expanded where it first
 * occurs in any unit, and embedded files are numbers. */
struct gnaw_source_unit {
  char *path;
  struct gnaw_byte_buffer text;
};

/* It is empty when zeroed. */
struct gnaw_source_units {
  GNAW_VECTOR(struct gnaw_source_unit) units;
  bool is_cxx;
};

/* Loads each unit that uses gnaw and defines something that other files can refer to, and last the
 * unit of `property_location`, unless that is nullptr. Fails if a source is missing or newer than
 * the program, or if the units differ in language. */
[[nodiscard]] bool gnaw_load_source_units(struct gnaw_source_units *sources,
                                          const struct gnaw_source_paths *paths,
                                          const char *property_location, struct gnaw_error *error);

void gnaw_free_source_units(struct gnaw_source_units *sources);

#endif
