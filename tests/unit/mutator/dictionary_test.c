/* The expected results are those of ParseDictionaryFile in libFuzzer's FuzzerUtil.cpp. */
#include "mutator/dictionary.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include <string.h>

static size_t find_bad_line(const char *text) {
  return gnaw_parse_dictionary(nullptr, (struct gnaw_slice){(const uint8_t *)text, strlen(text)});
}

static void the_lines_that_libfuzzer_accepts_are_accepted(void **) {
  static const char *const lines[] = {"\"a\"",
                                      " key@1 = \"a\" \r",
                                      "# \"",
                                      " \t\r",
                                      "\"a\"b\"",
                                      "\"a\tb\"",
                                      "\"\\\\\\\"\\x7f\"",
                                      "\"\"\"",
                                      "\xef\xbb\xbf\"after a byte order mark\""};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(lines); i++)
    assert_int_equal(find_bad_line(lines[i]), 0);
}

static void the_lines_that_libfuzzer_rejects_are_rejected(void **) {
  static const char *const lines[] = {
      "\"\"",      "key=\"\"",        "\"",           "a",        "\"a",
      "a\"",       "\"a\" # comment", "\"\\n\"",      "\"\\x4\"", "\"\\xfg\"",
      "\"\\X41\"", "\"a\\\"",         "\"\xc3\xa9\"", "\"\x01\"", "\xef\xbb\xbf# comment"};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(lines); i++)
    assert_int_equal(find_bad_line(lines[i]), 1);
}

static void the_first_bad_line_is_reported(void **) {
  assert_int_equal(find_bad_line("\"begin\"\r\n\r\n\"\"\r\nend\r\n"), 3);
}

static void lines_may_end_in_carriage_returns(void **) {
  static const char text[] = "# comment\r\"one\"\r\"two\"\r";
  static struct gnaw_dictionary dictionary;
  assert_int_equal(
      gnaw_parse_dictionary(&dictionary, (struct gnaw_slice){(const uint8_t *)text, strlen(text)}),
      0);
  assert_int_equal(dictionary.manual_tokens.count, 2);
  assert_string_equal((const char *)dictionary.manual_tokens.items[1].data, "two");
  gnaw_free_dictionary(&dictionary);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_lines_that_libfuzzer_accepts_are_accepted),
      cmocka_unit_test(the_lines_that_libfuzzer_rejects_are_rejected),
      cmocka_unit_test(the_first_bad_line_is_reported),
      cmocka_unit_test(lines_may_end_in_carriage_returns),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
