/* The files of a C library, and the flags that compile and link them. All paths are absolute. */
#ifndef GNAW_TOOL_C_MODEL_PROJECT_H
#define GNAW_TOOL_C_MODEL_PROJECT_H

#include "tool/c_model/database.h"

struct c_project {
  string_list headers;
  c_source_list sources;
  c_source_list examples; /* tests and examples, which are read but not built */
  string_list compile_flags, link_flags;
  string_list header_flags; /* the include paths and macros of all database entries */
  bool links_libraries;     /* so a function with no source may still be defined */
  bool needs_c23;           /* without a -std flag, the default is gnu23 instead of gnu17 */
};

/* Adds a header, a source or the entries of a compilation database. */
void add_project_file(struct c_project *project, const char *path);

/* Adds compiler and linker flags whose paths are relative to the working directory. */
void add_project_flags(struct c_project *project, string_list flags);

/* Returns the flags that compile `source`, or the headers if `source` is nullptr. */
string_list get_compile_flags(const struct c_project *project, const struct c_source *source);

/* Returns the text between the quotes of an #include of `header`. */
const char *get_include_name(const struct c_project *project, const char *header);

#endif
