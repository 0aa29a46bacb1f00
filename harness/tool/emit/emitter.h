/* Builds indented C source. What the emit layer writes is valid as C99 and as C++11. */
#ifndef GNAW_TOOL_EMIT_EMITTER_H
#define GNAW_TOOL_EMIT_EMITTER_H

#include "tool/c_model/types.h"

struct emitter {
  GString *text;
  int depth;
  GHashTable *variables;      /* the set of names in scope */
  GHashTable *declared_names; /* the set of names that a variable must not shadow */
};

/* A value in the generated code. */
struct c_expression {
  const char *code;
  const struct c_type *type; /* of the value, or of the elements that `code` points to */
  const char *element_name;  /* the declared type of those elements; nullptr for a single value */
  const char *count;         /* code for their number; nullptr if it is unknown */
  bool is_terminated;        /* by a NUL */
};

struct emitter create_emitter(GHashTable *declared_names, int depth);

/* A line that ends with { indents the lines up to the one whose `format` starts with }. */
[[gnu::format(printf, 2, 3)]] void emit_line(struct emitter *emitter, const char *format, ...);

/* Returns an unused name that starts with `base_name`. */
const char *reserve_variable(struct emitter *emitter, const char *base_name);

/* Emits "TYPE NAME = VALUE;", and returns the name. */
const char *declare_variable(struct emitter *emitter, const char *type_name, const char *base_name,
                             const char *value);

const char *format_pointer_type(const char *target_name);

/* Returns `object->member` for the object "(*object)", and `object.member` otherwise. */
const char *format_member_access(const char *object, const char *member);
const char *format_address(const char *object);

/* Returns code for the size in bytes of `count` elements. */
const char *format_byte_count(const char *count, const struct c_type *element);

const char *quote_string_literal(const char *data, size_t size);

#endif
