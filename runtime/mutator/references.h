/* Lets the argument of a step refer to those of earlier steps: to free what was allocated, to read
 * what was written, or to start where a range ends. */
#ifndef GNAW_MUTATOR_REFERENCES_H
#define GNAW_MUTATOR_REFERENCES_H

#include "mutator/mutation_context.h"

constexpr uint32_t GNAW_VALUE_LIST_COUNT = 16;
constexpr uint32_t GNAW_VALUE_LIST_SIZE = 64;

struct gnaw_earlier_value {
  uint64_t value;
  uint64_t next; /* the integer drawn after it, which may be its length */
};

/* The integers of a case that are not copies, in one list for each hash of their bounds. */
struct gnaw_value_history {
  struct gnaw_earlier_value *newest; /* if its `next` is not yet set */
  uint8_t counts[GNAW_VALUE_LIST_COUNT];
  struct gnaw_earlier_value lists[GNAW_VALUE_LIST_COUNT][GNAW_VALUE_LIST_SIZE];
};

static inline void gnaw_clear_value_history(struct gnaw_value_history *history) {
  history->newest = nullptr;
  __builtin_memset(history->counts, 0, sizeof history->counts);
}

/* Returns `value`, or a reference to one in `history`, and records the result. The bits of `rule`
 * determine how often it refers, to which earlier value, and by which relation; 0 never refers. */
uint64_t gnaw_apply_reference_rule(struct gnaw_value_history *history, uint64_t rule,
                                   struct gnaw_mutation_context *context,
                                   const struct gnaw_draw *draw, uint64_t value);

#endif
