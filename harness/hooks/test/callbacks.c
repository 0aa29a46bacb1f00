/* The callbacks of -fsanitize-coverage=trace-pc,trace-cmp, for the test program. The sanitizers
 * define some of them weakly, so the link flags request gnaw_coverage_callbacks to link these. */
#include "hooks/hook_lists.h"

const char gnaw_coverage_callbacks = 0;

#define OBSERVER (&gnaw_process_observers.cmp)

/* They are weak, so a program that defines its own, or links libFuzzer, still links. clang links
 * the sanitizers' weak ones first, so the link flags redirect those to the gnaw_callback_ names. */
#define WEAK_CALLBACK(prefix, name, parameters)                                                    \
  void gnaw_callback_##name parameters;                                                            \
  __attribute__((weak, alias("gnaw_callback_" #name))) void prefix##name parameters;               \
  void gnaw_callback_##name parameters
#define COVERAGE_CALLBACK(name, parameters) WEAK_CALLBACK(__sanitizer_cov_trace_, name, parameters)

#define COMPARISON_CALLBACK(name, type, operands)                                                  \
  COVERAGE_CALLBACK(name, (type a, type b)) {                                                      \
    uint32_t site = gnaw_get_cmp_site(__builtin_return_address(0));                                \
    OBSERVER->hook_call_count++;                                                                   \
    if (gnaw_should_record_cmp(OBSERVER, a, b, site, sizeof a))                                    \
      gnaw_handle_integer_cmp(OBSERVER, __builtin_return_address(0), a, b, sizeof a, operands);    \
  }

GNAW_INTEGER_HOOKS(COMPARISON_CALLBACK)

COVERAGE_CALLBACK(pc, (void)) {
  uintptr_t offset = (uintptr_t)__builtin_return_address(0) - (uintptr_t)__executable_start;
  gnaw_trace_block(&gnaw_process_observers.edges, (uint32_t)offset * 0x9e3779b1U >> 16);
  gnaw_mark_block(&gnaw_process_observers.blocks, __builtin_return_address(0));
}

COVERAGE_CALLBACK(switch, (uint64_t value, void *cases)) {
  if (OBSERVER->mode >= GNAW_CMP_SEQUENCE)
    gnaw_record_switch(OBSERVER, __builtin_return_address(0), value, cases);
}

COVERAGE_CALLBACK(cmpf, (float a, float b)) {
  gnaw_record_double_cmp(OBSERVER, __builtin_return_address(0), a, b);
}

COVERAGE_CALLBACK(cmpd, (double a, double b)) {
  gnaw_record_double_cmp(OBSERVER, __builtin_return_address(0), a, b);
}

/* ASan and MSan call these in any program, but the search is guided only with edge coverage. */
#define STRING_CALLBACK(name, parameters, max_size, is_text, is_equal)                             \
  WEAK_CALLBACK(__sanitizer_weak_hook_, name, parameters) {                                        \
    if (gnaw_process_observers.edges.traced_edge_count > 0 || OBSERVER->mode == GNAW_CMP_LISTENED) \
      gnaw_record_string_cmp(OBSERVER, pc, a, b, max_size, is_text, is_equal);                     \
  }

GNAW_STRING_HOOKS(STRING_CALLBACK)
