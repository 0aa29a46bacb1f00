#include "threads/heap_hooks.h"

#include "threads/happens_before.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

#define record_release GNAW_IGNORED_FRAME(record_release)
#define record_free GNAW_IGNORED_FRAME(record_free)

[[gnu::weak]] int __sanitizer_get_ownership(const volatile void *block);

static void record_release(const volatile void *block, size_t size, const void *caller) {
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  const void *previous_caller = self->caller;
  /* A sanitizer's hook has no caller in the program, so the thread's latest one stands in. */
  if (caller) self->caller = caller;
  gnaw_record_access(self, block, size, GNAW_ACCESS_FREE);
  self->caller = previous_caller;
}

static void record_free(const volatile void *block, const void *caller) {
  if (!block || !gnaw_get_scheduled_thread()) return;
  /* The sanitizer reports an invalid pointer itself. */
  if (__sanitizer_get_ownership && !__sanitizer_get_ownership(block)) return;
  record_release(block, malloc_usable_size((void *)(uintptr_t)block), caller);
}

static void ignore_allocation(const volatile void *, size_t) {}
static void handle_sanitizer_free(const volatile void *block) { record_free(block, nullptr); }

void gnaw_install_heap_hooks(void) {
  if (gnaw_sanitizer.install_heap_hooks)
    gnaw_sanitizer.install_heap_hooks(ignore_allocation, handle_sanitizer_free);
}

/* Weak, so that a program may define its own allocator. */
[[gnu::weak]] void free(void *block) {
  /* dlsym may free an error message while it looks up this very function. That block is leaked. */
  static thread_local bool is_resolving;
  if (!block || is_resolving) return;
  record_free(block, __builtin_return_address(0));
  *(volatile bool *)&is_resolving = true;
  auto real_free = GNAW_ORIGINAL(free);
  *(volatile bool *)&is_resolving = false;
  real_free(block);
}

[[gnu::weak]] void *realloc(void *block, size_t size) {
  record_free(block, __builtin_return_address(0));
  return GNAW_ORIGINAL(realloc)(block, size);
}

int munmap(void *address, size_t size) {
  if (gnaw_get_scheduled_thread()) record_release(address, size, __builtin_return_address(0));
  return GNAW_ORIGINAL(munmap)(address, size);
}
