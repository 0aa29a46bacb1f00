#include "solver/input_to_state.h"

#include "base/bits.h"
#include "base/utf8.h"
#include "trace/decimal_number.h"
#include "trace/structure.h"

constexpr uint32_t MAX_SCAN_SIZE = 1 << 14;
constexpr uint32_t SHORT_STRING = 48;
constexpr uint32_t FEW_DRAWS = 8;

struct patch_context {
  struct gnaw_patch_list *list;
  const struct gnaw_comparison *comparison;
  const struct gnaw_draw *draw;
  uint8_t case_bit; /* 0x20 to ignore the case of ASCII letters, else 0 */
};

static bool is_thorough(const struct patch_context *context) {
  return context->list->mode == GNAW_MATCH_THOROUGHLY;
}

static bool is_unsolved(const struct patch_context *context) {
  return is_thorough(context) &&
         !gnaw_was_ever_equal(context->list->log, context->comparison->site);
}

static void add_patch(const struct patch_context *context, size_t offset, size_t removed,
                      struct gnaw_slice bytes) {
  struct gnaw_patch_list *list = context->list;
  if (list->count >= list->limit) return;
  struct gnaw_patch *patch = &list->patches[list->count];
  patch->draw = (uint32_t)(context->draw - list->trace->draws);
  patch->offset = (uint32_t)offset;
  patch->removed = (uint32_t)removed;
  patch->site = context->comparison->site;
  patch->bytes.size = (uint8_t)bytes.size;
  gnaw_write_bytes(&(struct gnaw_byte_writer){patch->bytes.data, 0, GNAW_MAX_OPERAND_SIZE},
                   bytes.data, bytes.size);
  for (const struct gnaw_patch *old = list->patches; old < patch; old++)
    if (old->draw == patch->draw && old->offset == offset && old->removed == removed &&
        old->bytes.size == bytes.size &&
        gnaw_are_bytes_equal(old->bytes.data, bytes.data, bytes.size))
      return;
  list->count++;
}

static bool add_number_patch(const struct patch_context *context, uint64_t value) {
  if (value == context->draw->value || !gnaw_is_in_bounds(context->draw, value)) return false;
  add_patch(context, 0, 0,
            (struct gnaw_slice){(const uint8_t *)&value, gnaw_get_draw_width(context->draw)});
  return true;
}

/* The operand may be a bit field of the draw, or its bytes in the other order. */
static void match_bits(const struct patch_context *context, uint64_t observed, uint64_t expected) {
  uint64_t value = context->draw->value,
           field = UINT64_MAX >> gnaw_count_leading_zeros(observed | expected | 1);
  unsigned unused = 64 - 8U * context->comparison->size, patch_count = 0;
  if (unused < 56 && gnaw_swap_bytes(value) >> unused == observed)
    add_number_patch(context, value ^ gnaw_swap_bytes((observed ^ expected) << unused));
  if ((value & observed) == observed && (value & expected & ~observed) == 0)
    add_number_patch(context, value ^ observed ^ expected);
  for (unsigned shift = 1; observed != 0 && field > 7 && shift < 64 && patch_count < 3; shift++)
    if ((value >> shift & field) == observed)
      patch_count += add_number_patch(context, value ^ (observed ^ expected) << shift);
}

