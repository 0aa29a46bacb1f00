/* The functions that a project's headers declare, with their analyzed definitions. */
#ifndef GNAW_TOOL_C_MODEL_PROGRAM_H
#define GNAW_TOOL_C_MODEL_PROGRAM_H

#include "tool/c_model/body.h"
#include "tool/c_model/project.h"
#include "tool/c_model/types.h"

struct c_function {
  const char *name, *comment, *declaration;
  const char *location; /* of the definition, or else of the declaration */
  const struct c_type *result_type;
  GNAW_VECTOR(struct c_field) parameters;
  bool is_variadic;
  struct c_body *body; /* nullptr if no source defines it */
};

struct c_program {
  GNAW_VECTOR(struct c_function) functions;
  GHashTable *declared_names; /* the set of the library's file-scope identifiers */
  GHashTable *bodies_by_name; /* the first definition of each function, static ones included */
  GNAW_VECTOR(const struct c_body *) examples; /* the functions of the tests and examples */
  bool has_main;
};

/* The database entries that define main become examples. If `project` has no headers, adds
 * those that declare the sources' functions, or else makes the sources its headers. */
struct c_program read_program(struct c_project *project);

#endif
