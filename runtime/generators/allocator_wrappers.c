/* The wrappers through which GNAW_FAIL_ALLOCATIONS fails the allocators of a program that is linked
 * with --wrap for them. */
#include "api/extension.h"
#include "generators/fault_injection.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define SHOULD_FAIL(function, size)                                                                \
  (gnaw_should_fail_allocation(function, size, __builtin_return_address(0)) && (errno = ENOMEM))

/* Weak, so that a program without the link flags, or with wrappers of its own, still links. */
#define DECLARE_WRAPPER(function)                                                                  \
  [[gnu::weak]] typeof(function) __real_##function;                                                \
  static typeof(function) wrap_##function;                                                         \
  [[gnu::weak, gnu::alias("wrap_" #function)]] typeof(function) __wrap_##function

DECLARE_WRAPPER(malloc);
static void *wrap_malloc(size_t size) {
  return SHOULD_FAIL("malloc", size) ? nullptr : __real_malloc(size);
}

DECLARE_WRAPPER(calloc);
static void *wrap_calloc(size_t count, size_t size) {
  return SHOULD_FAIL("calloc", count * size) ? nullptr : __real_calloc(count, size);
}

/* With a size of 0, nullptr would mean that the block was freed. */
DECLARE_WRAPPER(realloc);
static void *wrap_realloc(void *block, size_t size) {
  return size > 0 && SHOULD_FAIL("realloc", size) ? nullptr : __real_realloc(block, size);
}

/* libc's own calls of malloc are not redirected by --wrap, so these need wrappers of their own. */

DECLARE_WRAPPER(reallocarray);
static void *wrap_reallocarray(void *block, size_t count, size_t size) {
  return count * size > 0 && SHOULD_FAIL("reallocarray", count * size)
             ? nullptr
             : __real_reallocarray(block, count, size);
}

DECLARE_WRAPPER(aligned_alloc);
static void *wrap_aligned_alloc(size_t alignment, size_t size) {
  return SHOULD_FAIL("aligned_alloc", size) ? nullptr : __real_aligned_alloc(alignment, size);
}

DECLARE_WRAPPER(posix_memalign);
static int wrap_posix_memalign(void **block, size_t alignment, size_t size) {
  return SHOULD_FAIL("posix_memalign", size) ? ENOMEM
                                             : __real_posix_memalign(block, alignment, size);
}

DECLARE_WRAPPER(strdup);
static char *wrap_strdup(const char *text) {
  return SHOULD_FAIL("strdup", strlen(text) + 1) ? nullptr : __real_strdup(text);
}

DECLARE_WRAPPER(strndup);
static char *wrap_strndup(const char *text, size_t size) {
  return SHOULD_FAIL("strndup", strnlen(text, size) + 1) ? nullptr : __real_strndup(text, size);
}

static bool are_allocators_wrapped(void) {
  /* Volatile, or the compiler would know that these functions differ. */
  const volatile uintptr_t linked[] = {(uintptr_t)malloc, (uintptr_t)calloc, (uintptr_t)realloc};
  return linked[0] == (uintptr_t)wrap_malloc && linked[1] == (uintptr_t)wrap_calloc &&
         linked[2] == (uintptr_t)wrap_realloc;
}

size_t gnaw_begin_allocation_faults_(const char *location, const char *name) {
  if (!are_allocators_wrapped())
    gnaw_raise_usage_error(
        location, name,
        "GNAW_FAIL_ALLOCATIONS needs the link flag "
        "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc, and no other wrappers of these");
  return gnaw_open_allocation_scope(location, name);
}