static void match_number(const struct patch_context *context, uint64_t observed,
                         uint64_t expected) {
  const struct gnaw_draw *draw = context->draw;
  unsigned size = context->comparison->size;
  uint64_t mask = gnaw_get_width_mask(size), extended = (uint64_t)gnaw_sign_extend(expected, size);
  if (draw->kind == GNAW_DOUBLE && context->comparison->operands != GNAW_TWO_DOUBLES) {
    double number_value = gnaw_bits_to_double(draw->value);
    if (number_value > -0x1p63 && number_value < 0x1p63 &&
        ((uint64_t)(int64_t)number_value & mask) == observed)
      add_number_patch(context, gnaw_double_to_bits((double)(int64_t)extended));
    if (size < 8) return;
  }
  if ((draw->value & mask) != observed) {
    if (is_unsolved(context) && draw->kind != GNAW_DOUBLE) match_bits(context, observed, expected);
    return;
  }
  uint64_t options[] = {(draw->value & ~mask) | expected, extended, expected};
  bool is_extended =
      draw->value == (uint64_t)gnaw_sign_extend(observed, size) && draw->kind == GNAW_INT;
  for (size_t i = is_extended; i < GNAW_ARRAY_LENGTH(options); i++) {
    if (!add_number_patch(context, options[i])) continue;
    if (is_unsolved(context)) {
      add_number_patch(context, options[i] + 1);
      add_number_patch(context, options[i] - 1);
    }
    return;
  }
}

static bool is_letter(uint8_t byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }

static bool is_match_at(const struct patch_context *context, const uint8_t *text,
                        struct gnaw_slice operand) {
  for (size_t i = 0; i < operand.size; i++)
    if (text[i] != operand.data[i] &&
        (!is_letter(text[i]) || (text[i] ^ operand.data[i]) != context->case_bit))
      return false;
  return true;
}

/* Adds patches that put `expected` at a few occurrences of `observed`. Returns whether there is
 * one. */
static bool replace_occurrences(const struct patch_context *context, struct gnaw_slice observed,
                                struct gnaw_slice expected, bool may_insert) {
  struct gnaw_patch_list *list = context->list;
  struct gnaw_slice content = gnaw_get_draw_content(list->trace, context->draw);
  if (list->mode == GNAW_MATCH_AHEAD) {
    size_t offset = context->draw == &list->trace->draws[list->first] ? list->cursor : 0;
    bool is_match = observed.size > 0 ? offset + observed.size <= content.size &&
                                            gnaw_are_bytes_equal(content.data + offset,
                                                                 observed.data, observed.size)
                                      : offset == content.size;
    if (is_match) add_patch(context, offset, observed.size, expected);
    return is_match;
  }
  if (observed.size == 0) add_patch(context, content.size, 0, expected);
  if (observed.size == 0 || observed.size > content.size) return observed.size == 0;
  size_t start_count = content.size - observed.size + 1, match_count = 0;
  size_t max_matches = is_thorough(context)               ? 6
                       : list->mode == GNAW_MATCH_SEVERAL ? list->max_occurrences
                                                          : 1;
  /* Backward from the end, where the parser of a short input stopped, or from a random offset. */
  size_t offset = start_count <= SHORT_STRING && is_thorough(context)
                      ? 0
                      : (size_t)gnaw_get_random_below(list->random, start_count);
  for (size_t step = 0; step < GNAW_MIN(start_count, MAX_SCAN_SIZE); step++) {
    offset = (offset > 0 ? offset : start_count) - 1;
    if ((content.data[offset] ^ observed.data[0]) & ~context->case_bit ||
        !is_match_at(context, content.data + offset, observed))
      continue;
    if (match_count++ == max_matches) return list->is_ambiguous = true;
    add_patch(context, offset, observed.size, expected);
    if (may_insert && is_thorough(context)) add_patch(context, offset, 0, expected);
    if (list->mode == GNAW_MATCH_ONCE) break;
  }
  return match_count > 0;
}

