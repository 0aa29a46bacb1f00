#include "search/stages/checksum.h"

constexpr uint32_t MAX_CHECKSUM_REPAIRS = 8;

bool gnaw_may_be_checksum(const struct gnaw_cmp_log *log,
                          const struct gnaw_comparison *comparison) {
  if (comparison->operands == GNAW_TWO_STRINGS) {
    const struct gnaw_cmp_string *a = &log->strings[comparison->a],
                                 *b = &log->strings[comparison->b];
    return !a->is_literal && a->size == b->size && a->size >= 4;
  }
  uint64_t min = GNAW_MIN(comparison->a, comparison->b),
           max = GNAW_MAX(comparison->a, comparison->b);
  return comparison->operands == GNAW_TWO_VARIABLES && max >= (min >= 256 ? 4096 : 1 << 24);
}

void gnaw_plan_checksum_repair(struct gnaw_checksum_stage *stage, struct gnaw_fuzzer_state *state,
                               struct gnaw_candidate *candidate) {
  stage->repair_count = 0;
  if (!state->observers->cmp.has_watched_site || !gnaw_is_origin_enabled(state, GNAW_FROM_CHECKSUM))
    return;
  uint64_t odds = 16 * (stage->useful_count + 4) + stage->watched_count / 64;
  if (candidate->origin == GNAW_FROM_HAVOC &&
      gnaw_get_random_below(&state->context.random, stage->watched_count + 1) >= odds)
    return;
  candidate->cmp_mode = GNAW_CMP_WATCHED;
  if (++stage->watched_count < 8192) return;
  stage->watched_count /= 2;
  stage->useful_count /= 2;
}

/* A checksum differs for each mutant. A value that recurs comes from a table of constants. */
static bool is_new_value(struct gnaw_checksum_stage *stage, const struct gnaw_patch *patch) {
  uint64_t hash = gnaw_hash_bytes(patch->bytes.data, patch->bytes.size);
  uint32_t *tag = &stage->value_tags[hash % GNAW_ARRAY_LENGTH(stage->value_tags)];
  bool is_new = *tag != (uint32_t)(hash >> 32);
  *tag = (uint32_t)(hash >> 32);
  return is_new;
}

bool gnaw_write_checksum_input(struct gnaw_checksum_stage *stage, struct gnaw_fuzzer_state *state,
                               struct gnaw_candidate *candidate) {
  const struct gnaw_execution *last = &state->last;
  const struct gnaw_cmp_log *log = &state->observers->cmp.log;
  if (last->candidate.cmp_mode != GNAW_CMP_WATCHED || stage->repair_count == MAX_CHECKSUM_REPAIRS)
    return false;
  struct gnaw_patch_list *list = &stage->list;
  list->log = log;
  list->random = &state->context.random;
  list->trace = last->trace;
  list->end = last->trace->draw_count;
  list->mode = GNAW_MATCH_ONCE;
  list->limit = 1;
  /* A program stops at or soon after the first checksum that fails. */
  for (uint32_t i = log->count - GNAW_MIN(log->count, 4); i < log->count; i++) {
    list->count = 0;
    if (gnaw_may_be_checksum(log, &log->comparisons[i]))
      gnaw_find_patches(list, &log->comparisons[i]);
    if (list->count == 0 || !is_new_value(stage, list->patches)) continue;
    gnaw_apply_patch(&candidate->out, last->trace, list->patches);
    candidate->origin = GNAW_FROM_CHECKSUM;
    candidate->cmp_mode = GNAW_CMP_WATCHED;
    stage->cost_before_repair = last->cost;
    stage->repair_count++;
    return true;
  }
  return false;
}

void gnaw_observe_checksum_input(struct gnaw_checksum_stage *stage,
                                 const struct gnaw_fuzzer_state *state) {
  /* The comparison now holds, and the program went on to other work. */
  if (state->observers->cmp.log.count == 0 && state->last.cost > stage->cost_before_repair)
    stage->useful_count++;
}
