/* A call stack that one process captures and another symbolizes. */
#ifndef GNAW_CRASH_STACK_H
#define GNAW_CRASH_STACK_H

#include <stddef.h>
#include <stdint.h>

constexpr int GNAW_MAX_FRAMES = 64;
constexpr int GNAW_MAX_STACK_MODULES = 16;

/* An executable or shared library, as one process has loaded it. */
struct gnaw_module {
  uintptr_t start, end;
  uintptr_t load_bias;  /* a run-time address minus the address in the file */
  uint32_t path_offset; /* in gnaw_stack.paths; the executable's path is empty */
};

/* Has no pointers, so it may be in shared memory. It is empty when zeroed. */
struct gnaw_stack {
  uint32_t count;
  uintptr_t addresses[GNAW_MAX_FRAMES]; /* each within the faulting instruction or a call */
  uint32_t module_count, paths_size;
  struct gnaw_module modules[GNAW_MAX_STACK_MODULES];
  char paths[4096];
};

static inline void gnaw_clear_stack(struct gnaw_stack *stack) {
  stack->count = stack->module_count = stack->paths_size = 0;
}

/* Records the modules of the calling process that contain the stack's addresses. The process that
 * captured the stack calls this, since no other has the libraries that it loaded with dlopen.
 * Allocates nothing, and may be called again after addresses are added. */
void gnaw_record_modules(struct gnaw_stack *stack);

/* Returns the recorded module that contains `address`, or nullptr. */
const struct gnaw_module *gnaw_find_module(const struct gnaw_stack *stack, uintptr_t address);

/* The code under test may have overwritten the memory that holds a stack. */
bool gnaw_is_valid_stack(const struct gnaw_stack *stack);

#endif
