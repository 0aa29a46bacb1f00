#include "shrinker/passes/tokens.h"

#include "base/utf8.h"
#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/tokenizer.h"

#include <stdlib.h>

constexpr unsigned MAX_RANGE_ITEMS = 24;
constexpr unsigned MAX_KEPT_ITEMS = 12;
constexpr unsigned MAX_AFFIX_ITEMS = 6;
constexpr unsigned MAX_LETTER_TOKENS = 48;
constexpr unsigned TOKEN_BUDGET = 30000;

/* An item is a token, or a pair of brackets with its content. */
struct token_pass {
  struct gnaw_shrinker *shrinker;
  size_t sequence;   /* the index of the string */
  bool splits_words; /* each letter is a token */
  struct gnaw_slice text;
  gnaw_text_tokens tokens;
  uint64_t max_execution_count;
};

/* Tries the edits of `size` items at token `first`. Returns whether one was accepted. */
typedef bool token_edit_function(struct token_pass *pass, uint32_t first, unsigned size);

static void tokenize_string(struct token_pass *pass) {
  struct gnaw_shrinker *shrinker = pass->shrinker;
  const struct gnaw_sequence *string = gnaw_get_sequence(shrinker, pass->sequence);
  pass->text = string && string->kind == GNAW_SEQUENCE_STRING
                   ? gnaw_get_source_text(&shrinker->base, &shrinker->base.draws[string->first])
                   : (struct gnaw_slice){};
  gnaw_tokenize_text(&pass->tokens, pass->text, pass->splits_words ? nullptr : &shrinker->words);
}

/* Replaces the bytes [from, to) of the text. `replacement` is ASCII. */
static void replace_text(struct token_pass *pass, size_t from, size_t to,
                         struct gnaw_slice replacement) {
  struct gnaw_shrinker *shrinker = pass->shrinker;
  const struct gnaw_sequence *string = &shrinker->structure.sequences.items[pass->sequence];
  size_t start = gnaw_get_element_offset(&shrinker->structure, string, 0);
  size_t length = shrinker->base.draws[string->first].kind == GNAW_TEXT
                      ? gnaw_count_code_points(pass->text.data + from, to - from)
                      : to - from;
  gnaw_replace_substring(shrinker, string->first, start + from, start + to, replacement);
  gnaw_adjust_length(shrinker, string, (int64_t)replacement.size - (int64_t)length);
}

/* The last token of the `count` items from `first`, or GNAW_NO_INDEX if its brackets hold fewer. */
static uint32_t find_last_token(const gnaw_text_tokens *tokens, uint32_t first, unsigned count) {
  for (; count > 0; count--) {
    if (first == tokens->count || tokens->items[first].match < first) return GNAW_NO_INDEX;
    first = tokens->items[first].match + 1;
  }
  return first - 1;
}

/* The first token that is one letter in [min, max], which is probably a variable; or `fallback`. */
static uint8_t find_variable(const struct token_pass *pass, uint8_t min, uint8_t max,
                             uint8_t fallback) {
  for (size_t i = 0; i < pass->tokens.count && !pass->splits_words; i++) {
    struct gnaw_text_token token = pass->tokens.items[i];
    uint8_t byte = pass->text.data[token.offset];
    if (token.end == token.offset + 1 && byte >= min && byte <= max) return byte;
  }
  return fallback;
}

/* Keeps only the range, deletes it, or replaces it with a one-character operand. */
static bool reduce_range(struct token_pass *pass, uint32_t first, unsigned item_count) {
  uint32_t last = find_last_token(&pass->tokens, first, item_count);
  if (last == GNAW_NO_INDEX) return false;
  size_t from = pass->tokens.items[first].offset, to = pass->tokens.items[last].end;
  replace_text(pass, 0, from, (struct gnaw_slice){});
  replace_text(pass, to, pass->text.size, (struct gnaw_slice){});
  if (gnaw_try_candidate(pass->shrinker)) return true;
  /* A digit may need no whitespace around it. */
  size_t padded_from = first > 0 ? pass->tokens.items[first - 1].end : 0;
  size_t padded_to =
      last + 1 < pass->tokens.count ? pass->tokens.items[last + 1].offset : pass->text.size;
  if (padded_to - padded_from == 1) return false;
  replace_text(pass, padded_from, padded_to, (struct gnaw_slice){(const uint8_t *)"0", 1});
  if (gnaw_try_candidate(pass->shrinker)) return true;
  if (to - from == 1) return false;
  replace_text(pass, from, to, (struct gnaw_slice){});
  if (gnaw_try_candidate(pass->shrinker)) return true;
  const uint8_t operands[] = {'0', '1', find_variable(pass, 'a', 'z', 'a'),
                              find_variable(pass, 'A', 'Z', '0')};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(operands); i++) {
    replace_text(pass, from, to, (struct gnaw_slice){&operands[i], 1});
    if (gnaw_try_candidate(pass->shrinker)) return true;
  }
  return false;
}

