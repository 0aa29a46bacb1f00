#include "mutator/mutator_table.h"

#include "mutator/span_mutators.h"
#include "mutator/value_mutators.h"

static const struct mutator_row {
  const char *name;
  gnaw_mutator *apply;
  float weight;
} mutator_rows[] = {
    [GNAW_TRIM] = {"trim", gnaw_trim_case, 0},
    [GNAW_APPEND] = {"append", gnaw_append_element, 0},
    [GNAW_GENERATE] = {"generate", gnaw_generate_input, 14},
    [GNAW_SORT] = {"sort", gnaw_sort_site, 1},
    {"splice", gnaw_splice_spans, 5},
    {"value", gnaw_replace_values, 20},
    {"string", gnaw_mutate_string_draw, 40},
    {"insert", gnaw_insert_elements, 10},
    {"variant", gnaw_insert_variants, 12},
    {"delete", gnaw_delete_element_run, 6},
    {"repeat", gnaw_repeat_elements, 6},
    {"loop", gnaw_loop_elements, 5},
    {"replace", gnaw_replace_span, 8},
    {"copy", gnaw_copy_span, 8},
    {"wrap", gnaw_wrap_span, 8},
    {"raw_bytes", gnaw_mutate_raw_bytes, 2},
};
static_assert(GNAW_ARRAY_LENGTH(mutator_rows) == GNAW_MUTATOR_COUNT);

const char *gnaw_get_mutator_name(unsigned index) { return mutator_rows[index].name; }

void gnaw_init_mutator_weights(struct gnaw_weight_table *weights, uint32_t disabled) {
  weights->count = GNAW_MUTATOR_COUNT;
  weights->decay = 0.9F;
  for (unsigned i = 0; i < GNAW_MUTATOR_COUNT; i++)
    weights->rows[i].weight = disabled >> i & 1 ? 0 : mutator_rows[i].weight;
  /* Coverage can miss what matters, as in an uninstrumented library, so generation keeps its share.
   */
  weights->rows[GNAW_GENERATE].has_min_weight = true;
}

bool gnaw_apply_mutator(unsigned index, struct gnaw_mutation *mutation) {
  const struct gnaw_trace *parent = mutation->parent, *donor = mutation->context->donor;
  struct gnaw_byte_writer *out = &mutation->out;
  size_t capacity = out->capacity;
  /* Copying can double an input at each step, so only a generated one may be much larger. */
  if (index != GNAW_GENERATE)
    out->capacity = GNAW_MIN(capacity, 3 * (size_t)parent->choices_size + 8192);
  out->size = mutation->changed_start = mutation->changed_end = 0;
  bool applies = mutator_rows[index].apply(mutation);
  mutation->context->donor = donor;
  mutation->context->near_draw = 0;
  out->capacity = capacity;
  return applies && (out->size != parent->choices_size ||
                     !gnaw_are_bytes_equal(out->data, parent->choices, out->size));
}

unsigned gnaw_apply_weighted_mutator(struct gnaw_weight_table *weights,
                                     struct gnaw_mutation *mutation) {
  for (int attempt = 0; attempt < 32; attempt++) {
    unsigned index = gnaw_select_by_weight(weights, &mutation->context->random);
    if (gnaw_apply_mutator(index, mutation)) return index;
    weights->rows[index].rejection_count++;
  }
  gnaw_apply_mutator(GNAW_GENERATE, mutation);
  return GNAW_GENERATE;
}
