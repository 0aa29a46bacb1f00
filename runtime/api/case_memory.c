/* What lasts until the case ends: its memory, the state of generators, and deferred calls. */
#include "api/executor.h"

#include <string.h>

void *gnaw_allocate_case_memory(size_t size) {
  /* Blocks from outside any case are never released. The list keeps them from counting as leaks. */
  static struct gnaw_arena permanent = {.heap_lock = PTHREAD_MUTEX_INITIALIZER};
  struct gnaw_executor *executor = gnaw_active_executor;
  if (gnaw_is_case_thread()) return gnaw_allocate_from_arena(&executor->arena, size);
  return gnaw_allocate_heap_block(executor ? &executor->arena : &permanent, size);
}

void *gnaw_alloc(size_t size) { return memset(gnaw_allocate_case_memory(size), 0, size); }

void *gnaw_get_case_state(const void *key, size_t size) {
  if (!gnaw_is_case_thread()) return nullptr;
  auto states = &gnaw_active_executor->case_states;
  for (size_t i = 0; i < states->count; i++)
    if (states->items[i].key == key) return states->items[i].block;
  gnaw_enter_runtime();
  void *block = gnaw_alloc(size);
  GNAW_PUSH(states, (struct gnaw_case_state){.key = key, .block = block});
  gnaw_leave_runtime();
  return block;
}

static bool is_on_case_stack(const void *pointer) {
  if ((uintptr_t)pointer >= (uintptr_t)__builtin_frame_address(0) &&
      (uintptr_t)pointer < (uintptr_t)gnaw_get_case_stack_base())
    return true;
  void *fake_stack = gnaw_sanitizer.get_fake_stack ? gnaw_sanitizer.get_fake_stack() : nullptr;
  return fake_stack &&
         gnaw_sanitizer.is_in_fake_stack(fake_stack, (void *)(uintptr_t)pointer, nullptr, nullptr);
}

void gnaw_defer_(const char *location, void (*function)(void), const void *pointer) {
  struct gnaw_executor *executor = gnaw_active_executor;
  if (!executor) return;
  if (!gnaw_is_case_thread())
    gnaw_raise_usage_error(location, nullptr, "GNAW_DEFER must be called on the property's thread");
  if (is_on_case_stack(pointer))
    gnaw_raise_usage_error(location, nullptr,
                           "GNAW_DEFER was given a pointer into the stack, which is invalid when "
                           "the case ends; allocate the object with gnaw_alloc");
  gnaw_enter_runtime();
  GNAW_PUSH(&executor->deferred_calls,
            (struct gnaw_deferred_call){.function = (void (*)(void *))function,
                                        .argument = (void *)(uintptr_t)pointer});
  gnaw_leave_runtime();
}