/* The program may have converted the letter case of the text before it compared it. */
static bool replace_text(const struct patch_context *context, struct gnaw_slice observed,
                         struct gnaw_slice expected, bool may_insert) {
  if (replace_occurrences(context, observed, expected, may_insert)) return true;
  /* The operand may run past the end of the input, into padding or a terminator. */
  struct gnaw_slice content = gnaw_get_draw_content(context->list->trace, context->draw);
  for (size_t size = GNAW_MIN(observed.size - 1, content.size);
       context->list->mode == GNAW_MATCH_SEVERAL && observed.size > 1; size--) {
    if (size > 0 ? is_match_at(context, content.data + content.size - size,
                               (struct gnaw_slice){observed.data, size})
                 : observed.data[0] == 0) {
      add_patch(context, content.size - size, size, expected);
      return true;
    }
    if (size == 0) break;
  }
  struct patch_context folded = *context;
  folded.case_bit = 0x20;
  return observed.size > 0 && is_letter(observed.data[0]) &&
         replace_occurrences(&folded, observed, expected, false);
}

/* Tries both byte orders of the low `size` bytes. Returns whether either occurs. */
static bool replace_integer(const struct patch_context *context, uint64_t observed,
                            uint64_t expected, unsigned size) {
  struct gnaw_slice from = {(const uint8_t *)&observed, size},
                    to = {(const uint8_t *)&expected, size};
  bool is_terminated = context->draw->kind != GNAW_BYTES;
  if (is_terminated && observed == 0) from.size = 0;
  if (is_terminated && expected == 0) return false;
  if (size == 1) return replace_text(context, from, to, is_terminated);
  bool is_found = replace_occurrences(context, from, to, false);
  if (from.size == 0) return is_found;
  observed = gnaw_swap_bytes(observed) >> (64 - 8 * size);
  expected = gnaw_swap_bytes(expected) >> (64 - 8 * size);
  return replace_occurrences(context, from, to, false) || is_found;
}

/* The input may hold the operand in fewer bytes than the comparison has. */
static bool match_binary(const struct patch_context *context, uint64_t observed,
                         uint64_t expected) {
  unsigned size = context->comparison->size;
  uint64_t bits = observed | expected;
  int64_t x = gnaw_sign_extend(observed, size), y = gnaw_sign_extend(expected, size);
  if (x == (int8_t)x && y == (int8_t)y)
    bits &= 0xff;
  else if (x == (int16_t)x && y == (int16_t)y)
    bits &= 0xffff;
  unsigned min_size = bits >> 32 ? 8 : bits >> 16 ? 4 : bits >> 8 ? 2 : 1;
  /* At the end of the input a parser reads a terminator or EOF. */
  if (context->list->mode == GNAW_MATCH_SEVERAL && min_size == 1 && (x == 0 || x == -1) && y > 0)
    add_patch(context, (size_t)context->draw->value, 0,
              (struct gnaw_slice){(const uint8_t *)&expected, 1});
  /* A wider match is less likely to be a coincidence. */
  if (context->list->mode == GNAW_MATCH_SEVERAL)
    for (size = GNAW_MIN(size, 4); size > min_size; size /= 2)
      if (replace_integer(context, observed, expected, size)) return true;
  return replace_integer(context, observed, expected, min_size) ||
         (min_size == 4 && !(bits >> 24) && replace_integer(context, observed, expected, 3));
}

static void match_code_point(const struct patch_context *context, uint64_t observed,
                             uint64_t expected) {
  if (expected < 0x80 && observed < 0x80) return;
  if (observed > GNAW_MAX_CODE_POINT || expected > GNAW_MAX_CODE_POINT || expected == 0) return;
  uint8_t from[GNAW_UTF8_MAX], to[GNAW_UTF8_MAX];
  replace_occurrences(
      context, (struct gnaw_slice){from, observed ? gnaw_write_utf8(from, (uint32_t)observed) : 0},
      (struct gnaw_slice){to, gnaw_write_utf8(to, (uint32_t)expected)}, false);
}

