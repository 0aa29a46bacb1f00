/* A function's definition, and what static analysis has found that it does. */
#ifndef GNAW_TOOL_C_MODEL_BODY_H
#define GNAW_TOOL_C_MODEL_BODY_H

#include "tool/c_model/syntax.h"

/* A set of parameters is a uint32_t with one bit for each. */
static constexpr size_t MAX_PARAMETER_COUNT = 32;

enum c_usage_flag : unsigned {
  /* of a pointer */
  USAGE_READ = 1 << 0,
  USAGE_WRITTEN = 1 << 1,
  USAGE_READ_FIRST = 1 << 2,  /* the first access in source order is a read */
  USAGE_INDEXED = 1 << 3,     /* at an index that is not a constant */
  USAGE_AS_STRING = 1 << 4,   /* passed to a function such as strlen */
  USAGE_ZERO_TESTED = 1 << 5, /* an element is compared with zero */
  USAGE_TERMINATED = 1 << 6,  /* a string terminator is written */
  USAGE_APPENDED = 1 << 7,
  USAGE_FREED = 1 << 8,
  USAGE_RETAINED = 1 << 9, /* stored in memory that outlives the call */
  USAGE_ESCAPES = 1 << 10, /* passed to code that the analysis cannot follow */
  USAGE_RETURNED = 1 << 11,
  USAGE_RECEIVES_ALLOCATION = 1 << 12,  /* a pointer to a new block is stored through it */
  USAGE_RETURNED_WITH_OFFSET = 1 << 13, /* the result points past its first element */
  USAGE_COPIED = 1 << 14,               /* as one object, by a function such as memcpy */
  USAGE_OPTIONAL = 1 << 15,             /* tested for NULL, other than to reject it */
  USAGE_INDEXED_BY_MEMBER = 1 << 27,    /* at a position that another object stores */
  USAGE_OPENED = 1 << 28,               /* as the path of a file to read */
  /* of a number */
  USAGE_ELEMENT_COUNT = 1 << 16, /* it is the number of elements or iterations processed */
  USAGE_ALLOCATES = 1 << 17,
  USAGE_CHECKED = 1 << 18,
  USAGE_BOUNDED = 1 << 19,                /* checked with a relational operator */
  USAGE_MULTIPLIED = 1 << 20,             /* by another variable, as a row by a width */
  USAGE_SUBSCRIPT = 1 << 21,              /* it is an index into any array */
  USAGE_SQRT_ITERATION_COUNT = 1 << 22,   /* its square root is a number of iterations */
  USAGE_AS_CAPACITY = 1 << 23,            /* of a function such as snprintf */
  USAGE_ITERATION_COUNT = 1 << 24,        /* it is the iteration count of a loop or a recursion */
  USAGE_COMPARED_WITH_VARIABLE = 1 << 25, /* in a condition that has another variable too */
  USAGE_IN_GUARD_CLAUSE = 1 << 26,        /* in a condition that leads to a return or goto */
  USAGE_NUMBER_MASK = 0x7ff << 16,
};

struct c_usage {
  unsigned flags;
  uint32_t limited_pointers; /* the pointer parameters whose accesses this one bounds or selects */
  uint32_t strided_pointers; /* those of them that are accessed at a multiple of it */
  size_t element_count;      /* the largest constant index, plus one */
  size_t copied_size;        /* with USAGE_COPIED, in bytes, if it is a constant */
  string_list retaining_members; /* with USAGE_RETAINED, the names of the members that store it */
};

/* A function's effects include those of the functions that it references. */
enum c_effect : unsigned {
  EFFECT_IO = 1 << 0, /* files, processes or the network */
  EFFECT_RANDOM = 1 << 1,
  EFFECT_CLOCK = 1 << 2,
  EFFECT_TIME_ZONE = 1 << 3,
  EFFECT_LOCALE = 1 << 4,
  EFFECT_UNKNOWN = 1 << 5, /* calls a function that has no source */
  EFFECT_CREATES_NAN = 1 << 6,
  EFFECT_SHARED_STATE = 1 << 7, /* modifies a variable that other functions use */
  EFFECT_DIVIDES = 1 << 8,
  EFFECT_ROUNDS = 1 << 9,
  EFFECT_ALLOCATES = 1 << 10,
  EFFECT_COLLATES = 1 << 11,     /* depends on the locale by design */
  EFFECT_STATIC_STATE = 1 << 12, /* uses a variable that outlives the call */
  EFFECT_READS_STREAM = 1 << 13,
  EFFECT_FORWARDS_FORMAT = 1 << 14, /* calls a function such as vprintf */
  EFFECT_STORES = 1 << 15,          /* assigns to a member through a pointer, or frees memory */
  EFFECT_READS_FILE = 1 << 16,      /* opens one for reading, which is not EFFECT_IO */
};

struct c_body {
  const char *name, *location;
  string_list parameter_names;
  size_t variable_count;
  const struct c_node *root;

  /* analyze_body sets the rest. */
  enum { BODY_UNANALYZED, BODY_IN_ANALYSIS, BODY_ANALYZED } state;
  struct c_usage usages[MAX_PARAMETER_COUNT];
  unsigned effects;
  const char *io_function; /* the first that causes EFFECT_IO */
  bool returns_allocation, returns_variable;
  size_t max_buffer_length; /* the element count of its largest fixed-size buffer */
  string_list freed_members;
  GNAW_VECTOR(long long) returned_constants; /* in source order */
};

#endif
