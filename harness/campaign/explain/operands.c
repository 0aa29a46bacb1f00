#include "campaign/explain/operands.h"

#include "observers/observers.h"
#include "trace/values.h"

static struct gnaw_watched_comparison *find_watched_comparison(struct gnaw_operand_watch *watch,
                                                               const void *pc) {
  for (size_t i = 0; i < watch->block_count; i++) {
    struct gnaw_watched_block *block = &watch->blocks[i];
    if ((uintptr_t)pc <= block->start || (uintptr_t)pc > block->end) continue;
    size_t index = 0;
    while (index < block->count && block->comparisons[index].pc != pc) index++;
    if (index == GNAW_MAX_BLOCK_COMPARISONS) break;
    block->count = GNAW_MAX(block->count, index + 1);
    return &block->comparisons[index];
  }
  return nullptr;
}

static struct gnaw_operand_pair pair_strings(const struct gnaw_comparison *event) {
  const struct gnaw_cmp_string *strings = gnaw_process_observers.cmp.log.strings;
  struct gnaw_operand_pair pair = {.strings = {strings[event->a], strings[event->b]}};
  const struct gnaw_cmp_string *a = &pair.strings[0], *b = &pair.strings[1];
  size_t common = 0;
  while (common < GNAW_MIN(a->size, b->size) && a->data[common] == b->data[common]) common++;
  for (int i = 0; i < 2; i++)
    pair.numbers[i] = gnaw_hash_bytes(pair.strings[i].data, pair.strings[i].size);
  /* Of two strings that match equally far, one that goes on shows more. */
  bool is_exhausted = common == GNAW_MIN(a->size, b->size);
  pair.distance = event->is_equal ? 0 : 2 * (GNAW_MAX_OPERAND_SIZE + 1 - common) + is_exhausted;
  return pair;
}

static struct gnaw_operand_pair pair_numbers(const struct gnaw_comparison *event) {
  uint64_t a = gnaw_get_double_ordinal(event->a), b = gnaw_get_double_ordinal(event->b);
  return (struct gnaw_operand_pair){
      .numbers = {event->a, event->b},
      .distance = event->operands == GNAW_TWO_DOUBLES
                      ? GNAW_MAX(a, b) - GNAW_MIN(a, b)
                      : gnaw_get_cmp_distance(event->a, event->b, event->size)};
}

/* Pairs the value with the nearest case that has never matched. If all have, the default is what
 * is blocked, and the value is paired with itself. */
static struct gnaw_operand_pair pair_switch_value(struct gnaw_watched_comparison *comparison,
                                                  const struct gnaw_comparison *event) {
  struct gnaw_operand_pair pair = {.numbers = {event->b, event->b}};
  bool is_case = false;
  for (size_t i = 0; i < GNAW_MIN(comparison->cases[0], GNAW_MAX_WATCHED_CASES); i++) {
    uint64_t label = comparison->cases[2 + i] & gnaw_get_width_mask(event->size);
    uint64_t distance = gnaw_get_cmp_distance(label, event->b, event->size);
    if (distance == 0 && comparison->closest.numbers[0] == label)
      comparison->closest.distance = UINT64_MAX;
    comparison->has_matched[i] |= distance == 0;
    is_case |= distance == 0;
    if (comparison->has_matched[i] || (pair.distance > 0 && distance >= pair.distance)) continue;
    pair.numbers[0] = label;
    pair.distance = distance;
  }
  comparison->took_default |= !is_case;
  return pair;
}

static void add_compared_string(struct gnaw_watched_comparison *comparison,
                                const struct gnaw_cmp_string *string) {
  for (size_t i = 0; i < comparison->string_count; i++)
    if (comparison->strings[i].size == string->size &&
        gnaw_are_bytes_equal(comparison->strings[i].data, string->data, string->size))
      return;
  if (comparison->string_count < GNAW_MAX_COMPARED_STRINGS)
    comparison->strings[comparison->string_count++] = *string;
}

static void record_watched_operands(void *context, const void *pc, struct gnaw_comparison event,
                                    const uint64_t *cases) {
  struct gnaw_operand_watch *watch = context;
  struct gnaw_watched_comparison *comparison = find_watched_comparison(watch, pc);
  if (!comparison) return;
  bool is_first = !comparison->pc, has_strings = event.operands == GNAW_TWO_STRINGS;
  comparison->pc = pc;
  comparison->kind = event.operands;
  comparison->size = event.size;
  comparison->cases = cases;
  struct gnaw_operand_pair pair = cases         ? pair_switch_value(comparison, &event)
                                  : has_strings ? pair_strings(&event)
                                                : pair_numbers(&event);
  if (has_strings) add_compared_string(comparison, &pair.strings[0]);
  *(pair.distance == 0 ? &comparison->was_equal : &comparison->was_unequal) = true;
  for (int i = 0; i < 2; i++) {
    if (is_first) comparison->first_numbers[i] = pair.numbers[i];
    comparison->has_varied[i] |= pair.numbers[i] != comparison->first_numbers[i];
  }
  if (comparison->latest_execution != watch->execution ||
      pair.distance < comparison->latest.distance)
    comparison->latest = pair;
  comparison->latest_execution = watch->execution;
  if (!is_first && pair.distance >= comparison->closest.distance) return;
  comparison->closest = pair;
  if (watch->input.data) comparison->closest_input = watch->input;
}

void gnaw_start_operand_watch(struct gnaw_operand_watch *watch, struct gnaw_slice input) {
  struct gnaw_cmp_observer *observer = &gnaw_process_observers.cmp;
  watch->execution++;
  watch->input = input;
  observer->listener = record_watched_operands;
  observer->listener_context = watch;
  observer->skips_forwarding = true;
  gnaw_set_cmp_mode(observer, GNAW_CMP_LISTENED);
}

void gnaw_stop_operand_watch(void) { gnaw_set_cmp_mode(&gnaw_process_observers.cmp, GNAW_CMP_OFF); }

/* The result of a string function is compared with 0, which says less than the strings do. Of
 * conditions that the compiler has merged, one that had both outcomes blocks nothing by itself. */
static int get_comparison_priority(const struct gnaw_watched_comparison *comparison) {
  if (comparison->cases) return 3;
  if (comparison->was_equal && comparison->was_unequal) return 0;
  return comparison->kind == GNAW_TWO_STRINGS ? 2 : 1;
}

static bool has_taken_every_direction(const struct gnaw_watched_comparison *comparison) {
  for (size_t i = 0; i < comparison->cases[0]; i++)
    if (i == GNAW_MAX_WATCHED_CASES || !comparison->has_matched[i]) return false;
  return comparison->took_default;
}

struct gnaw_watched_comparison *gnaw_find_deciding_comparison(struct gnaw_watched_block *block) {
  struct gnaw_watched_comparison *best = nullptr;
  for (size_t i = 0; i < block->count; i++)
    if (!best || get_comparison_priority(&block->comparisons[i]) >= get_comparison_priority(best))
      best = &block->comparisons[i];
  return best && best->cases && has_taken_every_direction(best) ? nullptr : best;
}

double gnaw_get_operand_value(const struct gnaw_watched_comparison *comparison,
                              const struct gnaw_operand_pair *pair, int index) {
  uint64_t bits = pair->numbers[index];
  if (comparison->kind == GNAW_TWO_DOUBLES) return gnaw_bits_to_double(bits);
  int64_t value = gnaw_sign_extend(bits, comparison->size);
  bool is_negative =
      comparison->size >= 4 && value < 0 && value >= -(INT64_C(1) << 6 * comparison->size);
  return is_negative ? (double)value : (double)bits;
}
