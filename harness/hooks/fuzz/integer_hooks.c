/* The linker's --wrap sends the program's comparisons here. Each wrapper records its operands, and
 * calls the engine's hook in the executions in which the engine uses them. */
#include "hooks/hook_lists.h"

/* The engine identifies a comparison by its hook's return address, so each wrapper must end in a
 * true tail call. gcc makes them at -O2. */
#ifdef __clang__
#define TAIL_CALL __attribute__((musttail)) return
#pragma clang diagnostic ignored "-Wpedantic"
#else
#define TAIL_CALL
#endif

#define OBSERVER (&gnaw_process_observers.cmp)

/* An engine need not define the hooks of instrumentation that it does not use. */
#define DECLARE_HOOKS(name, parameters)                                                            \
  __attribute__((weak)) void __real___sanitizer_cov_trace_##name parameters;                       \
  void __wrap___sanitizer_cov_trace_##name parameters;

/* The slow path is a separate function, so that the fast path saves no registers. */
#define COMPARISON_WRAPPER(name, type, operands)                                                   \
  DECLARE_HOOKS(name, (type a, type b))                                                            \
  __attribute__((noinline)) static void record_##name(type a, type b) {                            \
    gnaw_handle_integer_cmp(OBSERVER, __builtin_return_address(0), a, b, sizeof a, operands);      \
    if (!OBSERVER->skips_forwarding) TAIL_CALL __real___sanitizer_cov_trace_##name(a, b);          \
  }                                                                                                \
  void __wrap___sanitizer_cov_trace_##name(type a, type b) {                                       \
    OBSERVER->hook_call_count++;                                                                   \
    if (__builtin_expect(OBSERVER->is_idle[operands], true)) return;                               \
    uint32_t site = gnaw_get_cmp_site(__builtin_return_address(0));                                \
    if (GNAW_UNLIKELY(gnaw_should_record_cmp(OBSERVER, a, b, site, sizeof a)))                     \
      TAIL_CALL record_##name(a, b);                                                               \
    else if (!OBSERVER->skips_forwarding)                                                          \
      TAIL_CALL __real___sanitizer_cov_trace_##name(a, b);                                         \
  }

GNAW_INTEGER_HOOKS(COMPARISON_WRAPPER)

DECLARE_HOOKS(switch, (uint64_t value, const uint64_t *cases))

__attribute__((noinline)) static void record_switch(uint64_t value, const uint64_t *cases) {
  gnaw_record_switch(OBSERVER, __builtin_return_address(0), value, cases);
  if (!OBSERVER->skips_forwarding) TAIL_CALL __real___sanitizer_cov_trace_switch(value, cases);
}

void __wrap___sanitizer_cov_trace_switch(uint64_t value, const uint64_t *cases) {
  OBSERVER->hook_call_count++;
  if (GNAW_UNLIKELY(OBSERVER->mode >= GNAW_CMP_SEQUENCE))
    TAIL_CALL record_switch(value, cases);
  else if (GNAW_UNLIKELY(!OBSERVER->skips_forwarding))
    TAIL_CALL __real___sanitizer_cov_trace_switch(value, cases);
}

DECLARE_HOOKS(pc_indir, (uintptr_t callee))

/* Only libFuzzer's value profile uses the targets of indirect calls. */
void __wrap___sanitizer_cov_trace_pc_indir(uintptr_t callee) {
  if (GNAW_UNLIKELY(!OBSERVER->skips_forwarding))
    TAIL_CALL __real___sanitizer_cov_trace_pc_indir(callee);
}
