/* The mutators of traces, by index. */
#ifndef GNAW_MUTATOR_MUTATOR_TABLE_H
#define GNAW_MUTATOR_MUTATOR_TABLE_H

#include "mutator/mutation.h"
#include "mutator/weight_table.h"

/* The mutators that a stage applies directly. The first two have no weight. */
enum { GNAW_TRIM, GNAW_APPEND, GNAW_GENERATE, GNAW_SORT };
constexpr unsigned GNAW_MUTATOR_COUNT = 16;

const char *gnaw_get_mutator_name(unsigned index);

/* `weights` is zeroed. `disabled` has a bit for each mutator that must not be selected. */
void gnaw_init_mutator_weights(struct gnaw_weight_table *weights, uint32_t disabled);

/* Returns false if the mutator does not apply, or changes nothing. */
bool gnaw_apply_mutator(unsigned index, struct gnaw_mutation *mutation);

/* Applies a mutator that changes the parent, and returns its index. */
unsigned gnaw_apply_weighted_mutator(struct gnaw_weight_table *weights,
                                     struct gnaw_mutation *mutation);

#endif
