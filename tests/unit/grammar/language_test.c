/* The languages that grammars define, their errors, and the minima of their sentences. */
#include "generators/grammar/sentence_shrinker.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define ABNF(text) compile_language(gnaw_parse_abnf(text))
#define ANTLR(text) compile_language(gnaw_parse_antlr(text))
#define TEXTS(...) ((const char *[]){__VA_ARGS__, nullptr})

static struct gnaw_slice to_slice(const char *text, bool includes_nul) {
  return (struct gnaw_slice){(const uint8_t *)text, strlen(text) + includes_nul};
}

static struct gnaw_sentence_set *compile_language(const gnaw_grammar *grammar) {
  return gnaw_create_language(
      gnaw_intern_grammar_source(GNAW_SOURCE_START_RULE, grammar, to_slice("s", true)));
}

/* Frees `language`. */
static void expect_language(struct gnaw_sentence_set *language, const char **members,
                            const char **others) {
  if (language->cfg.error) fail_msg("%s", language->cfg.error);
  for (; *members; members++)
    if (!gnaw_check_sentence(language, to_slice(*members, false), GNAW_MAX_PARSE_STEPS))
      fail_msg("'%s' is rejected", *members);
  for (; *others; others++)
    if (gnaw_check_sentence(language, to_slice(*others, false), GNAW_MAX_PARSE_STEPS))
      fail_msg("'%s' is accepted", *others);
  gnaw_free_language(language);
}

static void expect_error(enum gnaw_source_kind kind, const char *text, const char *expected) {
  struct gnaw_sentence_set *language =
      compile_language(gnaw_intern_grammar_source(kind, nullptr, to_slice(text, true)));
  const char *error = language->cfg.error ? language->cfg.error : "no error";
  if (!strstr(error, expected)) fail_msg("'%s' lacks '%s'", error, expected);
  gnaw_free_language(language);
}

static void abnf_is_read_as_rfcs_print_it(void **) {
  expect_language(ABNF("\xef\xbb\xbf   S = \"ab\" ; comment\r\n       2*3Digit\r\n\r\n"
                       "   s =/ %s\"Q\" [%d120.121] 0<prose>\r\n"),
                  TEXTS("aB12", "ab123", "Q", "Qxy"), TEXTS("ab1", "ab1234", "q", "Qx", ""));
}

static void abnf_lists_have_commas(void **) {
  expect_language(ABNF("s = 1#2ALPHA"), TEXTS("a", "a , b"), TEXTS("", "ab", "a,b,c"));
}

static void abnf_values_are_bytes_unless_one_is_larger(void **) {
  expect_language(ABNF("s = %xE9"), TEXTS("\xe9"), TEXTS("\xc3\xa9"));
  expect_language(ABNF("s = %xE9 / %x100"), TEXTS("\xc3\xa9"), TEXTS("\xe9"));
}

static void ambiguous_cyclic_and_nullable_rules_parse(void **) {
  expect_language(ABNF("s = s s / s / *e / \"(\" s \")\"\ne = \"\""), TEXTS("", "()(())"),
                  TEXTS("(", "())"));
}

static void the_lexer_prefers_the_longest_match_and_then_the_first_rule(void **) {
  expect_language(
      ANTLR("s : 'if' x+=ID EOF # A ; ID : L+ ; fragment L : 'a'..'z' ; W : ' ' -> skip ;"),
      TEXTS("if a", " if iff "), TEXTS("if if", "ifa", "if a b"));
}

static void non_greedy_repeats_stop_at_the_first_match(void **) {
  expect_language(ANTLR("s : C ; C : '<' (C | .)*? '>' ;"), TEXTS("<a>", "<<a>b>"), TEXTS("<a>b>"));
}

static void modes_and_commands_select_tokens(void **) {
  expect_language(
      ANTLR("lexer grammar L; options { caseInsensitive = true; } K : 'k' ;"
            "Q : '\"' -> more, pushMode(M) ; mode M; T : '\"' -> popMode ; C : . -> more ;"
            "parser grammar P; s : 'k' T ~K? ;"),
      TEXTS("K\"k\"", "k\"\"\"a\""), TEXTS("k\"", "k\"\"k"));
}

static const char *get_listed_text(size_t index, void *texts) {
  return ((const char **)texts)[index];
}

static void an_override_replaces_the_rule(void **) {
  const gnaw_grammar *grammar = gnaw_parse_antlr("s : n N ; n : {p()}? ID ; ID : [a-z]+ ;");
  grammar = gnaw_override_rule(grammar, "n", get_listed_text, TEXTS("one", "two"));
  grammar = gnaw_override_rule(grammar, "N", get_listed_text, TEXTS("1"));
  expect_language(compile_language(grammar), TEXTS("one1", "two1"), TEXTS("six1", "one2"));
}

