#include "generators/grammar/choices.h"

/* Swarm testing: each sentence favors its own quarter of the productions and repeats. */
static bool is_favored_by_swarm(const struct gnaw_expansion_choice *choice, uint32_t position) {
  return (choice->swarm_bits >> 2 * (position * 0x9e3779b1U >> 27) & 3) == 0;
}

int64_t gnaw_get_extra_length(const struct gnaw_cfg *cfg,
                              const struct gnaw_production *production) {
  uint64_t shortest = cfg->symbols.items[production->symbol].costs[GNAW_TERMINAL_COST];
  return (int64_t)(production->costs[GNAW_TERMINAL_COST] / GNAW_COST_UNIT) -
         (int64_t)(shortest / GNAW_COST_UNIT);
}

static uint32_t get_production_weight(const struct gnaw_expansion_choice *choice,
                                      const struct gnaw_production *production) {
  const struct gnaw_cfg *cfg = choice->cfg;
  if (production->costs[GNAW_BYTE_COST] == GNAW_INFINITE_COST) return 0;
  const struct gnaw_position *position = &cfg->positions.items[production->first];
  int64_t extra_length = gnaw_get_extra_length(cfg, production);
  /* A derivation that has used its budget still varies its leaves, and rarely grows. */
  if (extra_length > GNAW_MAX(choice->budget, 0) && !production->is_finite)
    return extra_length < 32;
  bool starts_outside_ascii = choice->derives_characters && !position->is_rest_nullable &&
                              !position->first.words[0] && !position->first.words[1];
  bool is_only_eof = position->first.words[0] == 1 && !position->first.words[1];
  uint32_t weight = starts_outside_ascii || is_only_eof ? 1 : 64;
  if (!production->is_finite && choice->budget >= 16) weight *= 3;
  return is_favored_by_swarm(choice, production->first) ? 4 * weight : weight;
}

const struct gnaw_production *gnaw_choose_production(const struct gnaw_expansion_choice *choice,
                                                     const struct gnaw_symbol *symbol) {
  const struct gnaw_production *chosen =
      &choice->cfg->productions.items[symbol->shortest_production];
  if (symbol->first_production == symbol->last_production) return chosen;
  uint64_t total = 0;
  GNAW_FOR_EACH_PRODUCTION(production, choice->cfg, symbol) {
    uint32_t weight = get_production_weight(choice, production);
    total += weight;
    if (weight > 0 && gnaw_get_random_below(choice->random, total) < weight) chosen = production;
  }
  return chosen;
}

uint32_t gnaw_choose_repeat_count(const struct gnaw_expansion_choice *choice,
                                  const struct gnaw_symbol *repeat, int64_t element_length) {
  const struct gnaw_symbol *element = &choice->cfg->symbols.items[repeat->value];
  if (element->costs[GNAW_BYTE_COST] == GNAW_INFINITE_COST) return 0;
  uint64_t bits = gnaw_get_random_bits(choice->random);
  int64_t max_count = choice->budget / element_length;
  if (max_count <= 0) return element_length < 8 && (bits & 15) == 0;
  if (max_count >= 8 && (bits & 0x70) == 0)
    return (uint32_t)gnaw_get_random_magnitude(choice->random, (uint64_t)max_count);
  /* Most repeats stay empty, or a chain of precedence levels would use the whole budget. */
  unsigned continue_eighths = is_favored_by_swarm(choice, repeat->first_production) ? 6
                              : choice->derives_characters || max_count >= 16       ? 4
                                                                                    : 1;
  uint32_t count = 0;
  for (bits >>= 8; count < GNAW_MIN(max_count, 16) && (bits & 7) < continue_eighths; bits >>= 3)
    count++;
  return count;
}

uint32_t gnaw_choose_character(const struct gnaw_cfg *cfg, struct gnaw_random *random,
                               const struct gnaw_symbol *set) {
  if (set->is_literal && (set->range_count == 1 || !gnaw_one_in(random, 64))) return set->value;
  uint64_t bits = gnaw_get_random_bits(random);
  for (uint64_t rest = bits >> 4; (bits & 15) != 0 && rest >= 95; rest /= 95) {
    uint32_t character = ' ' + (uint32_t)(rest % 95);
    if (gnaw_has_first_bit(&set->first, character)) return character;
  }
  struct gnaw_code_point_range range =
      cfg->ranges.items[set->first_range + gnaw_get_random_below(random, set->range_count)];
  if ((bits & 0x30) == 0) return bits & 0x40 ? range.first : range.last;
  return range.first + (uint32_t)gnaw_get_random_below(random, range.last - range.first + 1);
}
