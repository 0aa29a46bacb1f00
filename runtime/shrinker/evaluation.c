#include "shrinker/evaluation.h"

#include "base/bits.h"
#include "shrinker/candidate_builder.h"
#include "shrinker/regular_sequences.h"
#include "shrinker/result_cache.h"
#include "shrinker/site_info.h"

constexpr uint64_t MAX_CANDIDATE_BYTES = UINT64_C(1) << 32;
constexpr unsigned MAX_SHRINK_EXECUTIONS = 200000;
constexpr unsigned CANDIDATE_OVERHEAD_BYTES = 256;

void gnaw_set_latest(struct gnaw_shrinker *shrinker, const struct gnaw_trace *trace) {
  gnaw_copy_trace(shrinker->latest, trace);
  shrinker->has_improvement = true;
  if (shrinker->latest != shrinker->best) return;
  shrinker->step_count++;
  const struct gnaw_oracle *oracle = shrinker->oracle;
  if (oracle->improved) oracle->improved(oracle->context, shrinker->best);
}

static bool execute_candidate(struct gnaw_shrinker *shrinker, struct gnaw_slice choices) {
  const struct gnaw_oracle *oracle = shrinker->oracle;
  const struct gnaw_trace *trace = nullptr;
  enum gnaw_oracle_result result = oracle->run(oracle->context, choices, &trace);
  if (result == GNAW_ORACLE_STOP) {
    shrinker->is_cut_short = true;
    return false;
  }
  shrinker->execution_count++;
  shrinker->failure_count += result == GNAW_ORACLE_SAME_BUG || result == GNAW_ORACLE_OTHER;
  shrinker->last_result = result;
  shrinker->last_trace = result == GNAW_ORACLE_OTHER ? nullptr : trace;
  struct gnaw_cached_result *cached =
      gnaw_add_cached_result(&shrinker->cache, choices, result, shrinker->last_trace);
  if (result != GNAW_ORACLE_SAME_BUG) return false;
  if (shrinker->accepts_plateau_moves
          ? trace->draw_count > shrinker->best->draw_count + shrinker->best->draw_count / 3
          : gnaw_compare_traces(trace, &shrinker->base) >= 0)
    return false;
  cached->accepted_round = shrinker->round;
  if (!shrinker->has_improvement || gnaw_compare_traces(trace, shrinker->latest) < 0)
    gnaw_set_latest(shrinker, trace);
  return true;
}

bool gnaw_try_candidate(struct gnaw_shrinker *shrinker) {
  shrinker->last_trace = nullptr;
  shrinker->last_result = GNAW_ORACLE_STOP;
  if (!gnaw_build_candidate(shrinker)) return false;
  struct gnaw_slice choices = gnaw_get_buffer_slice(&shrinker->candidate);
  shrinker->candidate_bytes += choices.size + CANDIDATE_OVERHEAD_BYTES;
  if (shrinker->candidate_bytes > MAX_CANDIDATE_BYTES ||
      shrinker->execution_count >= MAX_SHRINK_EXECUTIONS) {
    shrinker->is_cut_short = true;
    return false;
  }
  const struct gnaw_cached_result *cached = gnaw_find_cached_result(&shrinker->cache, choices);
  if (!cached) return execute_candidate(shrinker, choices);
  shrinker->last_result = cached->result;
  if (cached->trace.span_count > 0) shrinker->last_trace = &cached->trace;
  return cached->accepted_round == shrinker->round;
}

bool gnaw_update_base(struct gnaw_shrinker *shrinker) {
  if (!shrinker->has_improvement) return false;
  gnaw_copy_trace(&shrinker->base, shrinker->latest);
  gnaw_infer_structure(&shrinker->structure, &shrinker->base);
  gnaw_find_unsampled_ranges(shrinker);
  gnaw_learn_branches(shrinker);
  shrinker->round++;
  shrinker->has_scalars = shrinker->has_improvement = false;
  if (shrinker->applies_to_duplicates) gnaw_find_duplicates(shrinker);
  return true;
}

/* Small results are the most likely, and a failing execution may cost a process, so probes rise
 * from below: geometrically while the interval is wide, then by bisection. */
static uint64_t get_next_probe(uint64_t rejected, uint64_t accepted) {
  uint64_t middle = rejected + (accepted - rejected) / 2;
  if (rejected < 16) return GNAW_MIN(4 * rejected, middle);
  if (accepted / rejected < 64) return middle;
  int low = (int)gnaw_get_bit_width(rejected), high = (int)gnaw_get_bit_width(accepted);
  return rejected << GNAW_MIN(low - 1, (high - low) / 2);
}

uint64_t gnaw_find_minimum(struct gnaw_shrinker *shrinker, gnaw_candidate_builder *build_candidate,
                           const void *context, uint64_t current, bool probe_first) {
  for (uint64_t amount = 0; amount < GNAW_MIN(current, 2); amount++) {
    build_candidate(shrinker, context, amount);
    if (gnaw_try_candidate(shrinker)) return amount;
  }
  if (probe_first && current > 2) {
    build_candidate(shrinker, context, current - 1);
    if (!gnaw_try_candidate(shrinker)) return current;
    current--;
  }
  for (uint64_t rejected = 1; rejected + 1 < current;) {
    uint64_t probe = get_next_probe(rejected, current);
    build_candidate(shrinker, context, probe);
    *(gnaw_try_candidate(shrinker) ? &current : &rejected) = probe;
  }
  return current;
}
