#include "crash/sanitizer_report.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define ASAN "==7==ERROR: AddressSanitizer: "
#define TSAN(description) "WARNING: ThreadSanitizer: " description " (pid=7)\n"
#define UBSAN "a.c:3:5: runtime error: "

static void assert_report(const char *text, enum gnaw_failure_kind kind, const char *name) {
  struct gnaw_sanitizer_report report;
  assert_true(gnaw_parse_sanitizer_report(text, &report));
  assert_string_equal(report.name, name);
  assert_int_equal(report.kind, kind);
}

static void memory_errors_are_named_by_their_type(void **) {
  static const char *const reports[][2] = {
      {ASAN "heap-buffer-overflow on address 0x10 at pc 0x20\n", "heap-buffer-overflow"},
      {ASAN "memcpy-param-overlap: memory ranges [0x1,0x9) and [0x2, 0xa) overlap",
       "memcpy-param-overlap"},
      {ASAN "attempting double-free on 0x10 in thread T0:", "double-free"},
      {ASAN "attempting free on address which was not malloc()-ed: 0x10", "bad-free"},
      {ASAN "attempting to call malloc_usable_size() for pointer", "bad-malloc_usable_size"},
      {ASAN "calloc parameters overflow: count * size (-1 * 2)", "calloc-overflow"},
      {ASAN "invalid allocation alignment: 3, alignment must be", "invalid-allocation-alignment"},
      {ASAN "invalid alignment requested in aligned_alloc: 3", "invalid-aligned-alloc-alignment"},
      {ASAN "invalid alignment requested in posix_memalign: 3", "invalid-posix-memalign-alignment"},
      {ASAN "bad parameters to __sanitizer_annotate_contiguous_container:\n",
       "bad-__sanitizer_annotate_contiguous_container"},
      {"==7==WARNING: MemorySanitizer: use-of-uninitialized-value\n", "use-of-uninitialized-value"},
      {TSAN("data race"), "data-race"},
      {TSAN("double lock of a mutex"), "mutex-double-lock"},
      {TSAN("read unlock of a write locked mutex"), "mutex-bad-read-unlock"},
      {TSAN("lock-order-inversion (potential deadlock)"), "lock-order-inversion"}};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(reports); i++)
    assert_report(reports[i][0], GNAW_FAILURE_SANITIZER, reports[i][1]);
}

static void reports_that_gnaw_also_detects_have_the_same_name(void **) {
  assert_report(ASAN "SEGV on unknown address 0x0 (pc 0x1)", GNAW_FAILURE_SIGNAL, "SIGSEGV");
  assert_report(ASAN "stack-overflow on address 0x1", GNAW_FAILURE_STACK_OVERFLOW,
                "stack-overflow");
  assert_report(ASAN "allocator is out of memory trying to", GNAW_FAILURE_MEMORY, "out-of-memory");
  assert_report(ASAN "specified RSS limit exceeded", GNAW_FAILURE_MEMORY, "out-of-memory");
  assert_report("\n====\n==7==ERROR: LeakSanitizer: detected memory leaks\n", GNAW_FAILURE_LEAK,
                "leak");
}

static void undefined_behavior_is_named_by_its_message(void **) {
  static const char *const reports[][2] = {
      {UBSAN "signed integer overflow: 2147483647 + 1 cannot be", "signed-integer-overflow"},
      {UBSAN "member access within null pointer of type 'struct a'", "null-pointer-use"},
      {UBSAN "load of misaligned address 0x1 for type 'int'", "misaligned-pointer-use"},
      {UBSAN "load of value 2, which is not a valid value for type '_Bool'", "invalid-bool-load"},
      {UBSAN "pointer index expression with base 0x1 overflowed to 0x0", "pointer-overflow"},
      {UBSAN "1e+30 is outside the range of representable values of", "float-cast-overflow"},
      {UBSAN "implicit conversion from type 'int' of value -1 (32-bit, signed) to type 'uint32_t' "
             "(aka 'unsigned int') changed the value to 4294967295 (32-bit, unsigned)",
       "implicit-integer-sign-change"},
      {UBSAN "implicit conversion from type 'unsigned int' of value 256 (32-bit, unsigned) to type "
             "'unsigned char' changed the value to 0 (8-bit, unsigned)",
       "implicit-unsigned-integer-truncation"},
      {UBSAN "a message of a later version", "undefined-behavior"}};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(reports); i++)
    assert_report(reports[i][0], GNAW_FAILURE_UNDEFINED, reports[i][1]);
}

