/* Schedules the stages that mutate a file or a large string as bytes, and divides the executions
 * between them and the typed stages by each group's recent success. */
#ifndef GNAW_SEARCH_STAGES_BYTE_STAGES_H
#define GNAW_SEARCH_STAGES_BYTE_STAGES_H

#include "search/stages/byte_patch.h"
#include "search/stages/byte_trim.h"
#include "search/stages/checksum.h"
#include "search/stages/havoc.h"

struct gnaw_byte_stages {
  bool has_byte_draw;
  bool has_other_draws; /* some entry has a mutable draw besides its byte draw */
  struct gnaw_stage_group {
    float cost, find_count; /* both decay */
  } typed_group, byte_group;
  float typed_odds;      /* the typed stages' cost for each unit of the byte stages' */
  float typed_balance;   /* they run while it is positive */
  int64_t havoc_balance; /* while it is positive, havoc runs before trimming and patching */
  struct gnaw_trim_stage trim;
  struct gnaw_havoc_stage havoc;
  struct gnaw_patch_stage patch;
  struct gnaw_checksum_stage checksum;
};

void gnaw_init_byte_stages(struct gnaw_byte_stages *stages, struct gnaw_fuzzer_state *state);
void gnaw_free_byte_stages(struct gnaw_byte_stages *stages, struct gnaw_fuzzer_state *state);

/* Returns false if there are no bytes to mutate, or if the typed stages are due. */
bool gnaw_write_byte_input(struct gnaw_byte_stages *stages, struct gnaw_fuzzer_state *state,
                           struct gnaw_candidate *candidate);
void gnaw_observe_for_byte_stages(struct gnaw_byte_stages *stages, struct gnaw_fuzzer_state *state);

#endif