/* Moves `*index` by `count` items in `direction`, which is 1 or -1, and counts leaving a pair of
 * brackets as an item. Returns the number of pairs left, or -1 at an end of the text. */
static int extend_range(const gnaw_text_tokens *tokens, uint32_t *index, int direction,
                        unsigned count) {
  int exit_count = 0;
  for (; count > 0; count--) {
    *index += (uint32_t)direction;
    if (*index >= tokens->count) return -1;
    uint32_t match = tokens->items[*index].match;
    if (match == *index) continue;
    if ((match > *index) == (direction > 0))
      *index = match;
    else
      exit_count++;
  }
  return exit_count;
}

/* Deletes `deleted_count` items in all, before and after a range, as from "(1 + x)" to "x" and
 * from "if 1 then x else 0 end" to "x". */
static bool unwrap_range(struct token_pass *pass, uint32_t first, unsigned deleted_count) {
  const struct gnaw_text_token *tokens = pass->tokens.items;
  for (unsigned prefix_count = 1; prefix_count < deleted_count; prefix_count++) {
    unsigned suffix_count = deleted_count - prefix_count;
    uint32_t outer_first = first, last;
    int exit_count = extend_range(&pass->tokens, &outer_first, -1, prefix_count);
    if (exit_count < 0 || GNAW_MAX(prefix_count, suffix_count) > MAX_AFFIX_ITEMS) continue;
    for (unsigned kept_count = 1;
         kept_count <= MAX_KEPT_ITEMS &&
         (last = find_last_token(&pass->tokens, first, kept_count)) != GNAW_NO_INDEX;
         kept_count++) {
      uint32_t outer_last = last;
      if (extend_range(&pass->tokens, &outer_last, 1, suffix_count) != exit_count) continue;
      replace_text(pass, tokens[outer_first].offset, tokens[first].offset, (struct gnaw_slice){});
      replace_text(pass, tokens[last].end, tokens[outer_last].end, (struct gnaw_slice){});
      if (gnaw_try_candidate(pass->shrinker)) return true;
    }
  }
  return false;
}

/* Tries the edit at every token. Returns whether the base changed. */
static bool sweep_tokens(struct token_pass *pass, token_edit_function *try_edit, unsigned size) {
  uint64_t round = pass->shrinker->round;
  for (uint32_t i = 0;
       i < pass->tokens.count && pass->shrinker->execution_count < pass->max_execution_count;)
    if (try_edit(pass, i, size) && gnaw_update_base(pass->shrinker))
      tokenize_string(pass);
    else
      i++;
  return pass->shrinker->round != round;
}

/* Small edits come first, so that the budget goes to the most likely ones. */
static void reduce_string(struct token_pass *pass) {
  pass->splits_words = false;
  tokenize_string(pass);
  for (unsigned size = 1; size <= MAX_RANGE_ITEMS; size++) {
    bool has_changed = sweep_tokens(pass, reduce_range, size);
    if (sweep_tokens(pass, unwrap_range, size + 1) || has_changed) return;
  }
  /* Keywords that never had whitespace between them have unknown boundaries. */
  if (pass->tokens.count < 3) return;
  pass->splits_words = true;
  tokenize_string(pass);
  for (unsigned size = 2; size <= MAX_RANGE_ITEMS && pass->tokens.count <= MAX_LETTER_TOKENS;
       size++)
    if (sweep_tokens(pass, reduce_range, size)) return;
}

void gnaw_reduce_tokens(struct gnaw_shrinker *shrinker) {
  if (shrinker->token_executions >= TOKEN_BUDGET) return;
  uint64_t execution_count = shrinker->execution_count;
  struct token_pass pass = {.shrinker = shrinker,
                            .max_execution_count =
                                execution_count + TOKEN_BUDGET - shrinker->token_executions};
  gnaw_learn_words(&shrinker->words, &shrinker->base);
  for (; gnaw_get_sequence(shrinker, pass.sequence); pass.sequence++) reduce_string(&pass);
  shrinker->token_executions += shrinker->execution_count - execution_count;
  free(pass.tokens.items);
}
