/* Text with a syntax shrinks to a shortest failing text, although the shrinker has no grammar. */
#include "suite.h"

#include <ctype.h>
#include <string.h>

static const char *cursor;
static bool has_bug;

static bool accept_token(const char *token) {
  cursor += strspn(cursor, " ");
  if (strncmp(cursor, token, strlen(token)) != 0) return false;
  cursor += strlen(token);
  return true;
}

static bool accept_digit(void) {
  cursor += strspn(cursor, " ");
  if (!isdigit((unsigned char)*cursor)) return false;
  cursor++;
  return true;
}

/* The bug is an empty list as the second element of a list. */
static bool parse_list_value(void) {
  if (!accept_token("[")) return accept_token("false") || accept_token("\"\"") || accept_digit();
  if (accept_token("]")) return true;
  size_t count = 0;
  do {
    has_bug |= ++count == 2 && strncmp(cursor, "[]", 2) == 0;
    if (!parse_list_value()) return false;
  } while (accept_token(","));
  return accept_token("]");
}

GNAW_PROPERTY(nested_lists) {
  cursor = gnaw_text("text", 0, 200);
  has_bug = false;
  GNAW_CHECK(!parse_list_value() || *cursor || !has_bug);
}

/* The bug is "break" inside "loop". */
static bool parse_expression(bool is_in_loop) {
  if (accept_token("break")) {
    has_bug |= is_in_loop;
    return true;
  }
  if (accept_token("loop")) return parse_expression(true) && accept_token("end");
  if (accept_token("if"))
    return parse_expression(is_in_loop) && accept_token("then") && parse_expression(is_in_loop) &&
           accept_token("else") && parse_expression(is_in_loop) && accept_token("end");
  if (accept_token("("))
    return parse_expression(is_in_loop) && accept_token("+") && parse_expression(is_in_loop) &&
           accept_token(")");
  return accept_digit();
}

GNAW_PROPERTY(expressions) {
  size_t length = gnaw_size("length", 0, 200);
  cursor = gnaw_string("text", length, length, nullptr);
  has_bug = false;
  GNAW_CHECK(!parse_expression(false) || *cursor || !has_bug);
}

static void expect_minimum(const char *property, const char *start, const char *minimum) {
  struct fixture fixture;
  open_fixture(&fixture, property);
  assert_true(set_failing_case(&fixture, start));
  assert_string_equal(shrink_failure(&fixture, false, nullptr), minimum);
  close_fixture(&fixture);
}

static void a_long_token_becomes_a_short_one(void **) {
  expect_minimum("nested_lists", "text: \"[false,[]]\"", "'[0,[]]'");
  expect_minimum("nested_lists", "text: \"[\\\"\\\",[]]\"", "'[0,[]]'");
}

static void enclosing_brackets_are_deleted(void **) {
  expect_minimum("nested_lists", "text: \"[1, [[false, [[3, 4],[]]], 2], false]\"", "'[0,[]]'");
  expect_minimum("expressions", "length: 38 text: \"(1 + loop ((2 + 3) + (break + 4)) end)\"",
                 "12 'loopbreakend'");
}

static void enclosing_keywords_are_deleted(void **) {
  expect_minimum(
      "expressions",
      "length: 65 text: \"loop if 1 then if loop 2 end then break else 3 end else 4 end end\"",
      "12 'loopbreakend'");
}

static void keywords_without_whitespace_are_deleted(void **) {
  expect_minimum("expressions", "length: 27 text: \"if1thenloopbreakendelse2end\"",
                 "12 'loopbreakend'");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_long_token_becomes_a_short_one),
      cmocka_unit_test(enclosing_brackets_are_deleted),
      cmocka_unit_test(enclosing_keywords_are_deleted),
      cmocka_unit_test(keywords_without_whitespace_are_deleted),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