/* Hexadecimal of either case, also padded to the same width, and octal. */
static void match_other_bases(const struct patch_context *context, uint64_t observed,
                              uint64_t expected) {
  uint8_t from[GNAW_MAX_NUMERAL_SIZE], to[GNAW_MAX_NUMERAL_SIZE];
  struct gnaw_slice old = {from, gnaw_format_numeral(from, observed, false, 16)};
  struct gnaw_slice numeral = {to, gnaw_format_numeral(to, expected, false, 16)};
  for (int encoding = 0; encoding < 4; encoding++) {
    replace_occurrences(context, old, numeral, false);
    for (size_t i = 0; i < old.size; i++) from[i] ^= from[i] > '9' ? 0x20 : 0;
    for (size_t i = 0; i < numeral.size; i++) to[i] ^= to[i] > '9' ? 0x20 : 0;
    if (encoding != 1) continue;
    if (old.size == numeral.size) break;
    struct gnaw_byte_writer shorter = old.size < numeral.size
                                          ? (struct gnaw_byte_writer){from, old.size, sizeof from}
                                          : (struct gnaw_byte_writer){to, numeral.size, sizeof to};
    old.size = numeral.size = GNAW_MAX(old.size, numeral.size);
    while (shorter.size < old.size && gnaw_resize_range(&shorter, 0, 0, 1)) shorter.data[0] = '0';
  }
  if (!is_unsolved(context) || (observed | expected) >> 32) return;
  old.size = gnaw_format_numeral(from, observed, false, 8);
  numeral.size = gnaw_format_numeral(to, expected, false, 8);
  replace_occurrences(context, old, numeral, false);
}

static void match_numeral(const struct patch_context *context, uint64_t observed,
                          uint64_t expected) {
  unsigned size = context->comparison->size;
  bool is_new = is_unsolved(context);
  uint64_t value = (uint64_t)gnaw_sign_extend(observed, size);
  uint64_t target = (uint64_t)gnaw_sign_extend(expected, size);
  uint8_t from[GNAW_MAX_NUMERAL_SIZE], to[GNAW_MAX_NUMERAL_SIZE];
  struct gnaw_slice old = {from, gnaw_format_numeral(from, value, true, 10)};
  struct gnaw_slice numeral = {to, gnaw_format_numeral(to, target, true, 10)};
  bool is_found = replace_occurrences(context, old, numeral, false);
  /* A parser that finds no digits reads 0, so the number may belong at any offset. */
  size_t length = (size_t)context->draw->value;
  for (size_t back = 0; is_new && observed == 0 && back <= GNAW_MIN(length, SHORT_STRING); back++)
    add_patch(context, length - back, 0, numeral);
  if (is_found && is_new) {
    numeral.size = gnaw_format_numeral(to, target + (value < target ? 1 : UINT64_MAX), true, 10);
    replace_occurrences(context, old, numeral, false);
  }
  if ((!is_found && observed >= 10) || (is_new && expected >= 8))
    match_other_bases(context, observed, expected);
}

/* A range check compares a value minus its lower bound. So this adds the difference between the
 * operands to the last few numerals, and to the character that a parser would read next. */
static void match_shifted(const struct patch_context *context, uint64_t observed,
                          uint64_t expected) {
  struct gnaw_slice content = gnaw_get_draw_content(context->list->trace, context->draw);
  int64_t shift = gnaw_sign_extend(expected - observed, context->comparison->size);
  uint8_t next = (uint8_t)(shift - 1), numeral[GNAW_MAX_NUMERAL_SIZE];
  if (context->draw->kind != GNAW_BYTES && shift > ' ' && shift <= 0x80)
    add_patch(context, content.size, 0, (struct gnaw_slice){&next, 1});
  size_t skipped = content.size - GNAW_MIN(content.size, 4 * SHORT_STRING);
  size_t end = content.size - skipped;
  for (int remaining = context->comparison->size > 1 ? 4 : 0; remaining > 0; remaining--) {
    struct gnaw_decimal_number number = gnaw_find_last_decimal_number(content.data + skipped, end);
    if (number.size == 0) break;
    end = number.offset;
    for (uint64_t less = 0; less < 2; less++) {
      size_t size = gnaw_format_numeral(numeral, number.value + (uint64_t)shift - less, true, 10);
      add_patch(context, skipped + number.offset, number.size, (struct gnaw_slice){numeral, size});
    }
  }
}