static void colors_are_not_part_of_a_location_or_message(void **) {
  struct gnaw_sanitizer_report report;
  struct gnaw_failure failure = {};
  assert_true(gnaw_parse_sanitizer_report("\033[1ma.c:3:5:\033[1m\033[31m runtime error: "
                                          "\033[1m\033[0m\033[1mdivision by zero\033[1m\033[0m\n",
                                          &report));
  gnaw_set_failure_from_report(&failure, &report);
  assert_string_equal(failure.name, "integer-divide-by-zero");
  assert_string_equal(failure.text.location, "a.c:3:5");
  assert_string_equal(failure.text.detail, "runtime error: division by zero");
}

static void warnings_and_summaries_are_not_reports(void **) {
  struct gnaw_sanitizer_report report;
  assert_false(
      gnaw_parse_sanitizer_report("WARNING: ThreadSanitizer: memory layout is incompatible\n"
                                  "==7==WARNING: MemorySanitizer: memory layout is incompatible\n"
                                  "==7==WARNING: AddressSanitizer failed to allocate 0x10 bytes\n"
                                  "ERROR: in the program\n"
                                  "SUMMARY: AddressSanitizer: heap-buffer-overflow\n",
                                  &report));
}

static void details_describe_the_access_and_the_region(void **) {
  struct gnaw_sanitizer_details details = gnaw_parse_sanitizer_details(
      ASAN "heap-buffer-overflow\nWRITE of size 4 at 0x5f thread T0\n"
           "0x5f is located 1 bytes before 24-byte region [0x6a,0x82)\n");
  assert_int_equal(details.access, GNAW_ACCESS_WRITE);
  assert_int_equal(details.access_size, 4);
  assert_int_equal(details.region_address, 0x6a);
  assert_int_equal(details.region_size, 24);
  assert_true(details.is_before_region);
  details = gnaw_parse_sanitizer_details(
      "SUMMARY: AddressSanitizer: 48 byte(s) leaked in 2 allocation(s).");
  assert_int_equal(details.leaked_size, 48);
}

static void a_stack_is_parsed_in_pieces_up_to_the_next_stack(void **) {
  struct gnaw_stack stack = {};
  assert_true(
      gnaw_parse_sanitizer_stack("    #0 0x1a in malloc\n    #1 0x2b in inlined\n", &stack));
  assert_false(gnaw_parse_sanitizer_stack(
      "    #2 0x2b in f\n    #3 0x3c  (a+0x3)\n\n    #0 0x4d in g\n", &stack));
  assert_int_equal(stack.count, 3);
  assert_memory_equal(stack.addresses, ((uintptr_t[]){0x1a, 0x2b, 0x3c}), 3 * sizeof(uintptr_t));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(memory_errors_are_named_by_their_type),
      cmocka_unit_test(reports_that_gnaw_also_detects_have_the_same_name),
      cmocka_unit_test(undefined_behavior_is_named_by_its_message),
      cmocka_unit_test(colors_are_not_part_of_a_location_or_message),
      cmocka_unit_test(warnings_and_summaries_are_not_reports),
      cmocka_unit_test(details_describe_the_access_and_the_region),
      cmocka_unit_test(a_stack_is_parsed_in_pieces_up_to_the_next_stack),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
