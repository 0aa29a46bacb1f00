/* What the static analysis finds in a function body. */
#include "fixture.h"

/* Returns the analyzed body of the function f. */
static const struct c_body *analyze_source(const char *source) {
  return find_function(infer_source(source, nullptr), "f")->body;
}

static void write_before_read_is_not_read_first(void **) {
  const struct c_body *body = analyze_source("int f(int *a, int *b) { *a = *b; return *a; }");
  assert_int_equal(body->usages[0].flags, USAGE_WRITTEN | USAGE_READ);
  assert_int_equal(body->usages[1].flags, USAGE_READ | USAGE_READ_FIRST);
}

static void constant_subscripts_give_the_element_count(void **) {
  const struct c_body *body =
      analyze_source("enum { N = 4 }; int f(const int *a) { return a[0] + a[2 * N - 1]; }");
  assert_int_equal(body->usages[0].element_count, 8);
  assert_false(body->usages[0].flags & USAGE_INDEXED);
}

static void loop_bound_limits_only_the_indexed_pointer(void **) {
  const struct c_body *body = analyze_source(
      "void f(int *sum, const int *a, int n) { for (int i = 0; i < n; i++) *sum += a[i]; }");
  assert_int_equal(body->usages[2].limited_pointers, 1 << 1);
  assert_true(body->usages[2].flags & USAGE_ITERATION_COUNT);
}

static void empty_for_clauses_do_not_shift_the_condition(void **) {
  const struct c_body *body =
      analyze_source("void f(char *a, int n, int step) { for (; n--;) *a++ = 1;"
                     "for (int i = 0;; i += step) if (i > 9) break; }");
  assert_true(body->usages[1].flags & USAGE_ITERATION_COUNT);
  assert_false(body->usages[2].flags & USAGE_ITERATION_COUNT);
}

static void usage_follows_aliases_casts_and_callees(void **) {
  const struct c_body *body =
      analyze_source("typedef char *text; static void release(void *p) { free(p); }"
                     "void f(void *a) { text alias = (text)(a); release(alias); }");
  assert_int_equal(body->usages[0].flags, USAGE_FREED);
}

static void shadowing_variable_is_not_the_parameter(void **) {
  const struct c_body *body =
      analyze_source("int f(int *a) { { int b[1], *a = b; *a = 1; } return *a; }");
  assert_int_equal(body->usages[0].flags, USAGE_READ | USAGE_READ_FIRST);
}

static void sizeof_does_not_read_its_operand(void **) {
  assert_int_equal(analyze_source("int f(int *a) { return sizeof *a; }")->usages[0].flags, 0);
}

static void allocation_stored_in_an_argument_is_not_returned_as_new(void **) {
  assert_true(
      analyze_source("char *f(void) { char *p = malloc(1); return p; }")->returns_allocation);
  assert_false(
      analyze_source("char *f(char **cache) { char *p = malloc(1); *cache = p; return p; }")
          ->returns_allocation);
}

static void effects_propagate_through_a_table_of_functions(void **) {
  const struct c_body *body = analyze_source(
      "static int (*const table[])(const char *) = {system}; int f(void) { return !table[0]; }");
  assert_true(body->effects & EFFECT_IO);
  assert_string_equal(body->io_function, "system");
}

static void variable_that_two_functions_use_is_shared_state(void **) {
  assert_int_equal(analyze_source("static int n; int f(void) { return n++; }")->effects,
                   EFFECT_STATIC_STATE);
  assert_int_equal(
      analyze_source("static int n; int f(void) { return n++; } int g(void) { return n; }")
          ->effects,
      EFFECT_STATIC_STATE | EFFECT_SHARED_STATE);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(write_before_read_is_not_read_first),
      cmocka_unit_test(constant_subscripts_give_the_element_count),
      cmocka_unit_test(loop_bound_limits_only_the_indexed_pointer),
      cmocka_unit_test(empty_for_clauses_do_not_shift_the_condition),
      cmocka_unit_test(usage_follows_aliases_casts_and_callees),
      cmocka_unit_test(shadowing_variable_is_not_the_parameter),
      cmocka_unit_test(sizeof_does_not_read_its_operand),
      cmocka_unit_test(allocation_stored_in_an_argument_is_not_returned_as_new),
      cmocka_unit_test(effects_propagate_through_a_table_of_functions),
      cmocka_unit_test(variable_that_two_functions_use_is_shared_state),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
