/* The distributions of random derivations. No stored input depends on them. */
#ifndef GNAW_GENERATORS_GRAMMAR_CHOICES_H
#define GNAW_GENERATORS_GRAMMAR_CHOICES_H

#include "base/random.h"
#include "generators/grammar/cfg.h"

struct gnaw_expansion_choice {
  const struct gnaw_cfg *cfg;
  struct gnaw_random *random;
  uint64_t swarm_bits;
  int64_t budget; /* the terminals that may be added to the shortest derivation; may be negative */
  bool derives_characters;
};

/* Returns the number of terminals by which `production` exceeds the shortest alternative. */
int64_t gnaw_get_extra_length(const struct gnaw_cfg *cfg, const struct gnaw_production *production);

const struct gnaw_production *gnaw_choose_production(const struct gnaw_expansion_choice *choice,
                                                     const struct gnaw_symbol *symbol);

/* `element_length` is at least 1. */
uint32_t gnaw_choose_repeat_count(const struct gnaw_expansion_choice *choice,
                                  const struct gnaw_symbol *repeat, int64_t element_length);

uint32_t gnaw_choose_character(const struct gnaw_cfg *cfg, struct gnaw_random *random,
                               const struct gnaw_symbol *set);

#endif
