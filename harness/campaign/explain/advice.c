#include "campaign/explain/advice.h"

#include "base/text.h"
#include "base/value_syntax.h"
#include "campaign/explain/draw_profile.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_LISTED_CASES = 8;
constexpr double MIN_FRACTION_FOR_CONSTANT = 0.1;

static bool has_string_operands(const struct gnaw_branch_evidence *evidence) {
  return evidence->comparison && evidence->comparison->kind == GNAW_TWO_STRINGS;
}

static void print_number_operand(struct gnaw_byte_buffer *out,
                                 const struct gnaw_watched_comparison *comparison, uint64_t bits) {
  double value =
      gnaw_get_operand_value(comparison, &(struct gnaw_operand_pair){.numbers = {bits}}, 0);
  if (comparison->kind == GNAW_TWO_DOUBLES)
    gnaw_print_double(out, value, false);
  else if (value < 0)
    gnaw_append_format(out, "%" PRId64, gnaw_sign_extend(bits, comparison->size));
  else if (bits > UINT16_MAX)
    gnaw_append_format(out, "%" PRIu64 " (0x%" PRIx64 ")", bits, bits);
  else if (comparison->size == 1 && bits >= ' ' && bits <= '~')
    gnaw_append_format(out, "%" PRIu64 " ('%c')", bits, (char)bits);
  else
    gnaw_append_format(out, "%" PRIu64, bits);
}

static char *format_operand(const struct gnaw_watched_comparison *comparison, int index) {
  struct gnaw_byte_buffer text = {};
  const struct gnaw_cmp_string *string = &comparison->closest.strings[index];
  if (comparison->kind == GNAW_TWO_STRINGS)
    gnaw_print_quoted(&text, (struct gnaw_slice){string->data, string->size}, false);
  else
    print_number_operand(&text, comparison, comparison->closest.numbers[index]);
  return text.data;
}

static char *format_influence(const struct gnaw_influence *influence) {
  const char *name = influence->draw.site->name;
  uint32_t first = influence->first_offset, last = influence->last_offset;
  switch (influence->aspect) {
  case GNAW_ASPECT_VALUE: return gnaw_duplicate_text(name);
  case GNAW_ASPECT_LENGTH: return gnaw_format_text("the length of %s", name);
  case GNAW_ASPECT_ELEMENT_COUNT: return gnaw_format_text("the number of %s", name);
  default:
    return first == last
               ? gnaw_format_text("byte %" PRIu32 " of %s", first, name)
               : gnaw_format_text("bytes %" PRIu32 " to %" PRIu32 " of %s", first, last, name);
  }
}

static void add_dictionary_token(struct gnaw_string_list *tokens, const uint8_t *data,
                                 size_t size) {
  if (size == 0) return;
  struct gnaw_byte_buffer token = {};
  gnaw_append_text(&token, "\"");
  for (size_t i = 0; i < size; i++)
    gnaw_append_format(&token,
                       data[i] < ' ' || data[i] > '~'      ? "\\x%02x"
                       : data[i] == '"' || data[i] == '\\' ? "\\%c"
                                                           : "%c",
                       data[i]);
  gnaw_append_text(&token, "\"");
  GNAW_PUSH(tokens, token.data);
}

/* Returns the string operand that the input must equal, or nullptr. */
static const struct gnaw_cmp_string *
find_expected_string(const struct gnaw_branch_evidence *evidence) {
  const struct gnaw_watched_comparison *comparison = evidence->comparison;
  if (!has_string_operands(evidence) || comparison->was_equal) return nullptr;
  const struct gnaw_cmp_string *strings = comparison->closest.strings;
  if (strings[0].is_literal || !comparison->has_varied[0]) return &strings[0];
  return comparison->has_varied[1] ? nullptr : &strings[1];
}

static void add_branch_tokens(struct gnaw_string_list *tokens,
                              const struct gnaw_branch_evidence *evidence) {
  const struct gnaw_watched_comparison *comparison = evidence->comparison;
  const struct gnaw_cmp_string *expected = find_expected_string(evidence);
  if (expected && expected->is_literal) {
    for (size_t i = 0; i < comparison->string_count; i++)
      add_dictionary_token(tokens, comparison->strings[i].data, comparison->strings[i].size);
  } else if (expected) {
    add_dictionary_token(tokens, expected->data, expected->size);
  } else if (evidence->compared_literal && !has_string_operands(evidence)) {
    add_dictionary_token(tokens, (const uint8_t *)evidence->compared_literal,
                         strlen(evidence->compared_literal));
  }
}

static void append_draw_name(struct gnaw_byte_buffer *out, const struct gnaw_influence *influence) {
  gnaw_append_format(out, "%s at %s", influence->draw.site->name, influence->draw.site->location);
}

