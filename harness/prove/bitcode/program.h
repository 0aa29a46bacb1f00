/* The linked bitcode: its globals, its constants and its source locations. */
#ifndef GNAW_PROVE_BITCODE_PROGRAM_H
#define GNAW_PROVE_BITCODE_PROGRAM_H

#include "prove/symbolic/value.h"
#include "tool/support/text.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

struct program_property {
  const char *name, *location;
  object_id registration; /* the constructor that registers it */
};

struct bitcode_program {
  LLVMModuleRef module;
  LLVMTargetDataRef layout;
  GNAW_VECTOR(LLVMValueRef) globals; /* functions and variables, indexed by their object_id */
  GNAW_VECTOR(struct program_property) properties;
  GNAW_VECTOR(object_id) constructors; /* those that register no property, in order */
};

extern struct bitcode_program program;

/* Links the bitcode file at `path` into the program, or raises an error. The first is the model. */
void link_bitcode_file(const char *path);

/* Fills the other members of `program`, after the last file has been linked. */
void index_program(void);

/* Returns 0 unless the program defines a function with this name. */
object_id find_defined_function(const char *name);

const char *get_global_name(LLVMValueRef global);

/* Returns nullptr unless `pointer` is the address of a nonempty string literal. */
const char *get_literal_text(LLVMValueRef pointer);

/* Whether `variable` belongs neither to the model nor to a macro of gnaw.h. */
bool is_user_variable(LLVMValueRef variable);

/* Returns 0 unless `type` is a pointer, a float, a double or an integer of up to 128 bits. */
unsigned get_scalar_width(LLVMTypeRef type);

/* Returns false unless `constant` is a scalar with a known value. */
bool evaluate_constant(LLVMValueRef constant, struct value *value);

/* Steps into the type `*type` by operand `index` of a getelementptr, and returns the bytes that one
 * unit of that operand adds. For a struct it returns 0, and adds to `*offset`. */
uint64_t step_into_element(LLVMValueRef gep, unsigned index, LLVMTypeRef *type, uint64_t *offset);

/* Returns "file:line". `instruction` may be nullptr. */
const char *format_source_location(LLVMValueRef instruction);

#endif
