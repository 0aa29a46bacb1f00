#include "search/state.h"

struct gnaw_corpus_entry *gnaw_save_last_execution(struct gnaw_fuzzer_state *state) {
  struct gnaw_execution *last = &state->last;
  if (last->entry) return last->entry;
  last->entry = gnaw_create_corpus_entry(&state->corpus, last->trace, last->is_valid, last->cost);
  if (!last->entry) return nullptr;
  gnaw_list_result_hits(&state->feedback, &state->observers->edges, &last->feedback);
  gnaw_schedule_entry(&state->scheduler, last->entry, last->feedback.hits,
                      last->feedback.hit_count);
  return last->entry;
}

void gnaw_write_trace_candidate(struct gnaw_candidate *candidate, const struct gnaw_trace *trace,
                                unsigned origin, enum gnaw_cmp_mode cmp_mode) {
  candidate->out.size = 0;
  gnaw_write_bytes(&candidate->out, trace->choices, trace->choices_size);
  candidate->origin = origin;
  candidate->cmp_mode = cmp_mode;
}

void gnaw_accept_mutant(const struct gnaw_fuzzer_state *state, unsigned index,
                        struct gnaw_candidate *candidate) {
  candidate->out = state->mutation.out;
  candidate->origin = GNAW_FROM_MUTATOR + index;
  candidate->changed_start = state->mutation.changed_start;
  candidate->changed_end = state->mutation.changed_end;
}

bool gnaw_write_mutant(struct gnaw_fuzzer_state *state, unsigned index,
                       const struct gnaw_trace *parent, struct gnaw_candidate *candidate) {
  state->mutation.parent = parent;
  state->mutation.out = candidate->out;
  if (!gnaw_is_origin_enabled(state, GNAW_FROM_MUTATOR + index) ||
      !gnaw_apply_mutator(index, &state->mutation))
    return false;
  gnaw_accept_mutant(state, index, candidate);
  return true;
}

bool gnaw_write_limited_mutant(struct gnaw_fuzzer_state *state, unsigned index,
                               const struct gnaw_trace *parent, uint8_t *remaining,
                               struct gnaw_candidate *candidate) {
  if (*remaining == 0) return false;
  --*remaining;
  if (gnaw_write_mutant(state, index, parent, candidate)) return true;
  *remaining /= 2;
  return false;
}
