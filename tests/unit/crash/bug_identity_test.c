/* Captures real stacks of this program, and compares the failures that they describe. */
#include "crash/bug_identity.h"
#include "crash/legacy_bug_id.h"

#include <execinfo.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static struct gnaw_failure first, second;

/* The prefix makes this one of gnaw's frames, as a crash handler is. */
static void gnaw_capture_test_failure(struct gnaw_failure *failure, enum gnaw_failure_kind kind,
                                      const char *name) {
  void *frames[GNAW_MAX_FRAMES];
  gnaw_clear_failure(failure);
  gnaw_set_failure(failure, kind, name);
  failure->stack.count = (uint32_t)backtrace(frames, GNAW_MAX_FRAMES);
  for (size_t i = 0; i < failure->stack.count; i++)
    failure->stack.addresses[i] = (uintptr_t)frames[i] - 1;
  gnaw_record_modules(&failure->stack);
}

#define CRASH(failure) gnaw_capture_test_failure(failure, GNAW_FAILURE_SIGNAL, "SIGSEGV")

static void assert_id(typeof(gnaw_print_bug_id) *print_id, const struct gnaw_failure *failure,
                      const char *expected) {
  struct gnaw_byte_buffer id = {};
  print_id(&id, failure);
  assert_string_equal(id.data, expected);
  gnaw_free_buffer(&id);
}

[[gnu::always_inline]] static inline void read_header(struct gnaw_failure *failure) {
  CRASH(failure);
}

static void an_inlined_statement_is_one_bug_in_every_caller(void **) {
  read_header(&first);
  read_header(&second);
  assert_false(gnaw_are_stacks_equal(&first.stack, &second.stack));
  assert_true(gnaw_is_same_bug(&first, &second));
  assert_id(gnaw_print_bug_id, &first, "SIGSEGV in read_header");
}

static void two_lines_of_one_function_are_two_bugs(void **) {
  CRASH(&first);
  CRASH(&second);
  assert_false(gnaw_is_same_bug(&first, &second));
}

static void fatal_error(struct gnaw_failure *failure) {
  gnaw_capture_test_failure(failure, GNAW_FAILURE_SIGNAL, "SIGABRT");
}

static void parse_records(void) {
  fatal_error(&first);
  fatal_error(&second);
}

static void an_abort_helper_does_not_merge_its_callers(void **) {
  parse_records();
  assert_false(gnaw_is_same_bug(&first, &second));
  assert_id(gnaw_print_bug_id, &first, "SIGABRT in parse_records");
}

static void allocate_node(struct gnaw_failure *failure) {
  gnaw_capture_test_failure(failure, GNAW_FAILURE_LEAK, "leak");
}
static void allocate_name(struct gnaw_failure *failure) {
  gnaw_capture_test_failure(failure, GNAW_FAILURE_LEAK, "leak");
}
static void build_tree(void (*allocate)(struct gnaw_failure *), struct gnaw_failure *failure) {
  allocate(failure);
}

static void two_helpers_of_one_call_are_two_bugs(void **) {
  build_tree(allocate_node, &first);
  build_tree(allocate_name, &second);
  assert_false(gnaw_is_same_bug(&first, &second));
  assert_id(gnaw_print_bug_id, &first, "leak in build_tree via allocate_node");
  assert_id(gnaw_print_legacy_bug_id, &first, "leak in build_tree");
}

static void parse_value(struct gnaw_failure *failure, int depth);

static void parse_array(struct gnaw_failure *failure, int depth) {
  if (depth > 0)
    parse_value(failure, depth - 1);
  else
    gnaw_capture_test_failure(failure, GNAW_FAILURE_STACK_OVERFLOW, "stack-overflow");
}

static void parse_value(struct gnaw_failure *failure, int depth) {
  if (depth > 0)
    parse_array(failure, depth - 1);
  else
    gnaw_capture_test_failure(failure, GNAW_FAILURE_STACK_OVERFLOW, "stack-overflow");
}

static void a_recursion_is_one_bug_wherever_the_stack_ends(void **) {
  parse_value(&first, 100);
  parse_value(&second, 101);
  assert_true(gnaw_is_same_bug(&first, &second));
  assert_id(gnaw_print_bug_id, &first, "stack-overflow in parse_array");
  assert_id(gnaw_print_bug_id, &second, "stack-overflow in parse_array");
}

