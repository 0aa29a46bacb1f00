#include "crash/bug_identity.h"

#include "base/text.h"
#include "base/value_syntax.h"

#include <inttypes.h>
#include <string.h>

/* The number of frames that identify a bug whose helpers cannot be recognized by name. */
constexpr size_t UNNAMED_FRAME_COUNT = 3;
constexpr size_t MIN_RECURSIVE_CALLS = 3;

static const char *const abort_words[] = {"abort", "assert", "die",  "fail",  "fatal",
                                          "panic", "bail",   "exit", "error", nullptr};
static const char *const check_words[] = {"check", "ensure", "require", nullptr};

static bool is_listed_word(const char *word, const char *const *list) {
  size_t length = strcspn(word, "_(");
  for (; *list; list++)
    if (length == strlen(*list) && strncasecmp(word, *list, length) == 0) return true;
  return false;
}

/* Returns the word after the first of a snake_case name, or nullptr. */
static const char *get_next_word(const char *word) {
  word += strcspn(word, "_(");
  return *word == '_' ? word + 1 : nullptr;
}

static bool is_deliberate_exit(const struct gnaw_failure *failure) {
  return failure->kind == GNAW_FAILURE_EXIT || strcmp(failure->name, "SIGABRT") == 0;
}

/* Whether many bugs may share `function`, because it aborts or allocates for its callers. */
static bool is_helper(const struct gnaw_failure *failure, const char *function) {
  if (gnaw_has_prefix(function, "gnaw_property_")) return false;
  if (failure->kind == GNAW_FAILURE_LEAK)
    return strcasestr(function, "alloc") || strstr(function, "dup");
  for (const char *word = function; word && is_deliberate_exit(failure); word = get_next_word(word))
    if (is_listed_word(word, abort_words) || is_listed_word(word, check_words)) return true;
  return false;
}

/* Whether a helper's name says only how it fails or allocates, as png_error and xstrdup do. Others,
 * such as check_header and allocate_node, may contain the bug themselves. */
static bool is_generic_helper(const char *function) {
  const char *last_word = function;
  while (get_next_word(last_word)) last_word = get_next_word(last_word);
  return is_listed_word(last_word, abort_words) || gnaw_has_suffix(function, "alloc") ||
         gnaw_has_suffix(function, "dup") ||
         (last_word == function && is_listed_word(function, check_words));
}

size_t gnaw_find_crash_frame(const struct gnaw_failure *failure, const struct gnaw_frames *frames) {
  size_t index = 0;
  while (index + 1 < frames->count && is_helper(failure, frames->items[index]->function)) index++;
  return index;
}

/* Returns how many of the innermost frames identify the bug. A frame without a symbol may be a
 * helper, or in a stripped executable one of gnaw's functions, so its callers count too. */
static size_t count_identifying_frames(const struct gnaw_failure *failure,
                                       const struct gnaw_frames *frames) {
  if (frames->count == 0) return 0;
  size_t count = gnaw_find_crash_frame(failure, frames) + 1;
  bool may_have_helpers = is_deliberate_exit(failure) || failure->kind == GNAW_FAILURE_LEAK;
  for (size_t limit = GNAW_MIN(count - 1 + UNNAMED_FRAME_COUNT, frames->count); count < limit;
       count++) {
    const struct gnaw_frame *frame = frames->items[count - 1];
    if (frame->has_symbol || !(may_have_helpers || frame->is_in_executable)) break;
  }
  return count;
}

/* Without a reliable line, only the same instruction is known to be the same statement. */
static bool is_same_statement(const struct gnaw_frame *a, const struct gnaw_frame *b) {
  return a == b || (a->has_line && !a->may_lack_inlined_frames &&
                    strcmp(a->function, b->function) == 0 && strcmp(a->location, b->location) == 0);
}

static bool have_same_frames(const struct gnaw_failure *a, const struct gnaw_frames *a_frames,
                             const struct gnaw_failure *b, const struct gnaw_frames *b_frames) {
  size_t count = count_identifying_frames(a, a_frames);
  if (count != count_identifying_frames(b, b_frames)) return false;
  for (size_t i = 0; i < count; i++)
    if (!is_same_statement(a_frames->items[i], b_frames->items[i])) return false;
  return true;
}

static size_t count_calls(const struct gnaw_frames *frames, const char *function) {
  size_t count = 0;
  for (size_t i = 0; i < frames->count; i++)
    count += strcmp(frames->items[i]->function, function) == 0;
  return count;
}

const char *gnaw_find_recursive_function(const struct gnaw_frames *frames) {
  const char *first = nullptr;
  for (size_t i = 0; i < frames->count; i++) {
    const char *function = frames->items[i]->function;
    if (count_calls(frames, function) >= MIN_RECURSIVE_CALLS &&
        (!first || strcmp(function, first) < 0))
      first = function;
  }
  return first ? first : frames->count ? frames->items[0]->function : "";
}

/* Whether `frames` has every function that recurs in `other`. A cycle may lose functions as the
 * input shrinks, but two cycles that only share a dispatcher are distinct. */
static bool contains_recursion(const struct gnaw_frames *frames, const struct gnaw_frames *other) {
  if (other->count == 0) return frames->count == 0;
  for (size_t i = 0; i < other->count; i++) {
    const char *function = other->items[i]->function;
    if (count_calls(other, function) >= MIN_RECURSIVE_CALLS && count_calls(frames, function) == 0)
      return false;
  }
  return count_calls(frames, gnaw_find_recursive_function(other)) > 0;
}

