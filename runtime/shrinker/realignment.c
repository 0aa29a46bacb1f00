#include "shrinker/realignment.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/site_info.h"

constexpr unsigned MAX_REALIGNED_DRAWS = 64;

static bool are_draws_aligned(const struct gnaw_trace *a, size_t i, const struct gnaw_trace *b,
                              size_t k) {
  if (a->draws[i].site != b->draws[k].site || a->draws[i].kind != b->draws[k].kind) return false;
  /* A set continue flag is inside its element, one level below a stop flag. */
  uint32_t x = a->draws[i].span, y = b->draws[k].span;
  if (a->draws[i].kind == GNAW_CONTINUE && a->draws[i].value) x = a->spans[x].parent;
  if (b->draws[k].kind == GNAW_CONTINUE && b->draws[k].value) y = b->spans[y].parent;
  for (; x != 0 && y != 0; y = b->spans[y].parent) x = a->spans[x].parent;
  return x == y;
}

/* The first draw after `changed` at which `shape` diverges from the base. */
static uint32_t find_divergence(const struct gnaw_shrinker *shrinker,
                                const struct gnaw_trace *shape, uint32_t changed) {
  const struct gnaw_trace *base = &shrinker->base;
  uint32_t index = changed + 1;
  for (; index < shape->draw_count && index < base->draw_count; index++) {
    const struct gnaw_draw *old = &base->draws[index];
    if (!are_draws_aligned(shape, index, base, index)) break;
    if ((old->kind == GNAW_CONTINUE || gnaw_is_branch_choice(shrinker, old)) &&
        old->value != shape->draws[index].value)
      break;
  }
  return index;
}

/* The base's draws [divergence, old_end) are replaced with the shape's [divergence, new_end). */
struct realignment {
  uint32_t divergence, old_end, new_end;
};

static struct realignment plan_realignment(const struct gnaw_shrinker *shrinker,
                                           const struct gnaw_trace *shape, uint32_t changed) {
  const struct gnaw_trace *base = &shrinker->base;
  uint32_t span = base->draws[changed].span;
  struct realignment realignment = {find_divergence(shrinker, shape, changed),
                                    base->spans[span].end, shape->spans[span].end};
  realignment.divergence =
      GNAW_MIN(realignment.divergence, GNAW_MIN(realignment.old_end, realignment.new_end));
  for (uint32_t i = realignment.divergence;
       i < GNAW_MIN(realignment.new_end, realignment.divergence + MAX_REALIGNED_DRAWS); i++)
    for (uint32_t k = realignment.divergence + (i == realignment.divergence);
         k < realignment.old_end; k++)
      if (shape->draws[i].kind != GNAW_CONTINUE && are_draws_aligned(shape, i, base, k))
        return (struct realignment){realignment.divergence, k, i};
  return realignment;
}

/* The replaced draw that best matches `draw`: one of the same name, or else the first of its kind.
 * The result is relative to `divergence`, and is not a bit of `used_mask`. */
static uint32_t find_matching_draw(const struct gnaw_shrinker *shrinker,
                                   struct realignment realignment, const struct gnaw_draw *draw,
                                   uint64_t used_mask) {
  uint32_t match = GNAW_NO_INDEX;
  if (draw->kind == GNAW_CONTINUE || gnaw_is_branch_choice(shrinker, draw)) return match;
  for (uint32_t k = 0;
       k < GNAW_MIN(realignment.old_end - realignment.divergence, MAX_REALIGNED_DRAWS); k++) {
    const struct gnaw_draw *old = &shrinker->base.draws[realignment.divergence + k];
    if ((used_mask >> k & 1) || old->kind != draw->kind) continue;
    if (old->site->name_hash == draw->site->name_hash) return k;
    if (match == GNAW_NO_INDEX && (gnaw_is_string(draw) || gnaw_is_in_bounds(draw, old->value)))
      match = k;
  }
  return match;
}

static bool try_realignment(struct gnaw_shrinker *shrinker, const struct gnaw_trace *shape,
                            struct realignment realignment, bool reuses_values) {
  uint64_t used_mask = 0;
  for (uint32_t i = realignment.divergence; i < realignment.new_end; i++) {
    uint32_t match = reuses_values
                         ? find_matching_draw(shrinker, realignment, &shape->draws[i], used_mask)
                         : GNAW_NO_INDEX;
    struct gnaw_slice value = gnaw_get_draw_choices(shape, i, i + 1);
    if (match != GNAW_NO_INDEX) {
      used_mask |= UINT64_C(1) << match;
      value = gnaw_get_draw_choices(&shrinker->base, realignment.divergence + match,
                                    realignment.divergence + match + 1);
    }
    gnaw_replace_draws(shrinker, realignment.divergence, realignment.divergence, value);
  }
  gnaw_replace_draws(shrinker, realignment.divergence, realignment.old_end, (struct gnaw_slice){});
  return gnaw_try_candidate(shrinker);
}

bool gnaw_has_reached_draw(const struct gnaw_shrinker *shrinker, uint32_t changed) {
  const struct gnaw_trace *last_trace = shrinker->last_trace;
  const struct gnaw_draw *draw = &shrinker->base.draws[changed];
  return last_trace && changed < last_trace->draw_count &&
         last_trace->draws[changed].site == draw->site &&
         last_trace->draws[changed].span == draw->span;
}

/* Truncating the case after `value` gives the simplest form of the branch that it selects. */
static bool try_new_shape(struct gnaw_shrinker *shrinker, uint32_t changed, uint64_t value) {
  gnaw_replace_number(shrinker, changed, value);
  gnaw_replace_draws(shrinker, changed + 1, shrinker->base.draw_count, (struct gnaw_slice){});
  if (gnaw_try_candidate(shrinker)) return true;
  if (!gnaw_has_reached_draw(shrinker, changed)) return false;
  struct gnaw_trace shape = {};
  gnaw_copy_trace(&shape, shrinker->last_trace);
  struct realignment realignment = plan_realignment(shrinker, &shape, changed);
  bool is_accepted = false;
  for (int reuses_values = 1; reuses_values >= 0 && !is_accepted; reuses_values--) {
    if (realignment.new_end > realignment.old_end && !shrinker->accepts_plateau_moves) break;
    gnaw_replace_number(shrinker, changed, value);
    is_accepted = try_realignment(shrinker, &shape, realignment, reuses_values);
  }
  gnaw_free_trace(&shape);
  return is_accepted;
}

bool gnaw_try_branch(struct gnaw_shrinker *shrinker, uint32_t draw, uint64_t value) {
  gnaw_replace_number(shrinker, draw, value);
  if (gnaw_try_candidate(shrinker)) return true;
  if (!gnaw_has_reached_draw(shrinker, draw))
    return gnaw_is_branch_choice(shrinker, &shrinker->base.draws[draw]) &&
           try_new_shape(shrinker, draw, value);
  const struct gnaw_trace *last_trace = shrinker->last_trace;
  struct realignment realignment = plan_realignment(shrinker, last_trace, draw);
  if (realignment.new_end > realignment.divergence) return try_new_shape(shrinker, draw, value);
  if (realignment.old_end == realignment.divergence ||
      realignment.divergence == last_trace->draw_count)
    return false;
  gnaw_replace_number(shrinker, draw, value);
  return try_realignment(shrinker, last_trace, realignment, false);
}