typedef void visitor(struct gnaw_failure *failure, int depth);

static void dispatch(visitor *visit, struct gnaw_failure *failure, int depth) {
  if (depth > 0)
    visit(failure, depth - 1);
  else
    gnaw_capture_test_failure(failure, GNAW_FAILURE_STACK_OVERFLOW, "stack-overflow");
}

static void visit_list(struct gnaw_failure *failure, int depth) {
  dispatch(visit_list, failure, depth);
}
static void visit_tree(struct gnaw_failure *failure, int depth) {
  dispatch(visit_tree, failure, depth);
}

static void recursions_that_share_a_dispatcher_are_two_bugs(void **) {
  visit_list(&first, 100);
  visit_tree(&second, 100);
  assert_false(gnaw_is_same_bug(&first, &second));
}

static void only_out_of_bounds_types_are_interchangeable(void **) {
  gnaw_capture_test_failure(&first, GNAW_FAILURE_SANITIZER, "heap-buffer-overflow");
  second = first;
  gnaw_set_failure(&second, GNAW_FAILURE_SANITIZER, "stack-buffer-underflow");
  assert_true(gnaw_is_same_bug(&first, &second));
  gnaw_set_failure(&second, GNAW_FAILURE_SANITIZER, "heap-use-after-free");
  assert_false(gnaw_is_same_bug(&first, &second));
}

static void undefined_behavior_in_a_library_header_belongs_to_its_caller(void **) {
  gnaw_capture_test_failure(&first, GNAW_FAILURE_UNDEFINED, "null-pointer-use");
  gnaw_capture_test_failure(&second, GNAW_FAILURE_UNDEFINED, "null-pointer-use");
  static const char location[] = "/usr/include/c++/16/bits/stl_vector.h:9:1";
  memcpy(first.text.location, location, sizeof location);
  memcpy(second.text.location, location, sizeof location);
  assert_false(gnaw_is_same_bug(&first, &second));
}

static void asserts_that_share_a_call_differ_by_their_text(void **) {
  fatal_error(&first);
  second = first;
  gnaw_parse_abort_message(&first, "program: src/a.c:3: parse: Assertion `x < 5' failed.\n");
  gnaw_parse_abort_message(&second, "program: src/a.c:4: parse: Assertion `x < 1' failed.\n");
  assert_false(gnaw_is_same_bug(&first, &second));
  assert_id(gnaw_print_bug_id, &first, "assert in a.c: x < 5");
}

static void a_module_may_have_another_load_address(void **) {
  read_header(&first);
  second = first;
  for (size_t i = 0; i < second.stack.count; i++) second.stack.addresses[i] += 0x100000;
  for (size_t i = 0; i < second.stack.module_count; i++) {
    second.stack.modules[i].start += 0x100000;
    second.stack.modules[i].end += 0x100000;
    second.stack.modules[i].load_bias += 0x100000;
  }
  assert_true(gnaw_are_stacks_equal(&first.stack, &second.stack));
  assert_id(gnaw_print_bug_id, &second, "SIGSEGV in read_header");
}

static void an_overwritten_stack_has_no_frames(void **) {
  CRASH(&first);
  first.stack.modules[0].path_offset = UINT32_MAX;
  assert_id(gnaw_print_bug_id, &first, "SIGSEGV");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_inlined_statement_is_one_bug_in_every_caller),
      cmocka_unit_test(two_lines_of_one_function_are_two_bugs),
      cmocka_unit_test(an_abort_helper_does_not_merge_its_callers),
      cmocka_unit_test(two_helpers_of_one_call_are_two_bugs),
      cmocka_unit_test(a_recursion_is_one_bug_wherever_the_stack_ends),
      cmocka_unit_test(recursions_that_share_a_dispatcher_are_two_bugs),
      cmocka_unit_test(only_out_of_bounds_types_are_interchangeable),
      cmocka_unit_test(undefined_behavior_in_a_library_header_belongs_to_its_caller),
      cmocka_unit_test(asserts_that_share_a_call_differ_by_their_text),
      cmocka_unit_test(a_module_may_have_another_load_address),
      cmocka_unit_test(an_overwritten_stack_has_no_frames),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
