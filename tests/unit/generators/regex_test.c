/* The regex engine: syntax, limits, decoding and the caches. */
#include "generators/regex/match_writer.h"
#include "gnaw.h"

#include <malloc.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static const char *compile_pattern(const char *pattern, struct gnaw_dfa **dfa) {
  struct gnaw_regex_tree tree = gnaw_parse_regex(pattern);
  const char *error = tree.error;
  *dfa = error ? nullptr : gnaw_create_dfa(&tree, &error);
  gnaw_free_regex_tree(&tree);
  return error;
}

static const char *decode_text(const char *pattern, const char *input) {
  static char text[4096];
  struct gnaw_dfa *dfa;
  const char *error = compile_pattern(pattern, &dfa);
  if (error) fail_msg("/%s/: %s", pattern, error);
  size_t size =
      gnaw_normalize_match(dfa, (struct gnaw_slice){(const uint8_t *)input, strlen(input)},
                           (uint8_t *)text, sizeof text - 1);
  gnaw_free_dfa(dfa);
  text[GNAW_MIN(size, sizeof text - 1)] = '\0';
  return text;
}

static void patterns_match_what_their_syntax_says(void **) {
  static const struct {
    const char *pattern, *match, *mismatch;
  } rows[] = {
      {"", "", "a"},
      {"^a$|^b$", "b", "ab"},
      {"(|a)*", "aa", "b"},
      {"(?:a+?)}", "aa}", "}"},
      {"[\\]\\x41-\\x{1F600}]", "é", "0"},
      {"[[=a=]]", "a", "a]"},
      {"[[.a.]-c[.].]]", "]", "."},
      {"[[.]a", "[a", "]a"},
      {"[[:^alpha:]]", "1", "a"},
      {"(?P<key>a)(?<b>b)(?'c'c)", "abc", "ab"},
      {"a{x}{", "a{x}{", "a"},
      {"(^|,)a(,|$)", "a,", ",a,a"},
      {"(a|^b)+", "ba", "ab"},
      {"\\Aa\\z", "a", "aa"},
      {"(?m)a$\\s^b", "a\nb", "a b"},
      {".\\b.", "a-", "ab"},
      {".\\B.", "--", "a-"},
      {"(?i)é[a-c]", "ÉB", "ÉD"},
      {"(?i)[^a]", "b", "A"},
      {"a(?i:b)c", "aBc", "aBC"},
      {"(a(?i)b)c", "aBc", "aBC"},
      {"(?s).(?-s).", "\na", "\n\n"},
      {"(?x) a \\  [ ] + # comment\n b", "a   b", "ab"},
      {"a(?#comment)+", "aa", "a+"},
      {"\\Q.*\\E+", ".**", "a"},
      {"\\pL\\p{Lu}", "жЖ", "жж"},
      {"\\P{L}[\\p{Script=Greek}\\d]", "1λ", "λ1"},
      {"\\p{Han}\\p{^Nd}", "字x", "字٣"},
      {"\\e\\cA\\011\\101[\\b]\\h", "\33\1\tA\b ", "e"},
      {"\\R", "\r\n", "\n\r"},
      {"a|\\x00", "a", "b"},
      {"(?=.*\\d)(?=.*[A-Z]).{3,64}", "x1Y", "x1y"},
      {"(?!if\\b)\\w+", "iff", "if"},
      {"((?!ab).)*", "ba", "bab"},
      {".*(?<!\\.tmp)", "a.txt", "a.tmp"},
      {".*(?<=\\bfoo)", "a foo", "afoo"},
      {"a*+.", "aab", "aa"},
      {"a?+.", "aa", "a"},
      {"release \\d+\\.\\d+.{0,100}stable/", "release 1.23 unstable/", "release 1.stable/"},
      {"[ab]*a[ab]{30}", "babbbbbbbbbbbbbbbbbbbbbbbbbbbbbb", "abbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"},
      {".{0,3000}", "text", "\n"},
  };
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(rows); i++) {
    if (strcmp(decode_text(rows[i].pattern, rows[i].match), rows[i].match) != 0)
      fail_msg("/%s/ rejects '%s'", rows[i].pattern, rows[i].match);
    if (strcmp(decode_text(rows[i].pattern, rows[i].mismatch), rows[i].mismatch) == 0)
      fail_msg("/%s/ accepts '%s'", rows[i].pattern, rows[i].mismatch);
  }
}

