/* Derives the constraints of structs from their declarations and annotations. */
#ifndef GNAW_TOOL_DERIVE_DERIVATION_H
#define GNAW_TOOL_DERIVE_DERIVATION_H

#include "tool/derive/member_annotations.h"
#include "tool/emit/emitter.h"

/* A struct that has a draw function and a comparison function of its own. */
struct derived_record {
  const char *name, *type_name;
  const struct c_type *type;
  const char *draw_function, *compare_function;
  bool takes_budget;
  const struct value_constraints *constraints;
};

struct derivation {
  string_list requested_names;
  GNAW_VECTOR(struct derived_record *) requested; /* for each of those names */
  GNAW_VECTOR(struct derived_record *) records;   /* the requested ones, and those that they use */
  GNAW_VECTOR(const struct c_record *) nested_enums; /* used, and defined inside a struct */
  GHashTable *declared_names;
};

/* Raises an error that lists every member that cannot be drawn. */
struct derivation derive_records(const struct c_header_index *index, string_list names,
                                 member_annotation_list annotations);

#endif
