#include "search/stages/fault_sweep.h"

constexpr uint64_t MAX_SWEEP_EXECUTIONS = 1 << 14;
/* Multiplying by a prime permutes the indexes, so a sweep that ends early is spread evenly. */
constexpr uint64_t SWEEP_STRIDE = 2654435761;

void gnaw_free_fault_stage(struct gnaw_fault_stage *stage) { gnaw_free_trace(&stage->trace); }

static uint32_t find_fault_draw(const struct gnaw_trace *trace, uint32_t first) {
  while (first < trace->draw_count && !(trace->draws[first].flags & GNAW_FAULT_INDEX)) first++;
  return first;
}

static void start_sweep(struct gnaw_fault_stage *stage, uint32_t first_draw) {
  stage->draw = find_fault_draw(&stage->trace, first_draw);
  stage->is_active = stage->draw < stage->trace.draw_count;
  stage->call_count = stage->visited_count = 0;
}

bool gnaw_write_fault_input(struct gnaw_fault_stage *stage, struct gnaw_fuzzer_state *state,
                            struct gnaw_candidate *candidate) {
  /* At most every other execution. */
  if (!stage->is_active || state->last.candidate.origin == GNAW_FROM_FAULT_SWEEP) return false;
  /* The index 0 fails no call, and so counts them all. */
  uint64_t index =
      stage->call_count ? 1 + stage->visited_count++ * SWEEP_STRIDE % stage->call_count : 0;
  gnaw_write_trace_candidate(candidate, &stage->trace, GNAW_FROM_FAULT_SWEEP, GNAW_CMP_DISTANCES);
  gnaw_overwrite_number(&candidate->out, stage->trace.draws[stage->draw].offset, 8, index);
  return true;
}

void gnaw_observe_for_faults(struct gnaw_fault_stage *stage, struct gnaw_fuzzer_state *state) {
  const struct gnaw_execution *last = &state->last;
  const struct gnaw_trace *trace = last->trace;
  if (last->candidate.origin == GNAW_FROM_FAULT_SWEEP) {
    if (stage->call_count == 0 && stage->draw < trace->draw_count)
      stage->call_count = trace->draws[stage->draw].max;
    if (stage->visited_count >= GNAW_MIN(stage->call_count, MAX_SWEEP_EXECUTIONS))
      start_sweep(stage, stage->draw + 1);
    return;
  }
  /* Searching a trace is linear, so most are skipped until one has had a fault point. */
  bool is_sampled = last->feedback.is_interesting || state->execution_count % 16 < 2;
  if ((!is_sampled && stage->max_call_count == 0) || !last->is_valid ||
      !gnaw_is_origin_enabled(state, GNAW_FROM_FAULT_SWEEP))
    return;
  uint32_t index = find_fault_draw(trace, 0);
  if (index == trace->draw_count) return;
  /* With no failing call, the draw's maximum is the number of calls. Twice as many preempt. */
  uint64_t call_count = trace->draws[index].value == 0 ? trace->draws[index].max : 0;
  bool is_record = call_count > stage->max_call_count;
  if (stage->is_active ? !is_record || call_count <= 2 * stage->call_count
                       : !is_record && !is_sampled)
    return;
  stage->max_call_count = GNAW_MAX(stage->max_call_count, GNAW_MAX(call_count, 1));
  gnaw_copy_trace(&stage->trace, trace);
  start_sweep(stage, index);
}