static void append_needed_value(struct gnaw_byte_buffer *out,
                                const struct gnaw_influence *influence) {
  if (influence->draw.kind == GNAW_DOUBLE || fabs(influence->needed_value) >= 1e15)
    gnaw_append_format(out, "about %.6g", influence->needed_value);
  else
    gnaw_append_format(out, "%.0f", influence->needed_value);
}

static void append_bound_advice(struct gnaw_byte_buffer *out,
                                const struct gnaw_influence *influence, int side) {
  static const char *const nouns[] = {"", " length", " count", " length"};
  const struct gnaw_draw *draw = &influence->draw;
  gnaw_append_format(out, "Widen the bounds: %s%s of ",
                     side > 0 ? "raise the maximum" : "lower the minimum",
                     nouns[influence->aspect]);
  append_draw_name(out, influence);
  gnaw_append_text(out, ", which is ");
  gnaw_print_measure(out, draw->kind, influence->formatter, draw->flags & GNAW_FLOAT32,
                     side > 0 ? draw->max : draw->min);
  gnaw_append_text(out, ".");
}

static bool advise_wider_bound(struct gnaw_byte_buffer *out,
                               const struct gnaw_branch_evidence *evidence) {
  const struct gnaw_cmp_string *expected = find_expected_string(evidence);
  for (size_t i = 0; i < evidence->influences->count; i++) {
    const struct gnaw_influence *influence = &evidence->influences->items[i];
    if (expected && gnaw_is_string(&influence->draw) && expected->size > influence->draw.max) {
      append_bound_advice(out, influence, 1);
      gnaw_append_format(out, " The expected string has %u bytes.", expected->size);
      return true;
    }
    if (!influence->limiting_bound) continue;
    append_bound_advice(out, influence, influence->limiting_bound);
    if (!influence->is_linear || influence->formatter) return true;
    gnaw_append_text(out, " The operands are equal at ");
    append_needed_value(out, influence);
    gnaw_append_text(out, ".");
    return true;
  }
  return false;
}

static bool advise_larger_alphabet(struct gnaw_byte_buffer *out,
                                   const struct gnaw_branch_evidence *evidence) {
  const struct gnaw_watched_comparison *comparison = evidence->comparison;
  const struct gnaw_cmp_string *expected = find_expected_string(evidence);
  if (!comparison || comparison->was_equal) return false;
  const uint64_t *numbers = comparison->closest.numbers;
  struct gnaw_cmp_string character = {.size = 1, .data = {(uint8_t)numbers[0]}};
  for (size_t i = 0; i < evidence->influences->count; i++) {
    const struct gnaw_influence *influence = &evidence->influences->items[i];
    const char *alphabet = influence->alphabet;
    /* A character of the draw is compared with a constant. */
    bool is_character = comparison->kind == GNAW_CONSTANT_FIRST && numbers[0] <= UINT8_MAX &&
                        numbers[1] - 1 < UINT8_MAX && strchr(alphabet, (int)numbers[1]);
    const struct gnaw_cmp_string *needed = is_character ? &character : expected;
    for (size_t k = 0; needed && *alphabet && k < needed->size; k++) {
      if (strchr(alphabet, needed->data[k])) continue;
      gnaw_append_text(out, "Add ");
      gnaw_print_quoted(out, (struct gnaw_slice){&needed->data[k], 1}, false);
      gnaw_append_text(out, " to the alphabet of ");
      append_draw_name(out, influence);
      gnaw_append_text(out, ".");
      return true;
    }
  }
  return false;
}

static bool advise_solver(struct gnaw_byte_buffer *out,
                          const struct gnaw_branch_evidence *evidence) {
  const struct gnaw_influences *influences = evidence->influences;
  if (!evidence->comparison || influences->avalanche_count < 2 ||
      4 * influences->avalanche_count < influences->change_count || evidence->comparison->was_equal)
    return false;
  for (size_t i = 0; i < influences->count; i++)
    if (influences->items[i].is_linear && influences->items[i].limiting_bound) return false;
  gnaw_append_text(out,
                   "An operand behaves like a checksum or a hash, which mutation cannot match. "
                   "Compute it in the harness, or let a solver find an input: gnaw prove ");
  if (!evidence->is_raw_target) gnaw_append_format(out, "--property=%s ", evidence->property_name);
  gnaw_append_text(out, "--from=");
  gnaw_print_shell_word(out, evidence->work_directory ? evidence->work_directory
                                                      : evidence->corpus_directory);
  gnaw_append_text(out, " SOURCE...");
  return true;
}

static bool advise_dictionary(struct gnaw_byte_buffer *out, const struct gnaw_string_list *tokens) {
  if (tokens->count == 0) return false;
  gnaw_append_text(out, "Add to a dictionary, and pass it with --dict=FILE:");
  for (size_t i = 0; i < tokens->count; i++) gnaw_append_format(out, " %s", tokens->items[i]);
  return true;
}

