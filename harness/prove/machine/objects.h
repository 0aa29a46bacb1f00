/* The objects of one execution: their lifetimes and their bytes. */
#ifndef GNAW_PROVE_MACHINE_OBJECTS_H
#define GNAW_PROVE_MACHINE_OBJECTS_H

#include "prove/machine/path.h"

/* One byte, which is byte `index` of a stored value. It is uninitialized when zeroed. */
struct memory_cell {
  term_id term;
  object_id object;
  uint8_t bits, defined_mask, index;
};

enum object_kind : uint8_t {
  OBJECT_FUNCTION,
  OBJECT_CONSTANT,
  OBJECT_GLOBAL,
  OBJECT_EXTERNAL, /* a global variable with no definition in the bitcode */
  OBJECT_STACK,
  OBJECT_HEAP,
  OBJECT_CASE_MEMORY,
};

struct memory_object {
  struct memory_cell *cells;
  uint64_t size;
  uint32_t alignment;
  enum object_kind kind;
  bool is_live;
  bool is_user_variable; /* a global that is not gnaw's */
  LLVMValueRef source;   /* that allocated it */
};

/* Restores the globals, and releases all other objects. */
void reset_objects(void);

object_id count_objects(void);

/* The result is valid until the next allocation. `cells` is nullptr for an unused global. */
struct memory_object *get_object(object_id id);

/* Returns the cells of a live object, with a global's initial value on first use. */
struct memory_cell *get_object_cells(object_id id);

object_id allocate_object(enum object_kind kind, uint64_t size, uint64_t alignment);
void release_object(object_id id);

/* `value` has a whole number of bytes. */
void write_cells(struct memory_cell *cells, struct value value);

/* Fails the path if a heap object from `first` on is reachable from no global or earlier object. */
void check_leaks(object_id first);

#endif
