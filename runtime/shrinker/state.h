/* The state that the passes share. A pass describes a candidate as edits of `base`. Even if a
 * candidate is accepted, `base`, `structure` and `scalars` do not change until gnaw_update_base. */
#ifndef GNAW_SHRINKER_STATE_H
#define GNAW_SHRINKER_STATE_H

#include "shrinker/result_cache.h"
#include "trace/structure.h"

/* A value as an integer: an integer, a label, a double without a fraction, or a character's rank.
 */
struct gnaw_scalar {
  uint64_t value, min, max, simplest;
  uint64_t distance;    /* from `simplest` */
  uint64_t value_class; /* equal for scalars whose values are interchangeable */
  uint32_t draw;
  uint32_t offset;       /* in the choice bytes */
  uint8_t width;         /* of a character, in bytes */
  bool is_below;         /* `value` is less than `simplest` */
  bool is_branch_choice; /* it is known to determine the later draws */
  bool is_regular;       /* it continues a long progression of the values of its site */
  bool is_periodic;      /* that progression repeats one or two values */
  bool is_count;         /* it equals the count of a later sequence */
  bool is_length;        /* it is known to be that length, so only deletion decreases it */
};

struct gnaw_candidate_edit {
  uint32_t from, to;   /* offsets in the choice bytes of `base` */
  uint32_t text, size; /* offset and size in `replacements` */
  uint32_t string;     /* the offset of the enclosing string, or GNAW_NO_INDEX */
  uint32_t order;
};

struct gnaw_resize {
  uint32_t draw;
  int64_t change;
};

struct gnaw_choice_range {
  uint32_t from, to; /* offsets in the choice bytes of `base` */
};

struct gnaw_duplicate_range {
  uint32_t from, to; /* offsets in the choice bytes of `base` */
  uint64_t content_hash;
};

struct gnaw_shrinker {
  const struct gnaw_oracle *oracle;
  uint64_t skipped_passes;
  struct gnaw_trace *best;
  struct gnaw_trace *latest; /* the last accepted case: `best`, except during a random walk */

  uint64_t round; /* the number of bases so far */
  struct gnaw_trace base;
  struct gnaw_structure structure;
  GNAW_VECTOR(struct gnaw_scalar) scalars;
  GNAW_VECTOR(struct gnaw_choice_range) unsampled_ranges; /* see regular_sequences.h */

  /* The candidate builder. */
  GNAW_VECTOR(struct gnaw_candidate_edit) edits;
  GNAW_VECTOR(struct gnaw_resize) resizes;
  GNAW_VECTOR(struct gnaw_duplicate_range) duplicates;
  struct gnaw_byte_buffer replacements, candidate;

  /* Evaluation. */
  const struct gnaw_trace *last_trace; /* nullptr if not executed, or cached without a trace */
  enum gnaw_oracle_result last_result;
  struct gnaw_result_cache cache;
  struct gnaw_hash_map site_info;
  uint64_t execution_count, failure_count, step_count, candidate_bytes;

  /* What single passes keep between their runs. */
  uint64_t scan_executions, compensation_executions, enumeration_executions, walk_executions;
  uint64_t token_executions, mutator_calls, fault_shift_count, schedule_executions;
  uint32_t mutated_size;             /* of `base` after the last gnaw_apply_custom_mutator */
  struct gnaw_hash_map words;        /* see gnaw_learn_words */
  uint64_t rejected_character_scans; /* executions since a character scan last succeeded */
  uint64_t enumerated_round;         /* the round in which every simpler arrangement was tried */
  struct gnaw_trace previous_base;   /* `base` at the last gnaw_extrapolate_change */
  struct gnaw_random random;

  bool has_improvement;       /* `latest` differs from `base` */
  bool accepts_plateau_moves; /* any new case of the same bug is accepted, simpler or not */
  bool has_scalars, has_object_ids;
  bool applies_to_duplicates; /* edits are repeated in each duplicate, and invalid outside them */
  bool is_cut_short;
  bool is_non_monotonic;       /* a value fails neither past a threshold nor at its bound */
  bool has_non_monotonic_step; /* a value was minimized across passing values */
};

static inline bool gnaw_can_continue(const struct gnaw_shrinker *shrinker) {
  return !shrinker->is_cut_short;
}

/* Returns nullptr if `index` is past the last sequence or shrinking is cut short. */
static inline const struct gnaw_sequence *gnaw_get_sequence(const struct gnaw_shrinker *shrinker,
                                                            size_t index) {
  return index < shrinker->structure.sequences.count && gnaw_can_continue(shrinker)
             ? &shrinker->structure.sequences.items[index]
             : nullptr;
}

/* How many pairs each of `count` items may be in, so that the total is almost linear. */
static inline size_t gnaw_get_pair_limit(size_t count) {
  return GNAW_MAX(1, GNAW_MIN(32, 1024 / (count + 1)));
}

#endif
