#include "mutator/references.h"

#include "mutator/interesting_numbers.h"

constexpr uint64_t MAX_NEARBY_DISTANCE = 127;

static uint32_t select_earlier_index(uint64_t rule, struct gnaw_random *random, uint32_t count) {
  switch (rule & 7) {
  case 0: return 0;
  case 1:
  case 2: return (uint32_t)gnaw_get_random_below(random, count);
  case 3:
  case 4: return count - (uint32_t)gnaw_get_random_magnitude(random, count);
  default: return count - 1;
  }
}

enum value_relation : uint8_t { TAKEN_VALUE, SAME_VALUE, AT_END, SUCCESSOR, AT_CONSTANT, NEARBY };

static uint64_t derive_related_value(enum value_relation relation,
                                     struct gnaw_mutation_context *context,
                                     const struct gnaw_draw *draw,
                                     struct gnaw_earlier_value earlier) {
  switch (relation) {
  case AT_END: return earlier.value + earlier.next;
  case SUCCESSOR: return earlier.value + 1;
  case AT_CONSTANT: return earlier.value + gnaw_generate_integer_constant(context, draw);
  case NEARBY: {
    uint64_t distance = gnaw_get_random_magnitude(&context->random, MAX_NEARBY_DISTANCE);
    return earlier.value + (gnaw_one_in(&context->random, 2) ? distance : -distance);
  }
  default: return earlier.value;
  }
}

static void remove_earlier_value(struct gnaw_earlier_value *list, uint8_t *count, uint32_t index) {
  --*count;
  __builtin_memmove(list + index, list + index + 1, (*count - index) * sizeof *list);
}

uint64_t gnaw_apply_reference_rule(struct gnaw_value_history *history, uint64_t rule,
                                   struct gnaw_mutation_context *context,
                                   const struct gnaw_draw *draw, uint64_t value) {
  static const uint8_t odds_of_16[8] = {0, 0, 0, 3, 8, 8, 14, 16};
  static const enum value_relation relations[8] = {TAKEN_VALUE, SAME_VALUE, SAME_VALUE,  AT_END,
                                                   AT_END,      SUCCESSOR,  AT_CONSTANT, NEARBY};
  size_t list_index = (size_t)gnaw_reduce_to_range(
      (draw->max + 3 * draw->min + 1) * 0x9e3779b97f4a7c15U, GNAW_VALUE_LIST_COUNT);
  struct gnaw_earlier_value *list = history->lists[list_index];
  uint8_t *count = &history->counts[list_index];
  uint64_t bits = gnaw_get_random_bits(&context->random);
  uint32_t index = 0;
  bool is_copy = false, is_taken = false;
  if (*count > 0 && (bits & 15) < odds_of_16[rule & 7]) {
    /* A quarter of the rules mix the relations. */
    enum value_relation relation = relations[(rule >> 9 & 3 ? rule >> 6 : bits >> 4) & 7];
    index = select_earlier_index(rule >> 3, &context->random, *count);
    uint64_t related = derive_related_value(relation, context, draw, list[index]);
    if (related - draw->min <= draw->max - draw->min) {
      value = related;
      is_copy = relation <= SAME_VALUE;
      /* A rule for the oldest value drains the list like a queue. */
      is_taken = relation == TAKEN_VALUE || (is_copy && (rule >> 3 & 7) == 0);
    }
  }
  if (history->newest) history->newest->next = value;
  history->newest = nullptr;
  if (is_taken) remove_earlier_value(list, count, index);
  if (is_copy) return value;
  if (*count == GNAW_VALUE_LIST_SIZE) remove_earlier_value(list, count, 0);
  history->newest = &list[(*count)++];
  *history->newest = (struct gnaw_earlier_value){.value = value};
  return value;
}
