/* The linker's --defsym substitutes these for the engine's string hooks, which --wrap cannot reach.
 * Nothing else may be in this file, so that a program linked without those flags omits it. */
#include "hooks/hook_lists.h"

/* libFuzzer keeps this hook, which adds the second string to its table of recent operands. */
__attribute__((weak)) void __sanitizer_weak_hook_memmem(const void *pc, const void *a,
                                                        size_t a_size, const void *b, size_t b_size,
                                                        void *found);

/* honggfuzz would take that call for a full match. Only it has these two, which score prefixes. */
__attribute__((weak)) void __sanitizer_weak_hook_bcmp(GNAW_STRING_OPERANDS, size_t size,
                                                      int result);
__attribute__((weak)) void __sanitizer_weak_hook_strnicmp(GNAW_STRING_OPERANDS, size_t size,
                                                          int result);

__attribute__((no_sanitize_address)) static void
forward_operand(const void *pc, const void *operand, size_t max_size, bool is_text) {
  const volatile char *text = operand;
  max_size = GNAW_MIN(max_size, GNAW_MAX_OPERAND_SIZE);
  size_t size = is_text ? 0 : max_size;
  while (size < max_size && text[size]) size++;
  __sanitizer_weak_hook_memmem(pc, operand, size, operand, size, nullptr);
}

static void report_strings(GNAW_STRING_OPERANDS, size_t max_size, bool is_text, bool is_equal) {
  struct gnaw_cmp_observer *observer = &gnaw_process_observers.cmp;
  if (observer->mode != GNAW_CMP_OFF)
    gnaw_record_string_cmp(observer, pc, a, b, max_size, is_text, is_equal);
  if (observer->skips_forwarding) return;
  if (__sanitizer_weak_hook_bcmp && __sanitizer_weak_hook_strnicmp) {
    (is_text ? __sanitizer_weak_hook_strnicmp : __sanitizer_weak_hook_bcmp)(pc, a, b, max_size, 0);
  } else if (!is_equal && __sanitizer_weak_hook_memmem) {
    if (!gnaw_is_literal(b)) forward_operand(pc, a, max_size, is_text);
    if (!gnaw_is_literal(a)) forward_operand(pc, b, max_size, is_text);
  }
}

#define STRING_HOOK(name, parameters, max_size, is_text, is_equal)                                 \
  void gnaw_hook_##name parameters;                                                                \
  void gnaw_hook_##name parameters { report_strings(pc, a, b, max_size, is_text, is_equal); }

GNAW_STRING_HOOKS(STRING_HOOK)
