#include "threads/interleaving_coverage.h"

#include "gnaw.h"
#include "threads/scheduler.h"

constexpr unsigned PAGE_OFFSET_BITS = 12;

/* The offset in a page does not depend on where the code is loaded, so a seed repeats a run. */
static uint64_t append_code_location(uint64_t state, const void *caller) {
  return state << PAGE_OFFSET_BITS | (uintptr_t)caller % (1U << PAGE_OFFSET_BITS);
}

/* A state is the thread's previous operation, the other thread's write, the current operation, and
 * whether the write came between the two. */
void gnaw_cover_operation(struct gnaw_thread *self, struct gnaw_sync_object *object,
                          bool is_write) {
  /* For GNAW_CHECK_LINEARIZABLE, new cases find bugs sooner than the mutants of such states. */
  if (self->preemptions->is_for_one_call) return;
  struct gnaw_operation_record current = {self, self->caller, ++gnaw_scheduler.operation_count};
  const struct gnaw_operation_record *write = &object->last_write,
                                     *previous = &self->last_operation;
  if (write->thread && write->thread != self) {
    uint64_t state = (uint64_t)(write->sequence > previous->sequence) << 1 | is_write;
    state = append_code_location(state, previous->caller);
    state = append_code_location(state, write->caller);
    gnaw_state("", append_code_location(state, current.caller));
  }
  self->last_operation = current;
  if (is_write) object->last_write = current;
}