static void the_simplest_match_satisfies_lookarounds(void **) {
  assert_string_equal(decode_text("(?=.*\\d).{3}", ""), "aa0");
  assert_string_equal(decode_text("(?!a)\\w+(?<=z)", ""), "z");
}

static void invalid_patterns_name_their_error(void **) {
  static const char *const rows[][2] = {
      {"a(b", "a ( is not closed"},
      {"ab)", "a ) closes nothing"},
      {"[a-", "a [ is not closed"},
      {"[z-a]", "ascending order"},
      {"[a-\\d]", "ascending order"},
      {"[[:colour:]]", "unknown class name"},
      {"[[.hyphen.]]", "one character"},
      {"\\<a\\>", "write \\b"},
      {"*a", "nothing to repeat"},
      {"a**", "nothing to repeat"},
      {"a{3,2}", "exceeds the maximum"},
      {"a{99999999999}", "exceeds 10000"},
      {"(a)\\1", "backreferences"},
      {"(?>a)", "atomic groups"},
      {"(ab)++", "possessive"},
      {"\\y", "escape is not supported"},
      {"\\p{Klingon}", "unknown Unicode property"},
      {"a\\", "a backslash ends the pattern"},
      {"\\u12", "\\u four"},
      {"\\x{110000}", "the last code point"},
      {"\xff", "not UTF-8"},
      {"a^b", "matches no"},
      {"a(?=b)", "matches no"},
      {"\\x00", "matches no"},
      {"\\ud800", "matches no"},
      {"[^\\s\\S]", "matches no"},
      {"((a{1000}){1000}){1000}", "is too large"},
      {"(((){9999}){9999}){9999}", "is too large"},
      {"(.{0,99}){0,99}", "too many ways"},
      {".*(?<=a.{30})", "its lookarounds"},
  };
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(rows); i++) {
    struct gnaw_dfa *dfa;
    const char *error = compile_pattern(rows[i][0], &dfa);
    if (!error || !strstr(error, rows[i][1]))
      fail_msg("/%s/: %s", rows[i][0], error ? error : "no error");
  }
}

static void deep_nesting_is_refused(void **) {
  char pattern[5000] = {};
  struct gnaw_dfa *dfa;
  assert_string_equal(compile_pattern(memset(pattern, '(', sizeof pattern - 1), &dfa),
                      "groups are nested more than 100 deep");
}

/* Nearly every character of this text leads to a new state, so the cache is emptied many times. */
static void decoding_continues_when_the_state_cache_is_full(void **) {
  static uint8_t input[100000], output[sizeof input];
  struct gnaw_random random = {1};
  for (size_t i = 0; i < sizeof input; i++) input[i] = gnaw_one_in(&random, 2) ? 'a' : 'b';
  input[sizeof input - 31] = 'a';
  struct gnaw_dfa *dfa;
  assert_null(compile_pattern("[ab]*a[ab]{30}", &dfa));
  for (int run = 0; run < 2; run++) {
    assert_int_equal(
        gnaw_normalize_match(dfa, (struct gnaw_slice){input, sizeof input}, output, sizeof output),
        sizeof input);
    assert_memory_equal(input, output, sizeof input);
  }
  gnaw_free_dfa(dfa);
}

static void the_pattern_cache_is_bounded(void **) {
  size_t initial_size = mallinfo2().uordblks;
  for (int i = 0; i < 20000; i++) {
    char pattern[32], expected[32];
    snprintf(pattern, sizeof pattern, "id%d-[a-z]{1,8}", i);
    snprintf(expected, sizeof expected, "id%d-a", i);
    assert_string_equal(gnaw_regex("text", pattern), expected);
  }
  assert_true(mallinfo2().uordblks < initial_size + (12 << 20));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(patterns_match_what_their_syntax_says),
      cmocka_unit_test(the_simplest_match_satisfies_lookarounds),
      cmocka_unit_test(invalid_patterns_name_their_error),
      cmocka_unit_test(deep_nesting_is_refused),
      cmocka_unit_test(decoding_continues_when_the_state_cache_is_full),
      cmocka_unit_test(the_pattern_cache_is_bounded),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
