#include "shrinker/passes/fault_index.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/scalars.h"

constexpr unsigned MAX_FAULT_SHIFT = 64;
constexpr unsigned FAULT_SHIFT_BUDGET = 20000;

/* The edit that removes fault points: the deletion of `element` of `sequence`, or if that is
 * nullptr, the simplest value for scalar `element`. */
struct fault_shift {
  const struct gnaw_sequence *sequence;
  uint32_t element, fault_draw;
};

static bool try_fault_shifts(struct gnaw_shrinker *shrinker, struct fault_shift edit) {
  if (edit.fault_draw >= shrinker->base.draw_count) return false;
  const struct gnaw_draw *fault = &shrinker->base.draws[edit.fault_draw];
  if (!(fault->flags & GNAW_FAULT_INDEX)) return false;
  for (uint64_t shift = 1; shift < fault->value && shift <= MAX_FAULT_SHIFT &&
                           shrinker->fault_shift_count < FAULT_SHIFT_BUDGET;
       shift++) {
    if (edit.sequence) {
      gnaw_delete_range(shrinker, edit.sequence, edit.element, edit.element + 1);
    } else {
      const struct gnaw_scalar *scalar = &shrinker->scalars.items[edit.element];
      gnaw_replace_scalar(shrinker, scalar, scalar->simplest);
    }
    gnaw_replace_number(shrinker, edit.fault_draw, fault->value - shift);
    shrinker->fault_shift_count++;
    if (gnaw_commit_candidate(shrinker)) return true;
  }
  return false;
}

static void shift_fault(struct gnaw_shrinker *shrinker, uint32_t fault_draw) {
  const struct gnaw_sequence *sequence;
  for (size_t i = 0; gnaw_get_sequence(shrinker, i); i++)
    for (uint32_t element = 0; (sequence = gnaw_get_sequence(shrinker, i)) &&
                               element < sequence->count && sequence->count > sequence->min;)
      if (!try_fault_shifts(shrinker, (struct fault_shift){sequence, element, fault_draw}))
        element++;
  for (uint32_t i = 0; i < gnaw_count_scalars(shrinker); i++)
    if (shrinker->scalars.items[i].distance > 0 && shrinker->scalars.items[i].draw != fault_draw)
      try_fault_shifts(shrinker, (struct fault_shift){nullptr, i, fault_draw});
}

/* A fault is followed by the draw of the next, which takes its position if it is deleted. */
static bool try_deleting_fault(struct gnaw_shrinker *shrinker, uint32_t index) {
  const struct gnaw_draw *draw = &shrinker->base.draws[index];
  if (!(draw->flags & GNAW_FAULT_INDEX) || draw->value == 0) return false;
  gnaw_replace_draws(shrinker, index, index + 1, (struct gnaw_slice){});
  return gnaw_commit_candidate(shrinker);
}

void gnaw_shift_fault_index(struct gnaw_shrinker *shrinker) {
  for (uint32_t i = 0; i < shrinker->base.draw_count;)
    if (!try_deleting_fault(shrinker, i)) i++;
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++)
    if (shrinker->base.draws[i].flags & GNAW_FAULT_INDEX) shift_fault(shrinker, i);
}
