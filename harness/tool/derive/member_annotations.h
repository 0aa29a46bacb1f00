/* The corrections file of `gnaw derive`. */
#ifndef GNAW_TOOL_DERIVE_MEMBER_ANNOTATIONS_H
#define GNAW_TOOL_DERIVE_MEMBER_ANNOTATIONS_H

#include "tool/c_model/header_index.h"
#include "tool/emit/constraints.h"
#include "tool/support/annotation_reader.h"

enum member_role {
  MEMBER_INFERRED,
  MEMBER_VALUE,
  MEMBER_STRING,
  MEMBER_ARRAY,
  MEMBER_NULL,
  MEMBER_IGNORED
};

struct member_annotation {
  const struct annotation_line *line; /* nullptr in the default annotation */
  const struct c_record *record;
  const char *path; /* within `record`; "" for the record itself */
  enum member_role role;
  const char *min, *max; /* of a number or of the numbers in an array, as written, or nullptr */
  bool has_length_range;
  size_t min_length, max_length;
  size_t size;             /* `size N`, or 0 */
  const char *length_name; /* `size MEMBER`, or nullptr */
  bool is_optional, is_terminated, is_utf8;
  struct tag_condition condition; /* its tag_path is as written, or nullptr */
  const char *draw_function, *compare_function;
};
typedef GNAW_VECTOR(struct member_annotation) member_annotation_list;

/* A member has one name in each enclosing struct that is inlined, such as config.retry.limit and
 * retry.limit. A scope lists the prefixes of those names, outermost first. */
struct annotation_prefix {
  const struct c_record *record;
  const char *path; /* ends with a dot, unless it is empty */
};
typedef GNAW_VECTOR(struct annotation_prefix) annotation_scope;

/* Raises an error for a line that names no member, or does not suit the member's type. */
member_annotation_list read_member_annotations(const struct c_header_index *index,
                                               const char *path);

/* Returns a zeroed annotation if there is none. */
const struct member_annotation *find_member_annotation(member_annotation_list annotations,
                                                       annotation_scope scope, const char *path);

/* Returns the scope of the members of the member at `path`. */
annotation_scope enter_member(annotation_scope scope, const char *path);

bool has_annotations_in(member_annotation_list annotations, annotation_scope scope);

/* Whether the annotation replaces the generated draws of its member. */
static inline bool overrides_draw(const struct member_annotation *annotation) {
  return annotation->role >= MEMBER_NULL || annotation->draw_function;
}

/* Returns the type behind all pointers and arrays. */
static inline const struct c_type *get_innermost_type(const struct c_type *type) {
  while (type->target && type->kind != TYPE_CALLBACK) type = type->target;
  return type;
}

#endif
