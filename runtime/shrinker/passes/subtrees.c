#include "shrinker/passes/subtrees.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/shape.h"

constexpr unsigned MAX_DESCENDANTS = 64;
constexpr unsigned MAX_HEAD_DISTANCE = 256;

struct draw_range {
  uint32_t first, end; /* draws */
};

/* The first draw of `site`, from index `from` on, that forms a span with a leaf value after it. */
static uint32_t find_head(const struct gnaw_shrinker *shrinker, const struct gnaw_site *site,
                          const struct gnaw_draw *leaf, uint32_t from) {
  const struct gnaw_trace *base = &shrinker->base;
  for (uint32_t i = from; i + 1 < GNAW_MIN(base->draw_count, from + MAX_HEAD_DISTANCE); i++)
    if (base->draws[i].site == site && base->draws[i + 1].site == leaf->site &&
        shrinker->structure.span_ends.items[i] == i + 2)
      return i;
  return GNAW_NO_INDEX;
}

/* At a depth limit, a leaf may be drawn without its branch choice. Closer to the root it needs one:
 * that of other leaves, or else the simplest. */
static bool replace_and_add_heads(struct gnaw_shrinker *shrinker, struct draw_range inner,
                                  struct draw_range outer) {
  static const uint8_t zeros[8];
  const struct gnaw_trace *base = &shrinker->base;
  const struct gnaw_draw *draws = base->draws, *head = &draws[outer.first];
  if (!gnaw_is_tag_candidate(head) || inner.first == inner.end) return false;
  const struct gnaw_draw *leaf = &draws[inner.end - 1];
  if (leaf->site == head->site || leaf->kind == GNAW_CONTINUE) return false;
  uint32_t model = find_head(shrinker, head->site, leaf, outer.first);
  struct gnaw_slice choice = model != GNAW_NO_INDEX
                                 ? gnaw_get_draw_choices(base, model, model + 1)
                                 : (struct gnaw_slice){zeros, gnaw_get_draw_width(head)};
  for (uint32_t i = inner.first; i < inner.end; i++)
    if (draws[i].site == leaf->site &&
        (i == inner.first || draws[i - 1].site != head->site ||
         (model == GNAW_NO_INDEX || draws[i - 1].value != draws[model].value)))
      gnaw_replace_draws(shrinker, i, i, choice);
  if (shrinker->edits.count == 0) return false;
  gnaw_replace_draws(shrinker, outer.first, inner.first, (struct gnaw_slice){});
  gnaw_replace_draws(shrinker, inner.end, outer.end, (struct gnaw_slice){});
  return gnaw_commit_candidate(shrinker);
}

static bool replace_subtree(struct gnaw_shrinker *shrinker, struct draw_range inner,
                            struct draw_range outer) {
  if (replace_and_add_heads(shrinker, inner, outer)) return true;
  gnaw_replace_draws(shrinker, outer.first, outer.end,
                     gnaw_get_draw_choices(&shrinker->base, inner.first, inner.end));
  return gnaw_commit_candidate(shrinker);
}

/* With any grouping, a subtree extends from its first draw to the end of that draw's span. */
static bool replace_with_recursion(struct gnaw_shrinker *shrinker, uint32_t head) {
  const uint32_t *ends = shrinker->structure.span_ends.items;
  for (uint32_t child = head + 1;
       (child = gnaw_find_recursion(shrinker, head, child)) != GNAW_NO_INDEX; child = ends[child])
    if (replace_subtree(shrinker, (struct draw_range){child, ends[child]},
                        (struct draw_range){head, ends[head]}))
      return true;
  return false;
}

/* Tries the compatible spans inside span `index`: the outermost ones, or with `is_deep`, the first
 * MAX_DESCENDANTS. */
static bool replace_with_span(struct gnaw_shrinker *shrinker, uint32_t index, bool is_deep) {
  const struct gnaw_structure_span *spans = shrinker->structure.spans.items, *outer = &spans[index];
  for (uint32_t i = index + 1; i < outer->next && (!is_deep || i - index < MAX_DESCENDANTS);) {
    const struct gnaw_structure_span *inner = &spans[i];
    bool may_replace = inner->kind == outer->kind &&
                       inner->end - inner->first < outer->end - outer->first &&
                       gnaw_are_sites_compatible(inner->site, outer->site);
    if (may_replace && replace_subtree(shrinker, (struct draw_range){inner->first, inner->end},
                                       (struct draw_range){outer->first, outer->end}))
      return true;
    i = may_replace && !is_deep ? inner->next : i + 1;
  }
  return false;
}

void gnaw_pass_to_child(struct gnaw_shrinker *shrinker) {
  for (uint32_t i = 0; i < shrinker->base.draw_count && gnaw_can_continue(shrinker);) {
    const uint32_t *ends = shrinker->structure.span_ends.items;
    bool is_head =
        i == 0 || ends[i - 1] != ends[i] || gnaw_is_tag_candidate(&shrinker->base.draws[i]);
    if (!is_head || !replace_with_recursion(shrinker, i)) i++;
  }
  for (uint32_t i = 0; i < shrinker->structure.spans.count && gnaw_can_continue(shrinker);) {
    const struct gnaw_structure_span *span = &shrinker->structure.spans.items[i];
    bool is_recursion =
        span->first < span->end &&
        gnaw_find_recursion(shrinker, span->first, span->first + 1) != GNAW_NO_INDEX;
    if (is_recursion || !replace_with_span(shrinker, i, false)) i++;
  }
}

void gnaw_pass_to_descendant(struct gnaw_shrinker *shrinker) {
  for (uint32_t i = 0; i < shrinker->structure.spans.count; i++)
    if (replace_with_span(shrinker, i, true)) return;
}
