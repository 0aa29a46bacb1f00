/* The scanned library: the contract that is inferred for each function, and the handle types. */
#ifndef GNAW_TOOL_SCAN_INFER_LIBRARY_H
#define GNAW_TOOL_SCAN_INFER_LIBRARY_H

#include "tool/c_model/program.h"
#include "tool/support/words.h"

enum scan_role {
  ROLE_UNKNOWN,
  ROLE_VALUE,    /* a number or a plain struct, or a pointer to one */
  ROLE_STRING,   /* NUL-terminated */
  ROLE_ARRAY,    /* elements that are read */
  ROLE_OUTPUT,   /* elements that are written */
  ROLE_LENGTH,   /* of the paired buffer */
  ROLE_END,      /* points just past the paired buffer */
  ROLE_WITHIN,   /* from 0 to the length of the paired buffer */
  ROLE_CAPACITY, /* of the paired buffer; through a pointer, it also receives the length */
  ROLE_OUT,      /* points to a zeroed variable */
  ROLE_NULL,
  ROLE_HANDLE,
  ROLE_CALLBACK,
  ROLE_STREAM,   /* a FILE in memory, or the path of one */
  ROLE_CURSOR,   /* points to a position in a string */
  ROLE_SETTINGS, /* a struct of options and callbacks */
  ROLE_STATUS,   /* a result that indicates success or failure */
  ROLE_IGNORED
};

/* Which objects of its type a handle parameter accepts. */
enum handle_access {
  ACCESS_ANY,
  ACCESS_MEMBER,  /* one that belongs to the function's main object */
  ACCESS_OWNED,   /* one that only the caller holds, since the function may keep, move or free it */
  ACCESS_CREATED, /* none: it receives a handle, as a result does */
};

/* A parameter, a result or a struct member. A buffer with neither `paired` nor `element_count` has
 * an unknown size, and is allocated with a large default. */
struct scan_parameter {
  const char *name;
  const struct c_type *type;
  struct c_usage usage;
  enum scan_role role;
  bool is_annotated;
  struct scan_parameter *paired;        /* a buffer's length, end or capacity, and the reverse */
  struct scan_parameter *written_count; /* receives the number of elements that were written */
  size_t element_count;                 /* of a buffer with a fixed size */
  bool is_terminated;                   /* by a NUL */
  bool is_modified;                     /* an input that is also the output */
  bool may_grow;                        /* a string that needs spare capacity */
  bool has_range;
  long long min, max;         /* of a number, or of each element */
  long long cleared_bits;     /* of a number, which would transfer ownership */
  string_list examples;       /* the strings that the tests and examples pass */
  bool may_be_null;           /* some caller passes NULL */
  bool is_element_index;      /* less than the size of the function's main object */
  struct scan_handle *handle; /* the type of a ROLE_HANDLE */
  enum handle_access access;
  bool may_modify_handle;
  const char *free_function; /* for the memory that it returns to the caller */
  bool may_be_owned;         /* by the caller, but no function is known to free it */
};
typedef GNAW_VECTOR(struct scan_parameter) scan_parameter_list;

struct scan_function {
  const char *name, *comment, *declaration, *location;
  struct scan_parameter result;
  scan_parameter_list parameters;
  const struct c_body *body; /* nullptr if no source defines it */
  unsigned effects;
  const char *skip_reason;
  bool is_requested; /* by its exact name, which overrides the cautious filters */
  bool is_selected, is_scanned;
  bool is_excluded;               /* by --exclude or a correction */
  bool has_unparsed_precondition; /* its comment restricts an argument in an unrecognized way */
  bool needs_utf8;
  bool is_printf_like;           /* its last parameter is a format */
  bool has_stateful_argument;    /* a callback or a stream, so only its safety is checked */
  bool may_transfer_ownership;   /* of memory inside a returned struct or array */
  unsigned allowed_rules;        /* those that it violates by design */
  const char *success_condition; /* what follows the result in a test for success, or nullptr */
  struct scan_parameter *input, *output; /* the data that it transforms, if that is evident */
  struct scan_function *inverse;
  struct scan_handle *handle;    /* the type that it constructs, or else that of `object` */
  struct scan_parameter *object; /* its main handle parameter, or nullptr */
  bool is_constructor, is_destructor;
  bool replaces_handle;              /* its result is the new address of `object` */
  bool needs_element;                /* `object` must not be empty */
  const struct scan_function *guard; /* a predicate on `object` that its callers test first */
  bool is_guard_negated;
};
typedef GNAW_VECTOR(struct scan_function *) scan_function_list;

/* A type whose objects are created, borrowed, used and destroyed through the library's functions.
 */
struct scan_handle {
  const char *name;
  const struct c_type *type; /* the struct, or the typedef of a pointer */
  size_t index;              /* in the library's list */
  scan_function_list users;  /* the functions whose signatures have the type */
  bool has_pointer_constructor, has_storage_constructor;
  bool is_zero_initialized; /* zeroed storage is a valid object */
  bool is_iterator;
  struct scan_function *destructor;          /* of an object that the library allocated */
  struct scan_function *finalizer;           /* of an object in the caller's storage */
  const struct scan_function *size_function; /* returns the number of elements, or is nullptr */
  scan_function_list providers; /* give an object when a call needs one; the planner sets them */
};
typedef GNAW_VECTOR(struct scan_handle *) scan_handle_list;

struct scan_library {
  struct c_project project;
  struct c_program program;
  scan_function_list functions;
  GHashTable *functions_by_name;
  scan_handle_list handles;
  struct scan_function *setup; /* to be called once, before any other */
  const char *free_function;   /* the library's replacement for free */
  bool handles_failed_allocations;
};

/* Keeps the first reason. */
static inline void skip_function(struct scan_function *function, const char *reason) {
  if (!function->skip_reason) function->skip_reason = reason;
}

static inline bool is_callable(const struct scan_function *function) {
  return function && !function->skip_reason;
}

static inline void exclude_function(struct scan_function *function, const char *reason) {
  function->is_excluded = true;
  skip_function(function, reason);
}

static inline struct scan_function *find_function(const struct scan_library *library,
                                                  const char *name) {
  return g_hash_table_lookup(library->functions_by_name, name);
}

/* Returns the type of a parameter's value, or of its elements. */
static inline const struct c_type *get_element(const struct scan_parameter *parameter) {
  return get_element_type(parameter->type);
}

static inline bool has_usage(const struct scan_parameter *parameter, unsigned flags) {
  return parameter->usage.flags & flags;
}

static inline bool is_handle_input(const struct scan_parameter *parameter) {
  return parameter->role == ROLE_HANDLE && parameter->access != ACCESS_CREATED;
}

static inline bool is_string_array(const struct scan_parameter *parameter) {
  return parameter->role == ROLE_ARRAY && parameter->type->target->kind == TYPE_POINTER;
}

/* Bytes do not count, since they are drawn as one value. */
static inline bool is_number_array(const struct scan_parameter *parameter) {
  return parameter->role == ROLE_ARRAY && is_number_type(get_element(parameter)) &&
         !is_byte_type(get_element(parameter));
}

static inline bool is_pointer_output(const struct scan_parameter *parameter) {
  return parameter->role == ROLE_OUT && parameter->type->target->kind == TYPE_POINTER;
}

static inline bool is_buffer(const struct scan_parameter *parameter) {
  return parameter->role == ROLE_STRING || parameter->role == ROLE_ARRAY ||
         parameter->role == ROLE_OUTPUT;
}

#endif
