/* C types as declared, with no interpretation. */
#ifndef GNAW_TOOL_C_MODEL_TYPES_H
#define GNAW_TOOL_C_MODEL_TYPES_H

#include "tool/support/text.h"

enum c_type_kind {
  TYPE_VOID,
  TYPE_BOOL,
  TYPE_CHAR, /* plain char only */
  TYPE_INTEGER,
  TYPE_ENUM,
  TYPE_REAL,
  TYPE_POINTER,
  TYPE_ARRAY,    /* an array parameter is a TYPE_POINTER with an element_count instead */
  TYPE_RECORD,   /* a struct or a union */
  TYPE_CALLBACK, /* a function or a pointer to one */
  TYPE_OTHER
};

struct c_type {
  enum c_type_kind kind;
  const char *spelling; /* without top-level qualifiers; an array is spelled as a pointer */
  const char *typedef_name;
  bool is_const, is_signed;
  size_t bit_count;       /* of a number or a bit-field */
  size_t size, alignment; /* in bytes; 0 if the type is incomplete */
  size_t element_count;   /* of an array; 0 if it is not a constant */
  const struct c_type *target;
  const struct c_record *record;
  const struct c_signature *signature; /* of a TYPE_CALLBACK with a prototype */
};

struct c_signature {
  const struct c_type *result;
  GNAW_VECTOR(const struct c_type *) parameters;
  bool is_variadic;
};

struct c_field {
  const char *name; /* "" for an anonymous struct or union */
  const struct c_type *type;
  bool is_bit_field;
};

struct c_enumerator {
  const char *name;
  long long value;
};

/* The definition of a struct, union or enum. */
struct c_record {
  const char *name;  /* the tag, or else the typedef name, or else nullptr */
  const char *scope; /* the C++ name of the record in which it is defined, or nullptr */
  bool is_complete, is_system, is_union;
  GNAW_VECTOR(struct c_field) fields;
  GNAW_VECTOR(struct c_enumerator) enumerators;
};

static inline bool is_number_type(const struct c_type *type) {
  return type->kind >= TYPE_BOOL && type->kind <= TYPE_REAL;
}

static inline bool is_integer_like(const struct c_type *type) {
  return type->kind >= TYPE_BOOL && type->kind <= TYPE_ENUM;
}

static inline bool is_byte_type(const struct c_type *type) {
  return type->kind == TYPE_VOID || type->kind == TYPE_CHAR ||
         (type->kind == TYPE_INTEGER && type->bit_count == 8);
}

/* Whether "SPELLING name;" declares a variable of the type. */
static inline bool is_declarable_type(const struct c_type *type) {
  return !strchr(type->spelling, '(');
}

/* Returns the target of a pointer or an array, or else `type`. */
static inline const struct c_type *get_element_type(const struct c_type *type) {
  return type->target ? type->target : type;
}

static inline uint64_t get_integer_max(const struct c_type *type) {
  const size_t value_bit_count = type->bit_count - type->is_signed;
  return value_bit_count ? UINT64_MAX >> (64 - value_bit_count) : 0;
}

#endif
