#include "observers/user_feedback.h"

#include "base/bits.h"
#include "base/random.h"

static uint64_t hash_feedback_name(const char *name) {
  uint64_t hash = 0;
  for (; name && *name; name++) hash = (hash + (uint8_t)*name) * 0x100000001b3U;
  return gnaw_mix_bits(hash) | 1;
}

bool gnaw_record_score(struct gnaw_user_observer *observer, const char *name, double score) {
  uint64_t hash = hash_feedback_name(name);
  observer->has_records = true;
  for (size_t step = 0; step < GNAW_MAX_SCORES; step++) {
    size_t index = (size_t)((hash >> 32) + step) % GNAW_MAX_SCORES;
    struct gnaw_score *slot = &observer->scores[index];
    if (slot->name_hash != 0 && slot->name_hash != hash) continue;
    slot->name_hash = hash;
    if (!(observer->reported_scores >> index & 1) || score > slot->latest) slot->latest = score;
    observer->reported_scores |= UINT64_C(1) << index;
    return true;
  }
  return false;
}

void gnaw_record_state(struct gnaw_user_observer *observer, const char *name, uint64_t value) {
  if (observer->new_state_count == GNAW_MAX_NEW_STATES) return;
  uint32_t state = (uint32_t)(gnaw_mix_bits(hash_feedback_name(name) + value) % GNAW_STATE_COUNT);
  observer->has_records = true;
  observer->has_latest_state |= state == observer->latest_state;
  if (observer->known_states[state / 8] >> state % 8 & 1) return;
  observer->known_states[state / 8] |= (uint8_t)(1 << state % 8);
  observer->new_states[observer->new_state_count++] = state;
}

struct gnaw_user_result gnaw_finalize_user_feedback(struct gnaw_user_observer *observer,
                                                    bool is_valid) {
  struct gnaw_user_result result = {.has_new_state = is_valid && observer->new_state_count > 0,
                                    .has_latest_state = is_valid && observer->has_latest_state};
  if (result.has_new_state)
    observer->latest_state = observer->new_states[observer->new_state_count - 1];
  for (uint32_t i = 0; !is_valid && i < observer->new_state_count; i++) {
    uint32_t state = observer->new_states[i];
    observer->known_states[state / 8] &= (uint8_t)~(1 << state % 8);
  }
  for (uint64_t mask = is_valid ? observer->reported_scores : 0; mask; mask &= mask - 1) {
    struct gnaw_score *score = &observer->scores[gnaw_count_trailing_zeros(mask)];
    if (score->has_best && score->latest < score->best) continue;
    bool is_tie = score->has_best && score->latest == score->best;
    *(is_tie ? &result.tied_scores : &result.improved_scores) |= mask & -mask;
    score->best = score->latest;
    score->has_best = true;
  }
  observer->reported_scores = observer->new_state_count = 0;
  observer->has_latest_state = false;
  return result;
}
