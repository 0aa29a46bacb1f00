/* Weighted random selection among mutators, adjusted by each one's recent success rate. */
#ifndef GNAW_MUTATOR_WEIGHT_TABLE_H
#define GNAW_MUTATOR_WEIGHT_TABLE_H

#include "base/random.h"

constexpr unsigned GNAW_MAX_WEIGHTS = 32;

/* The owner sets `count`, `decay` and the `weight` of each row in a zeroed table. */
struct gnaw_weight_table {
  unsigned count;
  float decay; /* the factor applied to the counts at each rebuild, about every 1024 selections */
  struct gnaw_weight_row {
    float weight;
    bool has_min_weight; /* a low success rate does not reduce its weight */
    float try_count, find_count, rejection_count;
  } rows[GNAW_MAX_WEIGHTS];
  uint32_t remaining_selections, rebuild_count;
  uint8_t slots[256];
};

void gnaw_rebuild_weight_table(struct gnaw_weight_table *table, struct gnaw_random *random);

static inline unsigned gnaw_select_by_weight(struct gnaw_weight_table *table,
                                             struct gnaw_random *random) {
  if (table->remaining_selections == 0) gnaw_rebuild_weight_table(table, random);
  table->remaining_selections--;
  return table->slots[gnaw_get_random_bits(random) % sizeof table->slots];
}

static inline void gnaw_count_weighted_try(struct gnaw_weight_table *table, unsigned index,
                                           bool has_found) {
  table->rows[index].try_count++;
  if (has_found) table->rows[index].find_count++;
}

#endif