static void append_unmatched_cases(struct gnaw_byte_buffer *out,
                                   const struct gnaw_watched_comparison *comparison) {
  size_t count = 0;
  for (size_t i = 0; i < GNAW_MIN(comparison->cases[0], GNAW_MAX_WATCHED_CASES); i++) {
    if (comparison->has_matched[i] || count++ >= MAX_LISTED_CASES) continue;
    gnaw_append_text(out, count == 1 ? " The switch never had the value " : ", ");
    print_number_operand(out, comparison,
                         comparison->cases[2 + i] & gnaw_get_width_mask(comparison->size));
  }
  if (count > MAX_LISTED_CASES) gnaw_append_format(out, " or %zu others", count - MAX_LISTED_CASES);
  gnaw_append_text(out, count > 0 ? "." : " The switch never took its default.");
}

static void advise_seed(struct gnaw_byte_buffer *out, const struct gnaw_branch_evidence *evidence) {
  const struct gnaw_watched_comparison *comparison = evidence->comparison;
  gnaw_append_format(out, "%s takes the other direction; seeds go in %s/.",
                     evidence->is_raw_target ? "Add a seed that"
                                             : "Extend the draws, or add a seed, so that a case",
                     evidence->corpus_directory);
  if (!comparison) return;
  if (comparison->cases) append_unmatched_cases(out, comparison);
  for (size_t i = 0; i < evidence->influences->count; i++) {
    const struct gnaw_influence *influence = &evidence->influences->items[i];
    if (!influence->is_linear || influence->formatter || comparison->closest.distance == 0 ||
        (influence->aspect != GNAW_ASPECT_VALUE && influence->needed_value < 0))
      continue;
    char *subject = format_influence(influence);
    gnaw_append_format(out, " The operands are equal when %s is ", subject);
    free(subject);
    append_needed_value(out, influence);
    gnaw_append_text(out, ".");
    return;
  }
}

static enum gnaw_advice_kind write_advice(struct gnaw_byte_buffer *out,
                                          const struct gnaw_string_list *tokens,
                                          const struct gnaw_branch_evidence *evidence) {
  const struct gnaw_watched_comparison *comparison = evidence->comparison;
  const char *harness = evidence->is_raw_target ? "harness" : "property";
  if (evidence->was_passed) {
    gnaw_append_text(out, "Run for longer: a small change of a kept input passes this branch.");
    return GNAW_ADVICE_LONGER_RUN;
  }
  if (advise_solver(out, evidence)) return GNAW_ADVICE_SOLVER;
  if (advise_wider_bound(out, evidence)) return GNAW_ADVICE_BOUND;
  if (advise_larger_alphabet(out, evidence)) return GNAW_ADVICE_ALPHABET;
  bool has_varied = comparison && (comparison->has_varied[1] ||
                                   (comparison->has_varied[0] && !comparison->cases));
  /* The result of a helper that compares strings does not vary, though its argument may. */
  if ((has_varied || !has_string_operands(evidence)) && advise_dictionary(out, tokens))
    return GNAW_ADVICE_DICTIONARY;
  if (has_varied) {
    advise_seed(out, evidence);
    return GNAW_ADVICE_SEED;
  }
  gnaw_append_text(out, comparison
                            ? "No input changed the operands. "
                            : "The condition has no traced operands, as for a pointer or a flag. ");
  /* If few cases reach the branch, they may all descend from one input. */
  if (evidence->reaching_fraction < MIN_FRACTION_FOR_CONSTANT) {
    advise_seed(out, evidence);
    return GNAW_ADVICE_SEED;
  }
  gnaw_append_format(out,
                     "It may test an option or a mode: vary that in the %s. If input sets it "
                     "instead, add such a seed in %s/.",
                     harness, evidence->corpus_directory);
  if (comparison && comparison->cases) append_unmatched_cases(out, comparison);
  return GNAW_ADVICE_HARNESS;
}

void gnaw_advise_on_branch(struct gnaw_branch_report *branch,
                           const struct gnaw_branch_evidence *evidence) {
  const struct gnaw_watched_comparison *comparison = evidence->comparison;
  /* The source usually has the constant last, and the hooks have it first. */
  bool is_swapped =
      comparison && (comparison->kind == GNAW_CONSTANT_FIRST ||
                     (has_string_operands(evidence) && comparison->closest.strings[0].is_literal));
  for (int i = 0; comparison && i < 2; i++)
    branch->operands[i] = format_operand(comparison, i ^ is_swapped);
  for (size_t i = 0; i < evidence->influences->count; i++)
    GNAW_PUSH(&branch->draws, format_influence(&evidence->influences->items[i]));
  add_branch_tokens(&branch->tokens, evidence);
  struct gnaw_byte_buffer advice = {};
  branch->advice_kind = write_advice(&advice, &branch->tokens, evidence);
  branch->advice = advice.data;
}
