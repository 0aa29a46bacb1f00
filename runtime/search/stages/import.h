/* Exchanges inputs through the shared corpus, with other jobs and with earlier workers. */
#ifndef GNAW_SEARCH_STAGES_IMPORT_H
#define GNAW_SEARCH_STAGES_IMPORT_H

#include "base/hash_map.h"
#include "search/state.h"

/* Ready when zeroed. */
struct gnaw_import_stage {
  size_t cursor;
  struct gnaw_hash_map known_inputs; /* the hashes of entries that this process has created */
};

void gnaw_free_import_stage(struct gnaw_import_stage *stage);
bool gnaw_write_imported_input(struct gnaw_import_stage *stage, struct gnaw_fuzzer_state *state,
                               struct gnaw_candidate *candidate);

/* Exports the last execution if it has a corpus entry that others can use. */
void gnaw_observe_for_import(struct gnaw_import_stage *stage, struct gnaw_fuzzer_state *state);

#endif