static bool is_out_of_bounds(const struct gnaw_failure *failure) {
  return strstr(failure->name, "-buffer-") || strcmp(failure->name, "container-overflow") == 0 ||
         strcmp(failure->name, "intra-object-overflow") == 0;
}

/* As a bad index shrinks, the memory that it addresses changes, and so does the report's type. */
static bool have_compatible_kinds(const struct gnaw_failure *a, const struct gnaw_failure *b) {
  if (a->is_wild_pointer && b->kind == GNAW_FAILURE_SANITIZER) return true;
  if (b->is_wild_pointer && a->kind == GNAW_FAILURE_SANITIZER) return true;
  if (is_out_of_bounds(a) && is_out_of_bounds(b)) return true;
  return a->kind == b->kind && strcmp(a->name, b->name) == 0;
}

/* As the input shrinks, an access may move within its function, for example to a loop's tail. It
 * remains the same bug while the user's code allocated the block at the same statement. */
static bool access_same_block(const struct gnaw_failure *a, const struct gnaw_frames *a_frames,
                              const struct gnaw_failure *b, const struct gnaw_frames *b_frames) {
  if (a_frames->count == 0 || b_frames->count == 0) return false;
  const struct gnaw_frame *frame = a_frames->items[0];
  if (frame->may_lack_inlined_frames ||
      strcmp(frame->function, b_frames->items[0]->function) != 0 ||
      gnaw_has_prefix(frame->function, "gnaw_property_"))
    return false;
  struct gnaw_frames a_allocation, b_allocation;
  gnaw_get_user_frames(&a->allocation_stack, &a_allocation);
  gnaw_get_user_frames(&b->allocation_stack, &b_allocation);
  /* An allocation is identified as a leak is, past wrappers such as xmalloc. */
  static const struct gnaw_failure leak = {.kind = GNAW_FAILURE_LEAK};
  return a_allocation.count > 0 && !a_allocation.starts_in_gnaw && !b_allocation.starts_in_gnaw &&
         have_same_frames(&leak, &a_allocation, &leak, &b_allocation);
}

/* Whether the failure's own text has a location in the user's code. */
static bool has_user_location(const struct gnaw_failure *failure) {
  return *failure->text.location && !gnaw_is_system_source("", failure->text.location);
}

bool gnaw_is_same_bug(const struct gnaw_failure *a, const struct gnaw_failure *b) {
  if (!have_compatible_kinds(a, b)) return false;
  if (a->kind == GNAW_FAILURE_HANG || a->kind == GNAW_FAILURE_MEMORY) return true;
  if (strcmp(a->text.location, b->text.location) != 0 ||
      strcmp(a->text.condition, b->text.condition) != 0)
    return false;
  if (has_user_location(a) || *a->text.condition || gnaw_are_stacks_equal(&a->stack, &b->stack))
    return true;
  struct gnaw_frames a_frames, b_frames;
  gnaw_get_user_frames(&a->stack, &a_frames);
  gnaw_get_user_frames(&b->stack, &b_frames);
  if (a->kind == GNAW_FAILURE_STACK_OVERFLOW)
    return contains_recursion(&a_frames, &b_frames) || contains_recursion(&b_frames, &a_frames);
  return have_same_frames(a, &a_frames, b, &b_frames) ||
         access_same_block(a, &a_frames, b, &b_frames);
}

const char *gnaw_get_failure_location(const struct gnaw_failure *failure) {
  if (has_user_location(failure)) return failure->text.location;
  struct gnaw_frames frames;
  gnaw_get_user_frames(&failure->stack, &frames);
  return frames.count > 0 ? frames.items[gnaw_find_crash_frame(failure, &frames)]->location
                          : failure->text.location;
}

/* The offset distinguishes the functions that may be inlined at the frame's address. */
static void print_frame_id(struct gnaw_byte_buffer *out, const char *preposition,
                           const struct gnaw_frame *frame) {
  gnaw_append_format(out, " %s %s", preposition, frame->function);
  if (frame->has_symbol && frame->may_lack_inlined_frames)
    gnaw_append_format(out, "+0x%" PRIxPTR, frame->function_offset);
}

void gnaw_print_bug_id(struct gnaw_byte_buffer *out, const struct gnaw_failure *failure) {
  gnaw_append_text(out, failure->name);
  if (failure->kind == GNAW_FAILURE_HANG || failure->kind == GNAW_FAILURE_MEMORY) return;
  const char *condition = failure->text.condition;
  if (*condition) {
    const char *file = gnaw_get_base_name(failure->text.location);
    gnaw_append_format(out, " in %.*s: ", (int)strcspn(file, ":"), file);
    size_t length = strlen(condition);
    while (length > 0 && condition[length - 1] == ' ') length--;
    gnaw_print_line(out, (struct gnaw_slice){(const uint8_t *)condition, length});
    return;
  }
  struct gnaw_frames frames;
  gnaw_get_user_frames(&failure->stack, &frames);
  if (frames.count == 0) return;
  if (failure->kind == GNAW_FAILURE_STACK_OVERFLOW) {
    gnaw_append_format(out, " in %s", gnaw_find_recursive_function(&frames));
    return;
  }
  size_t index = gnaw_find_crash_frame(failure, &frames);
  print_frame_id(out, "in", frames.items[index]);
  for (size_t i = index; i-- > 0;) {
    const char *helper = frames.items[i]->function;
    /* GCC splits a function into two frames when it inlines only a part of it. */
    if (!is_generic_helper(helper) && strcmp(helper, frames.items[i + 1]->function) != 0)
      print_frame_id(out, "via", frames.items[i]);
  }
  for (size_t i = index + 1; i < count_identifying_frames(failure, &frames); i++)
    print_frame_id(out, "from", frames.items[i]);
}
