#include "commands/reproducer/detection.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

/* A sanitizer's own definition returns "". */
[[gnu::weak]] const char *__asan_default_options(void), *__lsan_default_options(void),
    *__ubsan_default_options(void);

/* The linker's --wrap defines these. */
[[gnu::weak]] extern const char gnaw_real_strdup[] __asm__("__real_strdup"),
    gnaw_real_strndup[] __asm__("__real_strndup"),
    gnaw_real_reallocarray[] __asm__("__real_reallocarray"),
    gnaw_real_aligned_alloc[] __asm__("__real_aligned_alloc"),
    gnaw_real_posix_memalign[] __asm__("__real_posix_memalign");

/* Returns nullptr if the user's code has options of its own. The pointer is volatile, since
 * OSS-Fuzz rejects a program that has a direct call of another sanitizer's function. */
static const char *choose_default_options(const char *(*volatile get_linked_options)(void),
                                          const char *options) {
  return get_linked_options && *get_linked_options() ? nullptr : options;
}

static bool exceeds_process_memory(const struct gnaw_failure *failure) {
  return failure->kind == GNAW_FAILURE_MEMORY &&
         gnaw_has_prefix(failure->text.detail, "the process");
}

static enum gnaw_required_sanitizer find_required_sanitizer(const struct gnaw_failure *failure) {
  switch (failure->kind) {
  case GNAW_FAILURE_UNDEFINED: return GNAW_REQUIRES_UBSAN;
  case GNAW_FAILURE_LEAK: return GNAW_REQUIRES_LSAN;
  case GNAW_FAILURE_MEMORY:
    return exceeds_process_memory(failure) ? GNAW_REQUIRES_NO_SANITIZER : GNAW_REQUIRES_ASAN;
  case GNAW_FAILURE_SANITIZER:
    return strstr(failure->text.detail, "MemorySanitizer")    ? GNAW_REQUIRES_MSAN
           : strstr(failure->text.detail, "ThreadSanitizer")  ? GNAW_REQUIRES_TSAN
           : strstr(failure->text.detail, "AddressSanitizer") ? GNAW_REQUIRES_ASAN
                                                              : GNAW_REQUIRES_NO_SANITIZER;
  default: return GNAW_REQUIRES_NO_SANITIZER;
  }
}

void gnaw_configure_detection(struct gnaw_reproducer *reproducer,
                              struct gnaw_detection_texts *texts,
                              const struct gnaw_failure *failure,
                              const struct gnaw_limits *limits) {
  /* The reproducer of a passing input may be meant for another build, so it has every limit. */
  bool has_passed = failure->kind == GNAW_NO_FAILURE;
  reproducer->sanitizer = find_required_sanitizer(failure);
  reproducer->detects_raw_exit =
      failure->kind == GNAW_FAILURE_EXIT && strcmp(failure->name, "exit") != 0;
  if (has_passed || failure->kind == GNAW_FAILURE_HANG)
    reproducer->timeout_seconds = GNAW_MIN(limits->timeout_seconds, 1e9);
  if (exceeds_process_memory(failure)) reproducer->memory_mb = limits->memory_bytes >> 20;
  size_t length = (size_t)snprintf(
      texts->asan_options, sizeof texts->asan_options, "detect_leaks=%d",
      !limits->ignores_leaks && (has_passed || failure->kind == GNAW_FAILURE_LEAK));
  if (failure->kind == GNAW_FAILURE_MEMORY)
    snprintf(texts->asan_options + length, sizeof texts->asan_options - length,
             ":max_allocation_size_mb=%zu", limits->max_allocation_bytes >> 20);
  reproducer->asan_options = choose_default_options(__asan_default_options, texts->asan_options);
  if (failure->kind == GNAW_FAILURE_LEAK)
    reproducer->lsan_options =
        choose_default_options(__lsan_default_options, GNAW_REPRODUCER_LSAN_OPTIONS);
  reproducer->ubsan_options =
      choose_default_options(__ubsan_default_options, GNAW_REPRODUCER_UBSAN_OPTIONS);
  snprintf(texts->extra_allocators, sizeof texts->extra_allocators, "%s%s%s%s%s",
           gnaw_real_strdup ? " strdup" : "", gnaw_real_strndup ? " strndup" : "",
           gnaw_real_reallocarray ? " reallocarray" : "",
           gnaw_real_aligned_alloc ? " aligned_alloc" : "",
           gnaw_real_posix_memalign ? " posix_memalign" : "");
  reproducer->replay.extra_allocators = texts->extra_allocators;
}
