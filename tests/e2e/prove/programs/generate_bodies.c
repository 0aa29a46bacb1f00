/* Appends one generated property body in each case to bodies.txt. */
#include <gnaw.h>
#include <stdio.h>
#include <string.h>

static const char grammar[] = {
#embed "statements.abnf" suffix(, 0)
};

/* Most sentences are short, so this returns the longest of `count` that is not too long. */
static const char *draw_long_sentence(const char *rule, int count) {
  constexpr size_t MAX_LENGTH = 300;
  const char *longest = nullptr;
  while (count-- > 0 || !longest) {
    const char *sentence = gnaw_draw_from_grammar("sentence", gnaw_parse_abnf(grammar), rule);
    if (strlen(sentence) <= MAX_LENGTH && (!longest || strlen(sentence) > strlen(longest)))
      longest = sentence;
  }
  return longest;
}

GNAW_PROPERTY(write_body) {
  static const struct {
    const char *rule;
    int count;
  } parts[] = {{"draws", 1},     {"simple", 4}, {"statement", 4}, {"effect", 1},
               {"statement", 2}, {"simple", 8}, {"rare", 1},      {"check", 1}};
  char body[4096] = "";
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    strncat(body, draw_long_sentence(parts[i].rule, parts[i].count),
            sizeof body - strlen(body) - 1);
  FILE *file = fopen("bodies.txt", "a");
  GNAW_CHECK(file && fprintf(file, "%s\n", body) > 0 && fclose(file) == 0);
}
