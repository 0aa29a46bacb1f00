#include "crash/legacy_bug_id.h"

#include "base/string_list.h"
#include "base/text.h"
#include "crash/bug_identity.h"
#include "crash/source_lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A report without an entry in this table was named by its first word. */
static void print_legacy_name(struct gnaw_byte_buffer *out, const struct gnaw_failure *failure) {
  static const char *const names[][2] = {
      {"attempting double-free", "double-free"}, {"attempting free", "bad-free"},
      {"detected memory leaks", "leak"},         {"requested allocation size", "out-of-memory"},
      {"out of memory", "out-of-memory"},        {"data race", "data-race"}};
  const char *description = strstr(failure->text.detail, "Sanitizer: ");
  description = description ? description + strlen("Sanitizer: ") : failure->name;
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(names); i++)
    if (strstr(description, names[i][0])) description = names[i][1];
  gnaw_append_bytes(out, description, strcspn(description, " :\n"));
}

static bool is_legacy_system_frame(const char *function, const char *location) {
  static const char *const prefixes[] = {"__asan",        "__lsan",         "__msan",
                                         "__tsan",        "__ubsan",        "__sanitizer",
                                         "__interceptor", "___interceptor", "__interception",
                                         "__wrap_",       "operator new",   "operator delete"};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(prefixes); i++)
    if (gnaw_has_prefix(function, prefixes[i])) return true;
  return gnaw_classify_symbol(function) == GNAW_FRAME_GNAW || strstr(location, "compiler-rt/") ||
         strstr(location, "libsanitizer/") || strstr(location, "/bits/") ||
         (!*location && gnaw_is_libc_function(function));
}

/* Gets the lines of the stack's addresses, in one result for each module. */
static void query_modules(const struct gnaw_stack *stack, struct gnaw_source_lines *results) {
  for (size_t i = 0; i < stack->module_count; i++) {
    const struct gnaw_module *module = &stack->modules[i];
    const char *path = stack->paths + module->path_offset;
    if (gnaw_is_system_library(path)) continue;
    uintptr_t offsets[GNAW_MAX_FRAMES];
    size_t count = 0;
    for (size_t k = 0; k < stack->count; k++) {
      size_t first = 0;
      while (stack->addresses[first] != stack->addresses[k]) first++;
      if (first == k && gnaw_find_module(stack, stack->addresses[k]) == module)
        offsets[count++] = stack->addresses[k] - module->load_bias;
    }
    char *file = *path ? gnaw_duplicate_text(path) : gnaw_format_text("/proc/%d/exe", getpid());
    gnaw_query_source_lines("addr2line", file, offsets, count, true, &results[i]);
    free(file);
  }
}

/* Appends the functions at `offset` that counted as the user's. Returns false at the harness. */
static bool add_functions(const struct gnaw_source_lines *source, uintptr_t offset,
                          struct gnaw_string_list *functions, bool *has_user_line) {
  bool is_named = false;
  for (size_t i = 0; i < source->lines.count; i++) {
    const struct gnaw_source_line *line = &source->lines.items[i];
    if (line->address != offset || !*line->function) continue;
    is_named = true;
    if (gnaw_has_prefix(line->function, "gnaw_assert_case")) return false;
    if (!is_legacy_system_frame(line->function, line->location)) {
      gnaw_push_string(functions, line->function);
      *has_user_line |= *line->location != '\0';
    } else if (!*has_user_line && functions->count <= 2) {
      gnaw_free_string_list(functions);
    }
  }
  if (!is_named) GNAW_PUSH(functions, gnaw_format_text("%#" PRIxPTR, offset));
  return true;
}

static void get_legacy_functions(const struct gnaw_stack *original,
                                 struct gnaw_string_list *functions) {
  /* Only the modules of the supervisor were searched, not those that a worker had loaded. */
  struct gnaw_stack stack = *original;
  gnaw_record_modules(&stack);
  struct gnaw_source_lines results[GNAW_MAX_STACK_MODULES] = {};
  query_modules(&stack, results);
  bool has_user_line = false;
  for (size_t i = 0; i < stack.count; i++) {
    const struct gnaw_module *module = gnaw_find_module(&stack, stack.addresses[i]);
    if (module && !gnaw_is_system_library(stack.paths + module->path_offset) &&
        !add_functions(&results[module - stack.modules], stack.addresses[i] - module->load_bias,
                       functions, &has_user_line))
      break;
  }
  for (size_t i = 0; i < stack.module_count; i++) gnaw_free_source_lines(&results[i]);
}

void gnaw_print_legacy_bug_id(struct gnaw_byte_buffer *out, const struct gnaw_failure *failure) {
  if (*failure->text.condition || failure->kind == GNAW_FAILURE_HANG ||
      failure->kind == GNAW_FAILURE_MEMORY || !gnaw_is_valid_stack(&failure->stack)) {
    gnaw_print_bug_id(out, failure);
    return;
  }
  print_legacy_name(out, failure);
  struct gnaw_string_list functions = {};
  get_legacy_functions(&failure->stack, &functions);
  struct gnaw_frame storage[2 * GNAW_MAX_FRAMES];
  struct gnaw_frames frames = {.count = GNAW_MIN(functions.count, GNAW_ARRAY_LENGTH(storage))};
  for (size_t i = 0; i < frames.count; i++) {
    storage[i] = (struct gnaw_frame){.function = functions.items[i]};
    frames.items[i] = &storage[i];
  }
  if (frames.count > 0)
    gnaw_append_format(out, " in %s",
                       failure->kind == GNAW_FAILURE_STACK_OVERFLOW
                           ? gnaw_find_recursive_function(&frames)
                           : functions.items[gnaw_find_crash_frame(failure, &frames)]);
  gnaw_free_string_list(&functions);
}
