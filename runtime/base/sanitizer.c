#include "base/sanitizer.h"

#define GNAW_WEAK(member, symbol) __attribute__((weak)) typeof (*gnaw_sanitizer.member)(symbol);
#define GNAW_BIND(member, symbol) .member = (symbol),
#define GNAW_SANITIZER_INTERFACE(X)                                                                \
  X(get_shadow_mapping, __asan_get_shadow_mapping)                                                 \
  X(get_fake_stack, __asan_get_current_fake_stack)                                                 \
  X(is_in_fake_stack, __asan_addr_is_in_fake_stack)                                                \
  X(get_report_address, __asan_get_report_address)                                                 \
  X(get_allocation_stack, __asan_get_alloc_stack)                                                  \
  X(mark_initialized, __msan_unpoison)                                                             \
  X(mark_arguments_initialized, __msan_unpoison_param)                                             \
  X(pause_interceptor_checks, __msan_scoped_disable_interceptor_checks)                            \
  X(resume_interceptor_checks, __msan_scoped_enable_interceptor_checks)                            \
  X(find_leaks, __lsan_do_recoverable_leak_check)                                                  \
  X(ignore_leak, __lsan_ignore_object)                                                             \
  X(install_heap_hooks, __sanitizer_install_malloc_and_free_hooks)                                 \
  X(symbolize, __sanitizer_symbolize_pc)

GNAW_SANITIZER_INTERFACE(GNAW_WEAK)

const volatile struct gnaw_sanitizer gnaw_sanitizer = {GNAW_SANITIZER_INTERFACE(GNAW_BIND)};
