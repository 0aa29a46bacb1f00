/* Provides random values for a whole case. Its profile gives each site a distribution, and rules by
 * which its values refer to earlier ones. */
#ifndef GNAW_MUTATOR_RANDOM_PROVIDER_H
#define GNAW_MUTATOR_RANDOM_PROVIDER_H

#include "decoder/decoder.h"
#include "mutator/distribution.h"
#include "mutator/profile.h"
#include "mutator/references.h"

constexpr uint32_t GNAW_SITE_STATE_COUNT = 256;

/* The size of a case is about the number of elements in its lists and trees. */
constexpr uint32_t GNAW_DEFAULT_CASE_SIZE = 128;
constexpr uint32_t GNAW_LARGE_CASE_SIZE = 24000;
/* A case whose strings and repeats are at or near their declared maximum lengths. */
constexpr uint32_t GNAW_MAXIMAL_CASE_SIZE = GNAW_LARGE_CASE_SIZE + 1;

struct gnaw_site_state {
  struct gnaw_distribution distribution;
  uint32_t case_number; /* of the case that `distribution` and the next members apply to */
  uint32_t used;        /* draws, elements or characters so far */
  uint16_t first_stack_depth, last_stack_depth;
  uint16_t level; /* the stack depth of one recursion level, or the typical length of a list */
  bool is_ending_recursion, needs_interesting_value;
  /* These persist between cases. */
  bool is_repeated;            /* some case has drawn from it many times */
  uint8_t base_case;           /* the choice that last ended a recursion */
  uint32_t element_draw_count; /* the mean, in the last measured repeat */
};

struct gnaw_random_provider {
  struct gnaw_provider base;
  struct gnaw_mutation_context *context;
  uint32_t case_number, size;
  struct gnaw_case_profile profile;
  bool prefers_long_lists;
  bool has_references;    /* set at the case's first branch choice */
  uint64_t last_branch;   /* 1 + the index of the case's latest branch choice, or 0 */
  bool has_large_maximum; /* some string or repeat has declared one */
  uint32_t max_draws;     /* of a case */
  uint8_t *scratch;
  struct gnaw_value_history history;
  struct gnaw_site_state site_states[GNAW_SITE_STATE_COUNT];
};

void gnaw_init_random_provider(struct gnaw_random_provider *provider,
                               struct gnaw_mutation_context *context);
void gnaw_free_random_provider(struct gnaw_random_provider *provider);

static inline void gnaw_start_random_case(struct gnaw_random_provider *provider, uint32_t size) {
  provider->case_number++;
  provider->size = size;
  provider->profile =
      (struct gnaw_case_profile){.seed = gnaw_get_random_bits(&provider->context->random)};
  provider->last_branch = 0;
  provider->prefers_long_lists = provider->has_references = false;
}

/* Records whether `trace` declares a large maximum length, and the draws per element of each
 * repeat, so that a maximal list stays within `max_draws`. */
void gnaw_measure_lengths(struct gnaw_random_provider *provider, const struct gnaw_trace *trace);

/* The size of generated case `number`: small at first, and occasionally very large. */
uint32_t gnaw_get_case_size(uint64_t number);

#endif
