#include "generators/weighted_choices.h"

static bool sample_by_weight(const void *parameters, struct gnaw_random *random,
                             const struct gnaw_draw *draw, struct gnaw_sample *sample) {
  const uint32_t *weights = parameters;
  uint64_t total = 0, index = 0;
  for (uint64_t i = 0; i <= draw->max; i++) total += weights[i];
  if (total == 0) return false;
  for (uint64_t remaining = gnaw_get_random_below(random, total); remaining >= weights[index];
       index++)
    remaining -= weights[index];
  sample->number = index;
  return true;
}

static uint64_t find_enabled_label(const void *data, uint64_t index) {
  for (const bool *is_disabled = data; is_disabled[index];) index++;
  return index;
}

size_t gnaw_draw_weighted_label(const char *location, const char *name,
                                const struct gnaw_weighted_choices *choices,
                                const char *description) {
  size_t last = choices->count - 1;
  while (choices->is_disabled[last]) last--;
  struct gnaw_constraints constraints = {.location = location,
                                         .name = name,
                                         .kind = GNAW_LABEL,
                                         .max = last,
                                         .labels = choices->labels,
                                         .description = description};
  /* Equal weights need no distribution, which leaves the search free to use swarm testing. */
  for (size_t i = 0; i < last && !constraints.sample; i++) {
    if (choices->weights[i] == choices->weights[last]) continue;
    constraints.sample = sample_by_weight;
    constraints.sample_parameters = choices->weights;
    constraints.sample_parameters_size = (last + 1) * sizeof *choices->weights;
  }
  if (description) {
    constraints.normalize_integer = find_enabled_label;
    constraints.integer_normalizer_data = choices->is_disabled;
  }
  return (size_t)gnaw_draw_number(&constraints);
}
