/* The type names that a project's headers declare. */
#ifndef GNAW_TOOL_C_MODEL_HEADER_INDEX_H
#define GNAW_TOOL_C_MODEL_HEADER_INDEX_H

#include "tool/c_model/project.h"
#include "tool/c_model/types.h"

struct c_header_index {
  GHashTable *declared_names; /* the set of typedefs, enumerators and non-system identifiers */
  string_list included_files; /* every file that the headers include, and the headers */
  GHashTable *tags, *typedefs, *records; /* private */
};

/* Raises an error if the headers do not compile. */
struct c_header_index index_headers(struct c_project *project);

/* Returns the struct or union with the tag `name`, or else the typedef `name`, or nullptr. */
const struct c_type *find_named_type(const struct c_header_index *index, const char *name);

#endif
