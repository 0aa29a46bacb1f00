/* Which values of a C type are valid. The tree of constraints mirrors the type, and is all that the
 * emit layer needs to draw a value or to compare two. */
#ifndef GNAW_TOOL_EMIT_CONSTRAINTS_H
#define GNAW_TOOL_EMIT_CONSTRAINTS_H

#include "tool/c_model/types.h"

enum value_kind {
  VALUE_IGNORED, /* stays zero, and is not compared */
  VALUE_OPAQUE,  /* stays zero unless it has a draw_function; a pointer is compared by address */
  VALUE_NUMBER,
  VALUE_STRING,  /* NUL-terminated, in an array or behind a pointer */
  VALUE_BYTES,   /* in an array or behind a pointer */
  VALUE_ARRAY,   /* elements in an array or behind a pointer */
  VALUE_POINTER, /* to one element */
  VALUE_RECORD,
};

/* A member is present only if the member at `tag_path` equals one of `tag_values`. */
struct tag_condition {
  const char *tag_path;
  string_list tag_values;
};
typedef GNAW_VECTOR(struct tag_condition) tag_condition_list;

/* Paths are relative to the enclosing VALUE_RECORD, such as "as.circle". A member that is the
 * length of another has no entry of its own. */
struct member_constraints {
  const char *name, *path;
  const struct c_type *type;
  struct value_constraints *value;
  tag_condition_list conditions;
  const char *length_path, *capacity_path; /* members that receive its element count, or nullptr */
  const struct c_type *length_type;
  bool shares_length; /* an earlier member has set the one at `length_path` */
};

struct value_constraints {
  enum value_kind kind;
  const char *min, *max; /* code for the bounds of a number, or of a length */
  const char *type_name; /* replaces the type's spelling, if set */

  string_list constants;       /* the only values of a number, if there are any */
  bool is_integral;            /* a real number with no fraction */
  const char *filter_function; /* applied to a drawn real number */
  bool is_utf8;                /* a string whose bounds count code points */
  bool is_null_terminated;     /* an array of pointers */
  bool is_optional;            /* a pointer that may be NULL */
  bool is_recursive;           /* each target consumes one unit of the `size_t *budget` in scope */

  struct value_constraints *element;
  GNAW_VECTOR(struct member_constraints) members; /* a tag precedes the members that it selects */

  /* Functions that replace the generated statements:
   *   void draw_function(const char *name, T *value[, size_t *budget]);
   *   bool compare_function(const T *actual, const T *expected[, struct derived_mismatch *]); */
  const char *draw_function, *compare_function;
  bool takes_budget, takes_mismatch;
};

struct value_constraints *create_constraints(enum value_kind kind);

/* The bounds are clamped to `type`; LLONG_MIN and LLONG_MAX stand for its limits. */
struct value_constraints *constrain_integer(const struct c_type *type, long long min,
                                            long long max);

/* `kind` is VALUE_STRING, VALUE_BYTES or VALUE_ARRAY. */
struct value_constraints *constrain_length(enum value_kind kind, size_t min, size_t max);

/* Returns code that tests the conditions of `member` in `object`. It must have at least one. */
const char *format_member_condition(const char *object, const struct member_constraints *member);

#endif
