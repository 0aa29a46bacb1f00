#include "crash/sanitizer_hooks.h"

#include "crash/handlers.h"
#include "crash/sanitizer_report.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

/* The state of the first report, which arrives in many pieces. */
static bool is_in_report, is_reading_leak_stack;

static void record_allocation_stack(struct gnaw_stack *stack) {
  if (!gnaw_sanitizer.get_report_address) return;
  void *frames[GNAW_MAX_FRAMES];
  int thread;
  stack->count = (uint32_t)gnaw_sanitizer.get_allocation_stack(gnaw_sanitizer.get_report_address(),
                                                               frames, GNAW_MAX_FRAMES, &thread);
  for (uint32_t i = 0; i < stack->count; i++) stack->addresses[i] = (uintptr_t)frames[i];
  gnaw_record_modules(stack);
}

static bool is_summary_line(const char *text) {
  static const char prefix[] = "SUMMARY: ";
  size_t length = 0;
  while (prefix[length] && text[length] == prefix[length]) length++;
  return !prefix[length];
}

static void call_handler(void (*handler)(void *context)) {
  if (handler) handler(gnaw_get_crash_handlers()->context);
}

void gnaw_handle_sanitizer_output(const char *text) {
  const struct gnaw_crash_handlers *handlers = gnaw_get_crash_handlers();
  if (!handlers) return;
  gnaw_enter_runtime();
  struct gnaw_failure *failure = handlers->failure;
  struct gnaw_sanitizer_report report;
  if (is_in_report) {
    if (is_reading_leak_stack) {
      is_reading_leak_stack = gnaw_parse_sanitizer_stack(text, &failure->stack);
      gnaw_record_modules(&failure->stack);
    }
    if (is_summary_line(text)) call_handler(handlers->on_report_end);
  } else if (gnaw_parse_sanitizer_report(text, &report) && gnaw_claim_failure()) {
    gnaw_set_failure_from_report(failure, &report);
    is_in_report = true;
    is_reading_leak_stack = failure->kind == GNAW_FAILURE_LEAK;
    if (!is_reading_leak_stack) gnaw_capture_stack(failure);
    if (failure->kind == GNAW_FAILURE_SANITIZER)
      record_allocation_stack(&failure->allocation_stack);
    call_handler(handlers->on_report_start);
  } else if (gnaw_active_executor && failure->kind == GNAW_NO_FAILURE &&
             gnaw_has_sanitizer_stack(text)) {
    call_handler(handlers->on_stack_trace);
  }
  gnaw_leave_runtime();
}

/* UBSan's minimal runtime prints with this weak function, and by default continues. */
[[gnu::visibility("default")]] void __ubsan_report_error(const char *kind, uintptr_t caller);
void __ubsan_report_error(const char *kind, uintptr_t caller) {
  struct gnaw_failure *failure = gnaw_claim_failure();
  if (failure || !gnaw_get_crash_handlers())
    dprintf(STDERR_FILENO, "ubsan: %s by %#zx\n", kind, (size_t)caller);
  if (!failure) return;
  gnaw_set_failure(failure, GNAW_FAILURE_UNDEFINED, kind);
  gnaw_capture_stack(failure);
  call_handler(gnaw_get_crash_handlers()->on_report_start);
}

bool gnaw_check_sanitizer_hooks(struct gnaw_error *error) {
  [[gnu::weak]] extern void __ubsan_handle_add_overflow_minimal(void),
      __ubsan_report_error_fatal(void);
  if (__ubsan_handle_add_overflow_minimal && !__ubsan_report_error_fatal)
    return gnaw_set_error(error,
                          "this compiler's minimal UBSan runtime cannot report to gnaw; link "
                          "without -fsanitize-minimal-runtime");
  /* A shared sanitizer runtime calls the definition that the dynamic linker finds. */
  void *hook = gnaw_sanitizer.symbolize ? dlsym(RTLD_DEFAULT, "__sanitizer_on_print") : nullptr;
  return !hook || (uintptr_t)hook == (uintptr_t)gnaw_handle_sanitizer_output ||
         gnaw_set_error(error, "the sanitizers cannot report to gnaw, because the program does not "
                               "export __sanitizer_on_print; link without --exclude-libs or a "
                               "version script that hides it, or link the sanitizer statically");
}
