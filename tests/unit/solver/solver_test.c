/* The solvers on synthetic comparison logs, with no instrumentation and no decoder. */
#include "solver/solver.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include <stdlib.h>
#include <string.h>

constexpr uint32_t VALUE_COUNT = 3;

struct fixture {
  struct gnaw_cmp_observer cmp;
  struct gnaw_solver_sites site_state;
  struct gnaw_solver solver;
  struct gnaw_patch_list list;
};

static struct fixture *fixture;
static const struct gnaw_site site = {.name = "value", .location = ""};

static int create_fixture(void **) {
  fixture = gnaw_allocate(1, sizeof *fixture);
  return 0;
}

static int free_fixture(void **) {
  gnaw_free_solver(&fixture->solver);
  free(fixture);
  return 0;
}

static bool compare(uint32_t cmp_site, uint64_t constant, uint64_t value) {
  if (gnaw_should_record_cmp(&fixture->cmp, constant, value, cmp_site, 8))
    gnaw_record_integer_cmp(&fixture->cmp, constant, value, cmp_site, 8, GNAW_CONSTANT_FIRST);
  return constant == value;
}

/* Returns whether some input of the solver, starting from `values`, satisfies `program`. */
static bool solve(bool (*program)(const uint64_t *values), uint64_t a, uint64_t b, uint64_t c) {
  uint64_t values[VALUE_COUNT] = {a, b, c};
  struct gnaw_draw draws[VALUE_COUNT];
  for (uint32_t i = 0; i < VALUE_COUNT; i++)
    draws[i] = (struct gnaw_draw){.site = &site,
                                  .value = values[i],
                                  .max = UINT64_C(1) << 40,
                                  .offset = 8 * i,
                                  .kind = GNAW_UINT};
  struct gnaw_trace trace = {.draws = draws,
                             .choices = (uint8_t *)values,
                             .draw_count = VALUE_COUNT,
                             .choices_size = sizeof values};
  struct gnaw_random random = {1};
  gnaw_init_solver(&fixture->solver, &fixture->cmp.log, &fixture->site_state, &random);
  gnaw_start_cmp_observer(&fixture->cmp, GNAW_CMP_SEQUENCE);
  assert_false(program(values));
  gnaw_start_solver(&fixture->solver, &trace, 0, VALUE_COUNT, false);
  struct gnaw_byte_writer out = {(uint8_t *)values, 0, sizeof values};
  for (bool needs_log = false; gnaw_write_solver_input(&fixture->solver, &out, &needs_log);
       needs_log = false) {
    gnaw_start_cmp_observer(&fixture->cmp, needs_log ? GNAW_CMP_SEQUENCE : GNAW_CMP_DISTANCES);
    if (program(values)) return true;
    gnaw_observe_solver_input(&fixture->solver, &trace, false);
  }
  return false;
}

static bool check_constant(const uint64_t *values) { return compare(1, 987654321987, values[1]); }
static bool check_linear(const uint64_t *values) {
  return compare(1, 7000000012345, 7 * values[2] + 12345);
}
static bool check_remainder(const uint64_t *values) {
  return compare(1, 777777, values[0] * 31 % 1000003);
}
static bool check_hash(const uint64_t *values) { return compare(1, 42, gnaw_mix_bits(values[0])); }

static bool check_two_equations(const uint64_t *values) {
  return compare(1, 5000000, values[0] + values[1]) &&
         compare(2, 11234567, 3 * values[0] + 2 * values[1]);
}

static void a_drawn_operand_is_replaced(void **) { assert_true(solve(check_constant, 1, 2, 3)); }
static void a_linear_relation_is_solved(void **) { assert_true(solve(check_linear, 1, 2, 3)); }
static void a_modular_relation_is_solved(void **) { assert_true(solve(check_remainder, 1, 2, 3)); }
static void the_solver_stops_on_a_hash(void **) { assert_false(solve(check_hash, 1, 2, 3)); }

static void an_earlier_equality_is_restored_by_another_variable(void **) {
  assert_true(solve(check_two_equations, 2000000, 3000000, 0));
}

#define BYTES(literal) ((struct gnaw_slice){(const uint8_t *)(literal), sizeof(literal) - 1})