static void match_operand(const struct patch_context *context, uint64_t observed,
                          uint64_t expected) {
  const struct gnaw_comparison *comparison = context->comparison;
  if (comparison->operands == GNAW_TWO_STRINGS) {
    const struct gnaw_cmp_string *from = &context->list->log->strings[observed],
                                 *to = &context->list->log->strings[expected];
    if (gnaw_is_string(context->draw))
      replace_text(context, (struct gnaw_slice){from->data, from->size},
                   (struct gnaw_slice){to->data, to->size}, true);
  } else if (!gnaw_is_string(context->draw)) {
    match_number(context, observed, expected);
  } else {
    if (match_binary(context, observed, expected) && context->list->mode == GNAW_MATCH_SEVERAL)
      return;
    if (is_thorough(context) && comparison->operands == GNAW_CONSTANT_FIRST &&
        !gnaw_was_ever_equal(context->list->log, comparison->site)) {
      match_shifted(context, observed, expected);
      match_binary(context, observed,
                   (expected + (observed < expected ? 1 : UINT64_MAX)) &
                       gnaw_get_width_mask(comparison->size));
    }
    if (comparison->size == 1 || comparison->operands == GNAW_TWO_DOUBLES) return;
    if (context->draw->kind == GNAW_TEXT) match_code_point(context, observed, expected);
    match_numeral(context, observed, expected);
  }
}

void gnaw_find_patches(struct gnaw_patch_list *list, const struct gnaw_comparison *comparison) {
  if (comparison->is_equal) return;
  bool is_ahead = list->mode == GNAW_MATCH_AHEAD;
  /* A branch choice has few values, which match by coincidence unless the range of draws is small.
   */
  bool accepts_branch_choices = list->end - list->first <= FEW_DRAWS &&
                                list->mode != GNAW_MATCH_THOROUGHLY &&
                                comparison->operands == GNAW_TWO_VARIABLES;
  bool needs_low_byte =
      comparison->operands < GNAW_TWO_DOUBLES &&
      (list->mode != GNAW_MATCH_THOROUGHLY || gnaw_was_ever_equal(list->log, comparison->site));
  uint32_t before = list->count;
  for (uint32_t i = list->first; i < list->end && list->count < list->limit; i++) {
    const struct gnaw_draw *draw =
        &list->trace->draws[is_ahead ? i : list->first + list->end - 1 - i];
    if (needs_low_byte && draw->kind < GNAW_DOUBLE &&
        (uint8_t)draw->value != (uint8_t)comparison->a &&
        (uint8_t)draw->value != (uint8_t)comparison->b)
      continue;
    if (!gnaw_is_mutable_draw(draw) || (gnaw_is_tag_candidate(draw) && !accepts_branch_choices))
      continue;
    struct patch_context context = {.list = list, .comparison = comparison, .draw = draw};
    match_operand(&context, comparison->b, comparison->a);
    if (comparison->operands != GNAW_CONSTANT_FIRST)
      match_operand(&context, comparison->a, comparison->b);
    if (is_ahead && list->count > before) return;
  }
}

void gnaw_apply_patch(struct gnaw_byte_writer *out, const struct gnaw_trace *trace,
                      const struct gnaw_patch *patch) {
  struct gnaw_slice bytes = {patch->bytes.data, patch->bytes.size};
  if (gnaw_is_string(&trace->draws[patch->draw])) {
    gnaw_write_edited_string(out, trace, patch->draw, patch->offset, patch->removed, bytes);
    return;
  }
  out->size = 0;
  gnaw_write_draws(out, trace, 0, patch->draw);
  gnaw_write_bytes(out, bytes.data, bytes.size);
  gnaw_write_draws(out, trace, patch->draw + 1, trace->draw_count);
}
