#include "mutator/weight_table.h"

#include "base/memory.h"

/* Finds are rare, so the success rate changes a weight by at most this factor. */
constexpr float MAX_WEIGHT_FACTOR = 3;

static float get_adjusted_weight(const struct gnaw_weight_row *row, float mean_success_rate) {
  float factor = (row->find_count + 3) / (row->try_count * mean_success_rate + 3);
  factor = GNAW_MAX(factor, row->has_min_weight ? 1 : 1 / MAX_WEIGHT_FACTOR);
  float applicability = (row->try_count + 0.25F) / (row->try_count + row->rejection_count + 0.25F);
  return row->weight * GNAW_MIN(factor, MAX_WEIGHT_FACTOR) *
         GNAW_MIN(4 * applicability + 0.005F, 1);
}

void gnaw_rebuild_weight_table(struct gnaw_weight_table *table, struct gnaw_random *random) {
  float weights[GNAW_MAX_WEIGHTS] = {}, try_count = 1, find_count = 0, total = 0;
  for (unsigned i = 0; i < table->count; i++) {
    try_count += table->rows[i].try_count;
    find_count += table->rows[i].find_count;
  }
  for (unsigned i = 0; i < table->count; i++) {
    struct gnaw_weight_row *row = &table->rows[i];
    total += weights[i] = get_adjusted_weight(row, find_count / try_count);
    /* The addends keep the counts from becoming denormal. */
    row->try_count = row->try_count * table->decay + 1e-3F;
    row->find_count = row->find_count * table->decay + 1e-6F;
    row->rejection_count = row->rejection_count * table->decay + 1e-6F;
  }
  /* The random phase gives a weight of less than one slot its share over many rebuilds. */
  float step = total / (float)sizeof table->slots, cumulative = weights[0];
  float position = step * (float)gnaw_get_random_below(random, 1024) / 1024;
  unsigned index = 0;
  for (size_t slot = 0; slot < sizeof table->slots; slot++) {
    while (position >= cumulative && index + 1 < table->count) cumulative += weights[++index];
    table->slots[slot] = (uint8_t)index;
    position += step;
  }
  table->remaining_selections = 64U << GNAW_MIN(table->rebuild_count / 8, 4);
  table->rebuild_count++;
}