/* Whether a patch for `comparison` turns the bytes `input` into `expected`. */
static bool has_patch(struct gnaw_comparison comparison, struct gnaw_slice input,
                      struct gnaw_slice expected) {
  uint8_t choices[64], patched[64];
  gnaw_store32(choices, (uint32_t)input.size);
  memcpy(choices + GNAW_SIZE_PREFIX, input.data, input.size);
  struct gnaw_draw draw = {.site = &site, .value = input.size, .max = 60, .kind = GNAW_BYTES};
  struct gnaw_trace trace = {.draws = &draw,
                             .choices = choices,
                             .draw_count = 1,
                             .choices_size = GNAW_SIZE_PREFIX + (uint32_t)input.size};
  struct gnaw_patch_list *list = &fixture->list;
  *list = (struct gnaw_patch_list){.log = &fixture->cmp.log,
                                   .random = &(struct gnaw_random){1},
                                   .trace = &trace,
                                   .end = 1,
                                   .mode = GNAW_MATCH_SEVERAL,
                                   .max_occurrences = 4,
                                   .limit = GNAW_MAX_PATCHES};
  gnaw_find_patches(list, &comparison);
  for (uint32_t i = 0; i < list->count; i++) {
    struct gnaw_byte_writer out = {patched, 0, sizeof patched};
    gnaw_apply_patch(&out, &trace, &list->patches[i]);
    if (out.size == GNAW_SIZE_PREFIX + expected.size &&
        memcmp(patched + GNAW_SIZE_PREFIX, expected.data, expected.size) == 0)
      return true;
  }
  return false;
}

static struct gnaw_comparison make_integer_cmp(uint64_t constant, uint64_t value) {
  return (struct gnaw_comparison){
      .a = constant, .b = value, .size = 4, .operands = GNAW_CONSTANT_FIRST};
}

static struct gnaw_comparison make_string_cmp(const char *expected, const char *observed,
                                              size_t size) {
  gnaw_start_cmp_observer(&fixture->cmp, GNAW_CMP_SEQUENCE);
  gnaw_record_string_cmp(&fixture->cmp, &site, expected, observed, size, false, false);
  return fixture->cmp.log.comparisons[0];
}

static void integers_are_patched_in_both_byte_orders(void **) {
  struct gnaw_comparison comparison = make_integer_cmp(0x41424344, 0x01020304);
  assert_true(has_patch(comparison, BYTES("-\4\3\2\1-"), BYTES("-DCBA-")));
  assert_true(has_patch(comparison, BYTES("-\1\2\3\4-"), BYTES("-ABCD-")));
}

static void numerals_are_patched_in_decimal_and_hexadecimal(void **) {
  struct gnaw_comparison comparison = make_integer_cmp(65535, 300);
  assert_true(has_patch(comparison, BYTES("port=300;"), BYTES("port=65535;")));
  assert_true(has_patch(comparison, BYTES("port=0x12C;"), BYTES("port=0xFFFF;")));
}

static void text_is_patched_after_case_folding(void **) {
  assert_true(
      has_patch(make_string_cmp("CREATE", "SELECT", 6), BYTES("; sElect 1"), BYTES("; CREATE 1")));
}

static void an_operand_past_the_end_of_the_input_is_appended(void **) {
  assert_true(has_patch(make_integer_cmp('O', 0), BYTES("<!D"), BYTES("<!DO")));
  assert_true(
      has_patch(make_string_cmp("DOCTYPE", "DO\0\0\0\0", 7), BYTES("<!DO"), BYTES("<!DOCTYPE")));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, create_fixture, free_fixture)

int main() {
  const struct CMUnitTest tests[] = {
      TEST(a_drawn_operand_is_replaced),
      TEST(a_linear_relation_is_solved),
      TEST(a_modular_relation_is_solved),
      TEST(the_solver_stops_on_a_hash),
      TEST(an_earlier_equality_is_restored_by_another_variable),
      TEST(integers_are_patched_in_both_byte_orders),
      TEST(numerals_are_patched_in_decimal_and_hexadecimal),
      TEST(text_is_patched_after_case_folding),
      TEST(an_operand_past_the_end_of_the_input_is_appended),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
