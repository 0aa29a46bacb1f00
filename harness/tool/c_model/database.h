/* Reads a JSON compilation database. */
#ifndef GNAW_TOOL_C_MODEL_DATABASE_H
#define GNAW_TOOL_C_MODEL_DATABASE_H

#include "tool/support/text.h"

struct c_source {
  const char *path;  /* absolute */
  string_list flags; /* those in the database that affect the meaning of the code */
  bool is_from_database;
};
typedef GNAW_VECTOR(struct c_source) c_source_list;

/* Returns the entries for C sources. `path` is absolute. */
c_source_list read_compilation_database(const char *path);

#endif
