/* The state of one mutation of a trace. */
#ifndef GNAW_MUTATOR_MUTATION_H
#define GNAW_MUTATOR_MUTATION_H

#include "mutator/draw_model.h"

struct gnaw_mutation {
  const struct gnaw_trace *parent;
  struct gnaw_mutation_context *context;
  struct gnaw_random_provider *provider;
  struct gnaw_draw_model *model;
  struct gnaw_structure_cache parent_cache, donor_cache;
  uint64_t generated_count; /* inputs that gnaw_generate_input has written */
  struct gnaw_byte_writer out;
  size_t changed_start, changed_end; /* the bytes of `out` that hold new values, if any */
};

/* Writes a changed copy of the parent's choice bytes to `out`, which is empty. Returns false if it
 * does not apply to that parent. */
typedef bool gnaw_mutator(struct gnaw_mutation *mutation);

#endif
