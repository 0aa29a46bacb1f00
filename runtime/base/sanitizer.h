/* The sanitizers' interface. A member is nullptr when its runtime is not linked in. The calls go
 * through pointers because OSS-Fuzz rejects a build that calls another sanitizer directly. */
#ifndef GNAW_BASE_SANITIZER_H
#define GNAW_BASE_SANITIZER_H

#include <stddef.h>

struct gnaw_sanitizer {
  void (*get_shadow_mapping)(size_t *scale, size_t *offset);
  void *(*get_fake_stack)(void);
  void *(*is_in_fake_stack)(void *fake_stack, void *address, void **begin, void **end);
  void *(*get_report_address)(void);
  size_t (*get_allocation_stack)(void *address, void **frames, size_t count, int *thread);
  void (*mark_initialized)(const volatile void *data, size_t size);
  void (*mark_arguments_initialized)(size_t count);
  void (*pause_interceptor_checks)(void);
  void (*resume_interceptor_checks)(void);
  int (*find_leaks)(void);
  void (*ignore_leak)(const void *block);
  int (*install_heap_hooks)(void (*allocated)(const volatile void *block, size_t size),
                            void (*freed)(const volatile void *block));
  void (*symbolize)(void *address, const char *format, char *out, size_t size);
};

extern const volatile struct gnaw_sanitizer gnaw_sanitizer;

/* gnaw may be built without MSan in a program built with it, so MSan has not seen its writes.
 * What it hands to the program is marked as written, and its own calls of libc go unchecked. */
static inline void gnaw_mark_initialized(const void *data, size_t size) {
  if (gnaw_sanitizer.mark_initialized) gnaw_sanitizer.mark_initialized(data, size);
}

static inline void gnaw_mark_arguments_initialized(size_t count) {
  if (gnaw_sanitizer.mark_arguments_initialized) gnaw_sanitizer.mark_arguments_initialized(count);
}

static inline void gnaw_pause_interceptor_checks(void) {
  if (gnaw_sanitizer.pause_interceptor_checks) gnaw_sanitizer.pause_interceptor_checks();
}

static inline void gnaw_resume_interceptor_checks(void) {
  if (gnaw_sanitizer.resume_interceptor_checks) gnaw_sanitizer.resume_interceptor_checks();
}

#endif