static void errors_name_the_rule_and_the_line(void **) {
  expect_error(GNAW_SOURCE_ABNF, "s = t / \"x\"\nt = \"(\" t",
               "line 2: rule 't' does not terminate");
  expect_error(GNAW_SOURCE_ABNF, "s = t\nt = <a b>", "line 2: rule 't' has the prose value <a b>");
  expect_error(GNAW_SOURCE_ABNF, "s = (\"x\"\nt = s", "line 2: expected ')'");
  expect_error(GNAW_SOURCE_ABNF, "t = \"x\"", "the start rule 's' is not defined");
  expect_error(GNAW_SOURCE_ABNF, "s = %x00", "needs a NUL");
  expect_error(GNAW_SOURCE_ANTLR, "s : 'a'\n| {f()}? 'b' ;",
               "line 2: rule 's' has a semantic predicate");
  expect_error(GNAW_SOURCE_ANTLR, "s : A ;\nA : 'a' {f();} ;",
               "line 2: rule 'A' has a lexer action");
  expect_error(GNAW_SOURCE_ANTLR, "s : A ;", "token 'A' is not defined");
  expect_error(GNAW_SOURCE_ANTLR, "s : A ; A : A 'a' | 'a' ;", "'A' is left-recursive");
  expect_error(GNAW_SOURCE_ANTLR, "s : A ; A : 'a' B 'c' ; fragment B : B 'b' | ;",
               "left-recursive");
}

static void grammars_past_the_limits_are_refused(void **) {
  char nested[128] = "s = ";
  memset(nested + 4, '(', 101);
  expect_error(GNAW_SOURCE_ABNF, nested, "nested more than 100 deep");
  expect_error(GNAW_SOURCE_ABNF, "s = 99999999999\"x\"", "more than 500000 symbols");
  expect_error(GNAW_SOURCE_ABNF, "s = 999(999\"x\")", "past the limit of 256 KiB");
}

static void deep_sentences_need_no_stack(void **) {
  constexpr size_t DEPTH = 50000;
  char *text = gnaw_allocate(2 * DEPTH + 1, 1);
  memset((char *)memset(text, '(', DEPTH) + DEPTH, ')', DEPTH);
  struct gnaw_sentence_set *language = ABNF("s = \"(\" [s] \")\"");
  assert_true(gnaw_get_derivation(language, to_slice(text, false), nullptr)->nodes.count > DEPTH);
  gnaw_free_language(language);
  free(text);
}

static bool keep_if_negated(void *best, struct gnaw_slice candidate) {
  if (!memchr(candidate.data, '!', candidate.size)) return false;
  gnaw_truncate_buffer(best, 0);
  gnaw_append_bytes(best, candidate.data, candidate.size);
  return true;
}

static void the_minimum_does_not_depend_on_the_order_of_alternatives(void **) {
  struct gnaw_sentence_set *languages[] = {
      ABNF(
          "s = \"call(\" n \")\" / \"[\" t \"]\" / t\nt = \"<\" \"!\" \">\" / \"0\"\nn = \"not!\""),
      ABNF("s = t / \"[\" t \"]\" / \"call(\" n \")\"\nt = \"0\" / \"<\" \"!\" \">\"\nn = "
           "\"not!\"")};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(languages); i++) {
    struct gnaw_byte_buffer best = {};
    gnaw_shrink_sentence(languages[i], to_slice("call(not!)", false), keep_if_negated, &best);
    assert_string_equal(gnaw_get_buffer_text(&best), "<!>");
    gnaw_free_buffer(&best);
    gnaw_free_language(languages[i]);
  }
}

static void samples_reuse_identifiers(void **) {
  struct gnaw_sentence_set *language = ABNF("s = name \"=\" name\nname = 8ALPHA");
  struct gnaw_random random = {};
  int reuse_count = 0;
  for (int i = 0; i < 100; i++) {
    assert_true(gnaw_sample_sentence(language, &random, 100));
    reuse_count += memcmp(language->last_sentence.data, language->last_sentence.data + 9, 8) == 0;
  }
  assert_in_range(reuse_count, 30, 90);
  gnaw_free_language(language);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(abnf_is_read_as_rfcs_print_it),
      cmocka_unit_test(abnf_lists_have_commas),
      cmocka_unit_test(abnf_values_are_bytes_unless_one_is_larger),
      cmocka_unit_test(ambiguous_cyclic_and_nullable_rules_parse),
      cmocka_unit_test(the_lexer_prefers_the_longest_match_and_then_the_first_rule),
      cmocka_unit_test(non_greedy_repeats_stop_at_the_first_match),
      cmocka_unit_test(modes_and_commands_select_tokens),
      cmocka_unit_test(an_override_replaces_the_rule),
      cmocka_unit_test(errors_name_the_rule_and_the_line),
      cmocka_unit_test(grammars_past_the_limits_are_refused),
      cmocka_unit_test(deep_sentences_need_no_stack),
      cmocka_unit_test(the_minimum_does_not_depend_on_the_order_of_alternatives),
      cmocka_unit_test(samples_reuse_identifiers),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
