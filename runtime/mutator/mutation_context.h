/* What generation and mutation draw values from. */
#ifndef GNAW_MUTATOR_MUTATION_CONTEXT_H
#define GNAW_MUTATOR_MUTATION_CONTEXT_H

#include "mutator/dictionary.h"
#include "trace/trace.h"

struct gnaw_mutation_context {
  struct gnaw_random random;
  struct gnaw_dictionary *dictionary;
  const struct gnaw_trace *donor; /* a second input whose values may be reused, or nullptr */
  uint32_t near_draw;             /* the index of the draw that is being mutated, or 0 */
};

#endif
