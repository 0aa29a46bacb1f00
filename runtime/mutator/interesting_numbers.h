/* Generates numbers, with a bias toward bounds, boundary values, dictionary entries and the values
 * of other draws. Every result is within the bounds of its draw. */
#ifndef GNAW_MUTATOR_INTERESTING_NUMBERS_H
#define GNAW_MUTATOR_INTERESTING_NUMBERS_H

#include "mutator/mutation_context.h"

/* Returns another draw whose value `draw` could take, or nullptr. If that draw is in the donor, it
 * sets `*trace` to the donor. */
const struct gnaw_draw *gnaw_find_compatible_draw(struct gnaw_mutation_context *context,
                                                  const struct gnaw_trace **trace,
                                                  const struct gnaw_draw *draw);

/* Calls the draw's own sample function. Returns false if it has none, or if that declines. */
bool gnaw_sample_number(struct gnaw_mutation_context *context, const struct gnaw_trace *trace,
                        const struct gnaw_draw *draw, uint64_t *value);

uint64_t gnaw_generate_number(struct gnaw_mutation_context *context, const struct gnaw_trace *trace,
                              const struct gnaw_draw *draw);

/* Returns a constant that the program compares with, or a power of two; sometimes off by one. */
uint64_t gnaw_generate_integer_constant(struct gnaw_mutation_context *context,
                                        const struct gnaw_draw *draw);

/* Returns a number near `value`, and different from it if the bounds allow. */
uint64_t gnaw_perturb_number(struct gnaw_mutation_context *context, const struct gnaw_draw *draw,
                             uint64_t value);

/* Returns a length in [min, max], at most `max_distance` above `min`. */
size_t gnaw_generate_length(struct gnaw_mutation_context *context, uint64_t min, uint64_t max,
                            size_t max_distance);

#endif
