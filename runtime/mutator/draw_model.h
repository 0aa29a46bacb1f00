/* libFuzzer needs an input as bytes before the property runs. So this model learns from traces
 * which draw or span follows which, and generates choice bytes in that order with the random
 * provider. */
#ifndef GNAW_MUTATOR_DRAW_MODEL_H
#define GNAW_MUTATOR_DRAW_MODEL_H

#include "mutator/draw_ranges.h"
#include "mutator/random_provider.h"
#include "trace/byte_writer.h"

struct gnaw_draw_model;

struct gnaw_draw_model *gnaw_create_draw_model(struct gnaw_random_provider *provider);
void gnaw_free_draw_model(struct gnaw_draw_model *model);

/* Returns whether `trace` added a rule. */
bool gnaw_update_draw_model(struct gnaw_draw_model *model, const struct gnaw_trace *trace);

/* Starts a case of `size` in the provider, for the calls below. */
void gnaw_start_generating(struct gnaw_draw_model *model, uint32_t size);

void gnaw_generate_case(struct gnaw_draw_model *model, struct gnaw_byte_writer *out);

/* How a generated range uses the range that it replaces. */
enum gnaw_copy_mode {
  GNAW_COPY_NOTHING,
  GNAW_KEEP_MOST_VALUES,  /* most of its values, by name */
  GNAW_KEEP_ARGUMENTS,    /* all values but its first choice: another action on the same objects */
  GNAW_REPLACE_ONE_CHILD, /* as one child of the new node */
  GNAW_REPLACE_CHILDREN,  /* as every child of the new node */
};

/* Appends draws that can replace `range`. Returns false if the model has no rule for them. */
bool gnaw_generate_range(struct gnaw_draw_model *model, const struct gnaw_trace *trace,
                         const struct gnaw_draw_range *range, enum gnaw_copy_mode copy_mode,
                         struct gnaw_byte_writer *out);

#endif
