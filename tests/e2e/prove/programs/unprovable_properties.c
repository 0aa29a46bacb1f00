/* None may be proved. Each goes wrong only for one value of 2^32. */
#include <gnaw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_rare(void) { return gnaw_uint32("key", 0, UINT32_MAX) * 2654435761U == 12345; }

/* ---- The native program fails too ----------------------------------------------------------- */

GNAW_PROPERTY(fail_overflow_that_optimization_deletes) {
  const int32_t value = gnaw_int32("value", INT32_MIN, INT32_MAX);
  GNAW_CHECK(value + 1 > value);
}

GNAW_PROPERTY(fail_use_after_scope) {
  int outer = 0, *pointer = &outer;
  if (is_rare()) {
    int inner = 0;
    pointer = &inner;
  }
  GNAW_CHECK_EQ(*pointer, 0);
}

GNAW_PROPERTY(fail_leak) {
  void *block = malloc(8);
  if (!is_rare()) free(block);
}

static void check_zero(void *flag) { GNAW_CHECK(!*(bool *)flag); }

GNAW_PROPERTY(fail_deferred_call_after_discard) {
  bool *flag = gnaw_alloc(sizeof *flag);
  GNAW_DEFER(check_zero, flag);
  *flag = is_rare();
  GNAW_ASSUME(!*flag);
}

GNAW_PROPERTY(fail_in_second_case) {
  static int case_count;
  GNAW_CHECK(case_count++ == 0 || !gnaw_bool("flag"));
}

GNAW_PROPERTY(fail_past_function_without_model) {
  char text[4];
  if (is_rare()) GNAW_CHECK_EQ(snprintf(text, sizeof text, "%d", 10), 1);
}

/* ---- It does not, or the model stops -------------------------------------------------------- */

static int sink;

GNAW_PROPERTY(undecided_uninitialized_variable) {
  int value;
  if (!is_rare()) value = 1;
  if (value) sink = 1;
}

GNAW_PROPERTY(undecided_uninitialized_heap) {
  int *block = malloc(sizeof *block);
  if (!is_rare()) *block = 1;
  sink = *block / 2;
  free(block);
}

GNAW_PROPERTY(undecided_function_without_model) {
  if (is_rare()) GNAW_CHECK(getenv("PATH") != nullptr);
}

GNAW_PROPERTY(undecided_address_bits) {
  if (is_rare()) GNAW_CHECK((uintptr_t)&sink >> 20 != 1);
}

GNAW_PROPERTY(undecided_order_of_objects) {
  int other = 0;
  if (is_rare()) sink = &other < &sink;
}

GNAW_PROPERTY(undecided_magnitude_of_strcmp) {
  char text[] = "a";
  if (is_rare()) GNAW_CHECK(strcmp(text, "c") != -7); /* NOLINT(bugprone-suspicious-*) */
}

GNAW_PROPERTY(undecided_inline_assembly) {
  if (is_rare()) __asm__ volatile("nop");
}

GNAW_PROPERTY(undecided_floating_point_draw) { GNAW_CHECK(gnaw_double("real", 0, 1) < 2); }

GNAW_PROPERTY(undecided_case_past_max_draws, .max_draws = 2) {
  if (!is_rare()) return;
  GNAW_REPEAT("flags", 0, 3) gnaw_bool("flag");
}

[[gnu::no_sanitize("undefined")]] static int increment_unchecked(int value) { return value + 1; }

GNAW_PROPERTY(undecided_overflow_without_ubsan) { increment_unchecked(is_rare() ? INT32_MAX : 0); }

GNAW_PROPERTY(vacuous_contradiction) {
  const uint64_t value = gnaw_uint("value", 0, UINT64_MAX);
  GNAW_ASSUME(value * 2 == 1);
}

/* ---- A later case fails, through the memory of .setup --------------------------------------- */

static int *shared_count;

static void allocate_count(void) { shared_count = calloc(1, sizeof *shared_count); }

GNAW_PROPERTY(fail_after_change_of_setup_memory, .setup = allocate_count) {
  GNAW_CHECK((*shared_count)++ == 0 || !gnaw_bool("flag"));
}

GNAW_PROPERTY(fail_strcpy_to_itself) {
  char text[8] = "ab";
  strcpy(text + (is_rare() ? 0 : 4), text);
}

GNAW_PROPERTY(fail_strncpy_to_itself) {
  char text[8] = "ab";
  strncpy(text + (is_rare() ? 0 : 4), text, 3);
}

static int subtract_integers(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b;
}

GNAW_PROPERTY(fail_overflow_in_qsort_comparison) {
  const int magnitude = is_rare() ? 2000000000 : 1;
  int items[] = {-magnitude, 0, magnitude, magnitude + 1};
  qsort(items, 4, sizeof *items, subtract_integers);
}

static void *setup_block;
static void allocate_setup_block(void) { setup_block = malloc(8); }

GNAW_PROPERTY(fail_free_of_setup_block, .setup = allocate_setup_block) {
  gnaw_bool("unused");
  free(setup_block);
}

/* ---- The result depends on the platform ----------------------------------------------------- */

static bool is_variadic_argument_zero(bool is_double, ...) {
  va_list arguments;
  va_start(arguments);
  /* NOLINTNEXTLINE(bugprone-branch-clone): the types differ. */
  const bool is_zero = is_double ? va_arg(arguments, double) == 0 : va_arg(arguments, long) == 0;
  va_end(arguments);
  return is_zero;
}

GNAW_PROPERTY(undecided_integer_read_as_double) {
  if (is_rare()) is_variadic_argument_zero(true, 0L);
}

GNAW_PROPERTY(undecided_double_read_as_integer) {
  if (is_rare()) is_variadic_argument_zero(false, 0.0);
}

GNAW_PROPERTY(undecided_bit_of_string_comparison) {
  char text[] = "b";
  /* NOLINTNEXTLINE(bugprone-suspicious-string-compare): the planted dependence. */
  if (is_rare()) GNAW_CHECK((strcmp(text, "a") & 2) == 0);
}

GNAW_PROPERTY(undecided_memcpy_to_itself) {
  char text[8] = "ab";
  memcpy(text + (is_rare() ? 0 : 4), text, 3);
}
