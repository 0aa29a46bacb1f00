/* The mutators of the havoc stage, for the bytes of a file or of a large string. */
#ifndef GNAW_MUTATOR_BYTE_MUTATORS_H
#define GNAW_MUTATOR_BYTE_MUTATORS_H

#include "mutator/mutation_context.h"
#include "mutator/program_strings.h"
#include "mutator/weight_table.h"
#include "trace/byte_writer.h"

constexpr uint32_t GNAW_MAX_GAPS = 8;
constexpr uint32_t GNAW_MAX_USED_TOKENS = 8;

/* Offsets in a string at which trimming could delete bytes, so that any fragment may fit there. */
struct gnaw_gap_list {
  uint32_t count;
  uint32_t offsets[GNAW_MAX_GAPS]; /* ascending */
};

struct gnaw_byte_mutation {
  struct gnaw_mutation_context *context;
  const struct gnaw_token_ring *successful_tokens;
  const struct gnaw_program_strings *program_strings;
  const struct gnaw_trace *trace;
  const struct gnaw_draw *draw;
  struct gnaw_byte_writer bytes; /* the content of `draw`, which is mutated in place */
  struct gnaw_slice donor;       /* not empty */
  const struct gnaw_gap_list *gaps, *donor_gaps;
  size_t last_offset; /* of the previous mutation of these bytes, or SIZE_MAX */
  /* What the mutators inserted. The caller resets the count. */
  uint32_t used_token_count;
  struct gnaw_used_token {
    struct gnaw_slice bytes;
    uint32_t program_string; /* its index, or UINT32_MAX */
  } used_tokens[GNAW_MAX_USED_TOKENS];
};

/* `weights` is zeroed. Text and binary inputs have different initial weights. */
void gnaw_init_byte_mutator_weights(struct gnaw_weight_table *weights, bool is_text);

/* Returns false if mutator `index` does not apply. */
bool gnaw_apply_byte_mutator(unsigned index, struct gnaw_byte_mutation *mutation);

#endif
