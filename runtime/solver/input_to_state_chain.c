#include "solver/input_to_state_chain.h"

constexpr uint32_t MAX_CANDIDATES = 6;
constexpr uint32_t MAX_SEARCH_COST = 4096;
constexpr uint32_t STRING_SEARCH_COST = 256;
constexpr uint32_t DRAWS_AHEAD = 5;
constexpr uint32_t COMPARISONS_AHEAD = 48;
constexpr uint32_t MAX_STEPS = 31;
constexpr uint32_t MAX_REPAIRS = 3;

void gnaw_start_patch_chain(struct gnaw_patch_chain *chain) {
  struct gnaw_random *random = chain->list.random;
  chain->has_stepped = false;
  chain->remaining_steps = (uint32_t)gnaw_get_random_magnitude(random, MAX_STEPS);
  chain->remaining_repairs = gnaw_one_in(random, 2) ? MAX_REPAIRS : 0;
}

/* Searches the log backward from a random comparison, or from the last, where a parser stopped. */
static void match_anywhere(struct gnaw_patch_chain *chain, bool is_repair) {
  struct gnaw_patch_list *list = &chain->list;
  uint32_t count = list->log->count, cost = list->end - list->first, total_cost = 0;
  for (uint32_t i = list->first; i < list->end; i++)
    cost += gnaw_is_string(&list->trace->draws[i]) ? STRING_SEARCH_COST : 0;
  uint32_t offset =
      gnaw_one_in(list->random, 2) ? 0 : (uint32_t)gnaw_get_random_below(list->random, count);
  for (uint32_t step = 0;
       step < count && total_cost <= MAX_SEARCH_COST && list->count < MAX_CANDIDATES; step++) {
    offset = (offset > 0 ? offset : count) - 1;
    const struct gnaw_comparison *comparison = &list->log->comparisons[offset];
    if (comparison->is_equal ||
        (is_repair && !chain->site_state->sites[comparison->site].is_solver_only))
      continue;
    gnaw_find_patches(list, comparison);
    total_cost += cost;
  }
}

/* Returns the index of the first comparison that the last patch changed. */
static uint32_t update_log_hashes(struct gnaw_patch_chain *chain) {
  const struct gnaw_patch_list *list = &chain->list;
  uint32_t changed = GNAW_MIN(chain->log_hash_count, list->log->count);
  for (uint32_t i = list->log->count; i-- > 0;) {
    const struct gnaw_comparison *now = &list->log->comparisons[i];
    uint32_t hash = ((uint32_t)(now->a - now->b) * 2 + now->is_equal) * 65599 + now->site;
    if (i < changed && chain->log_hashes[i] != hash) changed = i;
    chain->log_hashes[i] = hash;
  }
  chain->log_hash_count = list->log->count;
  return changed;
}

static void match_ahead(struct gnaw_patch_chain *chain, uint32_t changed) {
  struct gnaw_patch_list *list = &chain->list;
  list->first = GNAW_MIN(chain->draw, list->trace->draw_count);
  list->end = GNAW_MIN(chain->draw + DRAWS_AHEAD, list->trace->draw_count);
  list->mode = GNAW_MATCH_AHEAD;
  list->cursor = chain->offset;
  for (uint32_t i = changed; i < GNAW_MIN(list->log->count, changed + COMPARISONS_AHEAD); i++)
    gnaw_find_patches(list, &list->log->comparisons[i]);
}

/* A mutation may have invalidated a checksum or a length in another draw. */
static bool find_repair(struct gnaw_patch_chain *chain) {
  struct gnaw_patch_list *list = &chain->list;
  if (chain->remaining_repairs == 0 || !chain->site_state->has_solver_only_site) return false;
  list->first = 0;
  list->end = list->trace->draw_count;
  match_anywhere(chain, true);
  chain->remaining_repairs = list->count > 0 ? chain->remaining_repairs - 1 : 0;
  return list->count > 0;
}

bool gnaw_write_chain_input(struct gnaw_patch_chain *chain, const struct gnaw_trace *trace,
                            uint32_t first, uint32_t end, struct gnaw_byte_writer *out) {
  struct gnaw_patch_list *list = &chain->list;
  uint32_t remaining_steps = chain->remaining_steps, changed = update_log_hashes(chain);
  chain->remaining_steps = list->count = 0;
  list->trace = trace;
  list->limit = MAX_CANDIDATES;
  list->mode = GNAW_MATCH_ONCE;
  if (chain->has_stepped && changed == list->log->count) return false;
  if (find_repair(chain)) {
    remaining_steps += chain->remaining_repairs > 0;
  } else if (chain->has_stepped) {
    match_ahead(chain, changed);
  } else {
    list->first = first;
    list->end = end;
    match_anywhere(chain, false);
  }
  if (list->count == 0) return false;
  /* The earlier of two random patches, since a program continues only if no earlier check fails. */
  uint64_t bits = gnaw_get_random_bits(list->random);
  const struct gnaw_patch *patch = &list->patches[GNAW_MIN(
      gnaw_reduce_to_range(bits, list->count), gnaw_reduce_to_range(bits << 32, list->count))];
  gnaw_apply_patch(out, trace, patch);
  bool is_in_string = gnaw_is_string(&trace->draws[patch->draw]);
  chain->draw = patch->draw + !is_in_string;
  chain->offset = is_in_string ? patch->offset + patch->bytes.size : 0;
  chain->has_stepped = true;
  chain->remaining_steps = remaining_steps - 1;
  return true;
}
